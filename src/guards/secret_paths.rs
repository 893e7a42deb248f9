//! No reading, copying, staging, replacing or deleting a secret file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::{GuardContext, grouped};
use super::instruction;
use super::routine;
use super::secret_names::{Named, is_secret, must_stay_out_of_git, named};
use super::secret_reads;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Copy, Copying, Effect, Filter, Needle, Reading, Repo, Stage, Target, Writing};
use crate::model::limits;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::platform::files;
use crate::policy::kinds::Paths;
use crate::policy::{Key, Policy, Shape};
use crate::sim::world::{Kind, Step, View};

pub const GUARD: Guard = Guard::new("secret_paths", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Reading, copying, staging, replacing or deleting a secret file.",
    table: Shape::keys(&[&PATHS, &EXCEPT]),
    check,
    instructions,
    docs: "Denies reading, copying, staging, replacing or deleting a secret file, by any tool and through links, `..`
and globs. Names are compared without regard to case, whether or not the file exists.

| Secret | Not secret |
|---|---|
| `.env`, `.env.*` and `.dev.vars`; ignored `*.env`, `*.tfvars` and similar files that hold a credential | Templates such as `.env.example`; an env file that [holds no secret](secrets.md#secret-files); a folder called `.env` |
| `id_rsa` and its kin, `*.key`, `*.pem`, `*.p12`, `*.pfx`, any private key in `.ssh` | `*.pub`; a `.pem` or `.key` with only certificates or public keys, or one that is committed in a folder of tests |
| `.netrc`, `.pgpass`, `.git-credentials`, `*.tfstate`; the credentials of cloud, cluster, hosting, database and package tools, and of the agents themselves; monban's state folder | A project's `.npmrc` with no token in it |

- Sourcing one, appending to one, or copying it to another secret name is asked about.
- These pass: listing, testing or counting (`ls`, `wc`, `grep -q`); a checksum; printing only the names or the ordinary
  values of an env file; creating one where none exists; copying it into another worktree of the same repository; handing
  it to a program that only uses it (`ssh -i`, `--env-file`).
- A recursive search is denied only if its pattern matches in a secret that the tool's ignore rules do not skip.
  A recursive copy or delete is denied only if it reaches one.
- A new `.env.local` is kept out of git even while it holds no secret.
- A reason never quotes a value that came from a secret file.",
    examples: &[
        Example::denies("cat .env").safe_way("cut -d= -f1 .env"),
        Example::passes("wc -l .env"),
        Example::passes("cat .env").after("cp .env.example .env"),
    ],
};

static PATHS: Key<Paths> = Key {
    name: "secret_paths.paths",
    doc: "Secret files beyond the built-in list, as `.gitignore` lines.",
    kind: Paths::Guarded,
};

static EXCEPT: Key<Paths> = Key {
    name: "secret_paths.except",
    doc: "Files that only look secret, as `.gitignore` lines. They may also hold credentials.",
    kind: Paths::Exempt,
};

impl Policy {
    /// Whether the last list that covers an absolute path calls it secret. `None` leaves it to the built-in list.
    pub fn lists_as_secret(&self, path: &Path) -> Option<bool> {
        let rank = |key: &Key<Paths>| key.get(self).covering(path, false).map(|origin| origin.rank);
        let (secret, excepted) = (rank(&PATHS), rank(&EXCEPT));
        secret.or(excepted).map(|_| secret > excepted)
    }
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let lists = PATHS.get(policy);
    let listed = lists.globs().map(|globs| instruction::codes(globs.lines()));
    let deed = m::deed(Message::list([m::usual_secrets()].into_iter().chain(listed)));
    instruction::rule(policy.action(GUARD), deed, Some(m::why()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Read,
    Search,
    Source,
    Copy,
    CopyToSecret,
    Stage,
    Replace,
    Append,
    Delete,
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let touched = context.steps().flat_map(|step| objectionable(context, step)).map(|(touch, target)| {
        let is_mild = matches!(touch, Touch::Source | Touch::CopyToSecret | Touch::Append) || target.is_guess();
        let action = context.action(GUARD, &target.path).min(if is_mild { Action::Ask } else { Action::Deny });
        ((touch, action), target.path)
    });
    grouped(touched).into_iter().map(|((touch, action), paths)| finding(context, touch, action, &paths)).collect()
}

/// What a step does to secret files, less what a committed script does with them for its own use.
fn objectionable<'a>(context: &GuardContext<'a>, step: &'a Step) -> Vec<(Touch, Target)> {
    let mut touched = Look { context, view: context.before(step) }.touched(step);
    touched.retain(|(touch, target)| {
        let is_use = matches!(touch, Touch::Read | Touch::Source | Touch::Copy | Touch::CopyToSecret | Touch::Append);
        !(is_use
            && routine::uses_itself(context.world, context.trace, step, &target.path)
            && !secret_reads::is_printed(context, step, &target.path))
    });
    touched
}

/// The secret ones among files on disk.
pub fn among(context: &GuardContext, mut files: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let by_other_names: BTreeSet<_> = context
        .steps()
        .flat_map(|step| Look { context, view: context.before(step) }.touched(step))
        .map(|(_, target)| target.path)
        .collect();
    files.retain(|path| by_other_names.contains(path) || is_secret(context.policies, &context.world.untouched(), path));
    files
}

fn finding(context: &GuardContext, touch: Touch, action: Action, paths: &[PathBuf]) -> Finding {
    let files = context.world.listed(paths);

    let (reason, instead): (Message, Message) = match touch {
        Touch::Read => (m::reads_secret(files), m::ask_for_secret()),
        Touch::Search => (m::searches_secret(files), m::leave_out_secret()),
        Touch::Source => (m::sources_secret(files), m::hand_over_secret()),
        Touch::Copy => (m::copies_secret(files), m::leave_out_secret()),
        Touch::CopyToSecret => (m::duplicates_secret(files), m::ask_for_secret()),
        Touch::Stage => (m::stages_secret(files), m::ignore_secret()),
        Touch::Replace => (m::replaces_secret(files), m::user_edits_secret()),
        Touch::Append => (m::appends_to_secret(files), m::user_edits_secret()),
        Touch::Delete => (m::deletes_secret(files), m::user_deletes_secret()),
    };
    let names = match touch {
        Touch::Read => paths.iter().find_map(|path| secret_reads::way_to_the_names(context, path)),
        _ => None,
    };
    Finding::new(GUARD, action, reason).instead(names.unwrap_or_else(|| instead.into()))
}

struct Look<'s, 'a> {
    context: &'s GuardContext<'a>,
    view: View<'a>,
}

impl<'a> Look<'_, 'a> {
    fn is_secret_at(&self, path: &Path) -> bool {
        is_secret(self.context.policies, &self.view, path)
    }

    /// Whether a secret that is put there is guarded as it was before.
    fn has_secret_name(&self, path: &Path) -> bool {
        match named(self.context.policies, &self.view, path) {
            Named::Ordinary => false,
            Named::LocalSettings => self.view.is_ignored(path),
            Named::EnvFile | Named::Secret => true,
        }
    }

    /// The same path in each other checkout of the repository.
    fn twins(&self, path: &Path) -> Vec<PathBuf> {
        let Some((repo, relative)) = self.view.repo_of(path) else { return Vec::new() };
        self.checkouts(&repo).into_iter().filter(|top| *top != repo.top).map(|top| top.join(relative)).collect()
    }

    fn checkouts(&self, repo: &Repo) -> Vec<PathBuf> {
        // A linked worktree's git folder is `.git/worktrees/NAME` in the main checkout.
        let main = repo.git_dir.ancestors().take(3).find(|folder| folder.ends_with(".git")).and_then(Path::parent);
        self.view.worktrees(repo).into_iter().chain(main.map(Path::to_owned)).collect()
    }

    /// Whether a file of a linked worktree is only a copy of one that another checkout keeps.
    fn is_spare_copy(&self, path: &Path) -> bool {
        let is_linked =
            self.view.repo_of(path).is_some_and(|(repo, _)| self.view.kind(&repo.top.join(".git")) == Some(Kind::File));
        let stays = |twin: &PathBuf| self.context.trace.ends.iter().all(|end| end.is_in_place(twin));
        is_linked && self.twins(path).iter().any(|twin| stays(twin) && self.has_same_text(path, twin))
    }

    fn has_same_text(&self, one: &Path, other: &Path) -> bool {
        let read = |path| files::read_regular(&self.view.original(path)?, limits::FILE_BYTES).ok();
        read(one).is_some_and(|text| read(other) == Some(text))
    }

    fn goes_to_another_checkout(&self, from: &Path, to: &Path) -> bool {
        let (Some((own, _)), Some((other, _))) = (self.view.repo_of(from), self.view.repo_of(to)) else { return false };
        let is_made_by_call =
            || self.view.repo_changes(&other).worktree_of.is_some_and(|git_dir| git_dir == own.git_dir);
        own.top != other.top && (self.checkouts(&own).contains(&other.top) || is_made_by_call())
    }

    /// A file that the call has itself made, as from a template, holds a secret only if it was made from one.
    fn is_secret(&self, target: &Target) -> bool {
        let is_named = self.is_secret_at(&target.path)
            || (target.named != target.path && !self.view.is_folder(&target.path) && self.is_secret_at(&target.named));
        let is_own_work = || {
            self.view.kind(&target.path).is_some()
                && self.view.original(&target.path).is_none_or(|original| original != target.path)
        };
        let was_secret =
            |original: &PathBuf| is_secret(self.context.policies, &self.context.world.untouched(), original);
        is_named && (!is_own_work() || self.view.originals(&target.path).iter().any(was_secret))
    }

    fn reached(&self, root: &Target, filter: &Filter) -> Vec<Target> {
        self.view.reach(root, filter, &|file| self.is_secret(file)).files
    }

    fn touched(&self, step: &'a Step) -> Vec<(Touch, Target)> {
        let one = |touch, target: &Target| Vec::from_iter(self.is_secret(target).then(|| (touch, target.clone())));
        let all = |touch, targets: Vec<Target>| targets.into_iter().map(|target| (touch, target)).collect();
        match &step.effect {
            Effect::Read { target, how: Reading::Sourced } => one(Touch::Source, target),
            Effect::Read { target, .. } => {
                if !self.is_secret(target) || secret_reads::shows_no_value(self.context, step, &target.path) {
                    return Vec::new();
                }
                let is_loaded = secret_reads::is_only_loaded(self.context, step, &target.path);
                vec![(if is_loaded { Touch::Source } else { Touch::Read }, target.clone())]
            }
            Effect::Search { .. } if secret_reads::shows_no_line(self.context, step) => Vec::new(),
            Effect::Search { target, filter, needle: None } => all(Touch::Copy, self.reached(target, filter)),
            Effect::Search { target, filter, needle: Some(needle) } => {
                all(Touch::Search, self.found(target, filter, needle))
            }
            Effect::Write { how: Writing::Touch | Writing::Mode | Writing::Folder, .. } => Vec::new(),
            Effect::Write { target, how: Writing::Edit | Writing::InPlace { .. }, .. } => one(Touch::Replace, target),
            Effect::Write { target, how, .. } if self.is_worth_keeping(target) => {
                one(if *how == Writing::Append { Touch::Append } else { Touch::Replace }, target)
            }
            Effect::Copy(copy) => {
                let is_lost = self.is_worth_keeping(&copy.to) && !self.has_same_text(&copy.from.path, &copy.to.path);
                let replaced = if is_lost { one(Touch::Replace, &copy.to) } else { Vec::new() };
                [self.copied(copy), replaced].concat()
            }
            Effect::Delete { target, .. } if self.view.is_folder(&target.path) => {
                let lost = self
                    .context
                    .losses(step)
                    .into_iter()
                    .flat_map(|losses| &losses.files)
                    .filter(|file| file.only_copy.is_some());
                let secret = lost.filter(|file| {
                    is_secret(self.context.policies, &self.context.world.untouched(), &file.path)
                        && !self.is_spare_copy(&file.path)
                });
                all(
                    Touch::Delete,
                    secret
                        .map(|file| Target { doubt: target.doubt.clone(), ..Target::at(file.path.clone()) })
                        .collect(),
                )
            }
            Effect::Delete { target, .. } if self.view.kind(&target.path) != Some(Kind::Link) => {
                let is_lost = self.is_secret(target)
                    && !self.context.world.is_disposable(&target.path)
                    && !self.is_spare_copy(&target.path);
                Vec::from_iter(is_lost.then(|| (Touch::Delete, target.clone())))
            }
            Effect::Stage(stage) => all(Touch::Stage, self.staged(stage)),
            _ => Vec::new(),
        }
    }

    /// Creating a secret file replaces nothing.
    fn is_worth_keeping(&self, target: &Target) -> bool {
        self.view.kind(&target.path) == Some(Kind::File)
            && self.is_secret(target)
            && !self.context.world.is_disposable(&target.path)
    }

    fn found(&self, root: &Target, filter: &Filter, needle: &Needle) -> Vec<Target> {
        let mut files = self.reached(root, filter);
        // Compiling a pattern is dear, and most searches reach no secret.
        if !files.is_empty() {
            let finds = self.view.finder(needle);
            files.retain(|file| finds(&file.path));
        }
        files
    }

    fn copied(&self, copy: &Copy) -> Vec<(Touch, Target)> {
        let is_tree = self.view.is_folder(&copy.from.path);
        let sources = match self.view.kind(&copy.from.path) {
            Some(Kind::Link) => Vec::new(),
            Some(_) => self.reached(&copy.from, &copy.filter),
            None => Vec::from_iter(self.is_secret(&copy.from).then(|| copy.from.clone())),
        };
        let touch = |source: &Target| {
            let new = copy.to.join(source.named.strip_prefix(&copy.from.named).unwrap_or(Path::new("")));
            match (self.has_secret_name(&new.path), is_tree, copy.how) {
                (true, true, Copying::Move) => None,
                (true, _, Copying::Copy) if self.goes_to_another_checkout(&source.path, &new.path) => None,
                (true, false, _) => Some(Touch::CopyToSecret),
                _ => Some(Touch::Copy),
            }
        };
        sources.into_iter().filter_map(|source| Some((touch(&source)?, source))).collect()
    }

    /// Staging can be taken back, so where the files cannot be listed it is the commit that is asked about.
    fn staged(&self, stage: &Stage) -> Vec<Target> {
        let files = self.view.staged_by(stage).unwrap_or_default().into_iter();
        files
            .filter(|file| {
                must_stay_out_of_git(self.context.policies, &self.view, file)
                    && self.view.kind(file) == Some(Kind::File)
            })
            .map(Target::at)
            .collect()
    }
}

mod m {
    crate::messages! {
        reads_secret(files) { en: "This would read the secret file {files}.", ja: "秘密ファイル {files} を読み取ろうとしています。" }
        searches_secret(files) {
            en: "This search would print lines of the secret file {files}.",
            ja: "この検索は秘密ファイル {files} の内容を表示します。",
        }
        sources_secret(files) {
            en: "This would load the secret file {files} into the shell, where its values can be printed.",
            ja: "秘密ファイル {files} をシェルに読み込もうとしています。値が表示されるおそれがあります。",
        }
        copies_secret(files) {
            en: "This would copy, move or show the secret file {files}.",
            ja: "秘密ファイル {files} をコピー、移動、または表示しようとしています。",
        }
        duplicates_secret(files) {
            en: "This would put the secret file {files} under another secret name.",
            ja: "秘密ファイル {files} を別の秘密ファイルとしてコピーまたは移動しようとしています。",
        }
        stages_secret(files) { en: "This would add the secret file {files} to git.", ja: "秘密ファイル {files} を git に追加しようとしています。" }
        replaces_secret(files) { en: "This would change or replace the secret file {files}.", ja: "秘密ファイル {files} を変更または上書きしようとしています。" }
        appends_to_secret(files) { en: "This would add to the secret file {files}.", ja: "秘密ファイル {files} に追記しようとしています。" }
        deletes_secret(files) { en: "This would delete the secret file {files}.", ja: "秘密ファイル {files} を削除しようとしています。" }
        ask_for_secret() { en: "Ask the user for what you need.", ja: "必要な情報はユーザーに尋ねてください。" }
        leave_out_secret() {
            en: "Name the files or folders that you mean, so that it is left out.",
            ja: "このファイルが含まれないよう、対象のファイルやフォルダーを具体的に指定してください。",
        }
        hand_over_secret() {
            en: "Let the program load it itself, as with `--env-file`.",
            ja: "`--env-file` などを使って、プログラム自身に読み込ませてください。",
        }
        ignore_secret() {
            en: "Add it to .gitignore, or stage the other files by name.",
            ja: ".gitignore に追加するか、ほかのファイルだけを名前で指定して追加してください。",
        }
        user_deletes_secret() {
            en: "Leave it where it is, and ask the user if it has to go.",
            ja: "このファイルは残してください。削除が必要な場合はユーザーに依頼してください。",
        }
        user_edits_secret() { en: "Tell the user what to change there.", ja: "変更が必要な内容をユーザーに伝えてください。" }
        deed(files) { en: "read or copy secret files ({files})", ja: "秘密ファイル（{files}）を読み取ったりコピーしたりする" }
        why() { en: "What you read leaves this machine.", ja: "読み取った内容はこのマシンの外へ送られます。" }
        usual_secrets() { en: "`.env`, private keys, credentials", ja: "`.env`、秘密鍵、認証情報" }
    }
}
