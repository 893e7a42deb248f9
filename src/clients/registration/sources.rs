//! Which settings files a client may read when it is started in a folder.

use std::path::{Path, PathBuf};

use super::interface::Scope;
use super::launch::{Launch, same_file};
use super::layout::Layout;
use super::settings::{Hook, Settings};
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::platform::places::{self, shown};

pub use m::{left_untouched, mend_settings, no_home};

/// The folder that a project's settings belong in.
pub fn project_root(folder: &Path) -> &Path {
    places::checkout_top(folder).unwrap_or(folder)
}

/// The folder of a client's settings for this user or for the project around `folder`.
pub fn folder_of(home: Option<PathBuf>, in_project: &str, scope: Scope, folder: &Path) -> Result<PathBuf, Message> {
    let of_project = project_root(folder).join(in_project);
    match scope {
        Scope::User => home.ok_or_else(no_home),
        Scope::Project if home.is_some_and(|own| same_file(&own, &of_project)) => {
            Err(m::not_a_project(shown(&of_project)))
        }
        Scope::Project => Ok(of_project),
    }
}

/// The files of one scope that can hold hooks.
pub fn files_of(layout: &Layout, scope: Scope, folder: &Path) -> Result<Vec<PathBuf>, Message> {
    let settings = folder_of((layout.profile.home)(), layout.project_folder, scope, folder)?;
    let names = if scope == Scope::User { layout.user_files } else { layout.project_files };
    Ok(names.iter().map(|name| settings.join(name)).collect())
}

pub struct Source {
    pub settings: Settings,
    pub scope: Scope,
    /// For a project's file, the folder of the project that it belongs to.
    pub level: PathBuf,
    /// Why the client passes over the file.
    pub unloaded: Option<Check>,
}

/// One of monban's handlers.
pub struct Registered<'a> {
    pub source: &'a Source,
    pub hook: Hook<'a>,
    pub launch: Launch,
}

/// A client's settings as seen from one folder, the user's first and the nearest last.
pub struct Sources {
    pub folder: PathBuf,
    pub files: Vec<Source>,
    /// Why the other files could not be read.
    pub broken: Vec<Message>,
    /// The one scope whose handlers are of interest, if not both are.
    pub only: Option<Scope>,
}

impl Sources {
    pub fn read(layout: &'static Layout, folder: &Path) -> Self {
        let mut sources = Self { folder: folder.to_owned(), files: Vec::new(), broken: Vec::new(), only: None };
        let mut add = |path: &Path, scope, level: &Path| match Settings::read(layout, path) {
            Ok(settings) => sources.files.push(Source { settings, scope, level: level.to_owned(), unloaded: None }),
            Err(cause) => sources.broken.push(cause),
        };
        for path in files_of(layout, Scope::User, folder).unwrap_or_default() {
            add(&path, Scope::User, Path::new(""));
        }
        let (home, root) = ((layout.profile.home)(), project_root(folder));
        let levels: Vec<_> = folder.ancestors().take_while(|level| level.starts_with(root)).collect();
        for level in levels.into_iter().rev() {
            let settings = level.join(layout.project_folder);
            if !home.as_ref().is_some_and(|home| same_file(home, &settings)) {
                layout.project_files.iter().for_each(|name| add(&settings.join(name), Scope::Project, level));
            }
        }
        sources
    }

    pub fn root(&self) -> &Path {
        project_root(&self.folder)
    }

    pub fn loaded(&self) -> impl DoubleEndedIterator<Item = &Source> {
        self.files.iter().filter(|source| source.unloaded.is_none())
    }

    pub fn registered(&self) -> impl Iterator<Item = Registered<'_>> {
        let files = self.files.iter().filter(|source| self.only.is_none_or(|scope| source.scope == scope));
        files.flat_map(|source| {
            source.settings.monban_hooks().map(move |(hook, launch)| Registered { source, hook, launch })
        })
    }

    /// Marks each of the project's files for which `why` finds a reason.
    pub fn unload(&mut self, why: impl Fn(&Source) -> Option<Check>) {
        for source in self.files.iter_mut().filter(|source| source.scope == Scope::Project) {
            source.unloaded = why(source);
        }
    }

    /// For a client that reads a project's settings only in the folder where it was started.
    pub fn unload_above_the_start(&mut self, is_read_anyway: impl Fn(&Source) -> bool) {
        let folder = self.folder.clone();
        self.unload(|source| {
            let (client, path) = (source.settings.layout.profile, shown(&source.settings.path));
            let fix = m::start_at(shown(&source.level), client.name);
            let check = Check::failure("subfolder", m::started_below(client.title, path), fix);
            (source.level != folder && !is_read_anyway(source)).then_some(check)
        });
    }
}

/// The warning for a team, that goes with [`Sources::unload_above_the_start`].
pub fn subfolder_note(layout: &Layout, root: &Path) -> Message {
    m::not_below(layout.profile.title, shown(root), layout.profile.name)
}

pub fn hooks_off(setting: &str, file: &Path) -> Check {
    Check::failure("hooks_off", m::turns_off(setting, shown(file)), m::remove_the_setting())
}

/// The same for a variable of the environment that the client would inherit.
pub fn off_by_variable(names: &[&str]) -> Option<Check> {
    let name = names.iter().find(|name| std::env::var(name).is_ok_and(|value| is_on(&value)))?;
    Some(Check::failure("hooks_off", m::variable_turns_off(name), m::unset(name)))
}

pub fn is_on(value: &str) -> bool {
    matches!(&*value.trim().to_ascii_lowercase(), "1" | "true" | "yes" | "on")
}

pub fn untrusted_project(source: &Source, fix: Message) -> Check {
    let message = m::untrusted_project(source.settings.layout.profile.title, shown(&source.settings.path));
    Check::failure("untrusted_project", message, fix)
}

mod m {
    crate::messages! {
        no_home() {
            en: "there is no home folder to keep settings in; set HOME",
            ja: "設定を置くホームフォルダーがありません。HOME を設定してください",
        }
        left_untouched(cause) { en: "{cause} It was left untouched.", ja: "{cause}ファイルは変更していません。" }
        not_a_project(path) {
            en: "{path} holds your own settings. Use --project inside a project.",
            ja: "{path} はユーザー自身の設定フォルダーです。--project はプロジェクトの中で使ってください。",
        }
        mend_settings() {
            en: "Mend the file: until then none of its hooks run.",
            ja: "ファイルを修正してください。それまで、このファイルのフックは一つも実行されません。",
        }
        started_below(client, path) {
            en: "{client} does not load {path} when it is started in this subfolder.",
            ja: "このサブフォルダーで起動した {client} は {path} を読み込みません。",
        }
        start_at(root, name) {
            en: "Start it in {root}, or register for every folder with `monban install {name}`.",
            ja: "{root} で起動するか、`monban install {name}` ですべてのフォルダー向けに登録してください。",
        }
        not_below(client, root, name) {
            en: "{client} started in a subfolder does not load this file. Start it in {root}, or have each person also run `monban install {name}`.",
            ja: "サブフォルダーで起動した {client} は、このファイルを読み込みません。{root} で起動するか、各自が `monban install {name}` も実行してください。",
        }
        turns_off(setting, path) {
            en: "`{setting}` in {path} turns monban's hooks off.",
            ja: "{path} の `{setting}` により、monban のフックが無効になっています。",
        }
        remove_the_setting() { en: "Remove that setting.", ja: "この設定を削除してください。" }
        variable_turns_off(name) {
            en: "The variable {name} is set here, and turns monban's hooks off.",
            ja: "環境変数 {name} が設定されているため、monban のフックが無効になっています。",
        }
        unset(name) { en: "Unset {name} where you start the agent.", ja: "エージェントを起動する環境から {name} を外してください。" }
        untrusted_project(client, path) {
            en: "{client} does not load {path} while the project is untrusted.",
            ja: "プロジェクトが信頼されていないため、{client} は {path} を読み込みません。",
        }
    }
}
