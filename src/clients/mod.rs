//! The coding agents that call monban: their events, answers, settings and transcripts.

pub mod event;
pub mod output;
pub mod registration;
pub mod transcript;
