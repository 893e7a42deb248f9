//! Turns words into the texts that a command is given.

mod arithmetic;
mod braces;
mod fields;
mod globs;
mod parameters;
mod patterns;
mod qualifiers;
mod words;
mod zsh;

pub use arithmetic::calculate;
