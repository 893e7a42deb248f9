//! Cursor's `hooks.json`.

use serde_json::{Value, json};

use super::answer::answer;
use super::profile::PROFILE;
use crate::clients::profile::Moment;
use crate::clients::protocol::json::Fields;
use crate::clients::registration::format::HookFormat;
use crate::clients::registration::interface::{Purpose, Scope};
use crate::clients::registration::layout::{Layout, Nesting, Slot};
use crate::clients::registration::sources::Sources;
use crate::model::diagnosis::{Check, Status};
use crate::model::reply::Reply;

static LAYOUT: Layout = Layout {
    profile: &PROFILE,
    slots: &[
        Slot::awaited("preToolUse", Moment::BeforeCall),
        Slot::awaited("postToolUse", Moment::AfterCall),
        Slot::awaited("postToolUseFailure", Moment::AfterFailure),
        Slot::awaited("beforeSubmitPrompt", Moment::Prompt),
        Slot::awaited("stop", Moment::Stop),
        Slot::awaited("sessionStart", Moment::SessionStart),
        Slot::awaited("sessionEnd", Moment::SessionEnd),
    ],
    user_files: &["hooks.json"],
    project_folder: ".cursor",
    project_files: &["hooks.json"],
    mends_any_file: false,
    nesting: Nesting::Flat,
    allows_comments: true,
    timeout_units: 1,
    has_args_and_if: false,
    // It objects on exit code 2, which is also what a monban too old to know Cursor exits with.
    failure_objects: true,
    matcher_separators: &[],
    judged_tools: &[&["Shell"], &["Read"], &["Write"], &["Delete"], &["Grep"], &["MCP:tool"]],
};

pub struct Hooks;

impl HookFormat for Hooks {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    /// `failClosed` is not used, since it also stops a call on the silence by which monban passes one.
    fn handler(&self, _: &Slot, command: String, _: bool) -> Value {
        json!({"command": command})
    }

    fn fixed_answer(&self, moment: Moment, reply: &Reply) -> Option<String> {
        answer(&Fields::default(), moment, reply)
    }

    fn review(&self, sources: &mut Sources, _: Purpose) -> Vec<Check> {
        sources.unload_above_the_start(|source| source.level.join(".git").exists());
        let needs_trust = sources.registered().all(|one| one.source.scope == Scope::Project);
        Vec::from_iter(
            needs_trust.then(|| Check::new(Status::Note, "workspace_trust", m::needs_trust(), m::trust_it())),
        )
    }
}

mod m {
    crate::messages! {
        needs_trust() {
            en: "Cursor runs a project's hooks only in a trusted workspace, and monban cannot see whether this is one.",
            ja: "Cursor は信頼されたワークスペースでだけプロジェクトのフックを実行します。信頼済みかどうかは monban からは確認できません。",
        }
        trust_it() { en: "Trust the workspace in Cursor.", ja: "Cursor でワークスペースを信頼してください。" }
    }
}
