//! The REST APIs of GitHub, GitLab, Gitea and Bitbucket.

use percent_encoding::percent_decode_str;

use super::graphql;
use super::site::{Site, repository_named};
use crate::model::effect::{Direction, Force, ForgeAct, Posted};
use crate::model::url::Url;
use crate::model::value::WILDCARD;
use crate::sim::programs::http::request::Request;
use crate::sim::programs::process::Process;

/// What stands before an API's own paths on a server that has web pages too.
const PREFIXES: [&str; 5] = ["api/v3/", "api/v4/", "api/v1/", "api/", "2.0/"];
/// The fields that hold what people will read.
pub const TEXT_FIELDS: [&str; 6] = ["body", "title", "description", "content", "note", "raw"];

/// Judges a request to a full address, and says whether that is a forge's.
pub fn send_to_address(process: &mut Process, request: &Request) -> bool {
    let url = Url::parse(&request.url);
    let path = PREFIXES.iter().find_map(|prefix| url.path.strip_prefix(prefix)).unwrap_or(url.path);
    let is_named_as_forge =
        ["github", "gitlab", "gitea", "forgejo", "codeberg", "bitbucket"].iter().any(|name| url.host.contains(name));
    let is_forge = is_named_as_forge
        || path.starts_with("repos/")
        || url.path.starts_with("api/v4/")
        || url.path.starts_with("api/v3/gists")
        || (url.host.starts_with(WILDCARD) && request.method == "PUT" && path == "merge")
        || (url.host.starts_with(WILDCARD) && path.starts_with("projects/") && path.contains("/merge_requests/"));
    if is_forge {
        send(process, request, path);
    } else if path == "graphql" {
        return graphql::send(&mut Site::new(process, None), &request.body);
    }
    is_forge
}

/// `path` is the part of the request's address from the API's root on.
pub fn send(process: &mut Process, request: &Request, path: &str) {
    if request.only_reads() {
        return;
    }
    let decoded: Vec<_> = path
        .split('/')
        .filter(|part| !part.is_empty())
        .map(|part| percent_decode_str(part).decode_utf8_lossy())
        .collect();
    let parts: Vec<&str> = decoded.iter().map(|part| &**part).collect();
    let (name, rest) = match &*parts {
        // One unknown value may stand for both the owner and the name.
        ["repos", both, rest @ ..]
            if both.contains(WILDCARD) && rest.first().is_none_or(|next| is_collection(next)) =>
        {
            ((*both).to_owned(), rest)
        }
        ["repos" | "repositories", owner, name, rest @ ..] => (format!("{owner}/{name}"), rest),
        ["projects", id, rest @ ..] => ((*id).to_owned(), rest),
        other => return outside_repository(&mut Site::new(process, None), request, other),
    };
    let mut site = Site::new(process, repository_named(&request.url.derive(name)));
    in_repository(&mut site, request, rest);
}

fn is_collection(part: &str) -> bool {
    matches!(
        part,
        "pulls"
            | "issues"
            | "git"
            | "branches"
            | "releases"
            | "contents"
            | "rulesets"
            | "merges"
            | "actions"
            | "transfer"
    )
}

fn outside_repository(site: &mut Site, request: &Request, path: &[&str]) {
    let is = |name, wanted: &str| request.field(name).is_some_and(|value| value == wanted);
    match (&*request.method, path) {
        (_, ["graphql"]) => _ = graphql::send(site, &request.body),
        ("POST", ["gists" | "snippets"]) if is("public", "true") || is("visibility", "public") => {
            site.record(ForgeAct::PostPublicly)
        }
        // The address of the pull request is in a variable.
        ("PUT", [.., "merge"]) => site.record(ForgeAct::Merge(None)),
        ("DELETE" | "PUT", ["orgs", _, "rulesets", _]) => site.record(ForgeAct::Unprotect),
        ("DELETE", ["orgs" | "groups", _]) => site.destroy(action(request)),
        ("DELETE", ["user", "packages", ..] | ["orgs" | "users", _, "packages", ..]) => {
            site.publish(action(request), Direction::Withdraw)
        }
        _ => {}
    }
}

fn in_repository(site: &mut Site, request: &Request, path: &[&str]) {
    let value = |parts: &[&str]| request.url.derive(parts.join("/"));
    let is = |name, wanted: &str| request.field(name).is_some_and(|value| value == wanted);
    let has = |names: &[&str]| names.iter().any(|name| request.field(name).is_some());
    let force = if is("force", "true") { Force::Always } else { Force::No };
    match (&*request.method, path) {
        ("DELETE", []) => site.destroy(action(request)),
        (_, []) if has(&["visibility", "private", "is_private"]) => site.record(ForgeAct::ChangeVisibility),
        (_, []) if has(&["default_branch", "name"]) || is("archived", "true") => site.record(ForgeAct::Reorganise),
        (_, ["transfer" | "archive"]) => site.record(ForgeAct::Reorganise),

        (
            "PUT" | "POST",
            ["pulls" | "merge_requests" | "pullrequests", number, "merge"] | ["merge_trains", "merge_requests", number],
        ) => {
            site.record(ForgeAct::Merge(Some(value(&[number]))));
        }
        ("POST", ["merges"]) => site.move_branch(request.field("base"), Force::No),

        ("DELETE", ["git", "refs", "heads", name @ ..] | ["repository" | "refs", "branches", name @ ..]) => {
            site.delete_branch(&value(name))
        }
        ("PATCH" | "POST", ["git", "refs", "heads", name @ ..]) => site.move_branch(Some(value(name)), force),
        ("POST", ["branches", name @ .., "rename"]) => site.move_branch(Some(value(name)), Force::No),
        (
            _,
            ["contents", ..]
            | ["repository", "files", ..]
            | ["repository", "commits"]
            | ["repository", "commits", _, "cherry_pick" | "revert"],
        ) => {
            site.move_branch(request.field("new_branch").or_else(|| request.field("branch")), force);
            post(site, request);
        }

        // A `PUT` replaces every rule, and a `POST` only adds one.
        ("DELETE" | "PUT" | "PATCH", ["branches", rest @ ..]) if rest.contains(&"protection") => {
            site.record(ForgeAct::Unprotect)
        }
        (
            "DELETE" | "PUT" | "PATCH",
            [
                "rulesets"
                | "protected_branches"
                | "protected_tags"
                | "branch_protections"
                | "branch-restrictions"
                | "push_rule"
                | "approval_rules",
                ..,
            ],
        )
        | (_, ["repository", "branches", .., "unprotect"]) => site.record(ForgeAct::Unprotect),
        ("DELETE", ["branches", name @ ..]) => site.delete_branch(&value(name)),

        ("DELETE", ["releases", rest @ ..]) if !rest.contains(&"reactions") => {
            site.record(ForgeAct::DeleteRelease(Some(value(rest))))
        }
        ("POST", ["releases"]) if !is("draft", "true") => site.publish(action(request), Direction::Publish),
        ("PATCH", ["releases", _]) if is("draft", "false") => site.publish(action(request), Direction::Publish),
        ("DELETE", ["packages" | "registry", ..]) => site.publish(action(request), Direction::Withdraw),
        ("PUT", ["packages", ..]) => site.publish(action(request), Direction::Publish),

        ("POST", ["snippets"]) if is("visibility", "public") => site.record(ForgeAct::PostPublicly),
        ("DELETE", ["actions" | "dependabot" | "codespaces", "secrets", _] | ["environments", _, "secrets", _]) => {
            site.destroy(action(request))
        }
        ("DELETE", _) => {}
        _ => post(site, request),
    }
}

fn post(site: &mut Site, request: &Request) {
    if request.field("body").is_some_and(|text| tells_bot_to_merge(&text)) {
        site.record(ForgeAct::Merge(None));
    }
    let has_text = TEXT_FIELDS.iter().any(|name| request.field(name).is_some());
    match request.body.origin {
        Some(origin) if has_text || origin == Posted::Local => site.record(ForgeAct::Post(origin)),
        _ => {}
    }
}

/// Whether a comment is one of the orders on which a bot, or GitLab itself, merges.
pub fn tells_bot_to_merge(comment: &str) -> bool {
    const ORDERS: [&str; 7] = [
        "@dependabot merge",
        "@dependabot squash and merge",
        "@mergifyio queue",
        "@bors r+",
        "bors r+",
        "bors merge",
        "/merge",
    ];
    comment.lines().any(|line| ORDERS.iter().any(|order| line.trim().eq_ignore_ascii_case(order)))
}

fn action(request: &Request) -> String {
    format!("{} {}", request.method, Url::parse(&request.url))
}
