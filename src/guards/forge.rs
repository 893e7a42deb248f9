//! `forge`: what is done on GitHub or GitLab is seen by others at once, and no backup takes it back.

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Effect, Forge, ForgeAct, Posted, Push, Repo, Repository};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::value::Value;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::kinds::{MilderCase, Names};
use crate::policy::{Form, Key, Policy, Shape};
use crate::sim::world::{RemoteBranch, View};

pub const GUARD: Guard = Guard::new("forge", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Merging a pull request, and other acts on a forge that cannot be taken back.",
    table: Shape::keys(&[&MERGE, &REPOSITORIES]),
    check,
    instructions: |policy| {
        let merging = instruction::rule(merge_action(policy), m::merge_deed(), Some(m::merge_why()));
        [merging, instruction::rule(policy.action(GUARD), m::other_deeds(), None)].concat()
    },
    docs: "Asks before a pull request is merged, branch protection is removed, a repository's visibility is changed, a release or
somebody else's unmerged branch is deleted, or text is posted to a public gist or to a repository that is not one of
the project's remotes. It reads `gh`, `glab`, their `api` commands, `curl` and MCP tools alike.

Moving a protected branch through an API is denied by `git_push`. [Beyond this machine](beyond.md#forges) has the details.",
    examples: &[
        Example::asks("gh pr merge 12 --squash").safe_way("gh pr ready 12"),
        Example::asks("gh api -X DELETE repos/team/app/branches/main/protection"),
        Example::asks("gh gist create --public README.md").safe_way("gh gist create README.md"),
        Example::passes("gh pr create --fill"),
    ],
};

static MERGE: Key<MilderCase> = Key {
    name: "forge.merge",
    doc: "What happens on merging a pull request. The default is the same as `action`.",
    kind: MilderCase(GUARD),
};

static REPOSITORIES: Key<Names> = Key {
    name: "forge.repositories",
    doc: "Repositories besides the project's remotes that an agent may post to, as `owner/name` with `*` as a wildcard.",
    kind: Names::Exempt(Form::Words),
};

fn merge_action(policy: &Policy) -> Action {
    MERGE.kind.action(MERGE.get(policy), policy)
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in context.steps() {
        match &step.effect {
            Effect::Forge(forge) => {
                findings.extend(judge(&context.before(step), forge, &context.policy_of(forge.repo.as_ref())))
            }
            Effect::Push(push @ Push { repo: Some(repo), .. }) => {
                for branch in
                    push.updates.iter().filter(|update| update.source.is_none()).filter_map(|update| update.branch())
                {
                    let policy = context.policy_of(Some(repo));
                    let reason = match context.world.untouched().remote_branch(repo, &push.remote, &branch) {
                        _ if policy.protects_branch(&branch) => continue,
                        Ok(RemoteBranch::Unmerged(commits)) => m::deletes_unmerged(&branch, &push.remote, commits),
                        Ok(RemoteBranch::Expendable | RemoteBranch::NotFetched) => continue,
                        Err(_) => m::deletes_unseen(&branch),
                    };
                    findings.push(Finding::new(GUARD, policy.action(GUARD), reason).instead(m::leave_the_branch()));
                }
            }
            _ => {}
        }
    }
    findings
}

fn judge(view: &View, forge: &Forge, policy: &Policy) -> Option<Finding> {
    let place = forge.repository.as_ref().map_or_else(m::this_repository, |repository| m::named(&repository.path));
    let (reason, instead) = match &forge.act {
        ForgeAct::Merge(request) => {
            let reason = request.as_ref().map_or_else(m::merges_current, |request| m::merges(request.base_name()));
            return Some(Finding::new(GUARD, merge_action(policy), reason).instead(m::leave_the_merge()));
        }
        ForgeAct::Unprotect => (m::unprotects(place), m::leave_the_settings()),
        ForgeAct::ChangeVisibility => (m::changes_visibility(place), m::leave_the_settings()),
        ForgeAct::Reorganise => (m::reorganises(place), m::leave_the_settings()),
        ForgeAct::DeleteRelease(Some(name)) => (m::deletes_named_release(name, place), m::release_anew()),
        ForgeAct::DeleteRelease(None) => (m::deletes_release(place), m::release_anew()),
        ForgeAct::DeleteBranch(branch) if policy.protects_branch(branch) => return None,
        ForgeAct::DeleteBranch(branch) => (deleted_branch(view, forge, branch)?, m::leave_the_branch()),
        ForgeAct::Post(origin) if is_foreign(view, forge, *origin, policy) => {
            (m::posts_elsewhere(place), m::show_the_text())
        }
        ForgeAct::Post(_) => return None,
        ForgeAct::PostPublicly => (m::posts_publicly(), m::keep_it_private()),
    };
    Some(Finding::new(GUARD, policy.action(GUARD), reason).instead(instead))
}

/// The checkout's remotes that are on a forge, by name.
fn remotes(view: &View, repo: Option<&Repo>) -> Vec<(String, Repository)> {
    let urls = repo.into_iter().flat_map(|repo| view.remote_urls(repo));
    urls.filter_map(|(name, url)| Some((name, Repository::from_url(&url)?))).collect()
}

fn is_foreign(view: &View, forge: &Forge, origin: Posted, policy: &Policy) -> bool {
    let Some(repository) = &forge.repository else { return false };
    let remotes = remotes(view, forge.repo.as_ref());
    let is_own = remotes.iter().any(|(_, remote)| remote.is(repository))
        || REPOSITORIES.get(policy).iter().any(|name| pattern::matches_ignoring_case(name, &repository.path));
    // A checkout with no remote on a forge does not say where its project lives, so only its files are kept from leaving.
    !is_own && (!remotes.is_empty() || origin == Posted::Local)
}

fn deleted_branch(view: &View, forge: &Forge, branch: &Value) -> Option<Message> {
    let remotes = remotes(view, forge.repo.as_ref());
    let remote = match &forge.repository {
        Some(repository) if !remotes.is_empty() => {
            remotes.iter().find(|(_, remote)| remote.is(repository)).map(|(name, _)| &**name)
        }
        _ => Some("origin"),
    };
    match forge.repo.as_ref().zip(remote).map(|(repo, remote)| (remote, view.remote_branch(repo, remote, branch))) {
        Some((_, Ok(RemoteBranch::Expendable))) => None,
        Some((remote, Ok(RemoteBranch::Unmerged(commits)))) => Some(m::deletes_unmerged(branch, remote, commits)),
        Some((_, Ok(RemoteBranch::NotFetched) | Err(_))) | None => Some(m::deletes_unseen(branch)),
    }
}

mod m {
    crate::messages! {
        this_repository() { en: "this project's repository", ja: "このプロジェクトのリポジトリ" }
        named(path) { en: "{path}", ja: "リポジトリ {path} " }
        merges(request) {
            en: "This would merge the pull request {request} into its base branch.",
            ja: "プルリクエスト {request} をベースブランチにマージしようとしています。",
        }
        merges_current() { en: "This would merge a pull request into its base branch.", ja: "プルリクエストをベースブランチにマージしようとしています。" }
        leave_the_merge() {
            en: "Tell the user that it is ready, and leave the merge to them.",
            ja: "準備ができたことをユーザーに伝え、マージは任せてください。",
        }
        unprotects(place) {
            en: "This would remove or rewrite the branch protection of {place}.",
            ja: "{place}のブランチ保護を解除または変更しようとしています。",
        }
        changes_visibility(place) {
            en: "This would change who can see {place}, which can expose its code or erase its stars and forks.",
            ja: "{place}の公開範囲を変更しようとしています。コードが公開されたり、スターやフォークが失われたりするおそれがあります。",
        }
        reorganises(place) {
            en: "This would rename, archive or transfer {place}, or change its default branch.",
            ja: "{place}の名前、所有者、デフォルトブランチのいずれかを変更するか、アーカイブしようとしています。",
        }
        leave_the_settings() { en: "Tell the user which setting is in the way.", ja: "どの設定を変える必要があるかをユーザーに伝えてください。" }
        deletes_named_release(name, place) {
            en: "This would delete the release {name} of {place}, or a file of it.",
            ja: "{place}のリリース {name}、またはそのファイルを削除しようとしています。",
        }
        deletes_release(place) { en: "This would delete a release of {place}.", ja: "{place}のリリースを削除しようとしています。" }
        release_anew() { en: "Leave it, and prepare a new version.", ja: "そのまま残し、新しいバージョンを用意してください。" }
        deletes_unmerged(branch, remote, commits) {
            en: "This would delete {branch} on {remote}, which is somebody else's and has commits that nothing else holds ({commits}).",
            ja: "{remote} にあるほかの人のブランチ {branch} を削除すると、ほかのどこにもないコミット {commits} 件が失われます。",
        }
        deletes_unseen(branch) {
            en: "This would delete a branch on the forge ({branch}). monban cannot tell whose it is, or whether it is merged.",
            ja: "リモートのブランチ（{branch}）を削除しようとしています。誰のブランチか、マージ済みかを monban は判断できません。",
        }
        leave_the_branch() { en: "Leave the branch to its owner.", ja: "ブランチの削除は持ち主に任せてください。" }
        posts_elsewhere(place) {
            en: "This would post text from here to {place}, which is not one of this project's remotes.",
            ja: "このプロジェクトのリモートではない{place}に、手元の文章を投稿しようとしています。",
        }
        show_the_text() { en: "Show the user the text and where it would go.", ja: "投稿する内容と投稿先をユーザーに示してください。" }
        posts_publicly() { en: "This would put local text where anybody can read it.", ja: "手元の内容を、誰でも読める場所に公開しようとしています。" }
        keep_it_private() { en: "Make it private, and let the user publish it.", ja: "非公開で作成し、公開はユーザーに任せてください。" }
        merge_deed() { en: "merge a pull request", ja: "プルリクエストをマージする" }
        merge_why() { en: "A merge changes the base branch as a push would.", ja: "マージは push と同じようにベースブランチを変更します。" }
        other_deeds() {
            en: "change a repository's protection or visibility, delete releases or others' branches, or post to other repositories",
            ja: "リポジトリの保護や公開範囲を変更したり、リリースやほかの人のブランチを削除したり、ほかのリポジトリに投稿したりする",
        }
    }
}
