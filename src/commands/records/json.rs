//! Stored records as JSON for scripts.

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::agent::Agent;

/// An agent as it is, and not as it is stored.
pub fn agent(agent: &Agent) -> Value {
    json!({"client": agent.client, "session": agent.session, "subagent": agent.subagent})
}

pub fn with_agent(record: &impl Serialize, own: Option<&Agent>) -> serde_json::Result<Value> {
    let mut json = serde_json::to_value(record)?;
    if let Some(fields) = json.as_object_mut() {
        fields.insert("agent".to_owned(), own.map_or(Value::Null, agent));
    }
    Ok(json)
}
