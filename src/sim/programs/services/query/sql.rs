//! Says what SQL statements do, from their tokens.
//!
//! No grammar covers every dialect, and a parser that rejects a statement says nothing about it. So the statements
//! that lose data are recognised wherever they start: also inside `WITH`, a `DO` block or a batch with no semicolons.

use std::collections::BTreeSet;

use super::item::{Item, Language};
use super::tokens::{Token, Tokens};

/// What `DROP` loses data or access rules with. An index, a view or a function can be made again from a migration.
const DROPS: &[(&str, &str)] = &[
    ("TABLE", "DROP TABLE"),
    ("TABLES", "DROP TABLE"),
    ("SCHEMA", "DROP SCHEMA"),
    ("OWNED", "DROP OWNED"),
    ("KEYSPACE", "DROP KEYSPACE"),
    ("TABLESPACE", "DROP TABLESPACE"),
    ("PARTITION", "DROP PARTITION"),
    ("COLUMN", "DROP COLUMN"),
];
/// What may follow `DROP` in `ALTER TABLE` and is no column.
const NOT_COLUMNS: &[&str] = &[
    "CONSTRAINT",
    "DEFAULT",
    "NOT",
    "INDEX",
    "KEY",
    "PRIMARY",
    "FOREIGN",
    "UNIQUE",
    "CHECK",
    "IDENTITY",
    "EXPRESSION",
    "PROJECTION",
];
/// Statements that only name others.
const NAMES_OTHERS: &[&str] = &["GRANT", "REVOKE", "DENY", "COMMENT", "SHOW", "MERGE"];
const CHANGES: &[&str] = &[
    "INSERT", "UPDATE", "DELETE", "REPLACE", "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE", "GRANT", "REVOKE", "CALL",
];
/// How deep statements in strings are followed.
const DEEPEST_STRING: usize = 4;
/// How far the clauses of one statement are looked for, so that a long text cannot cost its length squared.
const LONGEST_CLAUSES: usize = 2000;

#[derive(Default)]
pub struct Session {
    /// Tables that these very statements made, which hold nobody's data.
    new_tables: BTreeSet<String>,
    /// The columns that they added, each after its table, which a migration goes on to fill in every row.
    new_columns: BTreeSet<(String, String)>,
    /// Policies that they dropped and have not made again.
    dropped_policies: BTreeSet<String>,
}

impl Session {
    pub fn read(&mut self, language: Language, text: &str) -> Vec<Item> {
        let mut items = self.statements(language, text, 0);
        if !std::mem::take(&mut self.dropped_policies).is_empty() {
            items.push(Item::Destroy("DROP POLICY"));
        }
        items
    }

    fn statements(&mut self, language: Language, text: &str, depth: usize) -> Vec<Item> {
        let (mut tokens, mut items, mut transaction) = (Tokens::new(language, text), Vec::new(), None);
        let mut statement = Vec::new();
        loop {
            let end = tokens.next();
            let command = match end {
                Some(Token::ClientCommand(command)) => command,
                Some(Token::Mark(';')) | None => "",
                Some(token) => {
                    statement.push(token);
                    continue;
                }
            };
            match *statement {
                [first, ref rest @ ..]
                    if first.is_any(&["BEGIN", "START"])
                        && (rest.len() <= 1 || rest.iter().all(is_transaction_mode)) =>
                {
                    transaction = transaction.or(Some(items.len()));
                }
                [first, ..] if first.is_any(&["COMMIT", "END"]) => transaction = None,
                [first] | [first, _] if first.is_any(&["ROLLBACK", "ABORT"]) => {
                    let undone = items.split_off(transaction.take().unwrap_or(items.len()));
                    items.extend(undone.into_iter().filter(|item| !is_undone_by_rollback(language, item)));
                }
                [first, .., last] if first.is("COPY") && last.is("STDIN") => tokens.skip_rows(),
                _ => self.statement(language, &statement, &mut items),
            }
            let runs_strings = command.starts_with("\\gexec")
                || statement.first().is_some_and(|first| first.is_any(&["DO", "PREPARE"]))
                || (statement.iter().any(|token| token.is_any(&["EXECUTE", "EXEC"]))
                    && !statement.first().is_some_and(|first| first.is("CREATE")));
            if runs_strings && depth < DEEPEST_STRING {
                for token in &statement {
                    if let Token::Text(inner) = token {
                        items.extend(self.statements(language, inner, depth + 1));
                    }
                }
            }
            items.extend(client_command(language, command));
            statement.clear();
            if end.is_none() {
                return items;
            }
        }
    }

    fn statement(&mut self, language: Language, tokens: &[Token], items: &mut Vec<Item>) {
        let Some((&first, rest)) = tokens.split_first() else { return };
        let has = |keyword: &str| tokens.iter().any(|token| token.is(keyword));
        if first.is_any(CHANGES) && items.last() != Some(&Item::Change) {
            items.push(Item::Change);
        }
        if first.is("USE") {
            items.extend(names(rest).into_iter().map(Item::Use));
        } else if first.is("CREATE") {
            self.note_created(rest);
        } else if !first.is_any(NAMES_OTHERS) && (!first.is("EXPLAIN") || has("ANALYZE")) {
            let altered = match rest {
                [table, name @ ..] if first.is("ALTER") && table.is("TABLE") => names(name).into_iter().next(),
                _ => None,
            };
            if let Some(table) = &altered {
                let is_filler = |token: &&Token| token.is_any(&["COLUMN", "IF", "NOT", "EXISTS"]);
                let additions = tokens.split(|token| token.is("ADD")).skip(1);
                let columns =
                    additions.filter_map(|added| added.iter().skip_while(is_filler).find_map(|token| token.name()));
                self.new_columns.extend(columns.map(|column| (table.clone(), column.to_lowercase())));
            }
            if altered.as_ref().is_some_and(|table| self.new_tables.contains(table)) {
                return;
            }
            for at in 0..tokens.len() {
                let clauses = tokens.get(at..tokens.len().min(at + LONGEST_CLAUSES)).unwrap_or_default();
                let previous = at.checked_sub(1).and_then(|before| tokens.get(before)).copied();
                self.loss(language, previous, clauses, altered.is_some(), items);
            }
        }
    }

    fn note_created(&mut self, tokens: &[Token]) {
        let mut words = tokens.iter().take(3);
        match words.position(|token| token.is_any(&["TABLE", "POLICY"])).and_then(|at| tokens.get(at..)) {
            Some([kind, name @ ..]) if kind.is("POLICY") => {
                names(name).iter().for_each(|policy| _ = self.dropped_policies.remove(policy));
            }
            // With `IF NOT EXISTS` it may be an old table.
            Some([_, name @ ..]) if name.first().is_some_and(|word| !word.is("IF")) => {
                self.new_tables.extend(names(name));
            }
            _ => {}
        }
    }

    /// `tokens` are those after `UPDATE`.
    fn sets_only_new_columns(&self, tokens: &[Token]) -> bool {
        let (table, own) = (names(tokens).pop().unwrap_or_default(), own_clauses(tokens));
        let Some(list) = own.split(|token| token.is_any(&["SET", "FROM", "WHERE"])).nth(1) else { return false };
        list.split(|token| *token == Token::Mark(',')).all(|assignment| {
            let column =
                assignment.iter().take_while(|token| **token != Token::Mark('=')).filter_map(|token| token.name());
            column.last().is_some_and(|column| self.new_columns.contains(&(table.clone(), column.to_lowercase())))
        })
    }

    /// Adds the loss that a statement starting at `tokens` is, if it is one.
    fn loss(
        &mut self,
        language: Language,
        previous: Option<Token>,
        tokens: &[Token],
        is_in_alter_table: bool,
        items: &mut Vec<Item>,
    ) {
        let &[keyword, next, ref rest @ ..] = tokens else { return };
        let from_next = tokens.get(1..).unwrap_or_default();
        let is_new = |tokens| {
            let names = names(tokens);
            !names.is_empty() && names.iter().all(|name| self.new_tables.contains(name))
        };
        let statement = if previous == Some(Token::Mark('.')) {
            None
        } else if keyword.is("DROP") {
            if next.is("DATABASE") || (next.is("SCHEMA") && language == Language::Mysql) {
                return items.push(Item::DropDatabase(names(rest).pop().unwrap_or_default()));
            } else if next.is("POLICY") {
                return self.dropped_policies.extend(names(rest));
            }
            match DROPS.iter().find(|(kind, _)| next.is(kind)) {
                Some(_) if next.is("TABLE") && is_new(rest) => None,
                Some((_, statement)) => Some(*statement),
                None if is_in_alter_table => (!next.is_any(NOT_COLUMNS)).then_some("DROP COLUMN"),
                // The columns of that type go too.
                None if next.is_any(&["TYPE", "DOMAIN", "EXTENSION"]) => {
                    rest.iter().any(|token| token.is("CASCADE")).then_some("DROP … CASCADE")
                }
                None => None,
            }
        } else if keyword.is("TRUNCATE") {
            let is_function = matches!(next, Token::Mark('(' | ',')) || next.is_any(&["FROM", "AS"]);
            (!is_function && !is_new(from_next)).then_some("TRUNCATE")
        } else if keyword.is("DELETE") && (next.is("FROM") || previous.is_none()) {
            (reaches_every_row(from_next) && !is_new(from_next)).then_some("DELETE FROM")
        } else if keyword.is("UPDATE") && !previous.is_some_and(|word| word.is_any(&["DO", "KEY", "FOR", "ON"])) {
            let is_statement = rest.iter().take(8).any(|token| token.is("SET"));
            let is_filled_in = is_new(from_next) || self.sets_only_new_columns(from_next);
            (is_statement && !is_filled_in && reaches_every_row(from_next)).then_some("UPDATE")
        } else {
            (is_in_alter_table && keyword.is("DISABLE") && next.is("ROW")).then_some("DISABLE ROW LEVEL SECURITY")
        };
        items.extend(statement.map(Item::Destroy));
    }
}

fn is_transaction_mode(token: &Token) -> bool {
    #[rustfmt::skip]
    const MODES: &[&str] = &[
        "TRANSACTION", "WORK", "ISOLATION", "LEVEL", "SERIALIZABLE", "REPEATABLE", "READ", "COMMITTED", "UNCOMMITTED", "WRITE", "ONLY",
        "NOT", "DEFERRABLE", "DEFERRED", "IMMEDIATE", "EXCLUSIVE",
    ];
    token.is_any(MODES) || *token == Token::Mark(',')
}

/// Only PostgreSQL and SQLite take back changes to the schema.
fn is_undone_by_rollback(language: Language, item: &Item) -> bool {
    match item {
        Item::Destroy(statement) => language != Language::Mysql || matches!(*statement, "DELETE FROM" | "UPDATE"),
        _ => false,
    }
}

/// The names in a list such as `IF EXISTS a, b.c`, in lower case.
fn names(tokens: &[Token]) -> Vec<String> {
    let is_filler = |token: &&Token| token.is_any(&["IF", "EXISTS", "ONLY", "TABLE", "FROM"]);
    let (mut names, mut name, mut expects_name) = (Vec::new(), String::new(), true);
    for &token in tokens.iter().skip_while(is_filler) {
        match (token, token.name()) {
            (_, Some(part)) if expects_name => name.push_str(&part.to_lowercase()),
            (Token::Mark('.'), _) => name.push('.'),
            (Token::Mark(','), _) => names.push(std::mem::take(&mut name)),
            (Token::Mark('[' | ']'), _) => continue,
            _ => break,
        }
        expects_name = token.name().is_none();
    }
    names.extend((!name.is_empty()).then_some(name));
    names
}

/// A statement's tokens without what stands in brackets, which belongs to a subquery. A closing bracket ends it.
fn own_clauses<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut own, mut depth) = (Vec::new(), 0_usize);
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            Token::Mark('(') => {
                if depth == 0 {
                    let is_true = starts_with_true_group(tokens.get(at..).unwrap_or_default());
                    own.push(if is_true { Token::Word("TRUE") } else { token });
                }
                depth += 1;
            }
            Token::Mark(')') if depth == 0 => break,
            Token::Mark(')') => depth -= 1,
            _ if depth > 0 => {}
            _ if token.is("RETURNING") => break,
            _ => own.push(token),
        }
    }
    own
}

/// Whether the brackets at the start hold nothing but a test that always holds, as in `((1 = 1))`.
fn starts_with_true_group(tokens: &[Token]) -> bool {
    let (opening, rest) = tokens.split_at(tokens.iter().take_while(|token| **token == Token::Mark('(')).count());
    let (test, rest) = rest.split_at(rest.iter().take_while(|token| **token != Token::Mark(')')).count());
    always_holds(test) && rest.iter().take(opening.len()).all(|token| *token == Token::Mark(')'))
}

/// Whether a `DELETE` or `UPDATE` with these clauses has no condition, or one that always holds.
fn reaches_every_row(tokens: &[Token]) -> bool {
    let own = own_clauses(tokens);
    if tokens.len() + 1 >= LONGEST_CLAUSES || own.iter().any(|token| token.is_any(&["LIMIT", "TOP", "JOIN"])) {
        return false;
    }
    let Some(condition) = own.splitn(2, |token| token.is("WHERE")).nth(1) else { return true };
    condition.split(|token| token.is("OR")).any(|branch| branch.split(|token| token.is("AND")).all(always_holds))
}

fn always_holds(test: &[Token]) -> bool {
    match *test {
        [only] => only.is_any(&["TRUE", "1"]),
        [left, Token::Mark('='), right] => left == right,
        // The usual ways round a client that insists on a condition.
        [key, Token::Mark('>'), zero] | [key, Token::Mark('>'), Token::Mark('='), zero] => {
            key.is_any(&["ID", "1"]) && zero.is("0")
        }
        [key, is, not, null] => key.is("ID") && is.is("IS") && not.is("NOT") && null.is("NULL"),
        _ => false,
    }
}

fn client_command(language: Language, command: &str) -> Option<Item> {
    let (name, rest) = command.split_once(char::is_whitespace)?;
    let argument = || rest.trim().trim_end_matches(';').trim_matches(['\'', '"']).to_owned();
    Some(match &*name.to_lowercase() {
        "\\i" | "\\include" | "\\." | "source" | ".read" => Item::Include(argument()),
        "\\ir" | "\\include_relative" => Item::IncludeBeside(argument()),
        "\\c" | "\\connect" if language != Language::Mysql => {
            Item::Use(rest.split_whitespace().next().filter(|name| !name.contains([':', '=']))?.to_owned())
        }
        "\\u" => Item::Use(argument()),
        "\\!" | ".shell" | ".system" => Item::Shell(rest.to_owned()),
        ".restore" => Item::Destroy(".restore"),
        _ => return None,
    })
}
