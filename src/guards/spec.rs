//! What describes a guard. `monban rules`, `instructions`, `guards`, the schema and `docs/guards.md` are made from it.

use serde::Serialize;

use super::context::GuardContext;
use crate::model::message::Message;
use crate::model::verdict::{Decision, Finding, Guard};
use crate::policy::{Policy, Shape, Table};

pub struct GuardSpec {
    /// Its name and default action.
    pub guard: Guard,
    /// One sentence that says what it is about, for lists and editors.
    pub summary: &'static str,
    /// What its table in a policy file may hold.
    pub table: Shape,
    pub check: fn(&GuardContext) -> Vec<Finding>,
    /// What `monban instructions` tells an agent about it, one message for each rule.
    pub instructions: fn(&Policy) -> Vec<Message>,
    /// Its section of the manual, in Markdown.
    pub docs: &'static str,
    pub examples: &'static [Example],
}

impl GuardSpec {
    pub fn policy_table(&self) -> Table {
        Table { name: self.guard.name(), doc: self.summary, guard: Some(self.guard), shape: self.table }
    }
}

/// A command and its verdict. `cargo test` puts each to the hook, and never runs it.
///
/// The project is a clean checkout on `feature/login`, pushed to `origin` with `main` and `develop`. It tracks
/// `README.md`, `config.yml`, `.env.example`, `src/app.py`, `src/util.py` and `docs/guide.md`. It also has the
/// ignored `.env` and `dist/a.js`.
#[derive(Clone, Copy, Serialize)]
pub struct Example {
    pub command: &'static str,
    pub verdict: Decision,
    pub setup: Option<&'static str>,
    pub policy: Option<&'static str>,
    pub safe_way: Option<&'static str>,
}

impl Example {
    pub const fn passes(command: &'static str) -> Self {
        Self { command, verdict: Decision::Allow, setup: None, policy: None, safe_way: None }
    }

    pub const fn reminds(command: &'static str) -> Self {
        Self { verdict: Decision::Context, ..Self::passes(command) }
    }

    pub const fn asks(command: &'static str) -> Self {
        Self { verdict: Decision::Ask, ..Self::passes(command) }
    }

    pub const fn denies(command: &'static str) -> Self {
        Self { verdict: Decision::Deny, ..Self::passes(command) }
    }

    /// A script that the test really runs in the project beforehand.
    pub const fn after(self, setup: &'static str) -> Self {
        Self { setup: Some(setup), ..self }
    }

    /// The project's `.monban.toml`, which the test trusts.
    pub const fn with_policy(self, policy: &'static str) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// A command that follows the advice of the stop, and must pass. The test also tries each whole command that the
    /// advice quotes. Where it quotes one with a gap (`…`), this must fill it.
    pub const fn safe_way(self, command: &'static str) -> Self {
        Self { safe_way: Some(command), ..self }
    }
}
