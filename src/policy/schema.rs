//! The JSON Schema of one setting. Editors show it, and monban explains a wrong key or value from it.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

pub fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema =
        settings.with_transform(RecursiveTransform(suit_toml)).into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// `schema` with another description, which comes first.
pub fn described(description: &str, schema: Value) -> Value {
    let mut object = Map::from_iter([("description".to_owned(), json!(description))]);
    if let Value::Object(rest) = schema {
        object.extend(rest.into_iter().filter(|(key, _)| key != "description"));
    }
    Value::Object(object)
}

/// A table that has these keys and no others.
pub fn table(keys: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties = Map::from_iter(keys.into_iter().map(|(name, schema)| (name.to_owned(), schema)));
    json!({"type": "object", "properties": properties, "additionalProperties": false})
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

/// The keys that a table may have.
pub fn keys(schema: &Value) -> Vec<&str> {
    schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str()).collect()
}

/// The words that a setting may be, if it is one of a few.
pub fn choices(schema: &Value) -> Vec<&str> {
    let listed = schema["enum"].as_array().into_iter().flatten();
    let documented = schema["oneOf"].as_array().into_iter().flatten().map(|choice| &choice["const"]);
    listed.chain(documented).filter_map(Value::as_str).collect()
}
