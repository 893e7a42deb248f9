//! The text of one policy file, and why it is not TOML if it is not.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::{Problem, shortened};
use super::source::Source;
use crate::model::lookalike;
use crate::platform::files;

pub const POLICY_BYTES: usize = 1 << 20;

/// A value as a file gives it, with its place in that file.
pub type Written<'a> = Spanned<DeValue<'a>>;

pub struct PolicyText {
    text: String,
    line_ends: Vec<usize>,
    /// The strings in which TOML took a path's backslash for an escape, each with the path as it was typed.
    typed_paths: OnceCell<BTreeMap<String, String>>,
}

impl PolicyText {
    /// `None` if the user has no file of their own.
    pub fn read(source: &Source) -> Result<Option<Self>, Problem> {
        let file = source.file();
        let bytes = match files::read_regular(file, POLICY_BYTES) {
            Ok(bytes) => bytes,
            // A project's file is read only once it was seen, so there this is a link that leads nowhere.
            Err(error)
                if !source.is_project() && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(error) => return Err(Problem::unusable(file, None, m::unreadable(error))),
        };
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = 1 + bytes.iter().take(error.valid_up_to()).filter(|&&byte| byte == b'\n').count();
            Problem::unusable(file, Some(line), m::not_utf8())
        })?;
        Ok(Some(Self::of(text)))
    }

    pub fn of(text: &str) -> Self {
        // A text of several lines is the same, and keeps its trust, however the file ends its lines.
        let text = text.replace("\r\n", "\n");
        Self {
            line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            text,
            typed_paths: OnceCell::new(),
        }
    }

    pub fn parse(&self, file: &Path) -> Result<DeTable<'_>, Problem> {
        let table = DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| {
            let line = error.span().map(|span| self.line_at(span.start));
            let cause = line.and_then(|line| lookalike::in_line(self.text.lines().nth(line - 1)?));
            Problem::unusable(file, line, cause.unwrap_or_else(|| m::not_toml(shortened(error.message()))))
        })?;
        if self.text.contains('\\') {
            self.typed_paths.get_or_init(|| self.find_typed_paths(&table));
        }
        Ok(table)
    }

    /// The entries of a list of paths, with `"db\tables"` and `"bin\x64"` as they were typed. An entry with a control
    /// character inside also stays as TOML reads it if it `can_match` so.
    pub fn with_backslashes(&self, entries: Vec<String>, can_match: impl Fn(&str) -> bool) -> Vec<String> {
        let Some(typed_paths) = self.typed_paths.get() else { return entries };
        let readings = |entry: String| {
            let typed = typed_paths.get(&entry).cloned();
            // An escape that gives an ordinary character, or a tab before the path, may be meant.
            let may_be_meant = typed.is_none() || !entry.trim().contains(char::is_control) || can_match(&entry);
            may_be_meant.then_some(entry).into_iter().chain(typed)
        };
        entries.into_iter().flat_map(readings).collect()
    }

    fn find_typed_paths(&self, table: &DeTable) -> BTreeMap<String, String> {
        let (mut pending, mut found) = (Vec::from_iter(table.values()), BTreeMap::new());
        while let Some(written) = pending.pop() {
            match written.get_ref() {
                DeValue::Table(table) => pending.extend(table.values()),
                DeValue::Array(items) => pending.extend(items.iter()),
                DeValue::String(value) => {
                    found.extend(
                        self.text.get(written.span()).and_then(typed_path).map(|path| (value.to_string(), path)),
                    );
                }
                _ => {}
            }
        }
        found
    }

    /// The line of a string in the list or table that starts at line `start`, or else `start`.
    pub fn line_of_string(&self, string: &str, start: usize) -> usize {
        const LINES_SEARCHED: usize = 200;
        let spellings = [format!("\"{string}\""), format!("'{string}'")];
        let offset = start.checked_sub(2).and_then(|before| self.line_ends.get(before)).map_or(0, |end| end + 1);
        let mut lines = self.text.get(offset..).unwrap_or_default().lines().take(LINES_SEARCHED);
        start + lines.position(|line| spellings.iter().any(|quoted| line.contains(quoted))).unwrap_or(0)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}

/// What stands between a string's double quotes, if it has an escape that is more likely the start of a name.
fn typed_path(quoted: &str) -> Option<String> {
    let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
    // A line's end may be left over from whatever wrote the file.
    let inside = inside.trim_end_matches(r"\n").trim_end_matches(r"\r").trim_end_matches(r"\t");
    let pieces: Vec<_> = inside.split(r"\\").collect();
    let escapes = || pieces.iter().flat_map(|piece| piece.split('\\').skip(1));
    // Whoever writes `\"` or `\u00e9` knows about escapes.
    let is_path =
        escapes().next().is_some() && escapes().all(|rest| rest.starts_with(['b', 'e', 'f', 'n', 'r', 't', 'x']));
    (is_path && !inside.contains('"')).then(|| pieces.join("\\"))
}

mod m {
    crate::messages! {
        unreadable(cause) { en: "The file cannot be read ({cause}).", ja: "ファイルを読み取れません（{cause}）。" }
        not_utf8() {
            en: "The file is not UTF-8 text. Save it as UTF-8.",
            ja: "ファイルの文字コードが UTF-8 ではありません。UTF-8 で保存し直してください。",
        }
        not_toml(cause) { en: "{cause}.", ja: "書き方に誤りがあります（{cause}）。" }
    }
}
