//! A Taskfile and those that it includes, and the task that a name stands for.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value as Tree;

use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::tasks::command::Fuel;
use crate::sim::tasks::document::{self, Document, strings};
use crate::sim::world::ScriptLine;

pub const NAMES: [&str; 8] = [
    "Taskfile.yml",
    "taskfile.yml",
    "Taskfile.yaml",
    "taskfile.yaml",
    "Taskfile.dist.yml",
    "taskfile.dist.yml",
    "Taskfile.dist.yaml",
    "taskfile.dist.yaml",
];

/// What reading an included file counts for, in bytes.
const COST_OF_A_FILE: usize = 8192;

pub struct Taskfile {
    pub document: Document,
    pub script: ScriptLine,
    /// Where its tasks are run.
    pub folder: Value,
    /// The file that includes this one, and the `vars` that it gives.
    pub includer: Option<(Rc<Taskfile>, Tree)>,
}

pub struct Task {
    pub file: Rc<Taskfile>,
    pub name: String,
    /// What the stars in its name stand for.
    pub matched: Option<String>,
}

impl Task {
    pub fn tree(&self) -> &Tree {
        &self.file.document.tree["tasks"][&self.name]
    }
}

impl Taskfile {
    /// `path` is the file or its folder.
    pub fn read(
        process: &Process,
        path: &Path,
        folder: Option<Value>,
        includer: Option<(Rc<Self>, Tree)>,
    ) -> Option<Rc<Self>> {
        let path = document::in_folder(process, path, &NAMES).unwrap_or_else(|| path.to_owned());
        let document = Document::read(process, &path)?;
        let (script, folder) = (document::script_at(process, &path), folder.unwrap_or_else(|| document.folder()));
        Some(Rc::new(Self { document, script, folder, includer }))
    }

    /// This file, then the one that includes it, and so on.
    pub fn outwards(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |file| file.includer.as_ref().map(|(includer, _)| includer))
    }

    pub fn find(self: &Rc<Self>, process: &Process, fuel: &Fuel, name: &str) -> Result<Option<Task>, Limit> {
        let task = self.search(process, fuel, name);
        // A search that has run out of fuel finds nothing, which must not pass for a missing task.
        fuel.spend(process.view.world, 0).map(|()| task)
    }

    fn search(self: &Rc<Self>, process: &Process, fuel: &Fuel, name: &str) -> Option<Task> {
        let tasks = || self.document.tree["tasks"].as_object().into_iter().flatten();
        fuel.spend(process.view.world, tasks().count() * limits::PART_BYTES).ok()?;
        let task = |name: &String, matched| Task { file: Rc::clone(self), name: name.clone(), matched };
        let named = tasks().find(|(own, tree)| *own == name || strings(&tree["aliases"]).contains(&name));
        let starred = |(own, _): (&String, _)| {
            let (start, end) = own.split_once('*')?;
            Some(task(own, Some(name.strip_prefix(start)?.strip_suffix(end)?.to_owned())))
        };
        named
            .map(|(own, _)| task(own, None))
            .or_else(|| self.find_included(process, fuel, name))
            .or_else(|| tasks().find_map(starred))
    }

    fn find_included(self: &Rc<Self>, process: &Process, fuel: &Fuel, name: &str) -> Option<Task> {
        if self.outwards().count() > limits::NESTING {
            return None;
        }
        let (start, rest) = name.split_once(':').unwrap_or((name, "default"));
        self.document.tree["includes"].as_object()?.iter().find_map(|(namespace, include)| {
            let inner = match () {
                () if include["flatten"] == "true" => name,
                () if namespace == start || strings(&include["aliases"]).contains(&start) => rest,
                () => return None,
            };
            let place = |text: &str| {
                self.document
                    .folder()
                    .descend(&text.replace("{{.TASKFILE_DIR}}", ".").replace("{{.ROOT_DIR}}", ".").into())
            };
            let path = process.target(&place(include.as_str().or(include["taskfile"].as_str())?)).path;
            let folder = include["dir"].as_str().map_or_else(|| self.folder.clone(), place);
            fuel.spend(process.view.world, COST_OF_A_FILE).ok()?;
            Self::read(process, &path, Some(folder), Some((Rc::clone(self), include["vars"].clone())))?
                .search(process, fuel, inner)
        })
    }
}
