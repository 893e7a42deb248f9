//! The cmdlets that give out a stored secret. Modules have many, so most are told by their names.

use super::binding::ArgumentValue;
use super::interpreter::Interpreter;
use super::object::Object;
use super::state::State;
use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::sim::programs::{Status, flow};

/// These give a secure or encrypted string, which shows nothing, unless they have the switch.
const ONLY_WITH_SWITCH: [(&str, &str); 7] = [
    ("Get-Secret", "asplaintext"),
    ("Get-AzKeyVaultSecret", "asplaintext"),
    ("ConvertFrom-SecureString", "asplaintext"),
    ("Get-LapsADPassword", "asplaintext"),
    ("Get-SSMParameter", "withdecryption"),
    ("Get-SSMParameterValue", "withdecryption"),
    ("Get-SSMParametersByPath", "withdecryption"),
];
/// Their names look like a store's, but they only describe a secret.
const DESCRIBING: [&str; 1] = ["Get-SECSecret"];
/// How the name of any other `Get-` cmdlet ends if it gives a secret.
const ENDINGS: [&str; 15] = [
    "Secret",
    "SecretValue",
    "AccessToken",
    "ApiToken",
    "AuthToken",
    "AuthorizationToken",
    "RefreshToken",
    "SASToken",
    "SessionToken",
    "Password",
    "AccountKey",
    "CacheKey",
    "RegistryCredential",
    "LoginCommand",
    "PublishingProfile",
];

pub fn gives_secret(name: &str, given: &[ArgumentValue]) -> bool {
    if let Some((_, switch)) = ONLY_WITH_SWITCH.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
        return given.iter().any(|argument| match argument {
            ArgumentValue::Named(typed, value) => {
                switch.starts_with(&typed.to_ascii_lowercase()) && value.as_ref().and_then(Object::truth) != Some(false)
            }
            ArgumentValue::Bare(_) | ArgumentValue::Plain(_) => false,
        });
    }
    // Programs such as `get-token` are in lower case.
    name.starts_with("Get-") && ENDINGS.iter().any(|ending| name.ends_with(ending)) && !DESCRIBING.contains(&name)
}

impl Interpreter<'_, '_> {
    /// Puts out a secret with a mark of its own, so that it can be told where it ends up.
    pub(super) fn stored_secret(&mut self, state: &mut State, name: &str) -> Result<(), Limit> {
        let secret = self.act(state, name, |process| {
            let first_step = process.trace.steps.len();
            process.record(Effect::PrintsSecret { action: name.to_owned() });
            flow::mark_stored_secret(process, first_step);
            Object::Lines(process.stdout.clone()).text()
        });
        state.status = Status::Unknown;
        self.risks += 1;
        self.emit(state, &secret.into())
    }
}
