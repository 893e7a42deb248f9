//! One settings file of a client, and the hooks in it.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::edit::Edit;
use super::launch::Launch;
use super::layout::{Layout, Nesting, Role, Slot};
use super::{json, toml};
use crate::model::limits::FILE_BYTES;
use crate::model::lookalike;
use crate::model::message::Message;
use crate::model::shared_messages as shared;
use crate::platform::files;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone)]
pub struct Settings {
    pub layout: &'static Layout,
    pub path: PathBuf,
    /// As it is on disk. `None` is no file.
    pub text: Option<String>,
    /// The content, whether the file is JSON or TOML.
    pub value: Value,
}

/// One handler, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hook<'a> {
    pub event: &'a str,
    pub group_index: usize,
    /// `None` for a handler that stands in no group, and so is its own.
    pub index: Option<usize>,
    pub group: &'a Value,
    pub handler: &'a Value,
}

impl Hook<'_> {
    pub fn matcher(&self) -> Option<&str> {
        self.group["matcher"].as_str()
    }

    pub fn fills(&self, slot: &Slot, launch: &Launch) -> bool {
        self.event == slot.event && launch.is_checkpoint == (slot.role == Role::Checkpoint)
    }
}

/// Reads a text file that need not exist.
pub fn read_optional(path: &Path) -> Result<Option<String>, Message> {
    match files::read_regular(path, FILE_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map(Some).map_err(|_| m::unreadable(path, m::not_utf8())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(m::unreadable(path, error)),
    }
}

/// The same, where a missing file is an empty one.
pub fn read_text(path: &Path) -> Result<String, Message> {
    read_optional(path).map(Option::unwrap_or_default)
}

/// The content of a file that is only consulted, or null if it cannot be had.
pub fn consult(path: &Path) -> Value {
    let text = read_text(path).unwrap_or_default();
    content_of(path, &text, true)
        .or_else(|_| content_of(path, &json::without_trailing_commas(&text), true))
        .unwrap_or_default()
}

fn content_of(path: &Path, text: &str, allows_comments: bool) -> Result<Value, Message> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    if is_toml(path) {
        return toml::parse(text).map_err(|(cause, line)| unparsable(path, text, cause, line));
    }
    let parse = |text: &str| if text.trim().is_empty() { Ok(json!({})) } else { serde_json::from_str(text) };
    parse(text).or_else(|_| match json::without_comments(text) {
        (plain, Some(line)) if !allows_comments && parse(&plain).is_ok() => {
            Err(shared::unparsable(path, m::has_comment(line)))
        }
        (plain, _) => parse(&plain).map_err(|cause| unparsable(path, &plain, cause.to_string(), cause.line())),
    })
}

/// The parser's words, and the character at fault where it is hard to see.
pub fn unparsable(path: &Path, text: &str, cause: String, line: usize) -> Message {
    let lookalike = text.lines().nth(line.saturating_sub(1)).and_then(lookalike::in_line);
    Message::sentences([shared::unparsable(path, cause)].into_iter().chain(lookalike))
}

impl Settings {
    pub fn read(layout: &'static Layout, path: &Path) -> Result<Self, Message> {
        Self::parse(layout, path, read_optional(path)?)
    }

    pub fn parse(layout: &'static Layout, path: &Path, text: Option<String>) -> Result<Self, Message> {
        let value = content_of(path, text.as_deref().unwrap_or_default(), layout.allows_comments)?;
        match misshapen(&value, layout) {
            Some(cause) => Err(shared::unparsable(path, cause)),
            None => Ok(Self { layout, path: path.to_owned(), text, value }),
        }
    }

    pub fn hooks(&self) -> impl Iterator<Item = Hook<'_>> {
        self.value["hooks"].as_object().into_iter().flatten().flat_map(move |(event, groups)| {
            items(groups).flat_map(move |(group_index, group)| {
                let grouped = items(&group["hooks"]).map(|(index, handler)| (Some(index), handler));
                let alone =
                    (self.layout.nesting == Nesting::Flat && group.get("hooks").is_none()).then_some((None, group));
                grouped.chain(alone).map(move |(index, handler)| Hook { event, group_index, index, group, handler })
            })
        })
    }

    pub fn monban_hooks(&self) -> impl Iterator<Item = (Hook<'_>, Launch)> {
        self.hooks().filter_map(|hook| Some((hook, Launch::of(hook.handler, self.layout.has_args_and_if)?)))
    }

    /// Whether it has a handler that `install` may change.
    pub fn is_registered(&self) -> bool {
        self.monban_hooks().any(|(_, launch)| launch.is_managed())
    }

    /// The file after the edits that `plan` wants, and all else as it was.
    pub fn edited(&self, plan: impl Fn(&Self) -> Vec<Edit>) -> Result<Self, Message> {
        let edits = plan(self);
        if edits.is_empty() {
            return Ok(self.clone());
        }
        let whole = self.text.as_deref().unwrap_or_default();
        let content = whole.trim_start_matches(BYTE_ORDER_MARK);
        let mark = whole.strip_suffix(content).unwrap_or_default();
        let text = if is_toml(&self.path) { toml::apply(content, &edits) } else { json::apply(content, &edits) };
        let edited = text.and_then(|text| Self::parse(self.layout, &self.path, Some(format!("{mark}{text}"))).ok());
        // A key that is given twice can hide an edit from whoever reads the file.
        edited.filter(|edited| plan(edited).is_empty()).ok_or_else(|| shared::cannot_edit(&self.path))
    }
}

/// A key of this hook whose value has a type that the clients refuse.
pub fn mistyped_key(hook: &Hook) -> Option<&'static str> {
    let wrong = |key: &&str| {
        let value = if *key == "matcher" { &hook.group[key] } else { &hook.handler[key] };
        match *key {
            "type" if hook.index.is_some() => !value.is_string(),
            _ if value.is_null() => false,
            "timeout" => !value.is_number(),
            "async" => !value.is_boolean(),
            _ => !value.is_string(),
        }
    };
    ["matcher", "type", "command", "timeout", "async", "statusMessage", "onFailure"].into_iter().find(wrong)
}

fn misshapen(value: &Value, layout: &Layout) -> Option<Message> {
    match value.get("hooks") {
        _ if !value.is_object() => Some(shared::not_an_object(m::the_top_level())),
        None => None,
        Some(Value::Object(events)) => {
            let mut needed = layout.slots.iter().map(|slot| slot.event);
            let wrong = needed.find(|event| events.get(*event).is_some_and(|groups| !groups.is_array()))?;
            Some(m::not_a_list(format!("`hooks.{wrong}`")))
        }
        Some(_) => Some(shared::not_an_object("`hooks`")),
    }
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

mod m {
    crate::messages! {
        unreadable(path, cause) { en: "{path} cannot be read: {cause}.", ja: "{path} を読み取れません: {cause}。" }
        not_utf8() { en: "it is not UTF-8 text", ja: "UTF-8 のテキストではありません" }
        the_top_level() { en: "the top level", ja: "最上位の値" }
        not_a_list(what) { en: "{what} is not a list", ja: "{what} が配列ではありません" }
        has_comment(line) {
            en: "line {line} has a comment, which this client's JSON may not hold",
            ja: "{line} 行目にコメントがあります（このクライアントの JSON にはコメントを書けません）",
        }
    }
}
