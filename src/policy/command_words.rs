//! A command's words, sorted into options and operands, so that a rule does not mistake one for the other.

/// What is known about the options of a program, or of one of its subcommands.
struct Syntax {
    programs: &'static [&'static str],
    subcommands: &'static [&'static str],
    /// The short options that take a value.
    short_values: &'static str,
    long_values: &'static [&'static str],
    /// Pairs of another spelling and the usual one.
    aliases: &'static [(&'static str, &'static str)],
}

const ANY: Syntax = Syntax { programs: &[], subcommands: &[], short_values: "", long_values: &[], aliases: &[] };
const FORCE: (&str, &str) = ("-f", "--force");
const DRY_RUN: (&str, &str) = ("-n", "--dry-run");
const HELP: (&str, &str) = ("-h", "--help");

/// The first row that has the program and the subcommand holds. A row with no subcommands is for all others.
#[rustfmt::skip]
static SYNTAXES: &[Syntax] = &[
    Syntax { programs: &["git"], subcommands: &["commit"], short_values: "mFCct", long_values: &["--date", "--fixup", "--squash", "--trailer", "--reuse-message"],
        aliases: &[("-n", "--no-verify"), ("--no-veri", "--no-verify"), ("--no-verif", "--no-verify"), ("-a", "--all"), ("-m", "--message"), ("-s", "--signoff"), HELP] },
    Syntax { programs: &["git"], subcommands: &["push"], short_values: "o", long_values: &["--push-option", "--repo"],
        aliases: &[FORCE, DRY_RUN, ("--no-veri", "--no-verify"), ("--no-verif", "--no-verify"), ("-d", "--delete"), ("-u", "--set-upstream"), HELP] },
    Syntax { programs: &["git"], subcommands: &["add", "clean", "mv", "rm", "prune"], short_values: "e", aliases: &[FORCE, DRY_RUN, ("-A", "--all"), HELP], ..ANY },
    Syntax { programs: &["git"], subcommands: &["merge", "tag", "stash", "notes"], short_values: "mFX", aliases: &[FORCE, HELP], ..ANY },
    Syntax { programs: &["git"], subcommands: &["rebase"], short_values: "xXs", aliases: &[("-i", "--interactive"), HELP], ..ANY },
    Syntax { programs: &["git"], subcommands: &["branch", "checkout", "switch", "worktree"], aliases: &[FORCE, HELP], ..ANY },
    Syntax { programs: &["git"], short_values: "CcSG", long_values: &["--git-dir", "--work-tree", "--namespace"], aliases: &[HELP], ..ANY },
    Syntax { programs: &["npm", "pnpm", "yarn", "bun"], short_values: "CFm", long_values: &["--prefix", "--workspace", "--registry", "--access", "--otp", "--cwd", "--dir"],
        aliases: &[FORCE, ("-g", "--global"), HELP], ..ANY },
    Syntax { programs: &["cargo"], subcommands: &["publish"], short_values: "pFjZ", long_values: &["--package", "--registry", "--token"], aliases: &[DRY_RUN, HELP] },
    Syntax { programs: &["cargo"], short_values: "pFjZ", long_values: &["--package", "--bin", "--example", "--test", "--features", "--manifest-path"], aliases: &[HELP], ..ANY },
    Syntax { programs: &["make", "gmake"], short_values: "CfIoW", long_values: &["--directory"],
        aliases: &[DRY_RUN, ("--just-print", "--dry-run"), ("--recon", "--dry-run"), HELP], ..ANY },
    Syntax { programs: &["just", "task"], short_values: "dt", long_values: &["--show", "--summary"], aliases: &[DRY_RUN, ("--dry", "--dry-run"), HELP], ..ANY },
    Syntax { programs: &["kubectl", "oc", "helm"], short_values: "nflocL", long_values: &["--namespace", "--context", "--kube-context", "--selector", "--filename", "--values", "--set"],
        aliases: &[("-n", "--namespace"), ("-A", "--all-namespaces"), HELP], ..ANY },
    Syntax { programs: &["docker", "podman"], subcommands: &["run", "exec", "create", "build"], short_values: "evpwuhlf", long_values: &["--env", "--volume", "--network", "--entrypoint"], aliases: &[] },
    Syntax { programs: &["docker", "podman", "docker-compose"], short_values: "Hp", long_values: &["--context", "--project-name", "--profile"], aliases: &[HELP], ..ANY },
    Syntax { programs: &["gh", "glab"], short_values: "RtbFBHlq", long_values: &["--repo", "--base", "--head", "--jq", "--json"], aliases: &[HELP], ..ANY },
    Syntax { programs: &["terraform", "tofu", "terragrunt"], long_values: &["-var", "-var-file", "-out", "-target"], aliases: &[("-help", "--help"), HELP], ..ANY },
    Syntax { programs: &["rsync"], short_values: "ef", aliases: &[DRY_RUN], ..ANY },
    Syntax { programs: &["rm"], aliases: &[FORCE, ("-r", "--recursive"), ("-R", "--recursive")], ..ANY },
    Syntax { programs: &["pip", "pip3", "uv", "poetry", "twine", "gem", "pulumi", "vercel", "fly", "wrangler", "prisma"], aliases: &[HELP], ..ANY },
];

/// Long options that take a value in whatever program has them.
#[rustfmt::skip]
const USUAL_VALUES: [&str; 20] = [
    "--message", "--title", "--body", "--description", "--comment", "--reason", "--notes", "--name", "--label", "--tag",
    "--author", "--grep", "--search", "--filter", "--format", "--output", "--file", "--config", "--exclude", "--include",
];

/// Programs whose first operand is always their subcommand.
const STRICT: [&str; 2] = ["git", "cargo"];

/// In `make help deploy` and `rm help`, the word `help` is only one of several targets.
const OPERANDS_ARE_TARGETS: [&str; 6] = ["make", "gmake", "just", "task", "rsync", "rm"];

/// Programs that run each of their operands, as in `make build deploy`.
const OPERANDS_ARE_GOALS: [&str; 3] = ["make", "gmake", "task"];

/// The goals of a command whose program takes several, and none for any other.
pub fn goals<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    if !OPERANDS_ARE_GOALS.contains(&program) {
        return Vec::new();
    }
    CommandWords::of(program, arguments).operands.into_iter().filter(|word| !word.contains('=')).collect()
}

#[derive(Debug)]
pub struct Opt<'a> {
    /// In its usual spelling.
    pub name: String,
    pub value: Option<&'a str>,
    /// The word that it came in.
    pub word: &'a str,
}

#[derive(Debug, Default)]
pub struct CommandWords<'a> {
    pub options: Vec<Opt<'a>>,
    pub operands: Vec<&'a str>,
    /// How many of the operands stand before a `--`.
    own_operands: Option<usize>,
    pub starts_with_subcommand: bool,
    has_help_subcommand: bool,
}

impl<'a> CommandWords<'a> {
    pub fn of(program: &str, arguments: &[&'a str]) -> Self {
        let syntax_of = |subcommand: Option<&&str>| {
            let fits = |row: &Syntax| {
                row.subcommands.is_empty() || subcommand.is_some_and(|name| row.subcommands.contains(name))
            };
            SYNTAXES.iter().find(|row| row.programs.contains(&program) && fits(row))
        };
        let mut syntax = syntax_of(None);
        let mut words = Self {
            starts_with_subcommand: STRICT.contains(&program),
            has_help_subcommand: syntax.is_some() && !OPERANDS_ARE_TARGETS.contains(&program),
            ..Self::default()
        };
        let mut rest = arguments.iter().copied();
        while let Some(word) = rest.next() {
            if word == "--" {
                words.own_operands = Some(words.operands.len());
                words.operands.extend(&mut rest);
            } else if word.len() > 1 && word.starts_with('-') {
                words.add_options(word, &mut rest, syntax);
            } else if !(program == "cargo" && word.starts_with('+')) {
                words.operands.push(word);
                syntax = syntax_of(words.operands.first());
            }
        }
        words
    }

    fn add_options(&mut self, word: &'a str, rest: &mut impl Iterator<Item = &'a str>, known: Option<&Syntax>) {
        let syntax = known.unwrap_or(&ANY);
        let mut add = |name: &str, value| {
            let usual = syntax.aliases.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| usual);
            self.options.push(Opt { name: usual.to_owned(), value, word });
        };
        // Terraform's long options have one dash, and an unknown program's may.
        let has_bundles = known.is_some() && syntax.long_values.iter().all(|name| name.starts_with("--"));
        if word.starts_with("--") || !has_bundles || word.contains(['*', '?', '[']) {
            return match word.split_once('=') {
                Some((name, value)) => add(name, Some(value)),
                None if syntax.long_values.contains(&word) || USUAL_VALUES.contains(&word) => add(word, rest.next()),
                None => add(word, None),
            };
        }
        for (at, letter) in word.char_indices().skip(1) {
            if syntax.short_values.contains(letter) {
                let attached = word[at + letter.len_utf8()..].trim_start_matches('=');
                return add(&format!("-{letter}"), if attached.is_empty() { rest.next() } else { Some(attached) });
            }
            add(&format!("-{letter}"), None);
        }
    }

    /// The operands that follow a `--`, which another program may take for its options.
    pub fn passed_on(&self) -> &[&'a str] {
        self.own_operands.and_then(|own| self.operands.get(own..)).unwrap_or_default()
    }

    pub fn asks_for_help(&self) -> bool {
        self.options.iter().any(|option| option.name == "--help")
            || (self.has_help_subcommand && self.operands.first() == Some(&"help"))
    }

    pub fn is_dry_run(&self) -> bool {
        let is_about_it = |option: &&Opt| matches!(&*option.name, "--dry-run" | "--dryrun" | "--no-dry-run");
        self.options.iter().rfind(is_about_it).is_some_and(|option| {
            option.name != "--no-dry-run" && !matches!(option.value, Some("false" | "none" | "0" | "no"))
        })
    }
}
