//! The builtins that only zsh has, or that it runs otherwise. Most are put in terms of bash's.

use super::interpreter::{Interpreter, States};
use super::parse::name_length;
use super::settings::switch;
use super::state::State;
use super::syntax::{Assignment, Word, bare};
use super::variables::{MAPFILE, READ};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{self, Options, Status};

/// Other names for what bash has, or for programs.
const SYNONYMS: [(&str, &str); 12] = [
    ("bye", "exit"),
    ("logout", "exit"),
    ("chdir", "cd"),
    ("integer", "typeset"),
    ("float", "typeset"),
    ("zf_rm", "rm"),
    ("zf_mv", "mv"),
    ("zf_ln", "ln"),
    ("zf_mkdir", "mkdir"),
    ("zf_rmdir", "rmdir"),
    ("zf_chmod", "chmod"),
    ("zf_chown", "chown"),
];
/// They change nothing that is followed.
const INERT: [&str; 6] = ["autoload", "zmodload", "rehash", "zstyle", "compdef", "bindkey"];
/// They run the rest of the command.
const PREFIXES: [&str; 3] = ["noglob", "nocorrect", "-"];

/// Options that change what a word names, and are not followed.
const UNFOLLOWED_OPTIONS: [&str; 5] = ["globsubst", "rcexpandparam", "braceccl", "autocd", "cdablevars"];

/// The variables that a command would set in bash, if zsh refuses it.
fn left_unset(name: &str, arguments: &[Value]) -> Option<Vec<Value>> {
    match name {
        "mapfile" | "readarray" => Some(MAPFILE.parse(arguments).operands),
        "read" => {
            let given = READ.parse(arguments);
            given.has("a p i N").then(|| [given.values("a"), given.operands.clone()].concat())
        }
        _ => None,
    }
}

fn is_zsh_builtin(name: &str, arguments: &[Value]) -> bool {
    match name {
        "read" | "mapfile" | "readarray" => left_unset(name, arguments).is_some(),
        "print" | "setopt" | "unsetopt" | "emulate" | "zargs" | "unfunction" => true,
        "echo" => arguments.iter().any(|word| word.contains('\\')),
        "cd" => arguments.len() == 2 && !arguments[0].starts_with('-'),
        "shift" => arguments.last().is_some_and(|name| name_length(name) > 0),
        "set" => arguments.first().is_some_and(|option| *option == "-A"),
        _ => INERT.contains(&name) || SYNONYMS.iter().any(|(synonym, _)| *synonym == name),
    }
}

impl Interpreter<'_, '_> {
    /// Expands a command's words, without any prefix such as `noglob`. bash has none, and would run nothing.
    pub(super) fn command_words(&mut self, state: &mut State, words: &[Word]) -> Result<Vec<Value>, Limit> {
        let prefixes: Vec<_> = words.iter().map_while(bare).take_while(|word| PREFIXES.contains(word)).collect();
        if prefixes.is_empty() {
            return self.words(state, words);
        }
        let had_no_globs = state.scope.flags.has_no_globs;
        state.scope_mut().flags.has_no_globs |= prefixes.contains(&"noglob");
        let expanded = self.words(state, &words[prefixes.len()..]);
        state.scope_mut().flags.has_no_globs = had_no_globs;
        expanded
    }

    /// `None` for a command that is not zsh's own.
    pub(super) fn zsh_builtin(
        &mut self,
        state: &State,
        name: &str,
        arguments: &[Value],
        declared: &[Assignment],
    ) -> Result<Option<States>, Limit> {
        if !is_zsh_builtin(name, arguments) {
            return Ok(None);
        } else if !state.scope.flags.is_zsh() {
            self.note_zsh_differs(state);
            return Ok(None);
        }
        let mut state = state.clone();
        let led_by = |first: &[&str]| {
            first.iter().map(|word| Value::from(*word)).chain(arguments.iter().cloned()).collect::<Vec<_>>()
        };
        if let Some((_, usual)) = SYNONYMS.iter().find(|(synonym, _)| *synonym == name) {
            return self.builtin_or_program(state, &led_by(&[usual]), declared).map(Some);
        }
        if let Some(names) = left_unset(name, arguments) {
            for name in &names {
                if state.scope.variable(name).is_none() {
                    state.scope_mut().set_items(name, []);
                }
            }
            return Ok(Some(vec![state.with_status(Status::Failure)]));
        }
        match (name, arguments) {
            ("echo", [first, ..]) if *first == "-E" => return Ok(None),
            ("echo", _) => return self.program(state, &led_by(&["echo", "-e"])).map(Some),
            ("print", _) => return self.print_builtin(state, arguments).map(Some),
            ("zargs", _) => return self.zargs(state, arguments).map(Some),
            ("unfunction", _) => return self.builtin_or_program(state, &led_by(&["unset", "-f"]), &[]).map(Some),
            ("cd", [old, new]) => {
                let folder = Value::join([&state.scope.cwd, new], "").derive(state.scope.cwd.replacen(&**old, new, 1));
                return Ok(Some(self.change_folder(state, "cd", &[folder])));
            }
            ("shift", [count @ .., name]) => {
                let count = count.first().map_or(Some(1), |count| count.certain()?.parse().ok());
                let items = match state.scope.variable(name).zip(count) {
                    Some((array, count)) => array.items.iter().skip(count).cloned().collect(),
                    None => vec![Value::unknown(&format!("${name}"))],
                };
                self.world.spend_words(&items)?;
                state.scope_mut().set_items(name, items);
            }
            ("set", [_, name, items @ ..]) => state.scope_mut().set_items(name, items.iter().cloned()),
            ("setopt" | "unsetopt", _) => {
                arguments.iter().for_each(|option| switch(state.scope_mut(), option, name == "setopt"));
                let is_unfollowed =
                    |option: &Value| UNFOLLOWED_OPTIONS.contains(&&*option.to_ascii_lowercase().replace('_', ""));
                if name == "setopt" && arguments.iter().any(is_unfollowed) {
                    self.note_unseen_work(&mut state);
                }
            }
            ("emulate", _) => return Ok(Some(self.emulate(state, arguments))),
            _ => {}
        }
        Ok(Some(vec![state.with_status(Status::Success)]))
    }

    fn print_builtin(&mut self, mut state: State, arguments: &[Value]) -> Result<States, Limit> {
        let given = Options::new("r|R l n N f= v= u= C= x= X=").in_order().parse(arguments);
        let items = given.operands.strip_prefix(&[Value::from("-")]).unwrap_or(&given.operands);
        let directive = if given.has("r") { "%s" } else { "%b" };
        let words = match (given.value("f"), given.last_of("l N")) {
            (Some(format), _) => [std::slice::from_ref(format), items].concat(),
            (None, Some(option)) => {
                [&[format!("{directive}{}", if option == "l" { "\\n" } else { "\\0" }).into()], items].concat()
            }
            (None, None) => {
                let end = if given.has("n v") { "" } else { "\\n" };
                vec![format!("{directive}{end}").into(), Value::join(items, " ")]
            }
        };
        if let Some(name) = given.value("v") {
            state.scope_mut().set(name, programs::format(self.world, &words)?);
            return Ok(vec![state.with_status(Status::Success)]);
        }
        self.program(state, &[&["printf".into()], &*words].concat())
    }

    /// `zargs [options] -- items -- command`, as one command with all the items.
    fn zargs(&mut self, state: State, arguments: &[Value]) -> Result<States, Limit> {
        let given = Options::new("n|max-args= l|L|max-lines= P|max-procs= s|max-chars= I= i|replace=?")
            .in_order()
            .parse(arguments);
        let mut parts = given.operands.splitn(2, |word| *word == "--");
        let (items, command) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        if command.is_empty() {
            return self.print_builtin(state, &[&["-r".into(), "--".into()], items].concat());
        } else if !given.has("I i") {
            return self.program(state, &[command, items].concat());
        }
        let (placeholder, mut states) = (given.value("I i").map_or("{}", |text| text), vec![state]);
        for item in items {
            let words: Vec<_> = command.iter().map(|word| word.substitute(placeholder, item)).collect();
            self.world.spend_words(&words)?;
            states = self.each(states, |interpreter, state| {
                interpreter.program(state.clone(), &words).unwrap_or_else(|limit| interpreter.stopped_by(limit, state))
            });
        }
        Ok(states)
    }

    fn emulate(&mut self, mut state: State, arguments: &[Value]) -> States {
        let (given, outer) = (Options::new("c= o= L R").parse(arguments), state.scope.flags);
        if let Some(shell) = given.operands.first() {
            for option in ["shwordsplit", "ksharrays"] {
                switch(state.scope_mut(), option, *shell != "zsh");
            }
            switch(state.scope_mut(), "kshglob", *shell == "ksh");
        }
        given.values("o").iter().for_each(|option| switch(state.scope_mut(), option, true));
        let Some(text) = given.value("c") else { return vec![state.with_status(Status::Success)] };
        let mut states = self.text(state, text);
        states.iter_mut().for_each(|state| state.scope_mut().flags = outer);
        states
    }
}
