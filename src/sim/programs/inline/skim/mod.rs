//! Skims Ruby, Perl and awk for the usual calls with literal arguments. A string that is merely printed is text.

mod calls;
mod reader;
mod tables;
mod tokens;
mod uncalled;
mod values;

pub use reader::follow;
