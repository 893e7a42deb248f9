//! Tests through the built binary. They share one program, so that they link once.

#![cfg(unix)]

mod support;

mod clients;
mod compare;
mod compatibility;
mod corpus;
mod guards;
mod hook;
mod layout;
mod net;
mod packages;
mod policy;
mod records;
mod setup;
mod tasks;
