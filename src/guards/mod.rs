//! Turns effects and policy into findings. Each guard has a file, and none sees shell text or a client's JSON.

mod allowed;
pub mod branch;
mod broken_policy;
mod chain;
pub mod checklist;
pub mod claims;
mod command;
mod context;
pub mod data_loss;
pub mod download;
pub mod forge;
pub mod gate;
mod gates_due;
pub mod git_push;
pub mod host;
pub mod in_place;
mod instruction;
mod limit;
pub mod narrowest;
pub mod overwrite;
mod passed_in;
mod past_limit;
mod protect;
pub mod publish;
pub mod remind;
mod routine;
mod scope;
pub mod secret_content;
pub mod secret_names;
pub mod secret_output;
pub mod secret_paths;
pub mod secret_places;
mod secret_reads;
pub mod secret_store;
pub mod secret_values;
pub mod services;
mod shared_messages;
mod spec;
mod suggest;
pub mod system;
mod system_paths;
pub mod tamper;

pub use allowed::policy_of_step;
pub use context::GuardContext;
pub use past_limit::{past, stalled};
pub use spec::GuardSpec;

use crate::model::verdict::Finding;
use crate::policy::Table;

/// Every guard, in the order in which they are checked and shown.
pub static GUARDS: &[&GuardSpec] = &[
    &git_push::SPEC,
    &overwrite::SPEC,
    &in_place::SPEC,
    &secret_paths::SPEC,
    &secret_content::SPEC,
    &secret_store::SPEC,
    &secret_output::SPEC,
    &data_loss::SPEC,
    &system::SPEC,
    &services::PRODUCTION_SPEC,
    &services::INFRASTRUCTURE_SPEC,
    &host::SPEC,
    &forge::SPEC,
    &publish::SPEC,
    &download::SPEC,
    &tamper::SPEC,
    &claims::SPEC,
    &scope::SPEC,
    &branch::SPEC,
    &checklist::SPEC,
    &protect::SPEC,
    &command::SPEC,
    &remind::SPEC,
    &gate::SPEC,
    // These stay last, since the others load the policies of the projects that the call touches.
    &broken_policy::SPEC,
    &limit::SPEC,
];

/// What every guard finds. A finding may come more than once.
pub fn check(context: &GuardContext) -> Vec<Finding> {
    GUARDS.iter().flat_map(|spec| chain::explained(context, spec, allowed::findings(context, spec))).collect()
}

/// What one guard finds.
pub fn check_one(context: &GuardContext, spec: &GuardSpec) -> Vec<Finding> {
    allowed::findings(context, spec)
}

/// The guards' tables, for loading a policy.
pub fn tables() -> Vec<Table> {
    GUARDS.iter().map(|spec| spec.policy_table()).collect()
}

pub fn names() -> Vec<&'static str> {
    GUARDS.iter().map(|spec| spec.guard.name()).collect()
}
