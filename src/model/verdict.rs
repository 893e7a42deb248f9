//! What guards say about a call, and the one decision that follows from it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::message::Message;
use crate::model::shared_messages as shared;

/// What a guard does when it fires, from the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Do nothing.
    Off,
    /// Let the call run, and tell the model.
    Remind,
    /// Let the call run once everything at risk is saved, and ask otherwise.
    Backup,
    /// Leave it to the user.
    Ask,
    /// Refuse the call.
    Deny,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Remind => "remind",
            Self::Backup => "backup",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[must_use]
pub enum Decision {
    Allow,
    Context,
    Ask,
    Deny,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Context => "context",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }

    pub fn stops(self) -> bool {
        self >= Self::Ask
    }
}

/// A guard's name and default action. Each is declared in the guard's own file.
///
/// Stored records keep only the name, as text, so that they read in a version that does not know the guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard {
    name: &'static str,
    default: Action,
}

impl Guard {
    /// A policy file is broken.
    pub const POLICY: Self = Self::new("policy", Action::Ask);
    /// The call passed a limit, or monban failed.
    pub const LIMIT: Self = Self::new("limit", Action::Ask);

    pub const fn new(name: &'static str, default: Action) -> Self {
        Self { name, default }
    }

    /// This is also the name of the guard's table in a policy file.
    pub const fn name(self) -> &'static str {
        self.name
    }

    pub const fn default_action(self) -> Action {
        self.default
    }
}

impl Serialize for Guard {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// A line of a policy file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

/// A way to the same end that monban passes. A guard gives every spelling, and the hook chooses one.
pub struct SafeWay {
    usual: Message,
    in_powershell: Option<Message>,
}

/// A command as bash and zsh spell it, and as every version of PowerShell does.
#[derive(Clone, Copy)]
pub struct Spellings<'a> {
    pub usual: &'a str,
    pub powershell: &'a str,
}

impl SafeWay {
    /// Advice that quotes commands.
    pub fn quoting<const N: usize>(commands: [Spellings; N], advice: impl Fn([&str; N]) -> Message) -> Self {
        Self {
            usual: advice(commands.map(|command| command.usual)),
            in_powershell: Some(advice(commands.map(|command| command.powershell))),
        }
    }
}

impl From<Message> for SafeWay {
    fn from(usual: Message) -> Self {
        Self { usual, in_powershell: None }
    }
}

/// One guard's objection or reminder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub guard: Guard,
    pub action: Action,
    /// What would happen, naming the real file or branch.
    pub reason: Message,
    /// A way to the same end that monban passes.
    pub instead: Option<Message>,
    /// The same way, where PowerShell spells it otherwise.
    pub instead_in_powershell: Option<Message>,
    /// The files whose backup settles a finding with [`Action::Backup`]. With none, nothing can.
    pub at_risk: Vec<PathBuf>,
    /// Set where each agent is told only once: what tells this finding from others.
    pub once: Option<String>,
    /// The rule that fired, for a guard that has no rule until a policy file gives it one.
    pub rule: Option<Place>,
    /// The key that sets the action, where that is not the guard's own `action`.
    pub key: Option<&'static str>,
    /// Neither an approval nor an `[[allow]]` lets the call through.
    pub is_final: bool,
}

impl Finding {
    pub fn new(guard: Guard, action: Action, reason: Message) -> Self {
        Self {
            guard,
            action,
            reason,
            instead: None,
            instead_in_powershell: None,
            at_risk: Vec::new(),
            once: None,
            rule: None,
            key: None,
            is_final: false,
        }
    }

    pub fn instead(self, way: impl Into<SafeWay>) -> Self {
        let SafeWay { usual, in_powershell } = way.into();
        Self { instead: Some(usual), instead_in_powershell: in_powershell, ..self }
    }

    pub fn by_rule(self, place: Place) -> Self {
        Self { rule: Some(place), ..self }
    }

    pub fn governed_by(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn made_final(self) -> Self {
        Self { is_final: true, ..self }
    }

    pub fn risking(self, at_risk: Vec<PathBuf>) -> Self {
        Self { at_risk, ..self }
    }

    /// The guard, the reason and the safe way, on one line.
    pub fn describe(&self) -> Message {
        Message::sentences([&shared::finding(self.guard.name(), &self.reason)].into_iter().chain(&self.instead))
    }

    pub fn decision(&self) -> Decision {
        match self.action {
            Action::Off => Decision::Allow,
            Action::Remind => Decision::Context,
            // A backup that was made takes its finding away, so this one was not made.
            Action::Backup | Action::Ask => Decision::Ask,
            Action::Deny => Decision::Deny,
        }
    }
}

/// Everything that the guards found in one call.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Verdict {
    pub findings: Vec<Finding>,
}

impl Verdict {
    /// The guards that give the decision, each once.
    pub fn guards(&self) -> Vec<Guard> {
        let decision = self.decision();
        let deciding =
            self.findings.iter().filter(|finding| finding.decision() == decision).map(|finding| finding.guard);
        let mut seen = BTreeSet::new();
        deciding.filter(|&guard| seen.insert(guard)).collect()
    }

    /// [`Self::guards`] as records keep them.
    pub fn guard_names(&self) -> Vec<String> {
        self.guards().into_iter().map(|guard| guard.name().to_owned()).collect()
    }

    pub fn is_final(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_final)
    }

    /// The strictest finding wins.
    pub fn decision(&self) -> Decision {
        self.findings.iter().map(Finding::decision).max().unwrap_or(Decision::Allow)
    }
}
