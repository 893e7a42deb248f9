//! What monban remembers: backups, approvals, claims and the log.

mod approvals;
mod claims;
mod log;
mod report;
mod store;
mod undo;
mod undo_options;
mod why;

use crate::support::{Answer, Ground};

pub const BACK_UP: &str =
    "[overwrite]\naction = \"backup\"\n[in_place]\naction = \"backup\"\n[data_loss]\naction = \"backup\"\n";

pub fn code_in(reason: &str) -> Option<&str> {
    reason.split_once("`monban approve ")?.1.split('`').next()
}

impl Ground {
    /// Asks the hook, and if it has no objection, really runs the command.
    fn ask_then_run(&self, command: &str) -> Answer {
        let answer = self.bash(command);
        if answer.reason().is_empty() {
            self.command("bash").args(["-c", command]).output().unwrap();
        }
        answer
    }

    fn count(&self, listing: &[&str]) -> usize {
        self.json(listing).as_array().unwrap().len()
    }
}
