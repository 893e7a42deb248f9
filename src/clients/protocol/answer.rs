//! Writing an answer. It holds no empty key, since a client may run the call on a key that it does not expect.

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::model::reply::{Objection, Reply};

/// A JSON object that leaves out what is null or empty.
#[derive(Default)]
pub struct Object(Vec<(&'static str, Box<RawValue>)>);

impl Object {
    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        self.0
            .extend(to_raw_value(&value).ok().filter(|raw| !matches!(raw.get(), "null" | "{}")).map(|raw| (key, raw)));
        self
    }

    /// Adds `decision` and `reason`, if there is a reason.
    pub fn deciding(self, decision: &str, reason: Option<&str>) -> Self {
        self.with("decision", reason.map(|_| decision)).with("reason", reason)
    }

    /// Adds `hookSpecificOutput`, if it has anything to say.
    pub fn specific(self, event: &str, Self(fields): Self) -> Self {
        if fields.is_empty() {
            return self;
        }
        let mut named = Self::default().with("hookEventName", event);
        named.0.extend(fields);
        self.with("hookSpecificOutput", named)
    }

    pub fn finish(self) -> Option<String> {
        if self.0.is_empty() { None } else { serde_json::to_string(&self).ok() }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// The decision on a call and its context, under the keys that most clients share. `asking` is the word for a question.
pub fn permission(reply: &Reply, asking: &'static str) -> Object {
    let decision = reply.objection.as_ref().map(|objection| match objection {
        Objection::Ask(_) => asking,
        Objection::Deny(_) => "deny",
    });
    Object::default()
        .with("permissionDecision", decision)
        .with("permissionDecisionReason", reply.reason())
        .with("additionalContext", &reply.context)
}

pub fn context(reply: &Reply) -> Object {
    Object::default().with("additionalContext", &reply.context)
}
