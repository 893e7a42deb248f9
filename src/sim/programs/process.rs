//! One run of a program: what it is given, and all that it may do.

use std::rc::Rc;

use super::options::{Options, ParsedArgs};
use crate::model::dialect::Dialect;
use crate::model::effect::{Effect, FOREIGN_HOME, Filter, Machine, MachineKind, Reading, Target, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::{Links, Overlay, ScriptLine, Stream, Trace, View};

pub type Outcome = Result<Status, Halt>;
/// The model of one program.
pub type Program = fn(&mut Process) -> Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    /// Taken to have worked, though what is done in case it fails still counts.
    Likely,
    Unknown,
    /// Certain to fail. Nothing less may skip what follows `&&`.
    Failure,
}

impl Status {
    /// The status once it turns out to rest on an estimate, so that it rules nothing out.
    pub fn doubted(self) -> Self {
        match self {
            Self::Success | Self::Likely => Self::Likely,
            Self::Failure | Self::Unknown => Self::Unknown,
        }
    }

    /// The status of something that may also have failed.
    pub fn or_failure(self) -> Self {
        if self == Self::Success { Self::Likely } else { self }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Likely | Self::Unknown => Self::Unknown,
        }
    }
}

impl From<bool> for Status {
    fn from(succeeds: bool) -> Self {
        if succeeds { Self::Success } else { Self::Failure }
    }
}

impl From<Option<bool>> for Status {
    fn from(succeeds: Option<bool>) -> Self {
        succeeds.map_or(Self::Unknown, Self::from)
    }
}

/// Why a program is followed no further.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    Ends(Status),
    Limit(Limit),
}

impl Halt {
    pub const FAILS: Self = Self::Ends(Status::Failure);
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

#[derive(Clone)]
pub enum Launch {
    Words(Vec<Value>),
    /// Text for a new shell. `arguments` starts with `$0`.
    Script {
        text: Value,
        arguments: Vec<Value>,
        exits_on_error: bool,
    },
}

/// A command that a program starts. The shell runs these in order, once the program has returned.
#[derive(Clone)]
pub struct Nested {
    pub launch: Launch,
    /// The language of a [`Launch::Script`].
    pub dialect: Dialect,
    pub cwd: Value,
    pub stdin: Stream,
    /// `None` takes a variable away.
    pub variables: Vec<(String, Option<Value>)>,
    /// The container or host that it runs on, whose files are not ours.
    pub elsewhere: Option<Rc<Machine>>,
    /// The place in a script file that it comes from.
    pub script: Option<ScriptLine>,
}

/// What a command that was waited for has left.
pub struct Finished {
    pub status: Status,
    pub stdout: Stream,
}

impl Finished {
    pub fn unknown(process: &Process) -> Self {
        Self { status: Status::Unknown, stdout: Stream::unknown(process.name) }
    }
}

/// Follows a command to its end, and lays its changes over the overlay.
pub type Waiter<'a> = &'a dyn Fn(&mut Trace, &mut Overlay, &Nested) -> Option<Finished>;

impl Nested {
    /// Has the command run on another host, in its home folder, or in a container, in a folder that is not known.
    pub fn run_on(&mut self, machine: Machine) -> &mut Self {
        self.cwd = match machine.kind {
            MachineKind::Host => FOREIGN_HOME.into(),
            MachineKind::Container => Value::unknown("$PWD"),
        };
        self.variables.insert(0, ("HOME".to_owned(), Some(FOREIGN_HOME.into())));
        self.elsewhere = Some(Rc::new(machine));
        self
    }
}

pub struct Process<'a, 'w> {
    /// The program's file name.
    pub name: &'a str,
    pub args: &'a [Value],
    pub cwd: Value,
    pub stdin: Stream,
    pub stdout: Stream,
    pub nested: Vec<Nested>,
    pub view: &'a mut View<'w>,
    pub elsewhere: Option<&'a Machine>,
    pub environment: &'a dyn Fn(&str) -> Option<Value>,
    pub trace: &'a mut Trace,
    /// `None` where no shell stands behind the program.
    pub waiter: Option<Waiter<'a>>,
}

impl Process<'_, '_> {
    /// Parses the arguments. A program that is asked for its help does nothing else.
    pub fn parse(&mut self, options: Options) -> Result<ParsedArgs, Halt> {
        self.parse_words(options, self.args)
    }

    pub fn parse_words(&mut self, options: Options, words: &[Value]) -> Result<ParsedArgs, Halt> {
        let parsed = if self.is_bsd() { options } else { options.on_bsd("") }.parse(words);
        if parsed.unknown.iter().any(|option| *option == "--help" || *option == "--version") {
            self.print_unknown();
            return Err(Halt::Ends(Status::Success));
        }
        Ok(parsed)
    }

    /// Whether this is BSD's program and not GNU's. On macOS, GNU's have a `g` before their names.
    pub fn is_bsd(&self) -> bool {
        cfg!(target_os = "macos") && !self.name.starts_with('g')
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        (self.environment)(name).filter(|value| !value.is_empty())
    }

    /// What opening a word would reach.
    pub fn target(&self, word: &Value) -> Target {
        self.named(word, Links::Follow)
    }

    /// What a word names in its folder, which may be a link.
    pub fn entry(&self, word: &Value) -> Target {
        self.named(word, Links::Keep)
    }

    fn named(&self, word: &Value, links: Links) -> Target {
        // Nothing more will be recorded, so the disk is spared the rest of a long list.
        if self.trace.is_full() { Target::at(word.to_path()) } else { self.view.target(&self.cwd, word, links) }
    }

    pub fn is_folder(&self, word: &Value) -> bool {
        self.view.is_folder(&self.target(word).path)
    }

    pub fn change_folder(&mut self, word: &Value) {
        self.cwd = self.cwd.descend(word);
    }

    pub fn record(&mut self, effect: Effect) {
        self.trace.record(self.view, effect);
    }

    /// Reads a file, or for `-` the standard input.
    pub fn read(&mut self, word: &Value) -> Stream {
        self.read_as(word, Reading::Content)
    }

    pub fn read_as(&mut self, word: &Value, how: Reading) -> Stream {
        if *word == "-" || *word == "/dev/stdin" {
            return self.stdin.clone();
        }
        let target = self.target(word);
        let content = self.view.content(&target.path);
        let is_missing = self.view.presence(&target).is_no();
        self.record(Effect::Read { target, how });
        content.unwrap_or_else(|| if is_missing { Stream::default() } else { Stream::unknown(self.name) })
    }

    /// Reads a file, or all in a folder that passes `filter`.
    pub fn read_tree(&mut self, word: &Value, filter: Filter) {
        self.record(Effect::Search { target: self.target(word), filter, needle: None });
    }

    /// Reads the files one after another, or with none the standard input.
    pub fn read_all(&mut self, words: &[Value]) -> Result<Stream, Limit> {
        let mut all = if words.is_empty() { self.stdin.clone() } else { Stream::default() };
        for word in words {
            let content = self.read(word);
            all.append(self.view.world, &content)?;
        }
        Ok(all)
    }

    pub fn text_of(&self, stream: &Stream) -> Result<Value, Limit> {
        stream.read(self.view.world)
    }

    pub fn write(&mut self, word: &Value, how: Writing) {
        if !is_sink(word) {
            self.record(Effect::Write { target: self.target(word), how, content: None });
        }
    }

    /// Writes or appends known content.
    pub fn write_stream(&mut self, word: &Value, how: Writing, content: &Stream) -> Result<(), Limit> {
        if is_sink(word) {
            return Ok(());
        }
        let target = self.target(word);
        let kept = if how == Writing::Append { self.view.content(&target.path) } else { None };
        let mut whole = kept.unwrap_or_default();
        whole.append(self.view.world, content)?;
        self.record(Effect::Write { target: target.clone(), how, content: content.spelled_out(self.view.world) });
        self.view.refill(&target.path, whole);
        Ok(())
    }

    pub fn print(&mut self, text: impl Into<Value>) {
        self.stdout = text.into().into();
    }

    pub fn print_lines(&mut self, lines: &[Value]) {
        self.print(terminated(lines, "\n"));
    }

    pub fn print_unknown(&mut self) {
        self.stdout = Stream::unknown(self.name);
    }

    /// Prints a list that is worked out only if something reads it.
    pub fn print_later(
        &mut self,
        end: &'static str,
        list: impl Fn(&View, &Value) -> Result<Vec<Value>, Limit> + 'static,
    ) {
        let (overlay, cwd) = (self.view.overlay.clone(), self.cwd.clone());
        let produce = move |world: &_| Ok(terminated(&list(&View::new(world, overlay.clone()), &cwd)?, end).listed());
        let is_on_host = self.view.overlay.host().is_some();
        self.stdout =
            if self.cwd.is_known() && !is_on_host { Stream::deferred(produce) } else { Stream::unknown(self.name) };
    }

    pub fn start(&mut self, words: impl Into<Vec<Value>>) -> &mut Nested {
        self.launch(Launch::Words(words.into()))
    }

    /// Starts a command with `item` wherever it has `placeholder`.
    pub fn start_replacing(
        &mut self,
        command: &[Value],
        placeholder: &str,
        item: &Value,
    ) -> Result<&mut Nested, Limit> {
        let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
        let own: usize = command.iter().map(|word| word.len() + size_of::<Value>()).sum();
        self.view.world.spend_bytes(uses.saturating_mul(item.len()).saturating_add(own))?;
        Ok(self.start(command.iter().map(|word| word.substitute(placeholder, item)).collect::<Vec<_>>()))
    }

    /// Starts `sh -c text`.
    pub fn start_shell(&mut self, text: Value) -> &mut Nested {
        self.launch(Launch::Script { text, arguments: vec!["sh".into()], exits_on_error: false })
    }

    /// Starts a shell of any dialect. `arguments` starts with the script's own name.
    pub fn start_script(&mut self, dialect: Dialect, text: Value, arguments: Vec<Value>) -> &mut Nested {
        let nested = self.launch(Launch::Script { text, arguments, exits_on_error: false });
        nested.dialect = dialect;
        nested
    }

    /// Notes that this program does work which cannot be foreseen: it runs code, hooks or plug-ins that are
    /// not followed. The safety net looks for damage only after a call with such a note.
    pub fn note_unseen_work(&mut self) {
        self.record(Effect::Unseen { program: self.name.into(), folder: self.cwd.clone() });
    }

    /// Notes that a limit kept the rest of a script from being read. The rest of the call is still followed.
    pub fn note_unread(&mut self, script: Option<&ScriptLine>, limit: Limit) {
        let outer = self.trace.enter_script(script);
        self.record(Effect::Unread(limit));
        self.trace.leave_script(outer);
    }

    pub fn launch(&mut self, launch: Launch) -> &mut Nested {
        let (cwd, stdin) = (self.cwd.clone(), self.stdin.clone());
        self.nested.push_mut(Nested {
            launch,
            dialect: Dialect::Bash,
            cwd,
            stdin,
            variables: Vec::new(),
            elsewhere: None,
            script: None,
        })
    }

    /// Follows the command that was started last now, for a program that goes on with its output or its status.
    pub fn wait(&mut self) -> Result<Finished, Limit> {
        self.view.world.budget.steps.spend(1)?;
        let finished = self.waiter.and_then(|waiter| waiter(self.trace, &mut self.view.overlay, &self.nested.pop()?));
        self.trace.set_actor(self.name.into(), self.cwd.clone());
        Ok(finished.unwrap_or_else(|| Finished::unknown(self)))
    }
}

/// Whether writing there leaves nothing behind.
pub fn is_sink(word: &str) -> bool {
    matches!(word, "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "/dev/fd/1" | "/dev/fd/2")
}

pub fn terminated(items: &[Value], end: &str) -> Value {
    Value::join(items, end).followed_by(if items.is_empty() { "" } else { end })
}
