//! Codex's hook settings: which files it drops, what turns hooks off, and what it must be told to trust.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::answer::answer;
use super::profile::{HOOK_FEATURES, PROFILE};
use super::trust::{self, Listing, Trust};
use crate::clients::profile::Moment;
use crate::clients::protocol::json::Fields;
use crate::clients::registration::format::HookFormat;
use crate::clients::registration::interface::{Purpose, Scope};
use crate::clients::registration::launch::same_file;
use crate::clients::registration::layout::{LABEL, Layout, Nesting, Role, Slot};
use crate::clients::registration::settings::{BYTE_ORDER_MARK, Settings, consult, is_toml, mistyped_key};
use crate::clients::registration::sources::{self, Registered, Sources, hooks_off, mend_settings};
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::model::reply::Reply;
use crate::platform::places::shown;

const SYSTEM_FOLDER: &str = "/etc/codex";
const CONFIG: &str = "config.toml";

static LAYOUT: Layout = Layout {
    profile: &PROFILE,
    slots: &[
        Slot::awaited("PreToolUse", Moment::BeforeCall),
        Slot::awaited("Stop", Moment::Stop),
        Slot::awaited("SubagentStop", Moment::SubagentStop),
        Slot::awaited("SessionStart", Moment::SessionStart),
        Slot::awaited("SessionEnd", Moment::SessionEnd),
        Slot { event: "SessionStart", moment: Moment::SessionStart, role: Role::Checkpoint },
        Slot { event: "UserPromptSubmit", moment: Moment::Prompt, role: Role::Background },
        Slot::awaited("PostToolUse", Moment::AfterCall),
    ],
    user_files: &["hooks.json", CONFIG],
    project_folder: ".codex",
    project_files: &["hooks.json", CONFIG],
    mends_any_file: true,
    nesting: Nesting::Groups,
    allows_comments: false,
    timeout_units: 1,
    has_args_and_if: false,
    failure_objects: false,
    matcher_separators: &['|'],
    judged_tools: &[&["Bash"], &["apply_patch", "Edit", "Write"], &["view_image"], &["mcp__server__tool"]],
};

pub struct Hooks;

impl HookFormat for Hooks {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    fn handler(&self, _: &Slot, command: String, blocks: bool) -> Value {
        let mut handler = json!({"type": "command", "command": command, "statusMessage": LABEL});
        if blocks {
            handler["onFailure"] = json!("block");
        }
        handler
    }

    fn fixed_answer(&self, moment: Moment, reply: &Reply) -> Option<String> {
        answer(&Fields::default(), moment, reply)
    }

    fn review(&self, sources: &mut Sources, purpose: Purpose) -> Vec<Check> {
        // Codex's own word overrules what is worked out from its files.
        let listing = if purpose == Purpose::Diagnosis { Listing::ask(&sources.folder) } else { None };
        let own =
            sources.files.iter().find(|source| source.scope == Scope::User && source.settings.path.ends_with(CONFIG));
        let config = own.map(|source| source.settings.value.clone()).unwrap_or_default();
        if !trusts(&config, sources.root()) && !trusts(&config, &sources.folder) {
            let fix = m::trust_project(shown(sources.root()));
            sources.unload(|source| {
                let lists = |listing: &Listing| {
                    source.settings.hooks().any(|hook| listing.trust(&source.settings.path, &hook).is_some())
                };
                (!listing.as_ref().is_some_and(lists)).then(|| sources::untrusted_project(source, fix.clone()))
            });
        }
        let off_switch = off_switch(sources, Path::new(SYSTEM_FOLDER));
        let fault = |one: Registered| match rejection(&one.source.settings) {
            Some(cause) => Some(rejected(&one, cause)),
            None if off_switch.is_some() || one.source.unloaded.is_some() => None,
            None => distrust(&one, &config, listing.as_ref()),
        };
        off_switch.clone().into_iter().chain(sources.registered().filter_map(fault)).collect()
    }

    fn finish(&self, before: &Settings, after: &mut Settings) -> Vec<Message> {
        if after.is_registered() && !is_toml(&after.path) {
            after.text = after.text.as_ref().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).to_owned());
        }
        let theirs = |settings: &Settings| -> Vec<_> {
            let ours: Vec<_> = settings.monban_hooks().map(|(hook, _)| hook).collect();
            settings.hooks().filter(|hook| !ours.contains(hook)).map(|hook| (hook.group_index, hook.index)).collect()
        };
        Vec::from_iter((theirs(before) != theirs(after)).then(|| m::other_hooks_moved(shown(&before.path))))
    }
}

fn trusts(config: &Value, project: &Path) -> bool {
    let mut projects = config["projects"].as_object().into_iter().flatten();
    projects.any(|(path, entry)| entry["trust_level"] == "trusted" && same_file(Path::new(path), project))
}

fn off_switch(sources: &Sources, system: &Path) -> Option<Check> {
    let of_system = |name: &str| (system.join(name), consult(&system.join(name)));
    let (requirements, required) = of_system("requirements.toml");
    if required["allow_managed_hooks_only"] == true {
        return Some(hooks_off("allow_managed_hooks_only", &requirements));
    }
    let own = sources.loaded().map(|source| (source.settings.path.clone(), source.settings.value.clone()));
    // Each layer overrides those before it.
    let layers =
        [of_system(CONFIG)].into_iter().chain(own).chain([of_system("managed_config.toml"), (requirements, required)]);
    let says = |(path, value): (PathBuf, Value)| {
        Some((path, HOOK_FEATURES.iter().find_map(|name| value["features"][name].as_bool())?))
    };
    let (path, is_on) = layers.rev().find_map(says)?;
    (!is_on).then(|| hooks_off("[features] hooks = false", &path))
}

/// Why Codex would drop this whole file, though it parses.
fn rejection(settings: &Settings) -> Option<Message> {
    if !is_toml(&settings.path) {
        if settings.text.as_ref().is_some_and(|text| text.starts_with(BYTE_ORDER_MARK)) {
            return Some(m::has_byte_order_mark());
        }
        let mut keys = settings.value.as_object().into_iter().flatten().map(|(key, _)| key);
        if let Some(key) = keys.find(|key| !["hooks", "description"].contains(&key.as_str())) {
            return Some(m::unknown_top_level_key(key));
        }
    }
    settings.hooks().find_map(|hook| Some(m::wrong_type(mistyped_key(&hook)?, hook.event)))
}

fn rejected(one: &Registered, cause: Message) -> Check {
    Check::failure("rejected_file", m::codex_drops(shown(&one.source.settings.path), cause), mend_settings())
}

fn distrust(one: &Registered, config: &Value, listing: Option<&Listing>) -> Option<Check> {
    let file = &one.source.settings.path;
    let trust = match listing {
        None => trust::recorded(config, file, &one.hook),
        Some(listing) => match listing.trust(file, &one.hook) {
            Some(trust) => trust,
            None => return Some(rejected(one, Message::list(&listing.warnings))),
        },
    };
    let (id, message, fix) = match trust {
        Trust::Trusted => return None,
        Trust::Untrusted => ("untrusted_hook", m::untrusted_hook(shown(file)), m::trust_hook()),
        Trust::Modified => ("modified_hook", m::modified_hook(shown(file)), m::trust_hook()),
        Trust::Disabled => ("disabled_hook", m::disabled_hook(shown(file)), m::enable_hook()),
    };
    Some(Check::failure(id, message, fix))
}

mod m {
    crate::messages! {
        codex_drops(path, cause) { en: "Codex does not load {path}: {cause}.", ja: "Codex は {path} を読み込みません: {cause}。" }
        trust_project(root) {
            en: "Start `codex` in {root}, and trust the project and then its hooks.",
            ja: "{root} で `codex` を起動し、プロジェクトとそのフックを信頼してください。",
        }
        untrusted_hook(path) {
            en: "Codex skips the hooks in {path} without a word while they are untrusted.",
            ja: "{path} のフックは未信頼のため、Codex は何も表示せずに読み飛ばします。",
        }
        modified_hook(path) {
            en: "The hooks in {path} were modified after you trusted them, so Codex skips them without a word.",
            ja: "{path} のフックは信頼した後に変更されたため、Codex は何も表示せずに読み飛ばします。",
        }
        trust_hook() {
            en: "Start `codex` and trust them when it asks, or with /hooks.",
            ja: "`codex` を起動し、確認画面または /hooks で信頼してください。",
        }
        disabled_hook(path) {
            en: "A hook in {path} is disabled in Codex (`enabled = false` under `hooks.state`).",
            ja: "{path} のフックが Codex で無効にされています（`hooks.state` の `enabled = false`）。",
        }
        enable_hook() { en: "Start `codex` and turn it on with /hooks.", ja: "`codex` を起動し、/hooks で有効にしてください。" }
        has_byte_order_mark() { en: "it starts with a byte-order mark", ja: "先頭に BOM があります" }
        unknown_top_level_key(key) {
            en: "`{key}` is at the top level, where only `hooks` and `description` may be",
            ja: "最上位に `{key}` があります（使えるのは `hooks` と `description` だけです）",
        }
        wrong_type(key, event) {
            en: "`{key}` of a {event} hook has the wrong type",
            ja: "{event} フックの `{key}` の型が正しくありません",
        }
        other_hooks_moved(path) {
            en: "Other hooks in {path} have moved up, and Codex trusts a hook by its position. Start `codex` and trust them again.",
            ja: "{path} のほかのフックの位置が変わりました。Codex はフックを位置で識別するため、`codex` を起動して信頼し直してください。",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_administrators_files_can_turn_hooks_off() {
        let system = tempfile::tempdir().unwrap();
        let sources = Sources { folder: PathBuf::new(), files: Vec::new(), broken: Vec::new(), only: None };
        for (name, content, is_off) in [
            (CONFIG, "[features]\nhooks = false", true),
            ("managed_config.toml", "features.hooks = true", false),
            ("requirements.toml", "features.codex_hooks = false", true),
            ("requirements.toml", "allow_managed_hooks_only = true", true),
        ] {
            std::fs::write(system.path().join(name), content).unwrap();
            assert_eq!(off_switch(&sources, system.path()).is_some(), is_off, "{content}");
        }
    }
}
