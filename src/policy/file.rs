//! What a policy file may say. The doc comments here become the JSON Schema that editors show.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::message::Language;
use crate::model::verdict::{Action, Decision, Guard};

/// Rules for coding agents, enforced by monban before every tool call.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "monban policy")]
pub struct Settings {
    /// The language of monban's messages. By default it follows LC_ALL, LC_MESSAGES and LANG.
    pub language: Option<Language>,
    /// Programs that just run their arguments, as `nice` does.
    pub wrappers: Vec<String>,
    /// Pushes to a protected branch, and force pushes. Denied by default.
    pub git_push: GitPush,
    /// Replacing an existing file through mv, cp, install, ln or rsync. Asked about by default.
    pub overwrite: SavingTable,
    /// sed -i and its kin, with no backup suffix. Asked about by default.
    pub in_place: SavingTable,
    /// Reading, copying, staging, replacing or deleting a secret file. Denied by default.
    pub secret_paths: SecretPaths,
    /// Writing a token or a private key into a file or a commit. Denied by default.
    pub secret_content: Table,
    /// Destroying the only copy of something. Asked about by default.
    pub data_loss: SavingTable,
    /// Deleting or overwriting /, the home folder, system folders or a disk. Denied by default.
    pub system: Table,
    /// Deploying to production or connecting to its database. Denied by default.
    pub production: Production,
    /// Dropping a database, destroying cloud resources or removing a volume. Asked about by default.
    pub infrastructure: Table,
    /// Changing monban's own files or a client's hook settings. Asked about by default.
    pub tamper: Table,
    /// Writing a file that another running agent has just written. A reminder by default.
    pub claims: Table,
    /// Where agents may write.
    pub scope: Scope,
    /// What new branches may be called.
    pub branch: Branch,
    /// Lists that must be ticked off before an agent stops.
    pub checklist: Checklist,
    /// The copies that `monban undo` restores.
    pub backup: Backup,
    /// Paths that agents may not write.
    pub protect: Vec<Protect>,
    /// Commands that agents may not run.
    pub command: Vec<Command>,
    /// Text that the model is given when it writes a path or runs a command.
    pub remind: Vec<Remind>,
    /// Checks that must pass before a commit or a push.
    pub gate: Vec<Gate>,
    /// Calls and the verdicts that they should get, checked by `monban test`.
    pub example: Vec<Example>,
    /// In the user's file only: private exceptions, by the project's folder, such as "~/dotfiles".
    pub project: BTreeMap<String, Settings>,
}

/// The actions of a guard that has nothing to back up.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PlainAction {
    /// Do nothing.
    Off,
    /// Let the call run, and tell the model.
    Remind,
    /// Leave it to the user.
    Ask,
    /// Refuse the call.
    Deny,
}

impl From<PlainAction> for Action {
    fn from(action: PlainAction) -> Self {
        match action {
            PlainAction::Off => Self::Off,
            PlainAction::Remind => Self::Remind,
            PlainAction::Ask => Self::Ask,
            PlainAction::Deny => Self::Deny,
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Table {
    /// What happens when the guard fires.
    pub action: Option<PlainAction>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct SavingTable {
    /// What happens when the guard fires.
    pub action: Option<Action>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct GitPush {
    /// What happens when the guard fires.
    pub action: Option<PlainAction>,
    /// Branch names, with `*` as a wildcard. They take the place of the built-in main and master.
    pub protected: Option<Vec<String>>,
    /// What happens on --force-with-lease to an unprotected branch. By default the same as `action`.
    pub force_with_lease: Option<PlainAction>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecretPaths {
    /// What happens when the guard fires.
    pub action: Option<PlainAction>,
    /// Secret files beyond the built-in list, as .gitignore lines.
    pub paths: Vec<String>,
    /// Files that only look secret, as .gitignore lines.
    pub except: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Production {
    /// What happens when the guard fires.
    pub action: Option<PlainAction>,
    /// Words that mark a context, workspace, stage or profile. They take the place of prod and production.
    pub names: Option<Vec<String>>,
    /// Host names, with `*` as a wildcard.
    pub hosts: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Scope {
    /// What happens on a write elsewhere. Denied by default.
    pub action: Option<PlainAction>,
    /// The only paths that may be written, as .gitignore lines. Temporary folders always may.
    pub write: Option<Vec<String>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Branch {
    /// What happens when a new branch has another name. Denied by default.
    pub action: Option<PlainAction>,
    /// The names that a new branch may have, with `*` as a wildcard.
    pub names: Option<Vec<String>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Checklist {
    /// "deny", the default, and "ask" send the agent back to work. "remind" only tells the user.
    pub action: Option<PlainAction>,
    /// Markdown files with `- [ ]` items, as .gitignore lines.
    pub files: Option<Vec<String>>,
    /// How often in a row an agent is sent back without ticking an item. 3 by default.
    #[schemars(range(max = super::rules::MOST_BLOCKS))]
    pub max_blocks: Option<u32>,
    /// Which agents are held to the list.
    pub when: Option<When>,
    /// Whether subagents are held to the list too. They are not by default.
    pub subagents: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    /// Only an agent that wrote a file.
    Edited,
    /// Every agent. This is the default.
    Always,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Backup {
    /// Whether files are saved before a call replaces or deletes them. They are by default.
    pub enabled: Option<bool>,
    /// The most that one call may save, in MB. 50 by default.
    pub max_call_mb: Option<u32>,
    /// The most that is kept in all, in MB. 1024 by default.
    pub max_total_mb: Option<u32>,
    /// How many days a copy is kept. 7 by default.
    pub keep_days: Option<u32>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["paths"]))]
pub struct Protect {
    /// The paths, as .gitignore lines.
    pub paths: Vec<String>,
    /// What happens on a write. Denied by default.
    pub action: Option<PlainAction>,
    /// Why, and what to do instead. The model reads it.
    pub reason: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["match"]))]
pub struct Command {
    /// Each is a program, then words that must follow in this order. `*` is a wildcard.
    #[serde(rename = "match")]
    pub patterns: Vec<String>,
    /// What happens when one runs. Denied by default.
    pub action: Option<PlainAction>,
    /// Why, and what to do instead. The model reads it.
    pub reason: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Remind {
    /// Remind when one of these paths is written, as .gitignore lines.
    pub paths: Vec<String>,
    /// Remind when one of these commands runs: a program, then words that must follow in this order.
    #[serde(rename = "match")]
    pub patterns: Vec<String>,
    /// The text of the reminder.
    pub message: Option<String>,
    /// A file in the project that holds the text, by its path from the project's root.
    pub file: Option<String>,
    /// Remind each agent only once, and again after its context is compacted.
    pub once: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["before", "run"]))]
pub struct Gate {
    /// What the check guards.
    pub before: Option<Moment>,
    /// A command for `sh -c`, run at the project's root. It passes when it exits with 0.
    pub run: String,
    /// Seconds after which the check is stopped and counts as failed. 300 by default.
    #[schemars(range(min = 1, max = super::rules::GATE_SECONDS))]
    pub timeout: Option<u32>,
    /// What happens when the check fails. Denied by default.
    pub action: Option<PlainAction>,
    /// Why, and what to do about a failure. The model reads it.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    /// Before `git commit`.
    Commit,
    /// Before `git push`.
    Push,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["expect"]))]
pub struct Example {
    /// A shell command. It is judged at the project's root, and never run.
    pub command: Option<String>,
    /// Or a path that a file tool writes.
    pub write: Option<String>,
    /// Or a path that a file tool reads.
    pub read: Option<String>,
    /// The verdict that the call should get.
    pub expect: Option<Expected>,
    /// The guard that should give it, such as "protect".
    #[schemars(with = "Option<String>")]
    pub guard: Option<Guard>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    /// No objection.
    Allow,
    /// A reminder, and the call runs.
    #[serde(alias = "remind")]
    Context,
    /// The user decides.
    Ask,
    /// The call is refused.
    Deny,
}

impl From<Expected> for Decision {
    fn from(expected: Expected) -> Self {
        match expected {
            Expected::Allow => Self::Allow,
            Expected::Context => Self::Context,
            Expected::Ask => Self::Ask,
            Expected::Deny => Self::Deny,
        }
    }
}
