//! The schema and the parts of the manual that are made from the guards' descriptors must be current.
//! With `UPDATE_GENERATED=1`, these tests write them.

use std::fs;

use serde_json::Value;

use crate::support::{Ground, shipped};

fn assert_current(path: &str, expected: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(shipped(path), expected).unwrap();
    }
    let is_current = fs::read_to_string(shipped(path)).unwrap() == expected;
    assert!(is_current, "{path} is stale. Run: UPDATE_GENERATED=1 cargo test --test binary generated");
}

fn assert_part_current(path: &str, part: &str) {
    let page = fs::read_to_string(shipped(path)).unwrap();
    let marker = page.find("<!-- Generated").unwrap();
    let (start, end) = (marker + page[marker..].find('\n').unwrap(), page.find("<!-- End of the generated").unwrap());
    assert_current(path, &format!("{}\n\n{part}\n{}", &page[..start], &page[end..]));
}

/// A text that may stand in a cell of a table.
fn cell(text: &Value) -> String {
    text.as_str().unwrap().replace('\n', " ").replace('|', "\\|")
}

#[test]
fn the_schema_is_current() {
    assert_current("schema/monban.schema.json", &Ground::empty().prints(&["schema"]));
}

#[test]
fn the_page_on_guards_is_current() {
    let guards = Ground::empty().json(&["guards", "--json"]);
    let mut table = "## The guards\n\n| Guard | Default | What it is about |\n|---|---|---|\n".to_owned();
    let mut sections = String::new();
    for guard in guards.as_array().unwrap() {
        let name = cell(&guard["name"]);
        table += &format!("| [`{name}`](#{name}) | {} | {} |\n", cell(&guard["default"]), cell(&guard["summary"]));
        sections += &format!("\n## {name}\n\n{}\n", guard["docs"].as_str().unwrap().trim());
    }
    assert_part_current("docs/guards.md", &(table + &sections));
}

#[test]
fn the_table_of_keys_is_current() {
    let schema = Ground::empty().json(&["schema"]);
    let mut table = "| Key | Type | Meaning |\n|---|---|---|\n".to_owned();
    let mut add = |key: String, schema: &Value| {
        table += &format!("| `{key}` | {} | {} |\n", type_of(schema), cell(&schema["description"]));
    };
    for (name, schema) in schema["properties"].as_object().unwrap().iter().filter(|(name, _)| *name != "project") {
        match (schema["properties"].as_object(), schema["items"]["properties"].as_object()) {
            (Some(keys), _) => keys.iter().for_each(|(key, schema)| add(format!("{name}.{key}"), schema)),
            (_, Some(keys)) => keys.iter().for_each(|(key, schema)| add(format!("[[{name}]] {key}"), schema)),
            _ => add(name.clone(), schema),
        }
    }
    assert_part_current("docs/policy.md", &table);
}

fn type_of(schema: &Value) -> String {
    let documented = schema["oneOf"].as_array().into_iter().flatten().map(|choice| &choice["const"]);
    let choices: Vec<_> = schema["enum"].as_array().into_iter().flatten().chain(documented).map(cell).collect();
    match schema["type"].as_str() {
        _ if !choices.is_empty() => choices.join(", "),
        Some("array") => "list".into(),
        Some("boolean") => "true, false".into(),
        Some("integer") => "number".into(),
        Some("object") => "table".into(),
        _ => "text".into(),
    }
}
