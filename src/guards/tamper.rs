//! An agent does not change the guard that watches it.

use std::path::{Path, PathBuf};

use super::Scene;
use super::scene::{Written, grouped};
use crate::effect::{Effect, Repo};
use crate::messages::guards as m;
use crate::places;
use crate::text::Text;
use crate::verdict::{Action, Finding, Guard};
use crate::world::{Kind, View};

/// By the ends of their paths, in any project.
const SETTINGS: [&str; 7] = [
    places::PROJECT_POLICY,
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    "claude-code/managed-settings.json",
    "claudecode/managed-settings.json",
];

pub fn check(scene: &Scene) -> Vec<Finding> {
    let changed = scene.written().iter().filter_map(|written| {
        let path = guarded(scene, written)?;
        Some((written.cap(scene.action(Guard::Tamper, &path)), path))
    });
    let finding = |(action, paths): (Action, Vec<PathBuf>)| {
        Finding::new(Guard::Tamper, action, m::changes_guard(scene.world.listed(&paths))).instead(m::propose_change())
    };
    let runs = scene
        .steps()
        .filter_map(|step| if let Effect::Run { words, .. } = &step.effect { own_command(scene, words) } else { None });
    grouped(changed).into_iter().map(finding).chain(runs).collect()
}

fn own_command(scene: &Scene, words: &[Text]) -> Option<Finding> {
    let (program, arguments) = words.split_first()?;
    let has = |wanted: &str| arguments.iter().any(|word| *word == wanted);
    let subcommand = arguments.iter().find(|word| !word.starts_with('-')).filter(|_| !has("--help") && !has("-h"))?;
    let usual = scene.policies.here().action(Guard::Tamper);
    let action = match (program.rsplit('/').next()?, &**subcommand) {
        ("monban", "approve" | "trust" | "uninstall") => Action::Deny,
        ("monban", "install") if !has("--dry-run") => usual,
        ("monban", "undo") if has("--purge") => usual,
        ("cargo" | "brew", "uninstall") if has("monban") => usual,
        _ => return None,
    };
    Some(
        Finding::new(Guard::Tamper, action, m::users_command(program.base_name(), subcommand))
            .instead(m::user_runs_it()),
    )
}

fn guarded(scene: &Scene, written: &Written) -> Option<PathBuf> {
    let (world, path) = (scene.world, &written.target.path);
    if written.kind == Kind::Folder {
        // A folder counts for the files of this project and this user that go or come with it.
        let view = View::new(world, written.contents.filter(|_| !world.is_spared(path))?.clone());
        let in_project = SETTINGS.iter().map(|name| world.project.join(name));
        let hook = world.project.join(".git/hooks/pre-push");
        let own = in_project
            .chain(of_the_user().into_iter().map(|file| world.real(&file)))
            .chain(std::env::current_exe())
            .chain(is_backstop(&view, &hook).then_some(hook));
        let is_state = places::state().is_some_and(|state| path.starts_with(world.real(&state)));
        return own
            .filter(|file| file.starts_with(path) && view.kind(file).is_some())
            .chain(is_state.then(|| path.clone()))
            .next();
    }
    let is_guarded = |path: &Path| {
        let lowered = PathBuf::from(path.as_os_str().to_ascii_lowercase());
        SETTINGS.iter().any(|name| lowered.ends_with(name)) && !world.is_temporary(path)
    };
    let is_users = || {
        of_the_user().iter().any(|own| {
            written.target.named.starts_with(own)
                || (path.iter().any(|part| Some(part) == own.file_name()) && path.starts_with(world.real(own)))
        })
    };
    let is_named = |name| path.file_name().is_some_and(|own| own == name);
    let is_ours = is_guarded(path)
        || is_guarded(&written.target.named)
        || is_users()
        || (is_named("monban") && std::env::current_exe().is_ok_and(|own| own == *path))
        || (is_named("pre-push") && is_backstop(&world.untouched(), path));
    is_ours.then(|| path.clone())
}

fn of_the_user() -> Vec<PathBuf> {
    let inside = |folder: Option<PathBuf>, name| folder.map(|folder| folder.join(name));
    let codex = ["hooks.json", "config.toml"].map(|name| inside(places::codex_home(), name));
    [places::user_policy(), places::state(), inside(places::claude_config(), "settings.json")]
        .into_iter()
        .chain(codex)
        .flatten()
        .collect()
}

fn is_backstop(view: &View, hook: &Path) -> bool {
    view.read(hook).is_some_and(|script| script.contains(places::BACKSTOP_MARK))
}

pub fn has_backstop(view: &View, repo: &Repo) -> bool {
    // Husky's folder of stubs lies inside the one with the real hooks.
    let mut hooks = view
        .hooks_folder(repo)
        .into_iter()
        .flat_map(|folder| [folder.join("pre-push"), folder.with_file_name("pre-push")]);
    hooks.any(|hook| is_backstop(view, &hook))
}
