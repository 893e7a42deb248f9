//! No credential goes into a file or a commit.

use std::path::Path;

use super::context::GuardContext;
use super::instruction;
use super::secret_names::is_secret;
use super::spec::{Example, GuardSpec};
use crate::credentials::{self, Credential};
use crate::model::effect::Effect;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::Holder;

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
        let is_exempt = |path: &Path| context.policies.governing(path).lists_as_secret(path) == Some(false);
        match &step.effect {
            Effect::Write { target, content: Some(content), .. } => {
                let path = &target.path;
                let Some(found) =
                    first_new(content.as_bytes(), || view.read(path).map(|text| text.into_string().into_bytes()))
                else {
                    continue;
                };
                let is_out_of_git =
                    || view.repo_of(path).is_none() || (view.is_ignored(path) && !view.is_tracked(path));
                if !(is_exempt(path) || is_secret(context.policies, &view, path) && is_out_of_git()) {
                    let reason = m::writes_credential(found.kind.describe(), context.world.shown(path), found.line);
                    findings.push(Finding::new(GUARD, context.action(GUARD, path), reason).instead(m::use_variable()));
                }
            }
            Effect::Commit { repo, paths } => {
                let policy = context.policy_of(Some(repo));
                if policy.action(GUARD).max(policy.action(super::secret_paths::GUARD)) == Action::Off {
                    continue;
                }
                // Like a search, this passes at a limit.
                let _ = view.commit_additions(repo, paths, |added| {
                    let shown = context.world.shown(&added.path);
                    if added.holder == Some(Holder::Index) && is_secret(context.policies, &view, &added.path) {
                        let reason = m::commits_secret(&shown);
                        findings.push(
                            Finding::new(super::secret_paths::GUARD, policy.action(super::secret_paths::GUARD), reason)
                                .instead(m::unstage(&shown)),
                        );
                    } else if let Some(found) = first_new(&added.content, || view.committed_content(&added.path))
                        .filter(|_| !is_exempt(&added.path))
                    {
                        let reason = m::commits_credential(found.kind.describe(), &shown, found.line);
                        findings.push(Finding::new(GUARD, policy.action(GUARD), reason).instead(m::use_variable()));
                    }
                });
            }
            _ => {}
        }
    }
    findings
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
