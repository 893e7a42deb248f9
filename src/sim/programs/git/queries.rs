//! The subcommands that only print: the ones whose output is worked out, and the ones that show files.

use std::path::PathBuf;

use super::invocation::Git;
use crate::model::effect::{Filter, Pathspec, Repo, Stage, Syntax, Writing};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::sim::programs::grep::Search;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::{GitOutput, Head, Printed, View};

const GREP: &str = "e= f= i|ignore-case w|word-regexp v|invert-match F|fixed-strings E|extended-regexp P|perl-regexp G|basic-regexp
    l|files-with-matches|name-only L|files-without-match c|count q|quiet z|null A|after-context= B|before-context= C|context= m|max-count=
    max-depth= threads= untracked no-index no-exclude-standard exclude-standard";

const SHOW: &str = "p|u|patch L= S= G= n= output= contents= no-index stat=? z e|t cached|staged binary diff-filter=
    name-only|name-status|numstat|shortstat|quiet|s|no-patch";

/// What stands for a list that cannot be made.
fn unknown_list(cause: Cause) -> Result<Vec<Value>, Limit> {
    match cause {
        Cause::Limit(limit) => Err(limit),
        _ => Ok(vec![Value::unknown("$(git …)")]),
    }
}

/// The tracked files that are missing from the work tree.
fn deleted_files(view: &View, repo: &Repo, paths: &Pathspec) -> Result<Vec<PathBuf>, Cause> {
    // What the call itself has deleted is not among the changes on disk.
    let mut files = match view.overlay.size() {
        0 => Vec::from_iter(view.changed_files(repo, paths, false)?),
        _ => view.tracked_files(repo, paths)?,
    };
    files.retain(|file| view.kind(&repo.top.join(file)).is_none());
    Ok(files)
}

impl Git<'_, '_, '_> {
    pub(super) fn rev_parse(&mut self) -> Outcome {
        let parsed = self.parse_some(
            "abbrev-ref=? symbolic-full-name show-toplevel show-cdup git-dir|absolute-git-dir q|quiet verify short=?",
        )?;
        let repo = self.needs_repo()?;
        let is_head = matches!(&*parsed.operands, [name] if *name == "HEAD" || *name == "@");
        let printed = match parsed.last_of("abbrev-ref symbolic-full-name show-toplevel git-dir") {
            _ if !parsed.unknown.is_empty() || !self.process.cwd.is_known() => return Ok(Status::Unknown),
            Some(_) if is_head && parsed.has("abbrev-ref") => self.branch_here().unwrap_or_else(|| "HEAD".into()),
            Some("symbolic-full-name") if is_head => {
                self.branch_here().map_or_else(|| "HEAD".into(), |name| name.after("refs/heads/"))
            }
            Some("show-toplevel") => Value::from_path(repo.top),
            Some("git-dir") => Value::from_path(repo.git_dir),
            // An object's name is one that no branch or file has.
            None if !parsed.has("verify show-cdup") => Value::fresh(),
            _ => return Ok(Status::Unknown),
        };
        self.process.print_lines(&[printed]);
        Ok(Status::Success)
    }

    pub(super) fn symbolic_ref(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse_some("short q|quiet d|delete m=")?, self.needs_repo()?);
        let full = match &*parsed.operands {
            [name] if *name == "HEAD" => self.branch_here().ok_or(Halt::FAILS)?.after("refs/heads/"),
            [name] => self.process.view.symbolic_ref(&repo, name).ok_or(Halt::Ends(Status::Unknown))?,
            [name, target] if *name == "HEAD" => {
                super::switch::move_head(
                    self.process.view,
                    &repo,
                    Head::Branch(target.derive(target.trim_start_matches("refs/heads/"))),
                );
                return Ok(Status::Likely);
            }
            _ => return Ok(Status::Unknown),
        };
        let short = if parsed.has("short") {
            full.strip_prefix("refs/heads/").or(full.strip_prefix("refs/remotes/"))
        } else {
            None
        };
        self.process.print_lines(&[full.derive(short.unwrap_or(&full))]);
        Ok(Status::Success)
    }

    pub(super) fn for_each_ref(&mut self) -> Outcome {
        let parsed = self.parse_some("format= sort=")?;
        if let Some(format) = parsed.value("format")
            && parsed.unknown.is_empty()
            && !parsed.operands.is_empty()
        {
            self.print_refs(&parsed.operands, Some(format))?;
        }
        Ok(Status::Likely)
    }

    /// With no format, as `git branch` lists them.
    pub(super) fn print_refs(&mut self, patterns: &[Value], format: Option<&Value>) -> Result<(), Halt> {
        let (repo, patterns, format) = (self.needs_repo()?, patterns.to_vec(), format.cloned());
        self.process.print_later("\n", move |view, _| {
            let head = view.head(&repo);
            let is_chosen = |name: &String| {
                patterns
                    .iter()
                    .any(|wanted| pattern::matches(wanted, name) || std::path::Path::new(name).starts_with(&**wanted))
            };
            let line = |name: String| {
                let short = name.splitn(3, '/').last().unwrap_or_default();
                let mark = if head == Head::Branch(short.into()) { "* " } else { "  " };
                let line = format.as_ref().map_or(format!("{mark}{short}"), |format| {
                    format.replace("%(refname:short)", short).replace("%(refname)", &name)
                });
                if line.contains("%(") { Value::unknown("$(git …)") } else { line.into() }
            };
            let names = match view.refs_under(&repo, "refs/") {
                Ok(names) => names,
                Err(cause) => return unknown_list(cause),
            };
            let known = names.into_iter().map(|rest| format!("refs/{rest}")).filter(is_chosen).map(line);
            // The branch that a program has moved to may be one more.
            Ok(known
                .chain(
                    matches!(&head, Head::Branch(name) if !name.is_known()).then(|| Value::unknown("HEAD").after("* ")),
                )
                .collect())
        });
        Ok(())
    }

    pub(super) fn ls_files(&mut self) -> Outcome {
        let parsed =
            self.parse_some("z c|cached o|others i|ignored m|modified d|deleted exclude-standard error-unmatch")?;
        let repo = self.needs_repo()?;
        if !parsed.unknown.is_empty() {
            return Ok(Status::Unknown);
        }
        let paths =
            self.pathspec(&repo, &if parsed.operands.is_empty() { vec![".".into()] } else { parsed.operands.clone() });
        let (here, status) = (
            self.process.target(&".".into()).path,
            if parsed.has("error-unmatch") { Status::Unknown } else { Status::Success },
        );
        let end = if parsed.has("z") { "\0" } else { "\n" };
        let list = move |view: &View| {
            let mut files =
                if parsed.has("c") || !parsed.has("o m d") { view.tracked_files(&repo, &paths)? } else { Vec::new() };
            if parsed.has("m") {
                files.extend(view.changed_files(&repo, &paths, false)?);
            }
            if parsed.has("d") {
                files.extend(deleted_files(view, &repo, &paths)?);
            }
            if parsed.has("o") {
                let ignored = parsed.has("i") || !parsed.has("exclude-standard");
                files.extend(view.untracked_files(&Stage {
                    repo: repo.clone(),
                    paths: paths.clone(),
                    untracked: true,
                    ignored,
                })?);
            }
            let whole = files
                .iter()
                .map(|relative| repo.top.join(relative))
                .filter(|path| !parsed.has("i") || view.is_ignored(path));
            Ok(whole.map(|path| Value::from_path(path.strip_prefix(&here).unwrap_or(&path))).collect())
        };
        self.process.print_later(end, move |view, _| list(view).or_else(unknown_list));
        Ok(status)
    }

    pub(super) fn grep(&mut self) -> Outcome {
        let parsed = self.parse_some(GREP)?;
        let syntax = match parsed.last_of("F E P G") {
            Some("F") => Syntax::Fixed,
            Some("E" | "P") => Syntax::Extended,
            _ => Syntax::Basic,
        };
        let skips_ignored = parsed.has("untracked exclude-standard") && !parsed.has("no-exclude-standard");
        let mut search = Search::new(self.process, &parsed, syntax, None)?;
        // Besides paths, the operands may be revisions and patterns for paths.
        let (only, mut paths): (Vec<_>, Vec<_>) = search.paths.into_iter().partition(|word| word.contains('*'));
        paths.retain(|word| self.process.view.kind(&self.process.target(word).path).is_some());
        let only =
            only.iter().filter(|word| !word.starts_with(':')).map(|word| word.base_name().into_string()).collect();
        search.filter =
            Some(Filter { only_tracked: !parsed.has("untracked no-index"), skips_ignored, only, ..Filter::default() });
        search.paths = paths.into_iter().map(Value::listed).collect();
        search.run(self.process)
    }

    /// Given two paths of which one is outside the checkout, `git diff` compares them as `diff` does.
    fn leaves_checkout(&self, operands: &[Value]) -> bool {
        let is_outside = |word| self.repo().is_none_or(|repo| !self.process.entry(word).path.starts_with(repo.top));
        operands.len() == 2 && operands.iter().any(is_outside)
    }

    /// A `git diff` of the work tree against the index or the last commit is a patch of its edits.
    fn print_edits(&mut self, parsed: &ParsedArgs) {
        let staged = parsed.operands.first().is_some_and(|first| *first == "HEAD");
        let words = parsed.after(usize::from(staged));
        let is_path = |word| self.process.view.kind(&self.process.entry(word).path).is_some();
        let are_paths =
            parsed.before_dashes.map_or_else(|| words.iter().all(is_path), |count| count == usize::from(staged));
        if are_paths
            && !parsed.has("cached")
            && let Some(repo) = self.repo()
        {
            let (paths, content) =
                (self.pathspec(&repo, words), Printed::Edits { staged, binary: parsed.has("binary") });
            self.print_output(GitOutput { repo, paths, content }, parsed.value("output"));
        }
    }

    /// The subcommands that may print a file that they are given.
    pub(super) fn show(&mut self, subcommand: &str) -> Outcome {
        let parsed = self.parse_some(SHOW)?;
        parsed.value("contents").into_iter().for_each(|file| _ = self.process.read(file));
        parsed.value("output").into_iter().for_each(|file| self.process.write(file, Writing::Whole));
        let is_quiet =
            (subcommand == "log" || parsed.has("stat name-only") || (subcommand == "cat-file" && parsed.has("e")))
                && !parsed.has("p");
        let is_all_paths = parsed.operands.is_empty() || parsed.before_dashes == Some(0);
        let wants_deleted = parsed.value("diff-filter").is_some_and(|kinds| *kinds == "D") && !parsed.has("cached");
        let lists_edits = subcommand == "diff"
            && (wants_deleted || !parsed.has("diff-filter"))
            && is_all_paths
            && parsed.unknown.is_empty()
            && self.args.iter().any(|word| *word == "--name-only");
        if lists_edits
            && !self.process.view.world.has_unseen_changes()
            && let Some(repo) = self.repo()
        {
            let paths = self.pathspec(&repo, &parsed.operands);
            let list = move |view: &View, _: &Value| {
                let files = match wants_deleted {
                    true => deleted_files(view, &repo, &paths),
                    false => view.changed_files(&repo, &paths, false).map(Vec::from_iter),
                };
                files.map_or_else(unknown_list, |files| Ok(files.iter().map(Value::from_path).collect()))
            };
            self.process.print_later(if parsed.has("z") { "\0" } else { "\n" }, list);
        }
        let is_plain_diff = parsed.has("no-index") || (subcommand == "diff" && self.leaves_checkout(&parsed.operands));
        if is_quiet {
            return Ok(Status::Unknown);
        } else if subcommand == "diff" && !is_plain_diff {
            self.print_edits(&parsed);
        }
        for word in &parsed.operands {
            match word.split_once(':') {
                Some((_, path))
                    if matches!(subcommand, "show" | "cat-file" | "diff")
                        && !path.starts_with(['!', '(', '^', '/']) =>
                {
                    let top =
                        if path.starts_with("./") { None } else { self.repo().map(|repo| Value::from_path(repo.top)) };
                    self.process.read(&top.unwrap_or_else(|| ".".into()).descend(&word.derive(path)));
                }
                _ if is_plain_diff || subcommand == "hash-object" => self.process.read_tree(word, Filter::default()),
                // Git shows only what it tracks, and that is dear to find out.
                _ => {
                    let filter = Filter { only_tracked: true, ..Filter::default() };
                    let target = self.process.target(word);
                    if self.process.view.content(&target.path).is_some() {
                        self.process.record(crate::model::effect::Effect::Search { target, filter, needle: None });
                    }
                }
            }
        }
        Ok(Status::Unknown)
    }
}
