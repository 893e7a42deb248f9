//! Statements, blocks and parameters.

use std::rc::Rc;

use super::expressions::Comma;
use super::parser::{DASHES, Parse, Parser, Stop, ends_word, is_name_char};
use crate::sim::shell::powershell::syntax::{
    Argument, Block, Command, Expr, Label, Leaving, Loop, Operator, Parameter, ScriptBlock, Source, Stage, Statement,
    Switch, Test, Variable,
};

impl Parser<'_> {
    /// A script up to the end of the text, or a script block up to its `closer`.
    pub fn script_body(&mut self, closer: Option<char>) -> Parse<ScriptBlock> {
        let (start, deeds, mut script) = (self.position, self.deeds, ScriptBlock::default());
        self.nested(|parser| parser.heading(&mut script))?;
        script.end.extend(self.statements(closer));
        // What has been read is still followed if the text is cut short.
        if closer.is_some() && self.limit.is_none() {
            script.text = self.source.derive(&self.source[start..self.position]);
            self.expect("}")?;
        }
        script.is_inert = self.deeds == deeds;
        Ok(script)
    }

    /// Attributes, parameters and named blocks.
    fn heading(&mut self, script: &mut ScriptBlock) -> Parse<()> {
        while self.eat_keyword("using") {
            self.take_while(|c| !matches!(c, '\n' | ';'));
            self.eat(";");
        }
        self.skip_lines();
        let (start, attributes) = (self.position, self.attributes()?);
        if self.eat_keyword("param") {
            script.is_advanced = attributes.iter().any(|name| name.starts_with("cmdletbinding"));
            script.parameters = self.parameters()?;
            _ = self.expect(";");
        } else if !attributes.is_empty() {
            // They were types, and are read again as such. That is charged, since they may hold blocks in turn.
            (start..self.position).try_for_each(|_| self.count_node())?;
            self.position = start;
        }
        loop {
            if self.eat_keyword("begin") || self.eat_keyword("dynamicparam") {
                script.begin.extend(self.braces()?);
            } else if self.eat_keyword("process") {
                script.process = Some(self.braces()?);
            } else if self.eat_keyword("end") || self.eat_keyword("clean") {
                script.end.extend(self.braces()?);
            } else {
                return Ok(());
            }
        }
    }

    fn attributes(&mut self) -> Parse<Vec<String>> {
        let mut names = Vec::new();
        self.skip_lines();
        while self.peek() == Some('[') {
            self.count_node()?;
            names.push(self.type_name()?);
            self.skip_lines();
        }
        Ok(names)
    }

    fn parameters(&mut self) -> Parse<Vec<Parameter>> {
        let mut parameters = Vec::new();
        self.expect("(")?;
        while self.expect(")").is_err() {
            self.count_node()?;
            let attributes = self.attributes()?;
            self.expect("$")?;
            parameters.push(Parameter {
                name: self.variable().ok_or(Stop::Syntax)?.name,
                kind: attributes.iter().find(|name| matches!(name.as_str(), "string" | "int" | "bool")).cloned(),
                is_switch: attributes.iter().any(|name| name == "switch" || name.ends_with("switchparameter")),
                takes_input: attributes.iter().any(|name| name.contains("valuefrompipeline")),
                position: setting(&attributes, "position").and_then(|number| number.parse().ok()),
                takes_the_rest: setting(&attributes, "valuefromremainingarguments")
                    .is_some_and(|value| value != "$false"),
                default: if self.expect("=").is_ok() { Some(self.expression(Comma::Ends)?) } else { None },
            });
            _ = self.expect(",");
        }
        Ok(parameters)
    }

    /// A statement that cannot be read is passed over, so that it hides none of the others.
    fn statements(&mut self, closer: Option<char>) -> Block {
        let mut block = Block::new();
        loop {
            self.skip_lines();
            if self.peek().is_none() || self.peek() == closer {
                return block;
            } else if self.eat(";") {
                continue;
            }
            let start = self.position;
            match self.statement() {
                Ok(statement) => block.push(statement),
                Err(stop) => {
                    self.note(stop);
                    if self.position == start {
                        self.advance();
                    }
                    self.take_while(|c| !matches!(c, '\n' | ';' | '{' | '|') && Some(c) != closer);
                    self.eat_any(&['{', '|']);
                }
            }
        }
    }

    pub fn statements_until(&mut self, closer: char) -> Parse<Block> {
        let block = self.statements(Some(closer));
        if self.eat_any(&[closer]) || self.limit.is_some() { Ok(block) } else { Err(Stop::Syntax) }
    }

    fn braces(&mut self) -> Parse<Block> {
        self.expect("{")?;
        self.statements_until('}')
    }

    pub fn in_parentheses(&mut self) -> Parse<Statement> {
        self.expect("(")?;
        let statement = self.statement()?;
        self.expect(")").map(|()| statement)
    }

    pub fn statement(&mut self) -> Parse<Statement> {
        self.skip_lines();
        self.count_node()?;
        self.nested(|parser| {
            let label = if parser.eat(":") { parser.label() } else { None };
            parser.skip_lines();
            let (start, keyword) = (parser.position, parser.keyword());
            parser.position += keyword.len();
            match &*keyword {
                "if" => parser.conditional(),
                "while" | "for" | "do" => parser.repetition(&keyword, label),
                "foreach" => parser.for_each(label),
                "switch" => parser.switch(label),
                "try" => parser.attempt(),
                "trap" => parser.attributes().and_then(|_| parser.braces()).map(Statement::Trap),
                "function" | "filter" => parser.function(keyword == "filter"),
                "class" | "enum" => parser.class(),
                "break" => Ok(Statement::Break(parser.label())),
                "continue" => Ok(Statement::Continue(parser.label())),
                "return" => parser.leave(Leaving::Return),
                "throw" => parser.leave(Leaving::Throw),
                "exit" => parser.leave(Leaving::Exit),
                _ => {
                    parser.position = start;
                    parser.chain_or_assignment()
                }
            }
        })
    }

    fn label(&mut self) -> Label {
        self.skip_spaces();
        Some(self.take_while(is_name_char)).filter(|name| !name.is_empty()).map(|name| name.to_lowercase().into())
    }

    fn optional_statement(&mut self) -> Parse<Option<Statement>> {
        self.skip_spaces();
        if self.is_at_end_of_statement() { Ok(None) } else { self.statement().map(Some) }
    }

    fn leave(&mut self, how: Leaving) -> Parse<Statement> {
        Ok(Statement::Leave(how, self.optional_statement()?.map(Box::new)))
    }

    fn conditional(&mut self) -> Parse<Statement> {
        let mut branches = vec![(self.in_parentheses()?, self.braces()?)];
        while self.eat_keyword("elseif") {
            branches.push((self.in_parentheses()?, self.braces()?));
        }
        Ok(Statement::If { branches, otherwise: if self.eat_keyword("else") { self.braces()? } else { Block::new() } })
    }

    fn repetition(&mut self, keyword: &str, label: Label) -> Parse<Statement> {
        let mut whole = Box::new(Loop { label, runs_body_first: keyword == "do", ..Loop::default() });
        if keyword == "do" {
            whole.body = self.braces()?;
            whole.is_until = self.eat_keyword("until");
            self.eat_keyword("while");
        }
        if keyword == "for" {
            self.expect("(")?;
            for part in [&mut whole.start, &mut whole.condition, &mut whole.step] {
                self.skip_lines();
                *part = self.optional_statement()?;
                _ = self.expect(";");
            }
            self.expect(")")?;
        } else {
            whole.condition = Some(self.in_parentheses()?);
        }
        if keyword != "do" {
            whole.body = self.braces()?;
        }
        Ok(Statement::Loop(whole))
    }

    fn for_each(&mut self, label: Label) -> Parse<Statement> {
        self.expect("(")?;
        self.expect("$")?;
        let variable = self.variable().ok_or(Stop::Syntax)?;
        self.skip_lines();
        self.take_while(|c| c.is_ascii_alphabetic());
        let items = Box::new(self.statement()?);
        self.expect(")")?;
        Ok(Statement::ForEach { label, variable, items, body: self.braces()? })
    }

    fn switch(&mut self, label: Label) -> Parse<Statement> {
        let (mut test, mut minds_case, mut file) = (Test::Equal, false, None);
        self.skip_lines();
        while self.eat_any(&DASHES) {
            let option = self.take_while(is_name_char).to_ascii_lowercase();
            self.skip_lines();
            match option.chars().next() {
                Some('r') => test = Test::Match,
                Some('w') => test = Test::Like,
                Some('c') => minds_case = true,
                Some('f') => file = Some(self.single_argument()?.0),
                _ => {}
            }
            self.skip_lines();
        }
        let subject = match file {
            Some(file) => lines_of(file),
            None => self.in_parentheses()?,
        };
        let test = Operator::Test { test, is_negated: false, minds_case };
        let mut switch = Box::new(Switch { label, test, subject, arms: Vec::new(), default: Block::new() });
        self.expect("{")?;
        while self.expect("}").is_err() {
            if self.eat_keyword("default") {
                switch.default = self.braces()?;
            } else if !self.eat(";") {
                switch.arms.push((self.single_argument()?.0, self.braces()?));
            }
        }
        Ok(Statement::Switch(switch))
    }

    fn attempt(&mut self) -> Parse<Statement> {
        let (body, mut catches) = (self.braces()?, Vec::new());
        while self.eat_keyword("catch") {
            while !self.attributes()?.is_empty() && self.eat(",") {}
            catches.push(self.braces()?);
        }
        let finally = if self.eat_keyword("finally") { self.braces()? } else { Block::new() };
        Ok(Statement::Try { body, catches, finally })
    }

    fn function(&mut self, is_filter: bool) -> Parse<Statement> {
        self.skip_lines();
        let name = Variable::named(self.take_while(|c| !ends_word(c)));
        self.skip_lines();
        let parameters = if self.peek() == Some('(') { self.parameters()? } else { Vec::new() };
        self.expect("{")?;
        let mut body = self.script_body(Some('}'))?;
        body.parameters.extend(parameters);
        if is_filter && body.process.is_none() {
            body.process = Some(std::mem::take(&mut body.end));
        }
        Ok(Statement::Function { name, body: Rc::new(body) })
    }

    fn class(&mut self) -> Parse<Statement> {
        let mut depth = 0_usize;
        loop {
            self.skip_lines();
            if self.is_at_string() {
                self.string()?;
                continue;
            }
            match self.advance().ok_or(Stop::Syntax)? {
                '{' => depth += 1,
                '}' if depth <= 1 => return Ok(Statement::Class),
                '}' => depth -= 1,
                _ => {}
            }
        }
    }
}

/// What `switch -File` goes through.
fn lines_of(file: Expr) -> Statement {
    let command =
        Command { name: Expr::Text("Get-Content".into()), is_dotted: false, arguments: vec![Argument::Plain(file)] };
    Statement::Chain(vec![Stage { source: Source::Command(command), redirects: Vec::new() }], Vec::new())
}

/// What `[Parameter(…)]` gives for one of its settings. One that is only named gives an empty text.
fn setting<'a>(attributes: &'a [String], name: &str) -> Option<&'a str> {
    let lists = attributes.iter().filter_map(|attribute| attribute.split_once('('));
    let lists = lists.filter(|(kind, _)| kind.trim_end().ends_with("parameter"));
    lists.flat_map(|(_, list)| list.split([',', ')'])).find_map(|item| {
        let (own, value) = item.split_once('=').unwrap_or((item, ""));
        (own.trim() == name).then_some(value.trim())
    })
}
