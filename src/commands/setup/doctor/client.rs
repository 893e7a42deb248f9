//! What a client's settings say: whether it would start monban at all, and for which calls.

use std::path::Path;

use super::check::{Check, Status, distinct};
use crate::clients::registration::client::Client;
use crate::clients::registration::codex_trust::{self, Listing, Trust};
use crate::clients::registration::definition::{EVENTS, PRE_TOOL_USE, PRE_TOOL_USE_SECONDS};
use crate::clients::registration::launch::Launch;
use crate::clients::registration::settings::{Hook, mistyped_key};
use crate::clients::registration::sources::{self, Source, Sources, Unloaded};
use crate::clients::registration::{Scope, matcher};
use crate::commands::setup::doctor::shared_messages as shared;
use crate::commands::setup::shown;
use crate::model::message::Message;

pub struct Examination<'a> {
    pub client: Client,
    pub folder: &'a Path,
    sources: Sources,
    /// Codex's own word, which overrules what is worked out from its files.
    listing: Option<Listing>,
}

/// One of monban's handlers.
pub struct Registered<'a> {
    pub source: &'a Source,
    pub hook: Hook<'a>,
    pub launch: Launch,
}

impl Registered<'_> {
    pub fn reinstall(&self) -> Message {
        let project = if self.source.scope == Scope::Project { " --project" } else { "" };
        shared::run_install(format!("{}{project}", self.source.settings.client.name()))
    }
}

impl<'a> Examination<'a> {
    pub fn of(client: Client, folder: &'a Path) -> Self {
        Self { client, folder, sources: Sources::read(client, folder), listing: None }
    }

    pub fn asking_codex(mut self) -> Self {
        if self.client == Client::Codex && self.is_registered() {
            self.listing = Listing::ask(self.folder);
        }
        self
    }

    pub fn is_registered(&self) -> bool {
        self.registered().next().is_some()
    }

    fn registered(&self) -> impl Iterator<Item = Registered<'_>> {
        let files = self.sources.files.iter();
        files.flat_map(|source| {
            source.settings.monban_hooks().map(move |(hook, launch)| Registered { source, hook, launch })
        })
    }

    /// The handlers in the files that the client reads from this folder.
    pub fn loaded(&self) -> impl Iterator<Item = Registered<'_>> {
        self.registered().filter(|one| self.unloaded(one).is_none())
    }

    fn unloaded(&self, one: &Registered) -> Option<Unloaded> {
        let listed = |listing: &Listing| listing.trust(&one.source.settings.path, &one.hook).is_some();
        one.source.unloaded.filter(|_| !self.listing.as_ref().is_some_and(listed))
    }

    /// What keeps the hooks, or those of one scope, from being started.
    pub fn obstacles(&self, only: Option<Scope>) -> Vec<Check> {
        let broken = self.sources.broken.iter().filter(|_| only.is_none());
        let mut checks: Vec<_> =
            broken.map(|cause| Check::failure("unreadable_settings", cause.clone(), m::mend_settings())).collect();
        let off_switch = self.sources.off_switch().filter(|_| self.is_registered()).map(shown);
        checks.extend(off_switch.as_ref().map(|path| match self.client {
            Client::Claude => Check::failure("hooks_off", m::disable_all_hooks(path), m::remove_the_setting()),
            Client::Codex => Check::failure("hooks_off", m::hooks_feature_off(path), m::remove_the_setting()),
        }));
        for one in self.registered().filter(|one| only.is_none_or(|scope| one.source.scope == scope)) {
            let path = shown(&one.source.settings.path);
            if let Some(cause) = one.source.settings.rejection() {
                checks.push(Check::failure("rejected_file", m::codex_drops(path, cause), m::mend_settings()));
            } else if let Some(why) = self.unloaded(&one) {
                checks.push(self.not_loaded(&path, why));
            } else if self.client == Client::Codex && off_switch.is_none() {
                checks.extend(self.distrust(&one));
            }
        }
        distinct(checks)
    }

    fn not_loaded(&self, path: &Path, why: Unloaded) -> Check {
        let status = if self.loaded().next().is_some() { Status::Warning } else { Status::Failure };
        let root = shown(sources::project_root(self.folder));
        match why {
            Unloaded::StartedBelow => Check::new(status, "subfolder", m::started_below(path), m::start_at_root(root)),
            Unloaded::UntrustedProject => {
                Check::new(status, "untrusted_project", m::untrusted_project(path), m::trust_project(root))
            }
        }
    }

    fn distrust(&self, one: &Registered) -> Option<Check> {
        let file = &one.source.settings.path;
        let trust = match &self.listing {
            None => codex_trust::recorded(self.sources.codex_config(), file, &one.hook),
            Some(listing) => match listing.trust(file, &one.hook) {
                Some(trust) => trust,
                None => {
                    let message = m::codex_drops(shown(file), Message::list(&listing.warnings));
                    return Some(Check::failure("rejected_file", message, m::mend_settings()));
                }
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

    /// The events and tools that no loaded handler would be started for, and handlers that cannot stop a call.
    pub fn coverage(&self) -> Vec<Check> {
        let Some(first) = self.loaded().next() else { return Vec::new() };
        let mut checks: Vec<_> = self.loaded().filter_map(|one| self.handler_fault(&one)).collect();
        let on = |event| self.loaded().filter(move |one| one.hook.event == event);
        let events: Vec<_> = EVENTS.into_iter().filter(|&event| on(event).next().is_none()).collect();
        if !events.is_empty() {
            checks.push(Check::failure("missing_events", m::missing_events(Message::list(events)), first.reinstall()));
        }
        let selected = |tool: &str| on(PRE_TOOL_USE).any(|one| matcher::selects(self.client, one.hook.matcher(), tool));
        let tools: Vec<_> = matcher::judged_tools(self.client).iter().filter(|tool| !selected(tool)).collect();
        if let Some(narrow) = on(PRE_TOOL_USE).next().filter(|_| !tools.is_empty()) {
            let message = m::missed_tools(shown(&narrow.source.settings.path), Message::list(tools));
            checks.push(Check::failure("matcher", message, narrow.reinstall()));
        }
        distinct(checks)
    }

    fn handler_fault(&self, one: &Registered) -> Option<Check> {
        let (path, event, handler) = (shown(&one.source.settings.path), one.hook.event, one.hook.handler);
        let short = |seconds: &u64| event == PRE_TOOL_USE && *seconds < PRE_TOOL_USE_SECONDS;
        let (status, id, message) = if let Some(key) = mistyped_key(&one.hook) {
            (Status::Failure, "handler", m::mistyped_handler(path, event, key))
        } else if handler["async"] == true {
            (Status::Failure, "handler", m::async_handler(path, event))
        } else if self.client == Client::Claude && handler.get("if").is_some() {
            (Status::Failure, "handler", m::conditional_handler(path, event))
        } else if let Some(other) = one.launch.agent.as_ref().filter(|agent| *agent != self.client.name()) {
            (Status::Failure, "handler", m::other_agent(path, other))
        } else {
            (Status::Warning, "timeout", m::short_timeout(path, handler["timeout"].as_u64().filter(short)?))
        };
        Some(Check::new(status, id, message, one.reinstall()))
    }
}

mod m {
    crate::messages! {
        mend_settings() {
            en: "Mend the file: until then none of its hooks run.",
            ja: "ファイルを修正してください。それまで、このファイルのフックは一つも実行されません。",
        }
        disable_all_hooks(path) {
            en: "`disableAllHooks` in {path} turns every hook off.",
            ja: "{path} の `disableAllHooks` により、すべてのフックが無効になっています。",
        }
        hooks_feature_off(path) {
            en: "`hooks = false` under `[features]` in {path} turns every hook off.",
            ja: "{path} の `[features]` にある `hooks = false` により、すべてのフックが無効になっています。",
        }
        remove_the_setting() { en: "Remove that setting.", ja: "この設定を削除してください。" }
        codex_drops(path, cause) { en: "Codex does not load {path}: {cause}.", ja: "Codex は {path} を読み込みません: {cause}。" }
        started_below(path) {
            en: "Claude Code does not load {path} when it is started in this subfolder.",
            ja: "このサブフォルダーで起動した Claude Code は {path} を読み込みません。",
        }
        start_at_root(root) {
            en: "Start it in {root}, or register for every folder with `monban install claude`.",
            ja: "{root} で起動するか、`monban install claude` ですべてのフォルダー向けに登録してください。",
        }
        untrusted_project(path) {
            en: "Codex does not load {path} while the project is untrusted.",
            ja: "プロジェクトが信頼されていないため、Codex は {path} を読み込みません。",
        }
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
        missing_events(events) { en: "monban is not registered for {events}.", ja: "{events} に monban が登録されていません。" }
        missed_tools(path, tools) { en: "The matcher in {path} misses {tools}.", ja: "{path} の matcher は {tools} に一致しません。" }
        mistyped_handler(path, event, key) {
            en: "The {event} hook in {path} is dropped, because `{key}` has the wrong type.",
            ja: "{path} の {event} フックは、`{key}` の型が正しくないため無視されます。",
        }
        async_handler(path, event) {
            en: "The {event} hook in {path} is `async`, so it cannot stop anything.",
            ja: "{path} の {event} フックは `async` のため、何も止められません。",
        }
        conditional_handler(path, event) {
            en: "The {event} hook in {path} has an `if`, which hides calls from monban.",
            ja: "{path} の {event} フックには `if` があり、一部の呼び出しが monban に届きません。",
        }
        other_agent(path, agent) {
            en: "The hook in {path} says `--agent {agent}`, so it answers in a form meant for another client.",
            ja: "{path} のフックは `--agent {agent}` となっており、別のクライアント向けの形式で応答します。",
        }
        short_timeout(path, seconds) {
            en: "The timeout in {path} is {seconds} s, which a gate can outlast.",
            ja: "{path} の timeout は {seconds} 秒で、ゲートの実行中に切れるおそれがあります。",
        }
    }
}
