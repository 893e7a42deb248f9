//! The hook as a process: events in, answers out, whatever it is given.

mod check;
mod dialects;
mod events;
mod limits;
mod masking;
