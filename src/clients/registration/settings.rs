//! One settings file of a client, and the hooks in it.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::definition::Definition;
use super::edit::{self, Edit};
use super::launch::Launch;
use super::{json, toml};
use crate::clients::registration::client::Client;
use crate::model::limits::FILE_BYTES;
use crate::model::message::Message;
use crate::model::shared_messages as shared;
use crate::platform::files;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub struct Settings {
    pub client: Client,
    pub path: PathBuf,
    /// As it is on disk. A missing file is an empty one.
    pub text: String,
    /// The content, whether the file is JSON or TOML.
    pub value: Value,
}

/// One handler, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hook<'a> {
    pub event: &'a str,
    pub group_index: usize,
    pub index: usize,
    pub group: &'a Value,
    pub handler: &'a Value,
}

impl Hook<'_> {
    pub fn matcher(&self) -> Option<&str> {
        self.group["matcher"].as_str()
    }
}

/// Reads a text file that need not exist.
pub fn read_text(path: &Path) -> Result<String, Message> {
    match files::read_regular(path, FILE_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| m::unreadable(path, m::not_utf8())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(m::unreadable(path, error)),
    }
}

impl Settings {
    pub fn read(client: Client, path: &Path) -> Result<Self, Message> {
        Self::parse(client, path, read_text(path)?)
    }

    fn parse(client: Client, path: &Path, text: String) -> Result<Self, Message> {
        let content = text.trim_start_matches(BYTE_ORDER_MARK);
        let value = match content.trim() {
            "" => Ok(json!({})),
            _ if is_toml(path) => toml::parse(content),
            _ => serde_json::from_str(content).map_err(|error| error.to_string()),
        };
        let value = value.map_err(|cause| shared::unparsable(path, cause))?;
        match misshapen(&value) {
            Some(cause) => Err(shared::unparsable(path, cause)),
            None => Ok(Self { client, path: path.to_owned(), text, value }),
        }
    }

    pub fn hooks(&self) -> impl Iterator<Item = Hook<'_>> {
        self.value["hooks"].as_object().into_iter().flatten().flat_map(|(event, groups)| {
            items(groups).flat_map(move |(group_index, group)| {
                items(&group["hooks"]).map(move |(index, handler)| Hook { event, group_index, index, group, handler })
            })
        })
    }

    pub fn monban_hooks(&self) -> impl Iterator<Item = (Hook<'_>, Launch)> {
        self.hooks().filter_map(|hook| Some((hook, Launch::of(hook.handler, self.client)?)))
    }

    /// Why Codex would drop this whole file, though it parses.
    pub fn rejection(&self) -> Option<Message> {
        if self.client != Client::Codex {
            return None;
        }
        if !is_toml(&self.path) {
            if self.text.starts_with(BYTE_ORDER_MARK) {
                return Some(m::has_byte_order_mark());
            }
            let mut keys = self.value.as_object().into_iter().flatten().map(|(key, _)| key);
            if let Some(key) = keys.find(|key| !["hooks", "description"].contains(&key.as_str())) {
                return Some(m::unknown_top_level_key(key));
            }
        }
        self.hooks().find_map(|hook| Some(m::wrong_type(mistyped_key(&hook)?, hook.event)))
    }

    /// The file with monban registered as `definition` says, and all else as it was.
    pub fn with(&self, definition: &Definition) -> Result<Self, Message> {
        let mut edited = self.edited(|settings| edit::register(settings, definition))?;
        if self.client == Client::Codex && !is_toml(&self.path) {
            edited.text = edited.text.trim_start_matches(BYTE_ORDER_MARK).to_owned();
        }
        Ok(edited)
    }

    /// The file without monban, and all else as it was.
    pub fn without_monban(&self) -> Result<Self, Message> {
        self.edited(edit::unregister)
    }

    fn edited(&self, plan: impl Fn(&Self) -> Vec<Edit>) -> Result<Self, Message> {
        let edits = plan(self);
        if edits.is_empty() {
            return Ok(self.clone());
        }
        let content = self.text.trim_start_matches(BYTE_ORDER_MARK);
        let mark = self.text.strip_suffix(content).unwrap_or_default();
        let text = if is_toml(&self.path) { toml::apply(content, &edits) } else { json::apply(content, &edits) };
        let edited = text.and_then(|text| Self::parse(self.client, &self.path, format!("{mark}{text}")).ok());
        // A key that is given twice can hide an edit from whoever reads the file.
        edited.filter(|edited| plan(edited).is_empty()).ok_or_else(|| shared::cannot_edit(&self.path))
    }
}

/// A key of this hook whose value has a type that the clients refuse.
pub fn mistyped_key(hook: &Hook) -> Option<&'static str> {
    let wrong = |key: &&str| {
        let value = if *key == "matcher" { &hook.group[key] } else { &hook.handler[key] };
        match *key {
            "type" => !value.is_string(),
            _ if value.is_null() => false,
            "timeout" => !value.is_number(),
            "async" => !value.is_boolean(),
            _ => !value.is_string(),
        }
    };
    ["matcher", "type", "command", "timeout", "async", "statusMessage", "onFailure"].into_iter().find(wrong)
}

fn misshapen(value: &Value) -> Option<Message> {
    match value.get("hooks") {
        _ if !value.is_object() => Some(shared::not_an_object(m::the_top_level())),
        None => None,
        Some(Value::Object(events)) => {
            let mut needed = super::definition::EVENTS.into_iter();
            let wrong = needed.find(|event| events.get(*event).is_some_and(|groups| !groups.is_array()))?;
            Some(m::not_a_list(format!("`hooks.{wrong}`")))
        }
        Some(_) => Some(shared::not_an_object("`hooks`")),
    }
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

mod m {
    crate::messages! {
        unreadable(path, cause) { en: "{path} cannot be read: {cause}.", ja: "{path} を読み取れません: {cause}。" }
        not_utf8() { en: "it is not UTF-8 text", ja: "UTF-8 のテキストではありません" }
        the_top_level() { en: "the top level", ja: "最上位の値" }
        not_a_list(what) { en: "{what} is not a list", ja: "{what} が配列ではありません" }
        has_byte_order_mark() { en: "it starts with a byte-order mark", ja: "先頭に BOM があります" }
        unknown_top_level_key(key) {
            en: "`{key}` is at the top level, where only `hooks` and `description` may be",
            ja: "最上位に `{key}` があります（使えるのは `hooks` と `description` だけです）",
        }
        wrong_type(key, event) {
            en: "`{key}` of a {event} hook has the wrong type",
            ja: "{event} フックの `{key}` の型が正しくありません",
        }
    }
}
