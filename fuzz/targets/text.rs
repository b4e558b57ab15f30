//! Logs: Markdown tables, and what the tools print.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reportgen_fuzz::check("results.log", bytes));
