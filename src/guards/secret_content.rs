//! No credential goes into a file or a commit.

use std::path::Path;

use super::context::GuardContext;
use super::instruction;
use super::secret_names::{Named, is_out_of_git, is_secret, named};
use super::spec::{Example, GuardSpec};
use crate::model::credentials::{self, Credential, MARKER_START, Masker};
use crate::model::effect::Effect;
use crate::model::marks::Marks;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::{Arrival, Sink, View};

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

In a repository of more than 20,000 tracked files, a commit is checked only for the files that the call names or
writes, and `git add -A` only for secret files at the top. Comparing every file would hold up each commit.",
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
        let is_exempt = |path: &Path| is_exempt(context, path);
        match &step.effect {
            Effect::Write { target, content: Some(content), .. } => {
                findings.extend(written_credential(context, &view, &target.path, content));
                findings.extend(written_marker(context, &view, &target.path, content));
            }
            Effect::Commit { repo, paths } => {
                let policy = context.policy_of(Some(repo));
                if policy.action(GUARD).max(policy.action(super::secret_paths::GUARD)) == Action::Off {
                    continue;
                }
                // Like a search, this passes at a limit.
                for added in view.commit_additions(repo, paths).unwrap_or_default() {
                    let mut content = Vec::new();
                    if let Some(file) = view.open_addition(repo, &added) {
                        let _ = std::io::Read::read_to_end(&mut std::io::Read::take(file, 8 << 20), &mut content);
                    }
                    let shown = context.world.shown(&added.path);
                    if added.is_staged && is_secret(context.policies, &view, &added.path) {
                        let reason = m::commits_secret(&shown);
                        findings.push(
                            Finding::new(super::secret_paths::GUARD, policy.action(super::secret_paths::GUARD), reason)
                                .instead(m::unstage(&shown)),
                        );
                    } else if let Some(found) =
                        first_new(&content, || view.committed_content(&added.path)).filter(|_| !is_exempt(&added.path))
                    {
                        let reason = m::commits_credential(found.kind.describe(), &shown, found.line);
                        findings.push(Finding::new(GUARD, policy.action(GUARD), reason).instead(m::use_variable()));
                    }
                }
            }
            _ => {}
        }
    }
    findings.extend(written_through_filters(context));
    findings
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
    let known: std::collections::BTreeSet<_> =
        credentials::find(&earlier).map(|credential| earlier.get(credential.bytes)).collect();
    found.find(|credential| !known.contains(&content.get(credential.bytes.clone())))
}

mod m {
    crate::messages! {
        commits_secret(file) { en: "This would commit the secret file {file}.", ja: "秘密ファイル {file} をコミットしようとしています。" }
        unstage(file) { en: "Take it out first: `git restore --staged {file}`.", ja: "先にステージから外してください（`git restore --staged {file}`）。" }
        writes_credential(kind, file, line) {
            en: "This would write a credential ({kind}) into {file}, at line {line} of the new text.",
            ja: "{file} に認証情報（{kind}）を書き込もうとしています（書き込む内容の {line} 行目）。",
        }
        commits_credential(kind, file, line) {
            en: "This commit would add a credential ({kind}) at {file}:{line}.",
            ja: "このコミットには認証情報（{kind}）が含まれます（{file}:{line}）。",
        }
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
