//! Reads the names and values out of a file of settings, whatever its format.
//!
//! Secret files come as dotenv, shell, INI, TOML, HCL, YAML, JSON, XML and several formats of one tool each, often
//! half-edited. One lenient scan reads them all, and gives the place of each value, which no parser of one format does.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting<'t> {
    /// Empty for a line that is not an assignment.
    pub name: &'t str,
    /// Without its quotes, and with escapes undone.
    pub value: Cow<'t, str>,
    /// Where the value is spelled, inside any quotes.
    pub bytes: Range<usize>,
    /// It stands in a comment.
    pub is_disabled: bool,
}

/// How a file's lines are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `NAME=value`, `name: value`, `"name": "value"` or `<name>value</name>`.
    Assignments,
    /// `machine host login user password value`
    Netrc,
    /// `host:port:database:user:password`
    Pgpass,
}

impl Layout {
    pub fn of(file_name: &str) -> Self {
        match file_name {
            ".netrc" | "_netrc" | ".authinfo" => Self::Netrc,
            ".pgpass" | "pgpass.conf" => Self::Pgpass,
            _ => Self::Assignments,
        }
    }
}

/// A quote that is still open after so many bytes was not meant as one.
const LONGEST_QUOTED: usize = 64 << 10;

pub fn read(text: &str, layout: Layout) -> Vec<Setting<'_>> {
    let mut reader = Reader { text, at: 0, is_in_comment: false, settings: Vec::new() };
    reader.take("\u{feff}");
    match layout {
        Layout::Netrc => reader.netrc(),
        Layout::Pgpass => reader.pgpass(),
        Layout::Assignments => {}
    }
    // A file that is not in the format that its name promises is read like any other.
    if reader.settings.is_empty() {
        while reader.at < text.len() {
            reader.line();
        }
    }
    reader.settings
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    is_in_comment: bool,
    settings: Vec<Setting<'t>>,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn rest_of_line(&self) -> &'t str {
        self.rest().lines().next().unwrap_or_default()
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.rest().starts_with(word);
        self.at += if is_there { word.len() } else { 0 };
        is_there
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let (taken, _) = rest.split_at(rest.find(|c| !is_wanted(c)).unwrap_or(rest.len()));
        self.at += taken.len();
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| matches!(c, ' ' | '\t' | '\r'));
    }

    fn skip_line(&mut self) {
        self.take_while(|c| c != '\n');
        self.take("\n");
    }

    fn add(&mut self, name: &'t str, bytes: Range<usize>, unescape: fn(&'t str) -> Cow<'t, str>) {
        let value = unescape(self.text.get(bytes.clone()).unwrap_or_default());
        self.settings.push(Setting { name, value, bytes, is_disabled: self.is_in_comment });
    }

    fn netrc(&mut self) {
        let (start, mut previous) = (self.at, "");
        while self.at < self.text.len() {
            self.take_while(char::is_whitespace);
            if previous == "password" && self.quoted_value(previous) {
                previous = "";
                continue;
            }
            let word = self.take_while(|c| !c.is_whitespace());
            if previous == "password" {
                self.add(previous, self.at - word.len()..self.at, Cow::Borrowed);
            }
            previous = word;
        }
        self.at = start;
    }

    fn pgpass(&mut self) {
        let start = self.at;
        while self.at < self.text.len() {
            let line = self.rest_of_line();
            if let Some(password) = line.splitn(5, ':').nth(4) {
                let end = self.at + line.len();
                self.add("password", end - password.len()..end, |text| text.replace("\\:", ":").into());
            }
            self.skip_line();
        }
        self.at = start;
    }

    fn line(&mut self) {
        let indent = self.take_while(|c| matches!(c, ' ' | '\t' | '\r')).len();
        self.is_in_comment = !self.take_while(|c| matches!(c, '#' | ';')).is_empty() || self.take("// ");
        self.skip_blanks();
        let _ = self.take("export ") || self.take("- ");
        self.skip_blanks();
        let (start, line) = (self.at, self.rest_of_line().trim_end());
        let is_section = line.starts_with('[') && line.ends_with(']') && !line.contains('{');
        if line.starts_with('<') {
            self.elements(line);
        } else if line.starts_with(['{', '}', '[', ']', '"', '\'']) && !is_section {
            self.members("");
        } else if !is_section && !line.is_empty() && !self.assignment(indent, line) && !self.is_in_comment {
            self.add("", start..start + line.len(), Cow::Borrowed);
        }
        self.skip_line();
    }

    /// `<name>value</name>` and `key="name" value="value"`, as often as the line has them.
    fn elements(&mut self, line: &'t str) {
        let mut start = self.at;
        for part in line.split('<') {
            if let Some((tag, value)) = part.split_once('>').filter(|(_, value)| !value.trim().is_empty()) {
                let name = tag.split(' ').next().unwrap_or_default();
                self.add(name, start + part.len() - value.len()..start + part.len(), Cow::Borrowed);
            } else if let Some((before, rest)) = part.split_once("\" value=\"") {
                let (name, from) = (before.rsplit('"').next().unwrap_or_default(), start + part.len() - rest.len());
                self.add(name, from..from + rest.find('"').unwrap_or(0), Cow::Borrowed);
            }
            start += part.len() + 1;
        }
    }

    /// The rest of a line of JSON or of an inline table. A string with no name of its own gets the last one.
    fn members(&mut self, mut name: &'t str) {
        loop {
            self.take_while(|c| " \t\r{}[],:=".contains(c));
            let Some(first) = self.rest().chars().next().filter(|c| !matches!(c, '\n' | '#')) else { return };
            let bytes = self.quoted().unwrap_or_else(|| {
                let start = self.at;
                self.at += first.len_utf8();
                self.take_while(|c| !" \t\r\n{}[],:=".contains(c));
                start..self.at
            });
            self.skip_blanks();
            if self.rest().starts_with([':', '=']) {
                name = self.text.get(bytes).unwrap_or_default();
            } else {
                self.add(name, bytes, if first == '"' { unescaped } else { Cow::Borrowed });
            }
        }
    }

    fn assignment(&mut self, indent: usize, line: &'t str) -> bool {
        let is_in_name = |c: char| c.is_alphanumeric() || "_-./@:".contains(c);
        let word = line.split(|c| !is_in_name(c)).next().unwrap_or_default();
        let after = line.get(word.len()..).unwrap_or_default();
        let (name, value) = match (word.strip_suffix(':'), after.trim_start().strip_prefix('=')) {
            // The padding of a bare Base64 value is no equals sign.
            (_, Some(value)) if word.len() > 20 && word.contains(char::is_lowercase) && matches!(value, "" | "=") => {
                return false;
            }
            (_, Some(value)) if !word.contains("://") => (word.trim_end_matches(':'), value),
            (Some(name), _) if after.is_empty() || after.starts_with([' ', '\t']) => (name, after),
            _ => return false,
        };
        self.at += line.len() - value.len();
        self.skip_blanks();
        // npm puts the registry's address before the name.
        let (name, value) = (name.rsplit(':').next().unwrap_or(name), value.trim_start());
        if matches!(value, "|" | "|-" | "|+" | ">" | ">-" | ">+") {
            self.block(name, |line| line.trim().is_empty() || line.len() - line.trim_start().len() > indent);
        } else if let Some(end) = value.strip_prefix("<<").filter(|end| !end.contains(['<', '>', ' '])) {
            self.block(name, |line| line.trim() != end.trim_start_matches('-'));
            self.take("\n");
        } else if value.starts_with(['{', '[']) && (value.len() == 1 || value.contains('"')) {
            self.members(name);
        } else if !self.quoted_value(name) {
            let value = value.split(" #").next().unwrap_or_default().trim_end();
            self.add(name, self.at..self.at + value.len(), Cow::Borrowed);
        }
        true
    }

    /// The lines below, as one value. Reading stops at the end of the last of them.
    fn block(&mut self, name: &'t str, belongs: impl Fn(&str) -> bool) {
        self.skip_line();
        let lines = self.rest().split_inclusive('\n').take_while(|line| belongs(line));
        let (start, length) = (self.at, lines.map(str::len).sum::<usize>());
        let value = self.rest().get(..length).unwrap_or_default();
        let from = start + value.len() - value.trim_start().len();
        self.add(name, from..from + value.trim().len(), Cow::Borrowed);
        self.at =
            start + length - usize::from(self.text.get(..start + length).is_some_and(|read| read.ends_with('\n')));
    }

    fn quoted_value(&mut self, name: &'t str) -> bool {
        let has_escapes = self.rest().starts_with('"');
        self.quoted().map(|bytes| self.add(name, bytes, if has_escapes { unescaped } else { Cow::Borrowed })).is_some()
    }

    /// Passes over a quoted string, which may have several lines, and gives the place of what is inside.
    fn quoted(&mut self) -> Option<Range<usize>> {
        let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| self.rest().starts_with(quote))?;
        let start = self.at + quote.len();
        let inside = self.text.as_bytes().get(start..)?;
        let mut length = 0;
        while !inside.get(length..)?.starts_with(quote.as_bytes()) {
            match inside.get(length)? {
                _ if length > LONGEST_QUOTED => return None,
                b'\n' if self.is_in_comment => return None,
                b'\\' if quote.starts_with('"') => length += 2,
                _ => length += 1,
            }
        }
        // Text right after it shows that the closing quote really opens a later value.
        if inside.get(length + quote.len()).is_some_and(|next| !b" \t\r\n,:;=}]#".contains(next)) {
            return None;
        }
        self.at = start + length + quote.len();
        Some(start..start + length)
    }
}

fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let as_shell = || text.replace("\\n", "\n").replace("\\\"", "\"").replace("\\$", "$").replace("\\\\", "\\");
    serde_json::from_str(&format!("\"{text}\"")).unwrap_or_else(|_| as_shell()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_its_names_and_values() {
        for (file, text, expected) in [
            (
                ".env",
                "\u{feff}export A=1 # one\r\n\r\nB = 'x y'\r\nC=\"a\\\"b\"\r\n# D=4\r\n# prose",
                "A=1|B=x y|C=a\"b|D=4",
            ),
            (".env", "K=\"one\ntwo\"\nL=it's\nM='open\nN='n'", "K=one\ntwo|L=it's|M='open|N=n"),
            ("credentials", "[default]\naws_secret_access_key = a/b+c=", "aws_secret_access_key=a/b+c="),
            ("a.json", r#"{"a":{"token":"x","n":1},"keys":["y","z"]}"#, "token=x|n=1|keys=y|keys=z"),
            ("a.yml", "a:\n  token: x\n  key: |\n    one\n    two\nb: 'y'", "a=|token=x|key=one\n    two|b=y"),
            ("a.tfvars", "db = { password = \"x\" }\nk = <<-END\nline\nEND\nn = 2", "password=x|k=line|n=2"),
            ("settings.xml", "<server><password>x</password></server>", "password=x"),
            ("nuget.config", "<add key=\"ClearTextPassword\" value=\"x\" />", "ClearTextPassword=x"),
            (".npmrc", "//registry.example/:_authToken=x", "_authToken=x"),
            (".netrc", "machine h\n login me password x\n", "password=x"),
            (".pgpass", "h:5432:*:me:x\\:y\n", "password=x:y"),
            (".git-credentials", "https://me:x@h\n", "=https://me:x@h"),
        ] {
            let found = read(text, Layout::of(file));
            let pairs: Vec<_> = found.iter().map(|setting| format!("{}={}", setting.name, setting.value)).collect();
            assert_eq!(pairs.join("|"), expected);
        }
    }

    #[test]
    fn any_text_is_read_to_its_end_and_every_place_is_in_it() {
        let pieces =
            ["a", "=", ": ", "\"", "'", "\\", "\n", "\r\n", "|", "<<", "<", ">", "{", "鍵", " ", "#", "password"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let text: String = (0..12).filter_map(|_| random.choice(pieces)).collect();
            for layout in [Layout::Assignments, Layout::Netrc, Layout::Pgpass] {
                assert!(read(&text, layout).into_iter().all(|setting| text.get(setting.bytes).is_some()), "{text:?}");
            }
        }
    }
}
