//! The JSON Schema of a policy file, which also tells a misspelt key from the real ones.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::file::Settings;

pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let generator = settings.with_transform(RecursiveTransform(suit_toml)).into_generator();
    // Serializing puts `$schema` and the titles first.
    serde_json::to_value(generator.into_root_schema_for::<Settings>()).unwrap_or_default()
}

/// TOML has no null, and an editor should flag the unknown keys that monban itself only reports.
fn suit_toml(schema: &mut Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    object.shift_remove("default");
    if object.contains_key("properties") {
        object.insert("additionalProperties".into(), json!(false));
    }
    if let Some(Value::Array(types)) = object.get("type")
        && let Some(real) = types.first().cloned()
    {
        object.insert("type".into(), real);
    }
    if let Some(Value::Array(choices)) = object.shift_remove("anyOf")
        && let Some(Value::Object(real)) = choices.into_iter().next()
    {
        for (key, value) in real {
            object.entry(key).or_insert(value);
        }
    }
    if let Some(Value::Array(values)) = object.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}

/// The keys that a table may have, or with `None` the keys of the file itself.
pub(super) fn keys_of<'a>(schema: &'a Value, table: Option<&str>) -> Vec<&'a str> {
    let table = table.map_or(schema, |name| &schema["properties"][name]);
    let properties = table.get("items").unwrap_or(table)["properties"].as_object();
    properties.into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}
