//! The text of one policy file, and why it is not TOML if it is not.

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
        Self { line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect(), text }
    }

    pub fn parse(&self, file: &Path) -> Result<DeTable<'_>, Problem> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| {
            let line = error.span().map(|span| self.line_at(span.start));
            let cause = line.and_then(|line| lookalike::in_line(self.text.lines().nth(line - 1)?));
            Problem::unusable(file, line, cause.unwrap_or_else(|| m::not_toml(shortened(error.message()))))
        })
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
