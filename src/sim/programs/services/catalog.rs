//! Every tool of `tools/`, as the build compiled it. A lookup is one `match`, so a call that names none pays nothing.

#![allow(clippy::needless_update, reason = "a file may give every key of a table")]

use super::query::Language;
use super::tool::{
    Does, List, Meaning, Operand, Place, Plan, Query, QueryOperands, Runs, Selects, Source, Stored, Syntax, Tool, Verb,
};

include!(concat!(env!("OUT_DIR"), "/tools.rs"));
