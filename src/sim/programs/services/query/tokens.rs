//! Splits SQL, or MongoDB's JavaScript, into tokens. Dialects differ in their comments, quotes and client commands.

use super::item::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, a bare name or a number.
    Word(&'a str),
    /// A name in quotes, without them.
    Name(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    Mark(char),
    /// A command to the client itself, such as `\i file` or `.read file`, with its first character.
    ClientCommand(&'a str),
}

impl<'a> Token<'a> {
    /// Whether this is one of these keywords, which are in upper case.
    pub fn is_any(self, keywords: &[&str]) -> bool {
        matches!(self, Self::Word(word) if keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword)))
    }

    pub fn is(self, keyword: &str) -> bool {
        self.is_any(&[keyword])
    }

    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Word(name) | Self::Name(name) => Some(name),
            _ => None,
        }
    }
}

pub struct Tokens<'a> {
    language: Language,
    rest: &'a str,
    is_at_line_start: bool,
    is_at_statement_start: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        Self { language, rest: text, is_at_line_start: true, is_at_statement_start: true }
    }

    /// Passes over the rows that follow `COPY … FROM stdin;`.
    pub fn skip_rows(&mut self) {
        self.take_until("\n\\.");
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    /// The text before `end`, which is passed over too.
    fn take_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.rest.find(end).unwrap_or(self.rest.len()));
        self.take(end.len());
        taken
    }

    fn take_line(&mut self) -> &'a str {
        self.take(self.rest.find('\n').unwrap_or(self.rest.len())).trim_end()
    }

    fn skip_blanks_and_comments(&mut self) {
        let language = self.language;
        loop {
            self.is_at_line_start |= self.take(self.rest.len() - self.rest.trim_start().len()).contains('\n');
            let has_hash_comments = language == Language::Mysql || (language == Language::Sql && self.is_at_line_start);
            if self.rest.starts_with(if language == Language::Mongo { "//" } else { "--" })
                || (has_hash_comments && self.rest.starts_with('#'))
            {
                self.take_line();
            } else if language != Language::Postgres
                && let Some(code) = self.rest.strip_prefix("/*!")
            {
                // MySQL runs what such a comment holds, after a version number.
                self.rest = code.trim_start_matches(|c: char| c.is_ascii_digit());
            } else if self.rest.starts_with("/*") {
                self.skip_block_comment();
            } else {
                return;
            }
        }
    }

    fn skip_block_comment(&mut self) {
        self.take(2);
        let mut depth = 1;
        while depth > 0 && !self.rest.is_empty() {
            let inside = self.take_until("*/");
            depth -= 1;
            if self.language == Language::Postgres {
                depth += inside.matches("/*").count();
            }
        }
    }

    /// The text between two quotes, in which a doubled quote stands for itself.
    fn quoted(&mut self, quote: char, has_escapes: bool) -> &'a str {
        self.take(1);
        let mut chars = self.rest.char_indices().peekable();
        let mut end = self.rest.len();
        while let Some((at, c)) = chars.next() {
            if c == '\\' && has_escapes {
                chars.next();
            } else if c == quote && chars.next_if(|&(_, next)| next == quote).is_none() {
                end = at;
                break;
            }
        }
        let text = self.take(end);
        self.take(1);
        text
    }

    /// The `$tag$` that opens one of PostgreSQL's long strings here.
    fn dollar_tag(&self) -> Option<&'a str> {
        if !matches!(self.language, Language::Postgres | Language::Sql) {
            return None;
        }
        let name = self.rest.strip_prefix('$')?;
        let length = name.find(|c: char| !c.is_alphabetic() && c != '_')?;
        self.rest.get(..length + 2).filter(|tag| tag.ends_with('$'))
    }

    fn is_at_client_command(&self) -> bool {
        let starts_statement = self.is_at_line_start && self.is_at_statement_start;
        let is_source = || self.rest.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("source "));
        match self.language {
            Language::Mongo | Language::Redis => false,
            Language::Sqlite => starts_statement && self.rest.starts_with('.'),
            Language::Postgres => self.rest.starts_with('\\'),
            Language::Mysql => self.rest.starts_with('\\') || (self.is_at_statement_start && is_source()),
            Language::Sql => {
                self.rest.starts_with('\\') || (starts_statement && (self.rest.starts_with('.') || is_source()))
            }
        }
    }

    fn token(&mut self, first: char) -> Token<'a> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let has_escapes = matches!(self.language, Language::Mysql | Language::Mongo);
        if self.language == Language::Mysql && (self.rest.starts_with("\\G") || self.rest.starts_with("\\g")) {
            self.take(2);
            Token::Mark(';')
        } else if self.is_at_client_command() {
            Token::ClientCommand(self.take_line())
        } else if let Some(tag) = self.dollar_tag() {
            self.take(tag.len());
            Token::Text(self.take_until(tag))
        } else if self.rest.starts_with("E'") || self.rest.starts_with("e'") {
            self.take(1);
            Token::Text(self.quoted('\'', true))
        } else if first == '\'' || (first == '"' && has_escapes) {
            Token::Text(self.quoted(first, has_escapes))
        } else if first == '"' || first == '`' {
            Token::Name(self.quoted(first, false))
        } else if is_word(first) {
            let word = self.take(self.rest.find(|c| !is_word(c)).unwrap_or(self.rest.len()));
            // SQL Server's clients end a batch with a line of its own.
            let is_go = self.language == Language::Sql && self.is_at_line_start && word.eq_ignore_ascii_case("go");
            if is_go { Token::Mark(';') } else { Token::Word(word) }
        } else {
            self.take(first.len_utf8());
            Token::Mark(first)
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks_and_comments();
        let token = self.token(self.rest.chars().next()?);
        self.is_at_line_start = false;
        self.is_at_statement_start = matches!(token, Token::Mark(';') | Token::ClientCommand(_));
        Some(token)
    }
}
