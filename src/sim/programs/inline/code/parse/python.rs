//! The statements of Python.

use super::expressions::list;
use super::parser::Parser;
use crate::model::limits;
use crate::sim::programs::inline::code::syntax::{Block, Expression, Function, Link, Operator, Statement};

impl<'t> Parser<'t> {
    /// The lines that are indented by at least `least`.
    pub fn python_lines(&mut self, least: usize) -> Block<'t> {
        let (mut block, mut decorators) = (Block::new(), Vec::new());
        while let Some(indent) = self.indent().filter(|&indent| indent >= least) {
            self.enter_line();
            if self.take("@") {
                decorators.push(self.expression());
            } else {
                self.python_statement(indent, &std::mem::take(&mut decorators), &mut block);
            }
            while self.advance().is_some() {}
        }
        block
    }

    /// What follows a colon: the rest of the line, or the lines below.
    fn suite(&mut self, indent: usize) -> Block<'t> {
        while self.peek().is_some() && !self.take(":") {
            self.advance();
        }
        let mut block = Block::new();
        self.simple_statements(&mut block);
        block.extend(self.nested(|parser| parser.python_lines(indent + 1)));
        block
    }

    /// Takes the keyword of a clause such as `else`, if the next line starts with it.
    fn clause(&mut self, indent: usize, keyword: &str) -> bool {
        let is_there = self.indent() == Some(indent) && self.ahead(0) == keyword;
        self.position += usize::from(is_there);
        is_there
    }

    fn otherwise(&mut self, indent: usize, keyword: &str) -> Block<'t> {
        if self.clause(indent, keyword) { self.suite(indent) } else { Block::new() }
    }

    fn python_statement(&mut self, indent: usize, decorators: &[Expression<'t>], block: &mut Block<'t>) {
        self.take("async");
        if self.take("if") {
            let mut branches = vec![(self.expression(), self.suite(indent))];
            while self.clause(indent, "elif") {
                branches.push((self.expression(), self.suite(indent)));
            }
            branches.push((Expression::Bool(true), self.otherwise(indent, "else")));
            block.push(Statement::If(branches));
        } else if self.take("for") {
            block.push(Statement::Each { target: self.loop_target(), source: self.values(), body: self.suite(indent) });
            block.push(Statement::If(vec![(Expression::Unknown, self.otherwise(indent, "else"))]));
        } else if self.take("while") {
            block.push(Statement::While {
                condition: self.expression(),
                body: self.suite(indent),
                step: Expression::Null,
            });
            block.push(Statement::If(vec![(Expression::Unknown, self.otherwise(indent, "else"))]));
        } else if self.take("try") {
            let (mut body, mut handlers) = (self.suite(indent), Vec::new());
            while self.clause(indent, "except") {
                handlers.push((Expression::Unknown, self.suite(indent)));
            }
            body.extend(self.otherwise(indent, "else"));
            let handlers = Vec::from_iter((!handlers.is_empty()).then_some(Statement::If(handlers)));
            block.push(Statement::Try { body, handlers, finally: self.otherwise(indent, "finally") });
        } else if self.take("with") {
            self.with(indent, block);
        } else if self.take("def") {
            let name = self.name().unwrap_or_default();
            let parameters = if self.take("(") { self.list_items() } else { Vec::new() };
            let command = decorators.iter().find_map(|decorator| command_name(decorator, name));
            let function = Function { parameters, body: self.suite(indent), command, decorators: decorators.to_vec() };
            block.push(Statement::Declare(Expression::Name(name), Expression::Function(Box::new(function))));
        } else if self.take("class") {
            let name = Expression::Name(self.name().unwrap_or_default());
            let bases = if self.take("(") { self.list_items() } else { Vec::new() };
            block.push(Statement::Declare(name, Expression::Class(bases, self.suite(indent))));
        } else if self.word() == "match" && self.is_match_statement() {
            self.match_statement(indent, block);
        } else {
            self.simple_statements(block);
        }
    }

    fn is_match_statement(&self) -> bool {
        let next_line = self.tokens[self.position..].iter().find(|token| token.indent.is_some());
        next_line.is_some_and(|token| token.text == "case")
    }

    fn match_statement(&mut self, indent: usize, block: &mut Block<'t>) {
        const SUBJECT: Expression = Expression::Name("match subject");
        self.advance();
        block.push(Statement::Declare(SUBJECT, self.values()));
        self.take(":");
        let mut branches = Vec::new();
        while let Some(inner) = self.indent().filter(|&inner| inner > indent && self.clause(inner, "case")) {
            let condition = match self.expression() {
                Expression::Name("_") => Expression::Bool(true),
                text @ Expression::Text(_) => SUBJECT.operation(Operator::Equal, text),
                _ => Expression::Unknown,
            };
            branches.push((condition, self.suite(inner)));
        }
        block.push(Statement::If(branches));
    }

    fn with(&mut self, indent: usize, block: &mut Block<'t>) {
        loop {
            let value = self.expression();
            block.push(Statement::Do(if self.take("as") { self.target().assigned(value) } else { value }));
            if !self.take(",") {
                // It may swallow an exception.
                return block.push(Statement::Try {
                    body: self.suite(indent),
                    handlers: Block::new(),
                    finally: Block::new(),
                });
            }
        }
    }

    fn simple_statements(&mut self, block: &mut Block<'t>) {
        while self.peek().is_some() {
            let (start, keyword) = (self.position, self.word());
            match keyword {
                "import" | "from" => self.python_import(block),
                "return" | "raise" | "break" | "continue" | "assert" | "del" => {
                    self.advance();
                    let value = if self.peek().is_some() { self.values() } else { Expression::Null };
                    block.extend(match keyword {
                        "return" => vec![Statement::Return(value)],
                        "raise" => vec![Statement::Do(value), Statement::Raise],
                        "break" => vec![Statement::Break],
                        "continue" => vec![Statement::Continue],
                        _ => vec![Statement::Do(value)],
                    });
                }
                "global" | "nonlocal" => {
                    let names = std::iter::from_fn(|| self.name().inspect(|_| _ = self.take(",")));
                    block.push(Statement::Global(names.skip(1).collect()));
                }
                _ => block.push(Statement::Do(self.assignments())),
            }
            if self.position == start {
                self.advance();
            }
            self.take(";");
        }
    }

    fn assignments(&mut self) -> Expression<'t> {
        self.nested(|parser| {
            let target = parser.values();
            if parser.take(":") {
                parser.skip_type(&["="]);
            }
            parser.assignment(target, Self::assignments)
        })
    }

    /// One value, or several that make a tuple.
    fn values(&mut self) -> Expression<'t> {
        self.separated(Self::expression)
    }

    fn separated(&mut self, read: fn(&mut Self) -> Expression<'t>) -> Expression<'t> {
        let mut items = vec![read(self)];
        if self.word() != "," {
            return items.remove(0);
        }
        while self.take(",") && self.peek().is_some() {
            items.push(read(self));
        }
        Expression::List(items)
    }

    fn loop_target(&mut self) -> Expression<'t> {
        let target = self.separated(Self::target);
        self.take("in");
        target
    }

    fn dotted_name(&mut self) -> Vec<&'t str> {
        std::iter::successors(self.name(), |_| if self.take(".") { self.name() } else { None }).collect()
    }

    fn python_import(&mut self, block: &mut Block<'t>) {
        let from = self.take("from").then(|| {
            let is_relative = std::iter::from_fn(|| (self.take(".") || self.take("...")).then_some(())).count() > 0;
            let parts = if self.word() == "import" { Vec::new() } else { self.dotted_name() };
            format!("{}{}", if is_relative { "." } else { "" }, parts.join("."))
        });
        self.take("import");
        self.take("(");
        loop {
            let parts = self.dotted_name();
            let (Some(&first), alias) = (parts.first(), if self.take("as") { self.name() } else { None }) else {
                return;
            };
            let value = match &from {
                Some(module) => Expression::Module(module.clone()).member(first),
                None => Expression::Module(if alias.is_some() { parts.join(".") } else { first.to_owned() }),
            };
            block.push(Statement::Declare(Expression::Name(alias.unwrap_or(first)), value));
            if !self.take(",") {
                return;
            }
        }
    }

    pub fn lambda(&mut self) -> Expression<'t> {
        let parameters = match if self.word() == ":" { Expression::List(Vec::new()) } else { self.values() } {
            Expression::List(several) => several,
            one => vec![one],
        };
        while !matches!(self.word(), ":" | ")") && self.advance().is_some() {}
        self.take(":");
        Expression::function(parameters, vec![Statement::Return(self.expression())])
    }

    /// Wraps `item` in the `for` and `if` clauses that follow it, if any do.
    pub fn comprehension(&mut self, item: Expression<'t>) -> Expression<'t> {
        let mut clauses = Vec::new();
        while clauses.len() < limits::NESTING / 8 {
            self.take("async");
            if self.take("for") {
                clauses.push((Some(self.loop_target()), self.nested(|parser| parser.operations(0))));
            } else if self.take("if") {
                clauses.push((None, self.nested(|parser| parser.operations(0))));
            } else {
                break;
            }
        }
        if clauses.is_empty() {
            return item;
        }
        let around = |body, (target, source)| match target {
            Some(target) => vec![Statement::Each { target, source, body }],
            None => vec![Statement::If(vec![(source, body)])],
        };
        Expression::Comprehension(clauses.into_iter().rev().fold(vec![Statement::Collect(item)], around))
    }

    /// A dictionary or a set.
    pub fn dictionary(&mut self) -> Expression<'t> {
        let entries = self.items(|parser| match parser.expression() {
            Expression::Named(_, other) => (Some(Expression::Unknown), Expression::Spread(other)),
            key if parser.take(":") => {
                let value = parser.expression();
                (Some(key), parser.comprehension(value))
            }
            item => (None, parser.comprehension(item)),
        });
        if entries.first().is_some_and(|(key, _)| key.is_none()) {
            return list(entries.into_iter().map(|(_, item)| item).collect());
        }
        Expression::Map(entries.into_iter().map(|(key, value)| (key.unwrap_or_default(), value)).collect())
    }
}

/// The subcommand that click or Typer makes of a function with this decorator.
fn command_name(decorator: &Expression, function: &str) -> Option<String> {
    let Expression::Chain(_, links) = decorator else { return None };
    let [Link::Member("command"), Link::Call { arguments, .. }] = &**links else { return None };
    Some(if let Some(Expression::Text(name)) = arguments.first() {
        name.to_string()
    } else {
        function.replace('_', "-")
    })
}
