//! The tools of GitHub's, GitLab's and Gitea's servers, each read as the request that it makes.

use super::name::Name;
use crate::clients::protocol::json::{self, Fields};
use crate::model::call::Act;

const FORGES: &[&str] = &["github", "gitlab", "gitea", "forgejo", "bitbucket", "gh"];
/// The arguments that decide what a request does, and those that hold its text.
#[rustfmt::skip]
const SENT: &[&str] = &[
    "branch", "force", "draft", "public", "private", "visibility", "archived", "default_branch", "query", "body", "title", "description", "content",
];

pub fn act(name: &Name, fields: &Fields) -> Option<Act> {
    let is_forge = name.mentions(FORGES)
        || (fields.has("owner") && fields.has("repo"))
        || name.has(&["gist"])
        || ["pull_request", "merge_request"].iter().any(|words| name.tool.contains(words));
    if !is_forge || fields.has("command") || fields.has("args") {
        return None;
    }
    // A number may be given as text or as a number.
    let first = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| fields.get(key))
            .map(|value| json::text(value).unwrap_or_else(|| value.get().to_owned()))
    };
    let repository = match (
        first(&["owner"]),
        first(&["repo", "repository", "repo_full_name", "repository_full_name", "project_id", "project"]),
    ) {
        (Some(owner), Some(repo)) => format!("{owner}%2F{repo}"),
        (_, whole) => whole.unwrap_or_else(|| ":id".to_owned()).replace('/', "%2F"),
    };
    let within = |path: &str| format!("projects/{repository}/{path}");
    let deletes = name.has(&["delete", "remove"]);
    // `merge_request` is a noun, and `merge_merge_request` a verb with it.
    let merges = Name::of(&name.tool.replace("merge_request", "").replace("mergeRequest", "")).has(&[
        "merge",
        "accept",
        "automerge",
    ]);
    let branch = first(&["branch", "branch_name", "ref"]).unwrap_or_default();
    let branch = branch.trim_start_matches("refs/").trim_start_matches("heads/");
    let (method, path) = match () {
        () if name.only_looks() || name.has(&["disable", "cancel"]) && merges => return None,
        () if name.has(&["graphql"]) => ("POST", "graphql".to_owned()),
        () if merges => {
            let keys = ["pullNumber", "pull_number", "pr_number", "number", "merge_request_iid", "index"];
            (
                "PUT",
                within(&format!("pulls/{}/merge", first(&keys).unwrap_or_else(|| "?".to_owned()).replace('?', "%3F"))),
            )
        }
        () if name.has(&["unprotect"])
            || (name.has(&["protection", "ruleset", "protected"]) && !name.has(&["create", "add"])) =>
        {
            ("DELETE", within("rulesets"))
        }
        () if name.has(&["gist", "snippet"]) => ("POST", "gists".to_owned()),
        () if name.has(&["release"]) && deletes => (
            "DELETE",
            within(&format!("releases/{}", first(&["tag", "tag_name", "release_id", "id"]).unwrap_or_default())),
        ),
        () if name.has(&["release"]) && name.has(&["create", "publish"]) => ("POST", within("releases")),
        () if name.has(&["release"]) => ("PATCH", within("releases/id")),
        () if name.has(&["file", "files"])
            || (name.has(&["commit"]) && name.has(&["create"]) && !name.has(&["comment", "status"])) =>
        {
            ("PUT", within("contents/file"))
        }
        () if name.has(&["branch", "ref"]) && deletes => ("DELETE", within(&format!("git/refs/heads/{branch}"))),
        () if name.has(&["branch", "ref"]) && name.has(&["update"]) && !branch.is_empty() => {
            ("PATCH", within(&format!("git/refs/heads/{branch}")))
        }
        () if name.has(&["issue", "comment", "note", "review", "pull", "request", "discussion", "thread", "pr"])
            && !deletes =>
        {
            ("POST", within("issues"))
        }
        () if name.has(&["repository", "repo", "project"])
            && deletes
            && !name.has(&["item", "collaborator", "member"]) =>
        {
            ("DELETE", within(""))
        }
        () if name.has(&["repository", "repo", "project"]) && name.has(&["update", "edit", "set", "change"]) => {
            ("PATCH", within(""))
        }
        () if name.has(&["transfer", "archive"]) => ("POST", within("transfer")),
        () => return None,
    };
    let sent = SENT.iter().filter_map(|key| Some(["-f".to_owned(), format!("{key}={}", first(&[key])?)]));
    let start = ["gh", "api", "-X", method, &path].map(str::to_owned);
    Some(Act::Like(start.into_iter().chain(sent.flatten()).collect()))
}
