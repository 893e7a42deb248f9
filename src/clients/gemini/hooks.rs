//! Gemini's hook settings. It runs no hook at all, not even the user's, in a folder that is not trusted.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::answer::answer;
use super::profile::PROFILE;
use crate::clients::profile::Moment;
use crate::clients::protocol::event::folder_in;
use crate::clients::protocol::json::Fields;
use crate::clients::registration::format::HookFormat;
use crate::clients::registration::interface::{Purpose, Scope};
use crate::clients::registration::launch::same_file;
use crate::clients::registration::layout::{LABEL, Layout, Nesting, Slot};
use crate::clients::registration::settings::consult;
use crate::clients::registration::sources::{self, Sources, hooks_off};
use crate::model::diagnosis::{Check, Status};
use crate::model::message::Message;
use crate::model::reply::Reply;
use crate::platform::places::shown;

const SYSTEM_FOLDERS: &[&str] = if cfg!(windows) {
    &["C:/ProgramData/gemini-cli"]
} else {
    &["/etc/gemini-cli", "/Library/Application Support/GeminiCli"]
};

static LAYOUT: Layout = Layout {
    profile: &PROFILE,
    slots: &[
        Slot::awaited("BeforeTool", Moment::BeforeCall),
        Slot::awaited("AfterTool", Moment::AfterCall),
        Slot::awaited("BeforeAgent", Moment::Prompt),
        Slot::awaited("AfterAgent", Moment::Stop),
        Slot::awaited("SessionStart", Moment::SessionStart),
        Slot::awaited("SessionEnd", Moment::SessionEnd),
    ],
    user_files: &["settings.json"],
    project_folder: ".gemini",
    project_files: &["settings.json"],
    mends_any_file: false,
    nesting: Nesting::Groups,
    allows_comments: true,
    timeout_units: 1000,
    has_args_and_if: false,
    failure_objects: true,
    matcher_separators: &[],
    judged_tools: &[
        &["run_shell_command"],
        &["read_file"],
        &["write_file"],
        &["replace"],
        &["grep_search"],
        &["mcp_server_tool"],
    ],
};

pub struct Hooks;

impl HookFormat for Hooks {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    fn handler(&self, _: &Slot, command: String, _: bool) -> Value {
        json!({"type": "command", "name": LABEL, "command": command})
    }

    fn fixed_answer(&self, moment: Moment, reply: &Reply) -> Option<String> {
        answer(&Fields::default(), moment, reply)
    }

    fn review(&self, sources: &mut Sources, purpose: Purpose) -> Vec<Check> {
        sources.unload_above_the_start(|_| false);
        let layers = layers(sources);
        let mut checks = Vec::from_iter(off_switch(sources, &layers));
        if !is_trusted(&sources.folder, sources) {
            let fix = m::trust_folder(shown(&sources.folder));
            checks.push(Check::failure("untrusted_project", m::untrusted_folder(), fix));
        }
        if purpose == Purpose::Diagnosis {
            checks.push(Check { status: Status::Note, ..Check::ok("git_hooks_off", m::git_hooks_off()) });
        }
        checks
    }

    fn project_note(&self, root: &Path) -> Option<Message> {
        Some(sources::subfolder_note(&LAYOUT, root))
    }
}

/// Every file of settings with its content, in the order in which each overrides the last.
fn layers(sources: &Sources) -> Vec<(PathBuf, Value)> {
    let of_system = |variable, name| {
        let usual = || SYSTEM_FOLDERS.iter().map(|folder| Path::new(folder).join(name)).find(|file| file.exists());
        folder_in(variable).or_else(usual).map(|file| (file.clone(), consult(&file)))
    };
    let own = sources.loaded().map(|source| (source.settings.path.clone(), source.settings.value.clone()));
    let defaults = of_system("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "system-defaults.json");
    defaults.into_iter().chain(own).chain(of_system("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "settings.json")).collect()
}

fn off_switch(sources: &Sources, layers: &[(PathBuf, Value)]) -> Option<Check> {
    let enabled =
        layers.iter().rev().find_map(|(path, value)| Some((path, value["hooksConfig"]["enabled"].as_bool()?)));
    if let Some((path, false)) = enabled {
        return Some(hooks_off("hooksConfig.enabled", path));
    }
    let is_ours = |name: &Value| {
        sources.registered().any(|one| ["name", "command"].iter().any(|key| one.hook.handler[key] == *name))
    };
    let lists_ours =
        |value: &Value| value["hooksConfig"]["disabled"].as_array().is_some_and(|names| names.iter().any(is_ours));
    layers.iter().find(|(_, value)| lists_ours(value)).map(|(path, _)| hooks_off("hooksConfig.disabled", path))
}

/// The rule for the nearest folder decides.
fn is_trusted(folder: &Path, sources: &Sources) -> bool {
    let mut own = sources.loaded().filter(|source| source.scope == Scope::User);
    if own.any(|source| source.settings.value["security"]["folderTrust"]["enabled"] == false)
        || std::env::var_os("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|value| value == "true")
    {
        return true;
    }
    let file =
        folder_in("GEMINI_CLI_TRUSTED_FOLDERS_PATH").or_else(|| Some((PROFILE.home)()?.join("trustedFolders.json")));
    let rules = file.map(|file| consult(&file)).unwrap_or_default();
    let rule_for = |level: &Path| {
        rules.as_object()?.iter().find_map(|(path, rule)| {
            let covered = if rule == "TRUST_PARENT" { Path::new(path).parent()? } else { Path::new(path) };
            same_file(covered, level).then_some(rule != "DO_NOT_TRUST")
        })
    };
    folder.ancestors().find_map(rule_for).unwrap_or(false)
}

mod m {
    crate::messages! {
        untrusted_folder() {
            en: "Gemini CLI runs no hook in a folder that you have not trusted, and this is one.",
            ja: "このフォルダーは信頼されていないため、Gemini CLI はフックを一つも実行しません。",
        }
        trust_folder(folder) {
            en: "Start `gemini` in {folder}, and trust the folder.",
            ja: "{folder} で `gemini` を起動し、フォルダーを信頼してください。",
        }
        git_hooks_off() {
            en: "Gemini CLI turns git's hooks off in its shell, so the pre-push hook does not see its pushes.",
            ja: "Gemini CLI のシェルでは git のフックが無効になるため、その push は pre-push フックで検査されません。",
        }
    }
}
