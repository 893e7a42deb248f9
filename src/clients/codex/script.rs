//! The calls with literal arguments in the JavaScript of Codex's code mode.

use std::sync::LazyLock;

use regex::Regex;

use crate::clients::protocol::json;

/// A comment, a string, a name or any other character.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[\w$]+|\S"#).ok()
});

pub enum ScriptCall {
    Command { text: String, workdir: Option<String> },
    Patch(String),
}

pub fn calls(script: &str) -> Vec<ScriptCall> {
    let tokens = TOKEN.iter().flat_map(|token| token.find_iter(script)).map(|found| found.as_str());
    let tokens: Vec<_> = tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect();
    let call = |tokens: &[&str]| match tokens {
        [".", "exec_command", rest @ ..] => {
            Some(ScriptCall::Command { text: property(rest, "cmd")?, workdir: property(rest, "workdir") })
        }
        [".", "apply_patch", "(", patch, ")", ..] => literal(patch).map(ScriptCall::Patch),
        _ => None,
    };
    tokens.split(|token| *token == "tools").skip(1).filter_map(call).collect()
}

fn property(tokens: &[&str], key: &str) -> Option<String> {
    tokens.windows(4).find_map(|window| match window {
        [name, ":", value, "," | "}"] if name.trim_matches(['"', '\'']) == key => literal(value),
        _ => None,
    })
}

/// The text of a string that has nothing put into it. It is respelt as JSON, whose escapes are nearly the same.
fn literal(token: &str) -> Option<String> {
    let quote = token.chars().next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
    let (mut rest, mut respelt) = (token.strip_prefix(quote)?.strip_suffix(quote)?.chars(), String::from('"'));
    while let Some(c) = rest.next() {
        match c {
            '$' if quote == '`' && rest.as_str().starts_with('{') => return None,
            '"' => respelt.push_str("\\\""),
            '\\' => match rest.next()? {
                '\n' => {}
                'x' => respelt.push_str("\\u00"),
                known @ ('"' | '\\' | 'b' | 'f' | 'n' | 'r' | 't' | 'u') => respelt.extend(['\\', known]),
                itself => respelt.push(itself),
            },
            _ => respelt.push(c),
        }
    }
    json::unquoted(&(respelt + "\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_literal_calls_outside_comments_and_strings_count() {
        let script = r#"// tools.exec_command({cmd: "no"})
            text("tools.exec_command({cmd: 'no'})"); await tools.exec_command({cmd: `rm ${name}`});
            await tools.exec_command({"cmd": 'echo "a\'b"\n', workdir: `s
ub`})"#;
        let [ScriptCall::Command { text, workdir }] = &calls(script)[..] else { panic!("one command") };
        assert_eq!((&**text, workdir.as_deref()), ("echo \"a'b\"\n", Some("s\nub")));
    }
}
