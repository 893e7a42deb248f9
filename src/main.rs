use std::process::ExitCode;

fn main() -> ExitCode {
    monban::run()
}
