//! GitHub, GitLab and their kin. Their programs, their REST and GraphQL APIs and their MCP tools all end in [`site`].

pub mod cli;
pub mod graphql;
pub mod rest;
pub mod site;
