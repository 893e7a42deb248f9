//! The built-in guards, as tables of calls that each must and must not stop. No call here is run.

mod data_loss;
mod doubt;
mod downloads;
mod examples;
mod files;
mod forges;
mod git_forms;
mod hosts;
mod mcp;
mod publish;
mod push;
mod secret_flows;
mod secrets;
mod service_tools;
mod services;
mod shell;
mod system;
mod tamper;
mod unseen_targets;
mod utf16;
mod zsh;
