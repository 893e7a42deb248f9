//! Programs that speak HTTP: what they send, what they save, and what a request does to the service that gets it.

mod apis;
pub mod clients;
pub mod downloads;
pub mod request;
