//! What a call puts in a registry for others to install, or takes from one.

#[derive(Clone, Debug)]
pub struct Publication {
    /// The program and its subcommand: `npm publish`.
    pub action: String,
    pub direction: Direction,
    /// The registry's host, where it is not the program's usual one.
    pub registry: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Publish,
    /// Deletes, yanks or deprecates what was published.
    Withdraw,
}
