//! The languages that databases are spoken to in, and what a text in one of them can do.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// SQL for a server whose kind is not known.
    Sql,
    Postgres,
    Mysql,
    Sqlite,
    Mongo,
    Redis,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// Writes rows or changes the schema.
    Change,
    /// Loses data in the current database, by a statement of this kind.
    Destroy(&'static str),
    DropDatabase(String),
    /// Switches to another database.
    Use(String),
    /// The client reads this file, from its current folder.
    Include(String),
    /// The client reads this file, from the folder of the one that it is reading.
    IncludeBeside(String),
    /// The client runs this shell command.
    Shell(String),
}
