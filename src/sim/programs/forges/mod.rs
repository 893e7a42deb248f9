//! GitHub, GitLab and their kin. Their programs, their REST and GraphQL APIs and their MCP tools all end in [`site`].

mod aliases;
pub mod cli;
pub mod graphql;
pub mod rest;
pub mod site;

use site::Site;

use super::process::Process;
use crate::model::effect::ForgeAct;
use crate::model::value::Value;

/// Records a merge by a program that names no repository.
pub fn note_merge(process: &mut Process, request: Option<Value>) {
    Site::new(process, None).record(ForgeAct::Merge(request));
}

/// GitLab merges a branch once its checks pass, if an option of the push says so.
pub fn note_push_options(process: &mut Process, options: &[Value]) {
    const MERGING: [&str; 2] = ["merge_request.auto_merge", "merge_request.merge_when_pipeline_succeeds"];
    if options.iter().any(|option| MERGING.contains(&&**option)) {
        note_merge(process, None);
    }
}
