//! Copilot's hook files. monban has one of its own among them.

use std::path::Path;

use serde_json::{Value, json};

use super::answer::answer;
use super::profile::PROFILE;
use crate::clients::profile::Moment;
use crate::clients::protocol::json::Fields;
use crate::clients::registration::format::HookFormat;
use crate::clients::registration::interface::Purpose;
use crate::clients::registration::launch::same_file;
use crate::clients::registration::layout::{LABEL, Layout, Nesting, Slot};
use crate::clients::registration::settings::consult;
use crate::clients::registration::sources::{self, Sources, hooks_off};
use crate::model::diagnosis::Check;
use crate::model::reply::Reply;
use crate::platform::places::shown;

const DISABLE: &str = "disableAllHooks";
/// In a trusted project, the switch in any of these turns off every hook, the user's too.
const PROJECT_SETTINGS: [&str; 4] = [
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

static LAYOUT: Layout = Layout {
    profile: &PROFILE,
    slots: &[
        Slot::awaited("PreToolUse", Moment::BeforeCall),
        Slot::awaited("PostToolUse", Moment::AfterCall),
        Slot::awaited("PostToolUseFailure", Moment::AfterFailure),
        Slot::awaited("UserPromptSubmit", Moment::Prompt),
        Slot::awaited("Stop", Moment::Stop),
        Slot::awaited("SubagentStop", Moment::SubagentStop),
        Slot::awaited("SessionStart", Moment::SessionStart),
        Slot::awaited("SessionEnd", Moment::SessionEnd),
    ],
    user_files: &["hooks/monban.json"],
    project_folder: ".github/hooks",
    project_files: &["monban.json"],
    mends_any_file: false,
    nesting: Nesting::Flat,
    allows_comments: false,
    timeout_units: 1,
    has_args_and_if: false,
    failure_objects: true,
    matcher_separators: &['|'],
    judged_tools: &[
        &["Bash", "bash"],
        &["Read", "view"],
        &["Write", "create"],
        &["Edit", "edit"],
        &["Grep", "grep"],
        &["server-tool"],
    ],
};

/// The files, as one of the clients that read them sees them.
pub struct Hooks {
    /// What that client passes over, and what in its own settings turns hooks off.
    pub review: fn(&mut Sources) -> Vec<Check>,
}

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

    fn review(&self, sources: &mut Sources, _: Purpose) -> Vec<Check> {
        let mut checks = (self.review)(sources);
        let disabled = sources.loaded().filter(|source| source.settings.value[DISABLE] == true);
        checks.extend(disabled.map(|source| hooks_off(DISABLE, &source.settings.path)));
        checks
    }
}

pub fn review_for_the_cli(sources: &mut Sources) -> Vec<Check> {
    let root = sources.root().to_owned();
    if !is_trusted(&root) {
        sources.unload(|source| Some(sources::untrusted_project(source, m::trust_project(shown(&root)))));
    }
    // A project that is not trusted yet soon will be, so its switch counts already.
    let files = PROJECT_SETTINGS.iter().map(|name| root.join(name));
    files.filter(|file| consult(file)[DISABLE] == true).map(|file| hooks_off(DISABLE, &file)).collect()
}

fn is_trusted(root: &Path) -> bool {
    let config = (PROFILE.home)().map(|home| consult(&home.join("config.json"))).unwrap_or_default();
    let mut folders = config["trustedFolders"].as_array().into_iter().flatten().filter_map(Value::as_str);
    folders.any(|trusted| root.ancestors().any(|folder| same_file(folder, Path::new(trusted))))
}

mod m {
    crate::messages! {
        trust_project(root) {
            en: "Start `copilot` in {root}, and trust the folder.",
            ja: "{root} で `copilot` を起動し、フォルダーを信頼してください。",
        }
    }
}
