//! Tests through the built binary. They share one program, so that they link once.

mod support;

mod guards;
mod policy;
mod records;
mod setup;
