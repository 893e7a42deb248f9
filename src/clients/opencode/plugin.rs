//! OpenCode has no command hooks, so monban's registration is a plugin: one file, which is wholly monban's.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::profile::PROFILE;
use crate::clients::profile::{Moment, Profile};
use crate::clients::registration::absence;
use crate::clients::registration::interface::{
    Change, Definition, Examination, Handler, Original, Purpose, Registration, Scope, reinstall,
};
use crate::clients::registration::launch::{self, Launch, Search};
use crate::clients::registration::settings::read_optional;
use crate::clients::registration::sources;
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::platform::places::shown;

const SOURCE: &str = include_str!("plugin.js");
const FIRST_WORDS: &str = "// Written by `monban install opencode`.";
const SETTINGS_START: &str = "const settings = ";
const PROJECT_FOLDER: &str = ".opencode";

/// The one line of the plugin that differs between registrations.
#[derive(PartialEq, Serialize, Deserialize)]
struct Settings {
    /// The first that exists is run.
    programs: Vec<String>,
    blocks: bool,
    /// What is said when none exists.
    absent: String,
}

impl Settings {
    fn of(definition: &Definition) -> Self {
        let (programs, absent) = match definition {
            Definition::Personal { program, .. } => {
                (vec![program.to_string_lossy().into_owned()], absence::in_both_languages(&m::missing(program)))
            }
            Definition::Shared { search, .. } => (search.programs().map(Into::into).collect(), absence::notice()),
        };
        Self { programs, blocks: definition.blocks(), absent }
    }

    fn in_plugin(text: &str) -> Option<Self> {
        serde_json::from_str(text.lines().find_map(|line| line.strip_prefix(SETTINGS_START))?).ok()
    }

    fn plugin(&self) -> String {
        let line = format!("{SETTINGS_START}{}", serde_json::to_string(self).unwrap_or_default());
        SOURCE.replacen(&format!("{SETTINGS_START}{{}}"), &line, 1)
    }

    fn search(&self) -> Option<Search> {
        Search::ALL.into_iter().find(|search| search.programs().eq(&self.programs))
    }

    /// The shell command that does what the plugin does.
    fn launch(&self) -> Option<Launch> {
        let arguments = launch::arguments(&PROFILE, false);
        let command = match &*self.programs {
            [program] => launch::direct(Path::new(program), &arguments),
            _ => launch::portable(self.search()?, &arguments, None),
        };
        Launch::of_command(command, true)
    }
}

pub struct Plugin;

impl Registration for Plugin {
    fn owner(&self) -> &'static Profile {
        &PROFILE
    }

    fn project_mark(&self, folder: &Path) -> PathBuf {
        sources::project_root(folder).join(PROJECT_FOLDER)
    }

    fn install(&self, definition: &Definition, folder: &Path) -> Result<Change, Message> {
        let path = file(definition.scope(), folder)?;
        let before = read_optional(&path).map_err(sources::left_untouched)?;
        if before.as_ref().is_some_and(|text| !is_ours(text)) {
            return Err(sources::left_untouched(m::not_ours(shown(&path))));
        }
        // Teammates install in different ways, and must not rewrite the file in turns.
        let settings = match (definition, before.as_deref().and_then(Settings::in_plugin).and_then(|old| old.search()))
        {
            (&Definition::Shared { required, .. }, Some(search)) => {
                Settings::of(&Definition::Shared { required, search })
            }
            _ => Settings::of(definition),
        };
        let plugin = settings.plugin();
        let after =
            if before.as_ref().is_some_and(|text| is_same(text, &plugin)) { before.clone() } else { Some(plugin) };
        Ok(Change { path, is_update: before.is_some(), is_reversible: true, before, after, ..Change::default() })
    }

    fn uninstall(&self, scope: Scope, folder: &Path, _: Original) -> Result<Vec<Change>, Message> {
        let path = file(scope, folder)?;
        let text = read_optional(&path).map_err(sources::left_untouched)?.filter(|text| is_ours(text));
        Ok(Vec::from_iter(text.map(|text| Change { path, before: Some(text), ..Change::default() })))
    }

    fn examine(&self, folder: &Path, purpose: Purpose) -> Examination {
        let mut examination = Examination::default();
        for scope in [Scope::User, Scope::Project] {
            let Ok(path) = file(scope, folder) else { continue };
            let text = read_optional(&path).ok().flatten().unwrap_or_default();
            if !is_ours(&text) || matches!(purpose, Purpose::AfterInstall(only) if only != scope) {
                continue;
            }
            examination.is_registered = true;
            let reinstall = reinstall(&PROFILE, scope);
            let settings = Settings::in_plugin(&text).filter(|settings| is_same(&text, &settings.plugin()));
            let Some(launch) = settings.and_then(|settings| settings.launch()) else {
                examination.checks.push(Check::failure("handler", m::changed(shown(&path)), reinstall));
                continue;
            };
            let handler = |moment| Handler {
                file: path.clone(),
                scope,
                moment: Some(moment),
                launch: launch.clone(),
                reinstall: reinstall.clone(),
            };
            examination.handlers.extend([Moment::BeforeCall, Moment::AfterCall, Moment::Prompt].map(handler));
        }
        if examination.is_registered {
            examination.checks.extend(sources::off_by_variable(&["OPENCODE_PURE"]));
            if examination.handlers.iter().all(|handler| handler.scope == Scope::Project) {
                examination.checks.extend(sources::off_by_variable(&["OPENCODE_DISABLE_PROJECT_CONFIG"]));
            }
        }
        examination
    }
}

fn file(scope: Scope, folder: &Path) -> Result<PathBuf, Message> {
    Ok(sources::folder_of((PROFILE.home)(), PROJECT_FOLDER, scope, folder)?.join("plugins/monban.js"))
}

fn is_ours(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(FIRST_WORDS)
}

/// A checkout may have changed the line ends.
fn is_same(text: &str, plugin: &str) -> bool {
    text.trim_start_matches('\u{feff}').lines().eq(plugin.lines())
}

mod m {
    crate::messages! {
        missing(program) {
            en: "monban is missing from {program}. Install it, and run `monban install opencode` again.",
            ja: "{program} に monban がありません。インストールしてから、`monban install opencode` を再実行してください。",
        }
        not_ours(path) { en: "{path} is a plugin that monban did not write.", ja: "{path} は monban が書いたプラグインではありません。" }
        changed(path) {
            en: "{path} is not the plugin that this monban writes. OpenCode skips a broken plugin without a word.",
            ja: "{path} は、この monban が書くプラグインと内容が異なります。OpenCode は壊れたプラグインを何も表示せずに読み飛ばします。",
        }
    }
}
