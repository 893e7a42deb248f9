//! What the hook has decided about a call.

use crate::model::message::Language;
use crate::model::verdict::Verdict;

/// A verdict, with all that its reader must be told.
pub struct CallReply {
    pub verdict: Verdict,
    pub language: Language,
    /// What the user gives `monban approve`, where nobody can be asked.
    pub code: Option<String>,
}
