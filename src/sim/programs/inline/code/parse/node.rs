//! The statements of JavaScript. The types of TypeScript are passed over.

use super::parser::Parser;
use super::tokens::Kind;
use crate::sim::programs::inline::code::syntax::{Block, CONSTRUCTOR, Expression, Link, Operator, Statement};

impl<'t> Parser<'t> {
    /// The statements up to one of `ends`, with the functions first, since they may be called before they are defined.
    pub fn node_statements(&mut self, ends: &[&str]) -> Block<'t> {
        let (mut functions, mut block) = (Block::new(), Block::new());
        while self.peek().is_some() && !ends.contains(&self.word()) {
            let start = self.position;
            while self.take("export") || self.take("default") || (self.ahead(1) == "function" && self.take("async")) {}
            if self.take("function") {
                let (name, function) = self.function();
                functions.push(Statement::Declare(name, function));
            } else {
                self.node_statement(&mut block);
            }
            if self.position == start {
                self.advance();
            }
        }
        functions.append(&mut block);
        functions
    }

    /// Statements in braces, or a single one.
    pub fn node_block(&mut self) -> Block<'t> {
        self.nested(|parser| {
            let mut block = Block::new();
            if parser.take("{") {
                block = parser.node_statements(&["}"]);
                parser.take("}");
            } else {
                parser.node_statement(&mut block);
            }
            block
        })
    }

    fn node_statement(&mut self, block: &mut Block<'t>) {
        let is_declaration = self.tokens.get(self.position + 1).is_some_and(|token| token.kind == Kind::Name);
        match self.word() {
            "{" => block.extend(self.node_block()),
            "const" | "let" | "var" => self.declarations(block),
            "import" if !matches!(self.ahead(1), "(" | ".") => self.node_import(block),
            "interface" | "type" | "declare" | "enum" if is_declaration => self.skip_type(&[]),
            "if" | "for" | "while" | "do" | "switch" | "try" | "class" | "return" | "throw" | "break" | "continue" => {
                let keyword = self.advance().map_or("", |token| token.text);
                self.keyword_statement(keyword, block);
            }
            _ => {
                let start = self.position;
                let expression = self.expression();
                block.extend((self.position > start).then_some(Statement::Do(expression)));
            }
        }
        self.take(";");
    }

    fn keyword_statement(&mut self, keyword: &str, block: &mut Block<'t>) {
        let statement = match keyword {
            "if" => {
                let mut branches = vec![(self.head(), self.node_block())];
                while self.take("else") {
                    branches
                        .push((if self.take("if") { self.head() } else { Expression::Bool(true) }, self.node_block()));
                }
                Statement::If(branches)
            }
            "for" => self.node_for(block),
            "while" => Statement::While { condition: self.head(), body: self.node_block(), step: Expression::Null },
            "do" => {
                let body = self.node_block();
                self.take("while");
                Statement::While { condition: Expression::Opaque(vec![self.head()]), body, step: Expression::Null }
            }
            "switch" => self.nested(|parser| Some(parser.switch())).unwrap_or(Statement::Break),
            "try" => {
                let body = self.node_block();
                let handlers = self.take("catch").then(|| {
                    [Statement::Declare(self.head(), Expression::Unknown)]
                        .into_iter()
                        .chain(self.node_block())
                        .collect()
                });
                let finally = if self.take("finally") { self.node_block() } else { Block::new() };
                Statement::Try { body, handlers: handlers.unwrap_or_default(), finally }
            }
            "class" => {
                let (name, class) = self.nested(Self::class_of_node);
                Statement::Declare(name, class)
            }
            "return" if self.indent().is_some() || matches!(self.word(), ";" | "}") => {
                Statement::Return(Expression::Null)
            }
            "return" => Statement::Return(self.expression()),
            "throw" => {
                block.push(Statement::Do(self.expression()));
                Statement::Raise
            }
            "break" => Statement::Break,
            _ => Statement::Continue,
        };
        block.push(statement);
    }

    /// What stands in the brackets after a keyword.
    fn head(&mut self) -> Expression<'t> {
        if self.take("(") { self.list_items().pop().unwrap_or_default() } else { Expression::Unknown }
    }

    fn declarations(&mut self, block: &mut Block<'t>) {
        while self.advance().is_some() {
            let target = self.nested(Self::target);
            if self.take(":") {
                self.skip_type(&["=", ",", "of"]);
            }
            block.push(Statement::Declare(target, if self.take("=") { self.expression() } else { Expression::Null }));
            if self.word() != "," {
                return;
            }
        }
    }

    fn node_for(&mut self, block: &mut Block<'t>) -> Statement<'t> {
        self.take("await");
        self.take("(");
        let mut start = Block::new();
        match self.word() {
            "const" | "let" | "var" => self.declarations(&mut start),
            _ if matches!(self.ahead(1), "of" | "in") => {
                start.push(Statement::Declare(self.target(), Expression::Null))
            }
            _ => start.push(Statement::Do(self.expression())),
        }
        let word = self.word();
        if (self.take("of") || self.take("in"))
            && let Some(Statement::Declare(target, _)) = start.pop()
        {
            let mut source = self.list_items().pop().unwrap_or_default();
            if word == "in" {
                let links = vec![Link::Member("keys"), Link::Call { arguments: vec![source], line: self.line() }];
                source = Expression::Chain(Box::new(Expression::Name("Object")), links);
            }
            return Statement::Each { target, source, body: self.node_block() };
        }
        block.append(&mut start);
        self.take(";");
        let condition = self.expression();
        self.take(";");
        Statement::While { condition, step: Expression::Opaque(self.list_items()), body: self.node_block() }
    }

    /// Each case is entered if it fits or the one before has been, and `break` leaves the whole.
    fn switch(&mut self) -> Statement<'t> {
        const SUBJECT: Expression = Expression::Name("switch subject");
        const IS_ENTERED: Expression = Expression::Name("switch entered");
        let mut block =
            vec![Statement::Declare(SUBJECT, self.head()), Statement::Declare(IS_ENTERED, Expression::Bool(false))];
        self.take("{");
        while matches!(self.word(), "case" | "default") {
            let is_default = self.advance().is_some_and(|token| token.text == "default");
            let fits =
                if is_default { Expression::Bool(true) } else { SUBJECT.operation(Operator::Equal, self.expression()) };
            self.take(":");
            let mut body = self.node_statements(&["case", "default", "}"]);
            body.push(Statement::Declare(IS_ENTERED, Expression::Bool(true)));
            block.push(Statement::If(vec![(IS_ENTERED.operation(Operator::Or, fits), body)]));
        }
        self.take("}");
        Statement::Breakable(block)
    }

    fn node_import(&mut self, block: &mut Block<'t>) {
        // Each is a new name, and the member of the module that it stands for.
        let mut names = Vec::new();
        let mut is_in_braces = false;
        self.advance();
        while self.peek().is_some_and(|token| matches!(token.kind, Kind::Name | Kind::Mark)) && self.word() != ";" {
            match self.advance().map_or("", |token| token.text) {
                brace @ ("{" | "}") => is_in_braces = brace == "{",
                "," | "from" | "type" => {}
                name => names.push((
                    if self.take("as") { self.name().unwrap_or(name) } else { name },
                    is_in_braces.then_some(name),
                )),
            }
        }
        let Some(source) = self.advance() else { return };
        for (name, member) in names {
            let module = Expression::Module(source.text[..source.text.floor_char_boundary(256)].to_owned());
            block.push(Statement::Declare(
                Expression::Name(name),
                if let Some(member) = member { module.member(member) } else { module },
            ));
        }
    }

    /// What follows the word `function`: a name, and the function.
    pub fn function(&mut self) -> (Expression<'t>, Expression<'t>) {
        self.take("*");
        (self.name().map_or(Expression::Unknown, Expression::Name), self.method())
    }

    /// Parameters and a body.
    fn method(&mut self) -> Expression<'t> {
        if self.word() == "<" {
            self.skip_type(&["("]);
        }
        let parameters = if self.take("(") { self.list_items() } else { Vec::new() };
        if self.take(":") {
            self.skip_type(&["{"]);
        }
        Expression::function(parameters, self.node_block())
    }

    fn skip_modifiers(&mut self) {
        const MODIFIERS: [&str; 9] =
            ["async", "static", "get", "set", "public", "private", "protected", "readonly", "*"];
        while MODIFIERS.contains(&self.word()) && !matches!(self.ahead(1), "(" | ":" | "," | "=" | "}") {
            self.advance();
        }
    }

    pub fn class_of_node(&mut self) -> (Expression<'t>, Expression<'t>) {
        let name = if self.word() == "extends" { None } else { self.name() };
        let bases = Vec::from_iter(self.take("extends").then(|| self.target()));
        while !self.take("{") && self.advance().is_some() {}
        let members = self.items(|parser| {
            parser.skip_modifiers();
            let name = parser.name().map(|name| if name == "constructor" { CONSTRUCTOR } else { name });
            if parser.take(":") {
                parser.skip_type(&["="]);
            }
            let value = match parser.word() {
                "(" => parser.method(),
                _ if parser.take("=") || matches!(parser.word(), "[" | "{") => parser.expression(),
                _ => Expression::Unknown,
            };
            Statement::Declare(Expression::Name(name.unwrap_or_default()), value)
        });
        (name.map_or(Expression::Unknown, Expression::Name), Expression::Class(bases, members))
    }

    /// An object, or a pattern that takes one apart.
    pub fn object(&mut self) -> Expression<'t> {
        Expression::Map(self.items(|parser| {
            parser.skip_modifiers();
            let (word, is_name) = (parser.word(), parser.peek().is_some_and(|token| token.kind == Kind::Name));
            let key = match word {
                "," => return Default::default(),
                "..." => return (Expression::Unknown, parser.expression()),
                "[" if parser.take("[") => parser.list_items().pop().unwrap_or_default(),
                _ if is_name && !matches!(parser.ahead(1), ":" | "(") => {
                    return (Expression::text(word), parser.expression());
                }
                _ => parser.advance().map_or(Expression::Unknown, |token| Expression::text(token.text)),
            };
            (key, if parser.take(":") { parser.expression() } else { parser.method() })
        }))
    }
}
