//! No credential goes into a file or a commit.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use super::context::GuardContext;
use super::secret_names::{Named, is_out_of_git, must_stay_out_of_git, named};
use super::spec::{Example, GuardSpec};
use super::{instruction, secret_paths};
use crate::model::credentials::{self, Credential, MARKER_START, Masker};
use crate::model::effect::{Effect, Pathspec, Repo};
use crate::model::marks::Marks;
use crate::model::truth::Cause;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::{Addition, Arrival, Sink, View};

pub const GUARD: Guard = Guard::new("secret_content", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Writing a token or a private key into a file or a commit.",
    table: Shape::keys(&[]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs: "Denies writing a provider's token or a private key into a file or a commit, and gives the kind and the line.
Placeholders, documented sample keys, credentials that the file had already, and writes into an ignored
secret file pass.

Every file that a commit adds or changes is read to its end, in a repository of any size. Where that cannot be done,
the commit is asked about and the reason names the cause.",
    examples: &[
        Example::denies("git add -A && git commit -m keys")
            .after("printf 'gh%s' p_R7tK2mQ9xW4vB8nL3cJ6hF1dS5gZ0yAeUiPo > src/key.py"),
        Example::passes("echo 'token = os.environ[\"TOKEN\"]' >> src/app.py"),
    ],
};

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in context.steps() {
        let view = context.before(step);

        match &step.effect {
            Effect::Write { target, content: Some(content), .. } => {
                findings.extend(written_credential(context, &view, &target.path, content));
                findings.extend(written_marker(context, &view, &target.path, content));
            }
            Effect::Commit { repo, paths } => findings.extend(committed(context, &view, repo, paths)),
            _ => {}
        }
    }
    findings.extend(written_through_filters(context));
    findings
}

fn committed(context: &GuardContext, view: &View, repo: &Repo, paths: &Pathspec) -> Vec<Finding> {
    let policy = context.policy_of(Some(repo));
    let strictest = policy.action(GUARD).max(policy.action(secret_paths::GUARD));
    let mut findings = Vec::new();
    let mut check_all = || -> Result<(), Cause> {
        for added in view.commit_additions(repo, paths)? {
            findings.extend(committed_file(context, view, repo, &added)?);
        }
        Ok(())
    };
    if strictest != Action::Off
        && let Err(cause) = check_all()
    {
        let reason = m::cannot_check(cause.describe(|path| context.world.shown(path)));
        let instead = if matches!(cause, Cause::Limit(_)) { m::commit_less() } else { m::mend_or_ask() };
        findings.push(Finding::new(GUARD, strictest.min(Action::Ask), reason).instead(instead));
    }
    findings
}

fn committed_file(
    context: &GuardContext,
    view: &View,
    repo: &Repo,
    added: &Addition,
) -> Result<Option<Finding>, Cause> {
    let shown = || context.world.shown(&added.path);
    // What the call stages itself has been judged as it was staged.
    if added.is_staged && must_stay_out_of_git(context.policies, view, &added.path) {
        let action = context.action(secret_paths::GUARD, &added.path);
        if action != Action::Off {
            let instead = m::unstage(context.suggest_git(&added.path), context.suggest_to_git(&added.path));
            return Ok(Some(Finding::new(secret_paths::GUARD, action, m::commits_secret(shown())).instead(instead)));
        }
    }
    if context.policies.governing(&added.path).action(GUARD) == Action::Off || is_exempt(context, &added.path) {
        return Ok(None);
    }
    let in_text = |text: &[u8]| -> BTreeSet<Vec<u8>> {
        credentials::find(text).filter_map(|found| text.get(found.bytes)).map(<[u8]>::to_vec).collect()
    };
    let earlier = LazyCell::new(|| view.read_committed(repo, &added.path, in_text).ok().flatten().unwrap_or_default());
    let found =
        view.read_addition(repo, added, |file| credentials::first_in_file(file, |found| !earlier.contains(found)))?;
    let Some(Some(found)) = found else { return Ok(None) };
    let reason = m::commits_credential(found.kind.describe(), shown(), found.line);
    Ok(Some(Finding::new(GUARD, context.action(GUARD, &added.path), reason).instead(m::use_variable())))
}

fn is_exempt(context: &GuardContext, path: &Path) -> bool {
    context.policies.governing(path).lists_as_secret(path) == Some(false)
}

fn written_credential(context: &GuardContext, view: &View, path: &Path, text: &str) -> Option<Finding> {
    let found = first_new(text.as_bytes(), || view.read(path).map(|text| text.into_string().into_bytes()))?;
    let belongs_there = named(context.policies, view, path) != Named::Ordinary && is_out_of_git(view, path);
    if belongs_there || is_exempt(context, path) {
        return None;
    }
    let reason = m::writes_credential(found.kind.describe(), context.world.shown(path), found.line);
    Some(Finding::new(GUARD, context.action(GUARD, path), reason).instead(m::use_variable()))
}

/// Text that the call spells out, and that reaches a file by way of `tr`, `sed`, `jq` and their kin.
fn written_through_filters(context: &GuardContext) -> Vec<Finding> {
    let (flows, view) = (&context.trace.flows, context.world.untouched());
    let in_arrival = |arrival: &Arrival| {
        let Sink::File(path) = &arrival.at else { return None };
        let is_judged = context.written().iter().any(|written| written.target.path == *path);
        let glimpses = if is_judged { flows.glimpses(context.world, arrival, Marks::FILTERED) } else { Vec::new() };
        glimpses.iter().find_map(|glimpse| written_credential(context, &view, path, glimpse.text.as_ref()?))
    };
    flows.arrivals_with(Marks::FILTERED).filter_map(in_arrival).collect()
}

/// The model has read the file with a value masked, and would write the marker back in the value's place.
fn written_marker(context: &GuardContext, view: &View, path: &Path, text: &str) -> Option<Finding> {
    if !text.contains(MARKER_START) {
        return None;
    }
    let (earlier, secrets) = (view.read(path)?, context.known_secrets());
    let masked = Masker::replace(&earlier, Masker::new(&secrets).find(&earlier));
    let is_new = |marker: &String| text.contains(marker) && !earlier.contains(marker);
    let marker = masked.names.iter().map(|name| format!("{MARKER_START}{name}]")).find(is_new)?;
    let reason = m::writes_marker(marker, context.world.shown(path));
    Some(Finding::new(GUARD, context.action(GUARD, path), reason).instead(m::edit_around()))
}

/// The first credential that the file did not have already.
fn first_new(content: &[u8], earlier: impl FnOnce() -> Option<Vec<u8>>) -> Option<Credential> {
    let mut found = credentials::find(content).peekable();
    found.peek()?;
    let earlier = earlier().unwrap_or_default();
    let known: BTreeSet<_> = credentials::find(&earlier).map(|credential| earlier.get(credential.bytes)).collect();
    found.find(|credential| !known.contains(&content.get(credential.bytes.clone())))
}

mod m {
    crate::messages! {
        commits_secret(file) { en: "This would commit the secret file {file}.", ja: "秘密ファイル {file} をコミットしようとしています。" }
        unstage(git, file) { en: "Take it out first: `{git} restore --staged {file}`.", ja: "先にステージから外してください（`{git} restore --staged {file}`）。" }
        writes_credential(kind, file, line) {
            en: "This would write a credential ({kind}) into {file}, at line {line} of the new text.",
            ja: "{file} に認証情報（{kind}）を書き込もうとしています（書き込む内容の {line} 行目）。",
        }
        commits_credential(kind, file, line) {
            en: "This commit would add a credential ({kind}) at {file}:{line}.",
            ja: "このコミットには認証情報（{kind}）が含まれます（{file}:{line}）。",
        }
        cannot_check(cause) {
            en: "This commit cannot be checked for secrets, because {cause}.",
            ja: "{cause}ため、このコミットに秘密が含まれていないか確認できません。",
        }
        commit_less() { en: "Commit fewer files at a time.", ja: "一度にコミットするファイルを減らしてください。" }
        mend_or_ask() { en: "Mend that first, or leave the commit to the user.", ja: "先にその原因を取り除くか、コミットをユーザーに任せてください。" }
        writes_marker(marker, file) {
            en: "This would write `{marker}` into {file}. That marker only stands for a secret which the file holds.",
            ja: "{file} に `{marker}` を書き込もうとしています。これは、ファイル内の秘密の値を隠しているマーカーです。",
        }
        edit_around() { en: "Edit the other lines, and leave that one as it is.", ja: "その行には触れず、ほかの行だけを編集してください。" }
        use_variable() {
            en: "Read it from an environment variable, or write a placeholder.",
            ja: "環境変数から読み込むようにするか、プレースホルダーを書いてください。",
        }
        deed() { en: "write a token or a key into a file or a commit", ja: "トークンや鍵をファイルやコミットに書き込む" }
        why() {
            en: "History keeps it for ever: read it from the environment.",
            ja: "履歴に残り続けるため、環境変数から読み込んでください。",
        }
    }
}
