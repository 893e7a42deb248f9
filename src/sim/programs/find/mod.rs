//! `find`.

mod expression;
mod parse;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;

use expression::{Action, Expression, File};

use super::process::{Halt, Outcome, Process, Status};
use crate::model::effect::{Effect, Naming, Syntax, Target, Writing};
use crate::model::limits::{self, Limit};
use crate::model::value::{Value, WILDCARD};
use crate::sim::world::{Kind, Links, View};

/// An action, by its place in the expression, and a file that reaches it.
type Hit = (usize, Value);

struct Find {
    roots: Vec<Value>,
    links: Links,
    expression: Expression,
}

pub fn run(process: &mut Process) -> Outcome {
    let (mut words, mut roots) = (process.args, Vec::new());
    let (mut links, mut regex_syntax) = (Links::Keep, Syntax::Basic);
    let is_flags = |word: &Value| {
        word.strip_prefix('-')
            .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "HLPEXxsd-".contains(c)))
    };
    // BSD's `find` takes these in clusters, and a folder after `-f`.
    loop {
        words = match words {
            [flag, root, rest @ ..] if *flag == "-f" => {
                roots.push(root.clone());
                rest
            }
            [flags, rest @ ..] if is_flags(flags) => {
                links = if flags.contains(['L', 'H']) { Links::Follow } else { links };
                regex_syntax = if flags.contains('E') { Syntax::Extended } else { regex_syntax };
                rest
            }
            _ => break,
        };
    }
    let (named, rest) = words
        .split_at(words.iter().take_while(|word| !word.starts_with('-') && **word != "(" && **word != "!").count());
    roots.extend_from_slice(named);
    if roots.is_empty() {
        roots.push(".".into());
    }
    let find = Rc::new(Find { roots, links, expression: Expression::parse(rest, regex_syntax)?.ok_or(Halt::FAILS)? });
    match find
        .expression
        .actions
        .iter()
        .find_map(|action| if let Action::Print(end) = action { Some(*end) } else { None })
    {
        Some(end) => {
            let find = Rc::clone(&find);
            process.print_later(end, move |view, cwd| {
                let is_printed =
                    |(action, _): &Hit| matches!(find.expression.actions.get(*action), Some(Action::Print(_)));
                Ok(find.hits(view, cwd)?.into_iter().filter(is_printed).map(|(_, file)| file).collect())
            });
        }
        None if find.expression.actions.iter().any(|action| matches!(action, Action::Describe)) => {
            process.print_unknown()
        }
        None => {}
    }
    if find.expression.actions.iter().any(|action| !matches!(action, Action::Print(_) | Action::Describe)) {
        let hits = find.hits(process.view, &process.cwd)?;
        if find.roots.iter().any(|root| !process.target(root).is_certain()) {
            process.note_unseen_work();
        }
        for (index, action) in find.expression.actions.iter().enumerate() {
            let files = hits.iter().filter(|(action, _)| *action == index).map(|(_, file)| file.clone().listed());
            act(process, action, &files.collect::<Vec<_>>())?;
        }
    }
    Ok(Status::Likely)
}

fn act(process: &mut Process, action: &Action, files: &[Value]) -> Result<(), Limit> {
    match action {
        Action::Print(_) | Action::Describe => {}
        Action::Write(file) => process.write(file, Writing::Whole),
        Action::Delete => {
            for file in files {
                let target = process.entry(file);
                // A folder goes only once it is empty, so the files are all that can be lost.
                if !process.view.is_folder(&target.path) {
                    process.record(Effect::Delete { target, naming: Naming::Listed, shred: false });
                }
            }
            // The folders that go are not modelled, so nothing later may count on them.
            process.view.world.allow_for_unseen_changes();
        }
        Action::Execute { command, is_batched: true, .. } if !files.is_empty() => {
            let words = command.iter().flat_map(|word| if *word == "{}" { files } else { std::slice::from_ref(word) });
            process.view.world.spend_words(files)?;
            process.start(words.take(limits::WORDS).cloned().collect::<Vec<_>>());
        }
        Action::Execute { command, is_in_folder, .. } => {
            for file in files {
                let folder = process.cwd.descend(&file.derive(file.rsplit_once('/').map_or(".", |(folder, _)| folder)));
                let item = if *is_in_folder { file.base_name().after("./") } else { file.clone() };
                let nested = process.start_replacing(command, "{}", &item)?;
                if *is_in_folder {
                    nested.cwd = folder;
                }
            }
        }
    }
    Ok(())
}

impl Find {
    fn hits(&self, view: &View, cwd: &Value) -> Result<Vec<Hit>, Limit> {
        let (mut hits, mut left) = (Vec::new(), limits::TREE_ENTRIES / self.expression.weight());
        let mut pending = VecDeque::new();
        for word in &self.roots {
            let root = view.target(cwd, word, self.links);
            if !root.is_certain() && !word.trim_end_matches('/').chars().all(|c| c == WILDCARD) && cwd.is_known() {
                for Target { path, .. } in view.possible_targets(cwd, word, self.links)? {
                    let Some(kind) = view.kind(&path) else { continue };
                    pending.push_back(File { cwd, spelled: Value::from_path(&path), path, kind, depth: 0 });
                }
            } else if !root.is_certain() {
                // Any folder could be meant, and the project is the one that matters.
                let project = view.world.project.clone();
                pending.push_back(File {
                    cwd,
                    spelled: Value::from_path(&project),
                    path: project,
                    kind: Kind::Folder,
                    depth: 0,
                });
            } else if let Some(kind) = view.kind(&root.path) {
                pending.push_back(File { cwd, spelled: word.clone(), path: root.path, kind, depth: 0 });
            }
        }
        while let Some(file) = pending.pop_front() {
            let evaluation = self.expression.evaluate(view, &file);
            hits.extend(evaluation.actions.into_iter().map(|action| (action, file.spelled.clone())));
            if file.kind != Kind::Folder
                || evaluation.is_pruned
                || !self.expression.goes_below(file.depth)
                || is_passed_over(view, &file)
            {
                continue;
            }
            let children = view.children(&file.path).ok().filter(|children| children.len() <= left);
            let Some(children) = children else {
                let rest = view.world.rest_of_listing("$(find …)");
                hits.extend((0..self.expression.actions.len()).map(|action| (action, rest.clone())));
                break;
            };
            left -= children.len();
            if view.obstacle(&file.path).is_some() {
                hits.extend(self.hits_in_unreadable(view, &file));
            }
            for (name, kind) in children {
                let spelled = file
                    .spelled
                    .derive(file.spelled.trim_end_matches('/'))
                    .followed_by("/")
                    .followed_by(&Value::from_path(&name));
                pending.push_back(File {
                    cwd,
                    spelled,
                    path: PathBuf::from_iter([file.path.as_os_str(), &name]),
                    kind,
                    depth: file.depth + 1,
                });
            }
        }
        Ok(hits)
    }

    /// What `find` may reach in a folder that monban cannot list. A search for certain names that
    /// merely comes across such a folder is as unable to enter it.
    fn hits_in_unreadable(&self, view: &View, folder: &File) -> Vec<Hit> {
        let spelled = folder.spelled.descend(&Value::unknown("*").after("./"));
        let path = folder.path.join("*");
        let file = File { cwd: folder.cwd, spelled, path, kind: Kind::File, depth: folder.depth + 1 };
        let evaluation = self.expression.evaluate(view, &file);
        if !evaluation.is_certain && folder.depth > 0 && !view.world.may_gain_access() {
            return Vec::new();
        }
        evaluation.actions.into_iter().map(|action| (action, file.spelled.clone())).collect()
    }
}

/// Build output is never walked. Of git's loose objects one sixteenth tells whether they are hit.
fn is_passed_over(view: &View, folder: &File) -> bool {
    let is_loose_objects = folder.path.parent().is_some_and(|parent| parent.ends_with(".git/objects"))
        && folder.path.file_name().is_some_and(|name| name.len() == 2 && !name.as_encoded_bytes().ends_with(b"0"));
    is_loose_objects
        || (folder.depth > 0 && view.world.is_named_as_build_output(&folder.path))
        || folder.path.starts_with("/proc")
}
