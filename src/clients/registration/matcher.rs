//! Which tools a group's `matcher` selects, by each client's rules.

use crate::clients::registration::client::Client;

const MCP_TOOL: &str = "mcp__server__tool";

/// The tools whose calls monban judges. One name stands for every MCP tool.
pub fn judged_tools(client: Client) -> &'static [&'static str] {
    match client {
        Client::Claude => &["Bash", "Monitor", "Read", "Write", "Edit", "NotebookEdit", "Grep", MCP_TOOL],
        Client::Codex => &["Bash", "apply_patch", "view_image", MCP_TOOL],
    }
}

pub fn selects_all(matcher: Option<&str>) -> bool {
    matches!(matcher, None | Some("" | "*" | ".*"))
}

pub fn selects(client: Client, matcher: Option<&str>, tool: &str) -> bool {
    let Some(matcher) = matcher.filter(|_| !selects_all(matcher)) else { return true };
    let (separators, names): (&[char], &[&str]) = match (client, tool) {
        (Client::Claude, _) => (&['|', ','], &[tool]),
        (Client::Codex, "apply_patch") => (&['|'], &[tool, "Edit", "Write"]),
        (Client::Codex, _) => (&['|'], &[tool]),
    };
    if matcher.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || separators.contains(&c)) {
        matcher.split(separators).any(|name| names.contains(&name))
    } else {
        regex::Regex::new(matcher).is_ok_and(|pattern| names.iter().any(|name| pattern.is_match(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Client::{Claude, Codex};

    #[test]
    fn matchers_follow_each_client() {
        for (client, matcher, tool, selected) in [
            (Claude, "*", "Read", true),
            (Claude, "Edit", "NotebookEdit", false),
            (Claude, "Edit.*", "NotebookEdit", true),
            (Claude, "bash", "Bash", false),
            (Claude, "Bash,Read", "Read", true),
            (Claude, "Bash|mcp__.*", MCP_TOOL, true),
            (Claude, "Bash(", "Bash", false),
            (Codex, "Bash,view_image", "Bash", false),
            (Codex, "Edit|Write", "apply_patch", true),
            (Codex, "exec_command", "Bash", false),
        ] {
            assert_eq!(selects(client, Some(matcher), tool), selected, "{client:?} {matcher} {tool}");
        }
    }
}
