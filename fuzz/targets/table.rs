//! Delimited text, and the readers of tools that write it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reportgen_fuzz::check("results.csv", bytes));
