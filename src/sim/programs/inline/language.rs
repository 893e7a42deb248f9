//! The languages whose code is read.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Node,
    Ruby,
    Perl,
    Awk,
}
