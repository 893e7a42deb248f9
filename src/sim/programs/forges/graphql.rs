//! GraphQL: the mutations that a query calls, and what those of GitHub and GitLab do.

use super::site::{Site, repository_named};
use crate::model::effect::{Direction, Force, ForgeAct};
use crate::model::value::Value;
use crate::sim::programs::http::request::Body;

/// Names, strings with their quotes, and single signs. Comments are left out.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let is_name = |c: char| c.is_alphanumeric() || c == '_';
            let length = match rest.chars().next()? {
                '#' => {
                    rest = rest.split_once('\n').map_or("", |(_, after)| after);
                    continue;
                }
                '"' => string_length(rest),
                first if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
                sign => sign.len_utf8(),
            };
            let (token, after) = rest.split_at_checked(length)?;
            rest = after;
            return Some(token);
        }
    })
}

fn string_length(text: &str) -> usize {
    if let Some(block) = text.strip_prefix("\"\"\"") {
        return block.find("\"\"\"").map_or(text.len(), |end| end + 6);
    }
    let mut is_escaped = false;
    let is_end = |&(_, c): &(usize, char)| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    };
    text.char_indices().skip(1).find(is_end).map_or(text.len(), |(end, _)| end + 1)
}

/// The fields at the top of each mutation.
pub fn mutations(query: &str) -> Vec<&str> {
    // A query inside JSON that could not be read starts at its keyword.
    let query = if query.trim_start().starts_with("{\"") {
        query.find("\"mutation").map_or("", |start| &query[start + 1..])
    } else {
        query
    };
    let (mut names, mut depth, mut is_mutation) = (Vec::new(), 0_usize, false);
    let mut tokens = tokens(query).peekable();
    let mut is_in_arguments = false;
    while let Some(token) = tokens.next() {
        match token {
            "(" => is_in_arguments = true,
            ")" => is_in_arguments = false,
            _ if is_in_arguments => {}
            "{" => depth += 1,
            "}" => {
                depth = depth.saturating_sub(1);
                is_mutation &= depth > 0;
            }
            "mutation" if depth == 0 => is_mutation = true,
            name if is_mutation
                && depth == 1
                && name.starts_with(char::is_alphabetic)
                && tokens.peek() != Some(&":") =>
            {
                names.push(name)
            }
            _ => {}
        }
    }
    names
}

/// An argument's value, whether the query spells it out or takes it from a variable.
fn argument(body: &Body, query: &Value, name: &str) -> Option<Value> {
    let mut after = tokens(query).skip_while(|token| *token != "{").skip_while(|token| *token != name).skip(2);
    match after.next() {
        Some("$") => body.field(after.next()?).cloned(),
        Some(literal) => Some(query.derive(literal.trim_matches('"'))),
        None => body.field(name).cloned(),
    }
}

/// Records what a forge's mutations do, and says whether there was one.
pub fn send(site: &mut Site, body: &Body) -> bool {
    let Some(query) = body.field("query") else { return false };
    let argument = |name| argument(body, query, name);
    site.repository =
        ["repositoryNameWithOwner", "projectPath"].into_iter().find_map(argument).as_ref().and_then(repository_named);
    // A ref that is named by its node id could be any.
    let branch =
        || ["branchName", "branch", "base"].into_iter().find_map(argument).unwrap_or_else(|| Value::unknown("refId"));
    let force = if argument("force").is_some_and(|force| force == "true") { Force::Always } else { Force::No };
    let mut is_forges = false;
    for name in mutations(query) {
        match name {
            "mergePullRequest" | "enablePullRequestAutoMerge" | "enqueuePullRequest" | "mergeRequestAccept" => {
                site.record(ForgeAct::Merge(argument("iid")));
            }
            "deleteBranchProtectionRule"
            | "updateBranchProtectionRule"
            | "deleteRepositoryRuleset"
            | "updateRepositoryRuleset"
            | "branchRuleDelete"
            | "branchRuleUpdate" => site.record(ForgeAct::Unprotect),
            "updateRef" | "createCommitOnBranch" | "mergeBranch" | "commitCreate" => {
                site.move_branch(Some(branch()), force)
            }
            "updateRefs" => site.move_branch(Some(argument("name").unwrap_or_else(branch)), force),
            "deleteRef" => site.record(ForgeAct::DeleteBranch(branch())),
            "branchDelete" => site.delete_branch(&argument("name").unwrap_or_else(branch)),
            "archiveRepository" => site.record(ForgeAct::Reorganise),
            "releaseDelete" => site.record(ForgeAct::DeleteRelease(argument("tagName"))),
            "releaseCreate" => site.publish(format!("mutation {name}"), Direction::Publish),
            "deletePackageVersion" | "destroyPackage" => site.publish(format!("mutation {name}"), Direction::Withdraw),
            "createSnippet" if argument("visibilityLevel").is_some_and(|level| level == "public") => {
                site.record(ForgeAct::PostPublicly)
            }
            "createIssue" | "mergeRequestCreate" => {
                body.origin.into_iter().for_each(|origin| site.record(ForgeAct::Post(origin)))
            }
            _ => continue,
        }
        is_forges = true;
    }
    is_forges
}
