//! What a call does to a remote service or a database.

#[derive(Clone, Debug)]
pub struct Service {
    pub program: String,
}
