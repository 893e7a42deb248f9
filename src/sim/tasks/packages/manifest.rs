//! One `package.json`, and the run of one of its scripts.

use std::path::Path;

use serde_json::Value as Tree;

use crate::model::effect::Writing;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process};
use crate::sim::tasks::command::{Command, Progress, Variables, with_arguments};
use crate::sim::tasks::document::{self, Document};

const MANIFEST: &str = "package.json";

pub struct Package(pub Document);

/// How scripts are run.
#[derive(Clone, Default)]
pub struct Invocation {
    pub arguments: Vec<Value>,
    /// The `pre` and `post` scripts are left out.
    pub skips_hooks: bool,
    pub variables: Variables,
}

impl Package {
    pub fn nearest(process: &Process) -> Option<Self> {
        Document::read(process, &document::nearest(process, &[MANIFEST])?).map(Self)
    }

    pub fn in_folder(process: &Process, folder: &Path) -> Option<Self> {
        Document::read(process, &folder.join(MANIFEST)).map(Self)
    }

    pub fn folder(&self) -> &Path {
        self.0.path.parent().unwrap_or(&self.0.path)
    }

    pub fn name(&self) -> &str {
        self.0.tree["name"].as_str().unwrap_or_default()
    }

    pub fn has(&self, script: &str) -> bool {
        self.0.tree["scripts"][script].is_string()
    }

    pub fn script_names(&self) -> impl Iterator<Item = &str> {
        self.0.tree["scripts"].as_object().into_iter().flatten().map(|(name, _)| &**name)
    }

    pub fn depends_on(&self, other: &Self) -> bool {
        ["dependencies", "devDependencies"].iter().any(|table| !self.0.tree[table][other.name()].is_null())
    }

    /// Follows a script between its `pre` and `post` scripts.
    pub fn run(&self, process: &mut Process, name: &str, how: &Invocation) -> Progress {
        if !self.has(name) {
            return Err(Halt::FAILS);
        } else if how.skips_hooks {
            return self.run_alone(process, name, how);
        }
        let bare = Invocation { arguments: Vec::new(), ..how.clone() };
        self.run_alone(process, &format!("pre{name}"), &bare)?;
        self.run_alone(process, name, how)?;
        self.run_alone(process, &format!("post{name}"), &bare)
    }

    /// Follows one script, if the package has it.
    pub fn run_alone(&self, process: &mut Process, name: &str, how: &Invocation) -> Progress {
        let Some(text) = self.0.tree["scripts"][name].as_str() else { return Ok(()) };
        // Wireit keeps the real command in a table of its own.
        let (table, text) = match self.0.tree["wireit"][name]["command"].as_str() {
            Some(command) if text == "wireit" => ("wireit", command),
            _ => ("scripts", text),
        };
        let text = with_arguments(&self.0.value(text), &how.arguments);
        let variables = [self.variables(process, name), how.variables.clone()].concat();
        Command::new(text, self.0.entry(process, table, name), &self.0.folder(), variables).run(process)
    }

    /// Writes the file anew with the scripts among assignments such as `scripts.test=jest`.
    pub fn set_scripts(&self, process: &mut Process, assignments: &[Value]) -> Progress {
        let mut scripts = self.0.tree["scripts"].as_object().cloned().unwrap_or_default();
        for (key, text) in assignments.iter().filter_map(|word| word.split_once('=')) {
            let name = key.strip_prefix("scripts.").or_else(|| key.strip_prefix("scripts[")?.strip_suffix(']'));
            scripts.extend(name.map(|name| (name.trim_matches(['"', '\'']).to_owned(), Tree::from(text))));
        }
        let mut tree = self.0.tree.as_object().cloned().ok_or(Halt::FAILS)?;
        tree.insert("scripts".to_owned(), scripts.into());
        let text = Value::join(assignments, " ").derive(format!("{:#}\n", Tree::from(tree)));
        Ok(process.write_stream(&Value::from_path(&self.0.path), Writing::Edit, &text.into())?)
    }

    fn variables(&self, process: &Process, script: &str) -> Variables {
        let own = ["name", "version"].map(|key| (format!("npm_package_{key}"), &self.0.tree[key]));
        let settings = self.0.tree["config"].as_object().into_iter().flatten();
        let settings = settings.map(|(key, value)| (format!("npm_package_config_{key}"), value));
        let text = |(name, value): (String, &Tree)| Some((name, Some(self.0.value(value.as_str()?))));
        let mut variables: Variables = own.into_iter().chain(settings).filter_map(text).collect();
        variables.push(("npm_lifecycle_event".to_owned(), Some(script.into())));
        variables.push(("npm_execpath".to_owned(), Some("npm".into())));
        variables.push(("INIT_CWD".to_owned(), Some(process.cwd.clone())));
        variables
    }
}
