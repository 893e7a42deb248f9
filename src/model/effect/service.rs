//! What a call does to a remote service or a database. Only looking at a cloud is no effect.

use crate::model::value::Value;

#[derive(Clone, Debug)]
pub struct Service {
    /// The program and its subcommand, or the statement: `kubectl apply`, `psql DROP TABLE`.
    pub action: String,
    pub impact: Impact,
    /// All that says where it acts.
    pub clues: Vec<Clue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// Opens a database.
    Connect,
    /// Deploys, or changes what is running.
    Change,
    /// Drops data or removes resources.
    Destroy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clue {
    /// A context, workspace, stage, profile, app or database, with the flag, variable or file that names it.
    Name {
        value: Value,
        from: String,
    },
    Host(Value),
    /// The program's own switch for production, such as `--prod`.
    Production(String),
}
