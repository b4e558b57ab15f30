//! The `reportgen` program.

fn main() -> std::process::ExitCode {
    reportgen::run(std::env::args_os())
}
