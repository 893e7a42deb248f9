//! One HTTP request, whichever program or tool makes it.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use crate::model::effect::Posted;
use crate::model::url::Url;
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::process::Process;
use crate::sim::world::Stream;

#[derive(Clone, Default)]
pub struct Request {
    /// In capitals.
    pub method: String,
    pub url: Value,
    pub body: Body,
}

/// The named values of a form or of JSON, however deep they lie.
#[derive(Clone, Default)]
pub struct Body {
    fields: Vec<(String, Value)>,
    /// Where its text comes from, if it has any.
    pub origin: Option<Posted>,
}

impl Request {
    /// A value of the body or of the address's query.
    pub fn field(&self, name: &str) -> Option<Value> {
        let mut query = Body::default();
        query.add_form(&self.url.derive(Url::parse(&self.url).query));
        self.body.field(name).or_else(|| query.field(name)).cloned()
    }

    pub fn only_reads(&self) -> bool {
        matches!(&*self.method, "GET" | "HEAD" | "OPTIONS")
    }
}

impl Body {
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn add(&mut self, name: &str, value: Value) {
        // gh writes a nested name as `input[branch][name]`.
        let name = name.trim_end_matches([']', '[']).rsplit('[').next().unwrap_or_default();
        self.fields.push((name.to_owned(), value));
    }

    /// Adds text that is JSON or a form.
    pub fn add_encoded(&mut self, text: &Value) {
        if !text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']) {
            return self.add_form(text);
        }
        match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
            Ok(json) => self.add_json("", &json, text),
            // An unknown part outside quotes spoils the JSON, but a GraphQL query in it can still be read.
            Err(_) => self.add("query", text.clone()),
        }
    }

    fn add_form(&mut self, text: &Value) {
        for (name, value) in text.split('&').filter_map(|pair| pair.split_once('=')) {
            self.add(name, text.derive(percent_decode_str(value).decode_utf8_lossy()));
        }
    }

    /// `text` is what the JSON was read from. The parser's limit on depth bounds this recursion.
    pub fn add_json(&mut self, name: &str, json: &Json, text: &Value) {
        match json {
            Json::Object(members) => members.iter().for_each(|(name, member)| self.add_json(name, member, text)),
            Json::Array(items) => items.iter().for_each(|item| self.add_json(name, item, text)),
            Json::String(string) => self.add(name, text.derive(string)),
            Json::Null => {}
            other => self.add(name, other.to_string().into()),
        }
    }

    /// Notes that the call gives this text on its command line.
    pub fn note_word(&mut self, process: &Process, text: &Value) {
        let is_output = text.unknown_spelling().is_some_and(|spelling| spelling.starts_with("$("));
        // `"$(cat notes.md)"` has become the file's own text by now.
        let could_fit =
            |file: &Path| process.view.metadata(file).is_some_and(|file| file.len() <= 2 * text.len() as u64);
        let quotes_file = || {
            process.view.world.files_read().iter().filter(|file| could_fit(file)).any(|file| {
                let content = process.view.read(file).unwrap_or_default();
                !content.trim().is_empty() && text.contains(content.trim())
            })
        };
        self.origin = self.origin.max(Some(if is_output || quotes_file() { Posted::Local } else { Posted::Typed }));
    }

    /// Reads a file, or for `-` the input, and gives its text.
    pub fn read_file(&mut self, process: &mut Process, file: &Value) -> Value {
        let content = process.read(file);
        let text = process.text_of(&content).unwrap_or_else(|_| Value::unknown(&format!("$(cat {file})")));
        let spelled = content.spelled_out(process.view.world).unwrap_or_default();
        let is_typed = content == Stream::default() || (*spelled == *text && !text.contains(WILDCARD));
        self.origin = self.origin.max(Some(if is_typed { Posted::Typed } else { Posted::Local }));
        text
    }
}
