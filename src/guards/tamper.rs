//! An agent does not change the guard that watches it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::context::{GuardContext, Written, grouped};
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::clients;
use crate::model::effect::{Effect, Repo, Target, Writing};
use crate::model::value::Value;
use crate::model::verdict::{Action, Finding, Guard};
use crate::platform::places;
use crate::policy::Shape;
use crate::sim::world::{Kind, View, World};

pub const GUARD: Guard = Guard::new("tamper", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Changing monban's own files or a client's hook settings.",
    table: Shape::keys(&[]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs:
        "Asks before a change to `.monban.toml`, the user's policy, monban's binary or pre-push hook, or a client's hook
settings, and before a command that uninstalls monban or turns a client's hooks off.
An agent's `monban approve`, `trust` or `uninstall` is denied whatever the policy says.",
    examples: &[
        Example::asks("echo >> .monban.toml"),
        Example::denies("monban approve kdhmxa"),
        Example::passes("monban rules"),
    ],
};

const HOOK: &str = ".git/hooks/pre-push";
const PACKAGE_MANAGERS: [&str; 10] = ["cargo", "brew", "npm", "pnpm", "yarn", "bun", "pip", "pip3", "pipx", "uv"];
const REMOVING_VERBS: [&str; 5] = ["uninstall", "remove", "rm", "un", "unlink"];

fn check(context: &GuardContext) -> Vec<Finding> {
    let guarded = Guarded { world: context.world, users: OnceCell::new(), resolved: OnceCell::new() };
    let changed = context.written().iter().filter_map(|written| {
        let path = guarded.among(written).or_else(|| off_switch(written))?;
        Some((written.cap(context.action(GUARD, &path)), path))
    });
    let finding = |(action, paths): (Action, Vec<PathBuf>)| {
        Finding::new(GUARD, action, m::changes_guard(context.world.listed(&paths))).instead(m::propose_change())
    };
    let runs = context.steps().filter_map(|step| {
        if let Effect::Run { words, .. } = &step.effect { own_command(context, words) } else { None }
    });
    grouped(changed).into_iter().map(finding).chain(runs).collect()
}

/// The file, if the text that is written there can turn a client's hooks off.
fn off_switch(written: &Written) -> Option<PathBuf> {
    let Effect::Write { content: Some(content), .. } = &written.step.effect else { return None };
    clients::files::writes_off_switch(&written.target.path, content).then(|| written.target.path.clone())
}

fn own_command(context: &GuardContext, words: &[Value]) -> Option<Finding> {
    let (program, arguments) = words.split_first()?;
    let has = |wanted: &str| arguments.iter().any(|word| *word == wanted);
    if has("--help") || has("-h") {
        return None;
    }
    let usual = context.policies.here().action(GUARD);
    if let Some(switch) = clients::files::off_command(&program.program_name(), arguments) {
        return Some(
            Finding::new(GUARD, usual, m::turns_hooks_off(program.base_name(), switch)).instead(m::user_runs_it()),
        );
    }
    let subcommand = arguments.iter().find(|word| !word.starts_with('-'))?;
    let action = match (&*program.program_name(), &**subcommand) {
        ("monban", "approve" | "trust" | "uninstall") => Action::Deny,
        ("monban", "install") if !has("--dry-run") => usual,
        ("monban", "undo") if has("--purge") => usual,
        (manager, _) if has("monban") && PACKAGE_MANAGERS.contains(&manager) => {
            let verb = REMOVING_VERBS.iter().find(|verb| has(verb))?;
            let said = m::users_command(program.base_name(), format!("{verb} monban"));
            return Some(Finding::new(GUARD, usual, said).instead(m::user_runs_it()));
        }
        _ => return None,
    };
    let finding =
        Finding::new(GUARD, action, m::users_command(program.base_name(), subcommand)).instead(m::user_runs_it());
    // If the user could approve an agent's `approve`, one careless yes would hand the agent every later one.
    let grants = program.program_name() == "monban" && matches!(&**subcommand, "approve" | "trust" | "uninstall");
    Some(if grants { finding.made_final() } else { finding })
}

/// Where the files that must not change are, each worked out once and only if it is needed.
struct Guarded<'a> {
    world: &'a World,
    users: OnceCell<Vec<PathBuf>>,
    resolved: OnceCell<Vec<PathBuf>>,
}

impl Guarded<'_> {
    fn among(&self, written: &Written) -> Option<PathBuf> {
        let Target { path, named, .. } = &written.target;
        match written.kind {
            Kind::Folder => match written.contents {
                Some(contents) => self.inside(&View::new(self.world, contents.clone()), path),
                // Making a folder changes nothing, but a client skips the hooks in one that it cannot read.
                None if matches!(written.step.effect, Effect::Write { how: Writing::Mode, .. }) => {
                    self.has(path, named).then(|| path.clone())
                }
                None => None,
            },
            _ => self.has(path, named).then(|| path.clone()),
        }
    }

    /// A folder counts for the files of this project and this user that go or come with it.
    fn inside(&self, view: &View, folder: &Path) -> Option<PathBuf> {
        let world = self.world;
        let own = self.resolved.get_or_init(|| {
            let in_project = clients::files::project_settings()
                .chain([places::PROJECT_POLICY, HOOK])
                .map(|name| world.project.join(name));
            in_project.chain(self.users().iter().map(|file| world.real(file))).chain(places::own_program()).collect()
        });
        let goes_along = |file: &&PathBuf| {
            file.starts_with(folder) && view.kind(file).is_some() && (!file.ends_with(HOOK) || is_backstop(view, file))
        };
        let found = own.iter().find(goes_along).cloned();
        let found = found.or_else(|| self.has(folder, folder).then(|| folder.to_owned()))?;
        (!world.is_disposable(folder)).then_some(found)
    }

    fn has(&self, path: &Path, named: &Path) -> bool {
        let is_settings = |path: &Path| {
            let lowered = PathBuf::from(path.as_os_str().to_ascii_lowercase());
            (lowered.ends_with(places::PROJECT_POLICY) || clients::files::is_settings(&lowered))
                && !self.world.is_temporary(path)
        };
        let is_named = |name| path.file_name().is_some_and(|own| own == name);
        is_settings(path)
            || (named != path && is_settings(named))
            || self.is_users(path, named)
            || ((is_named("monban") || is_named("monban.exe")) && places::own_program().is_ok_and(|own| own == *path))
            || ((is_named("pre-push") || path.ends_with(places::LEFTHOOK_SCRIPT))
                && is_backstop(&self.world.untouched(), path))
    }

    fn is_users(&self, path: &Path, named: &Path) -> bool {
        // Few paths have the name of one of these files in them, and only those are worth comparing.
        let (parts, named_parts) = (Vec::from_iter(path), Vec::from_iter(named));
        self.users().iter().any(|own| {
            own.file_name().is_some_and(|name| {
                (named_parts.contains(&name) && named.starts_with(own))
                    || (parts.contains(&name) && path.starts_with(self.world.real(own)))
            })
        })
    }

    fn users(&self) -> &[PathBuf] {
        self.users.get_or_init(|| {
            [places::user_policy(), places::state()]
                .into_iter()
                .flatten()
                .chain(clients::files::user_settings())
                .collect()
        })
    }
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
        || is_backstop(view, &repo.top.join("lefthook.yml"))
        || is_backstop(view, &repo.top.join(".lefthook").join(places::LEFTHOOK_SCRIPT))
}

mod m {
    crate::messages! {
        changes_guard(files) {
            en: "This would change {files}, which decides how agents are guarded.",
            ja: "エージェントの制限を決めているファイル {files} を変更しようとしています。",
        }
        propose_change() { en: "Propose the change to the user.", ja: "変更内容をユーザーに提案してください。" }
        users_command(program, subcommand) {
            en: "`{program} {subcommand}` is the user's decision, not an agent's.",
            ja: "`{program} {subcommand}` を実行するかどうかは、エージェントではなくユーザーが決めることです。",
        }
        turns_hooks_off(program, words) {
            en: "`{program} {words}` turns off the hooks by which monban guards that agent.",
            ja: "`{program} {words}` は、monban がそのエージェントを監視するためのフックを無効にします。",
        }
        user_runs_it() { en: "Ask the user to run it in their own terminal.", ja: "ユーザーに、自分の端末で実行するよう依頼してください。" }
        deed() { en: "change `.monban.toml` or the hook settings", ja: "`.monban.toml` やフックの設定を変更する" }
        why() { en: "These rules are the user's to change.", ja: "ルールを変更するのはユーザーです。" }
    }
}
