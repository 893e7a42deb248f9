//! The build script: it compiles the descriptions of service tools, and chooses how to link.

mod link;
mod tools;

use std::process::ExitCode;

fn main() -> ExitCode {
    match tools::compile().and_then(|()| link::choose().map_err(|error| error.to_string())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}
