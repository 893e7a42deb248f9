//! One thing that the doctor found.

use crate::model::message::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Something optional is not in use.
    Note,
    /// monban runs, but not everywhere that the user may think.
    Warning,
    Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub status: Status,
    /// Names the finding for scripts. `docs/install.md` lists them.
    pub id: &'static str,
    pub message: Message,
    pub fix: Option<Message>,
}

impl Check {
    pub fn new(status: Status, id: &'static str, message: Message, fix: Message) -> Self {
        Self { status, id, message, fix: Some(fix) }
    }

    pub fn ok(id: &'static str, message: Message) -> Self {
        Self { status: Status::Ok, id, message, fix: None }
    }

    pub fn failure(id: &'static str, message: Message, fix: Message) -> Self {
        Self::new(Status::Failure, id, message, fix)
    }

    pub fn fails(&self) -> bool {
        self.status == Status::Failure
    }
}

/// One fault in each of five handlers is one fault.
pub fn distinct(checks: impl IntoIterator<Item = Check>) -> Vec<Check> {
    checks.into_iter().fold(Vec::new(), |mut kept, check| {
        if !kept.contains(&check) {
            kept.push(check);
        }
        kept
    })
}
