//! What a file in `tools/` can say about a tool. Each struct is one kind of TOML table, and each field is a key.

use super::query::Language;

/// Strings that the build has joined, each ending in a line break. One pointer loads faster than many.
#[derive(Clone, Copy)]
pub struct List(pub &'static str);

impl List {
    const EMPTY: Self = Self("");

    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.lines()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

/// One program, or several that are used alike.
///
/// A *condition*, here and in [`Verb`], is the name of an option that must be on, or `name=pattern` for its value.
pub struct Tool {
    /// In the syntax of [`crate::sim::programs::options`]. Long options that a target reads need not be listed,
    /// except under [`Syntax::OptionsFirst`].
    pub options: List,
    pub syntax: Syntax,
    /// Words that may stand before any verb, as in `gcloud beta run deploy`.
    pub prefixes: List,
    /// How many words of a verb that is not listed are quoted in a reason.
    pub verb_words: usize,
    /// Conditions under which no verb changes anything.
    pub dry_runs: List,
    /// Variables that hold the service's address. One on this machine is an emulator, so a run changes nothing.
    pub local_endpoints: List,
    /// Variables that hold more arguments. `VERB` in a name stands for the first operand.
    pub argument_variables: List,
    /// Conditions under which the tool itself says that it acts on production.
    pub production: List,
    /// Options that name a file which it writes.
    pub writes: List,
    /// The env files that it loads, the one that wins first. `ENVIRONMENT` stands for the first target's value.
    pub env_files: List,
    /// The gem that loads them. A project whose Gemfile lacks it loads none.
    pub env_gem: &'static str,
    /// Its target is a database, so destroying one that is named for tests is only a change.
    pub is_database: bool,
    /// What the operands of a verb say, unless the verb has its own answer.
    pub operand: Option<Operand>,
    /// What a verb that is not listed does. With `read`, the tool is then treated as any unknown program.
    pub otherwise: Does,
    /// The first is the one that chooses the environment.
    pub targets: &'static [Source],
    /// The first that fits counts.
    pub verbs: &'static [Verb],
}

impl Tool {
    pub const DEFAULT: Self = Self {
        options: List::EMPTY,
        syntax: Syntax::Usual,
        prefixes: List::EMPTY,
        verb_words: 1,
        dry_runs: List::EMPTY,
        local_endpoints: List::EMPTY,
        argument_variables: List::EMPTY,
        production: List::EMPTY,
        writes: List::EMPTY,
        env_files: List::EMPTY,
        env_gem: "",
        is_database: false,
        operand: None,
        otherwise: Does::Change,
        targets: &[],
        verbs: &[],
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Options stand anywhere, and one that is not listed has no value.
    Usual,
    /// The same, with one dash before long options.
    SingleDash,
    /// A long option that is not listed takes the next word, unless that is an option. For tools with thousands.
    Valued,
    /// The tool's options come before the verb, and a verb has options of its own.
    OptionsFirst,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Does {
    /// Changes nothing beyond this machine.
    Read,
    Connect,
    Change,
    /// A change whose only target is the live one, unless a name says otherwise.
    Deploy,
    Destroy,
}

/// Which of the operands after a verb say where it acts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    None,
    /// The first is the value of the tool's first target.
    Target,
    First,
    Last,
    All,
    /// All, and they are files or folders.
    Paths,
    /// Those that are the URL of a database.
    Urls,
    /// The first is a database in a local file.
    DatabaseFile,
}

/// One thing that says where a tool acts. Its value comes from the first of these fields that has one.
pub struct Source {
    pub is: Meaning,
    /// Long names, which may have wildcards.
    pub options: List,
    pub variables: List,
    /// The name under which a verb earlier in the call [`Selects`] it.
    pub choice: &'static str,
    /// The option that names a settings file in place of `files`.
    pub file_option: &'static str,
    /// TOML, JSON or YAML files, looked for from the current folder upwards.
    pub files: List,
    /// JSON pointers into that file. Those with `ENVIRONMENT` are used once the first target has a value.
    pub keys: List,
    pub default: &'static str,
    /// Code that finds the stored value, or what the chosen one stands for, where a file and a key cannot.
    pub stored: Option<Stored>,
}

impl Source {
    pub const DEFAULT: Self = Self {
        is: Meaning::Name,
        options: List::EMPTY,
        variables: List::EMPTY,
        choice: "",
        file_option: "",
        files: List::EMPTY,
        keys: List::EMPTY,
        default: "",
        stored: None,
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Name,
    Host,
    /// A database's URL, connection string or name.
    Address,
    Path,
    /// The path of Kubernetes objects or values. It says nothing when the first target is plainly for trials.
    Manifest,
    /// `key=value`, which counts if the key is one for an environment.
    Setting,
}

#[derive(Clone, Copy)]
pub enum Stored {
    KubeContext,
    KubeNamespace,
    Terraform,
    Pulumi,
    Gcloud,
    Azure,
    Firebase,
    Heroku,
}

pub struct Verb {
    /// Patterns for the first operands: words with wildcards, where `**` passes over any operands, and `$` is the end.
    /// With none, any command line fits.
    pub words: List,
    /// Patterns, one of which the last operand must fit.
    pub last: List,
    /// Conditions, one of which must hold.
    pub with: List,
    /// Conditions, none of which may hold.
    pub without: List,
    /// Something must be piped in, such as the answer to the tool's question.
    pub has_input: bool,
    /// Under [`Syntax::OptionsFirst`], the options after the verb, if they are not the tool's.
    pub options: List,
    pub does: Does,
    /// It acts on production whatever the target is called.
    pub is_production: bool,
    pub prints_secret: bool,
    /// It prints a Compose project with its variables filled in, which is a secret if an env file gives it any.
    pub prints_env_files: bool,
    /// It prints the remote file that the line names by a URL.
    pub prints_download: bool,
    /// It merges a pull request.
    pub merges: bool,
    /// The last operand is a local folder, from which all that the source lacks is deleted.
    pub mirrors_here: bool,
    pub operand: Option<Operand>,
    /// The program whose file describes the rest of the line.
    pub continues_as: &'static str,
    pub plan: Option<Plan>,
    pub selects: Option<&'static Selects>,
    pub query: Option<&'static Query>,
    pub runs: Option<&'static Runs>,
    /// It does nothing besides [`Self::runs`], so it only reads if that command only looks.
    pub only_runs: bool,
}

impl Verb {
    pub const DEFAULT: Self = Self {
        words: List::EMPTY,
        last: List::EMPTY,
        with: List::EMPTY,
        without: List::EMPTY,
        has_input: false,
        options: List::EMPTY,
        does: Does::Change,
        is_production: false,
        prints_secret: false,
        prints_env_files: false,
        prints_download: false,
        merges: false,
        mirrors_here: false,
        operand: None,
        continues_as: "",
        plan: None,
        selects: None,
        query: None,
        runs: None,
        only_runs: false,
    };
}

/// What a verb does with a Terraform plan in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Saves,
    Applies,
}

/// A verb switches a target for the rest of the call, to the value of one of `options`, or else to its first operand.
pub struct Selects {
    pub choice: &'static str,
    pub options: List,
    /// What the tool puts before that value.
    pub prefix: &'static str,
    pub default: &'static str,
}

impl Selects {
    pub const DEFAULT: Self = Self { choice: "", options: List::EMPTY, prefix: "", default: "" };
}

/// Where a verb takes the statements that it sends. With none of these given, it reads the standard input.
pub struct Query {
    pub language: Language,
    pub options: List,
    /// Options that name a file of statements.
    pub files: List,
    pub operands: QueryOperands,
}

impl Query {
    pub const DEFAULT: Self =
        Self { language: Language::Sql, options: List::EMPTY, files: List::EMPTY, operands: QueryOperands::None };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QueryOperands {
    None,
    Text,
    Files,
}

/// A verb runs a command: the value of one of `options`, or else what follows `--`, or else its operands.
pub struct Runs {
    pub on: Place,
    pub options: List,
    /// Operands before the command. The first names the machine.
    pub skips: usize,
    /// The program, where the operands are only its arguments.
    pub program: &'static str,
    /// The words are joined and given to a shell.
    pub is_shell_text: bool,
    /// The command finds secrets in its environment, whose values monban does not know.
    pub has_secrets: bool,
}

impl Runs {
    pub const DEFAULT: Self =
        Self { on: Place::Here, options: List::EMPTY, skips: 0, program: "", is_shell_text: false, has_secrets: false };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// This machine, with the settings of the tool's target.
    Here,
    Host,
    /// A pod, a dyno or the like, which shares no files with this machine.
    Platform,
    /// A running Docker container, by its name.
    Container,
    /// A new Docker container, by its image.
    Image,
    ComposeService,
}
