//! Which tools a group's `matcher` selects.

pub fn selects_all(matcher: Option<&str>) -> bool {
    matches!(matcher, None | Some("" | "*" | ".*"))
}

/// Whether it selects a tool by any of its `names`. Plain names between `separators` match whole.
pub fn selects(matcher: Option<&str>, separators: &[char], names: &[&str]) -> bool {
    match matcher {
        Some(matcher) if !selects_all(Some(matcher)) => {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || separators.contains(&c);
            if !separators.is_empty() && matcher.chars().all(is_plain) {
                matcher.split(separators).any(|name| names.contains(&name))
            } else {
                regex::Regex::new(matcher).is_ok_and(|pattern| names.iter().any(|name| pattern.is_match(name)))
            }
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_names_match_whole_and_anything_else_is_a_pattern() {
        for (matcher, separators, tool, selected) in [
            ("*", &['|'][..], "Read", true),
            ("Edit", &['|'], "NotebookEdit", false),
            ("Edit", &[], "NotebookEdit", true),
            ("Edit.*", &['|'], "NotebookEdit", true),
            ("bash", &['|'], "Bash", false),
            ("Bash,Read", &['|', ','], "Read", true),
            ("Bash,Read", &['|'], "Bash", false),
            ("Bash|mcp__.*", &['|'], "mcp__server__tool", true),
            ("Bash(", &['|'], "Bash", false),
        ] {
            assert_eq!(selects(Some(matcher), separators, &[tool]), selected, "{matcher} {tool}");
        }
    }
}
