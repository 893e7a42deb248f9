//! What a variable of make is.

use crate::model::value::Value;

#[derive(Clone)]
pub struct Variable {
    pub text: Value,
    pub flavor: Flavor,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// Expanded each time that it is used.
    Recursive,
    Simple,
}

/// Where a value comes from, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Default,
    Environment,
    File,
    CommandLine,
    Override,
    Automatic,
}

impl Origin {
    /// As `$(origin …)` gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Environment => "environment",
            Self::File => "file",
            Self::CommandLine => "command line",
            Self::Override => "override",
            Self::Automatic => "automatic",
        }
    }
}

impl Variable {
    pub fn simple(text: Value, origin: Origin) -> Self {
        Self { text, flavor: Flavor::Simple, origin }
    }
}
