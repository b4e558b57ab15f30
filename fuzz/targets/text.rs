//! Logs: Markdown tables, Go benchmarks and MLPerf summaries.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| reportgen_fuzz::check("results.log", bytes));
