//! How Windows programs read their arguments, their names and their environment.

use crate::model::utf16;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::process::Process;

/// Splits a command line as the C runtime does. A backslash is itself, except before a quote.
pub fn split_command_line(line: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted, mut backslashes) = (Vec::new(), None::<String>, false, 0);
    for c in line.chars() {
        if c.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if c == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - (backslashes - backslashes / 2));
            if backslashes % 2 == 1 { word.push(c) } else { is_quoted = !is_quoted }
        } else {
            word.get_or_insert_default().push(c);
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}

/// An environment variable, whatever its case. Outside Windows, the usual folders stand in for Windows' own.
pub fn windows_variable(name: &str, lookup: impl Fn(&str) -> Option<Value>) -> Option<Value> {
    let upper = name.to_uppercase();
    lookup(if cfg!(windows) { &upper } else { name }).or_else(|| lookup(&upper)).or_else(|| match &*upper {
        "USERPROFILE" => lookup("HOME"),
        "TEMP" | "TMP" => lookup("TMPDIR").or_else(|| Some("/tmp".into())),
        "COMSPEC" => Some("cmd.exe".into()),
        "SYSTEMDRIVE" => Some("C:".into()),
        "SYSTEMROOT" | "WINDIR" => Some(r"C:\Windows".into()),
        "PROGRAMFILES" => Some(r"C:\Program Files".into()),
        _ => None,
    })
}

/// The text of a script file, which Windows PowerShell may have saved in UTF-16.
pub fn script_text(content: Value) -> Value {
    utf16::text_of(&content).unwrap_or(content)
}

/// Arguments in the style of DOS: `/s`, `/s/q`, `/a:h`, and `//s` as Git Bash needs it.
#[derive(Default)]
pub struct Switches {
    /// In lower case, without the slash, each with the number of operands before it.
    pub given: Vec<(String, usize)>,
    pub operands: Vec<Value>,
}

impl Switches {
    pub fn of(process: &Process, words: &[Value]) -> Self {
        const LONGEST: usize = 8;
        let mut parsed = Self::default();
        for word in words {
            let names = word.strip_prefix("//").or(word.strip_prefix('/')).unwrap_or_default().to_ascii_lowercase();
            let name = names.split([':', '/']).next().unwrap_or_default();
            let is_run = names.split('/').all(|name| (1..=2).contains(&name.len()) || name.contains(':'));
            let is_single = !names.contains('/') || names[name.len()..].starts_with(':');
            let is_plain = (1..=LONGEST).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-?+".contains(c));
            // Outside Windows, a path such as `/tmp` looks like a switch.
            if is_plain && (is_run || is_single) && (name.len() <= 2 || !process.is_folder(word)) {
                parsed.given.extend(names.split('/').map(|name| (name.to_owned(), parsed.operands.len())));
            } else {
                parsed.operands.push(word.clone());
            }
        }
        parsed
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(own, _)| own.split(':').next() == Some(name))
    }

    /// The operands before the first switch that is one of `names`.
    pub fn before(&self, names: &[&str]) -> &[Value] {
        let end =
            self.given.iter().find(|(own, _)| names.contains(&&**own)).map_or(self.operands.len(), |&(_, end)| end);
        &self.operands[..end]
    }

    /// The operands from each use of a switch up to the next switch.
    pub fn after(&self, name: &str) -> Vec<Value> {
        let ends = self.given.iter().skip(1).map(|&(_, end)| end).chain([self.operands.len()]);
        let uses = self.given.iter().zip(ends).filter(|((own, _), _)| own == name);
        uses.flat_map(|(&(_, start), end)| self.operands[start..end].to_vec()).collect()
    }

    /// The operands as paths in normal form.
    pub fn paths(&self, process: &Process) -> Vec<Value> {
        self.operands.iter().map(|word| word.normal_path(Notation::Windows, &process.cwd)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_special_only_before_a_quote() {
        assert_eq!(split_command_line(r#"a\b "c d\\" e\"f "" "g\" h"#), [r"a\b", r"c d\", "e\"f", "", "g\" h"]);
    }
}
