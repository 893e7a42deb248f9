//! What happens at each event: before a call, after it, at a prompt and at a stop.

mod backup;
mod call_reply;
pub mod effect_lines;
mod enforce;
mod gate;
mod held;
mod judge;
mod masking;
mod net;
mod push;
mod respond;
mod saved_refs;
mod secret_survey;
mod session;
mod stop_record;
mod trust_notice;
pub mod wording;

pub use call_reply::CallReply;
pub use judge::{Trial, try_call};
pub use net::{accept_restored, catch_up, project_of};
pub use push::try_push;
pub use respond::{Share, respond};
