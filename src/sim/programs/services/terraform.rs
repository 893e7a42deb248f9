//! What Terraform and its kin know beyond their command line: the workspace, the backend and saved plans.

use std::path::PathBuf;

use serde_json::Value as Tree;

use super::line::Line;
use super::{choices, documents};
use crate::model::effect::Clue;
use crate::model::value::Value;
use crate::sim::programs::process::Process;

/// Providers whose resources exist only in the state or on this machine.
const LOCAL_PROVIDERS: &[&str] = &["null", "random", "local", "terraform", "tls", "time", "archive", "docker", "kind"];
/// The keys of a backend's settings that name where the state is kept.
const BACKEND_KEYS: &[&str] = &["/bucket", "/key", "/prefix", "/workspaces/name", "/storage_account_name"];
/// The first line of what is remembered of a plan that destroys.
const DESTROYS: &str = "-destroy";

fn folder(process: &Process, line: &Line) -> PathBuf {
    let named = ["chdir", "working-dir", "terragrunt-working-dir"].into_iter().find_map(|option| line.value(option));
    process.target(&named.unwrap_or_else(|| ".".into())).path
}

/// The workspace, the folder and the backend, any of which people use to keep environments apart.
pub fn stored_clues(process: &Process, line: &Line, has_workspace: bool) -> Vec<Clue> {
    let named = |from: &str, value| Clue::Name { value, from: from.to_owned() };
    let folder = folder(process, line);
    let data = folder.join(process.variable("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into()).to_path());
    let mut clues = Vec::new();
    if !has_workspace && let Some(workspace) = process.view.read(&data.join("environment")) {
        clues.push(named("workspace", workspace.derive(workspace.trim())));
    }
    if let Ok(relative) = folder.strip_prefix(&process.view.world.project) {
        clues.push(named("folder", Value::from_path(relative)));
    }
    if choices::get(process, "terraform-backend").is_none()
        && let Some(state) = documents::read(process, &data.join("terraform.tfstate"))
    {
        let settings = state.pointer("/backend/config").unwrap_or(&Tree::Null);
        let values = BACKEND_KEYS.iter().filter_map(|key| documents::text_at(settings, key));
        clues.extend(values.map(|value| named("backend", value)));
    }
    if has_only_local_resources(process, &folder) == Some(true) {
        clues.push(named("provider", "local".into()));
    }
    clues
}

fn has_only_local_resources(process: &Process, folder: &std::path::Path) -> Option<bool> {
    let mut has_resource = false;
    for (name, _) in process.view.children(folder).ok()? {
        let path = folder.join(name);
        if path.extension().is_none_or(|extension| extension != "tf") {
            continue;
        }
        for line in process.view.read(&path)?.lines() {
            let mut words = line.split([' ', '\t', '"', '_']).filter(|word| !word.is_empty());
            match (words.next(), words.next()) {
                (Some("resource"), Some(provider)) if LOCAL_PROVIDERS.contains(&provider) => has_resource = true,
                (Some("resource" | "module"), Some(name)) if name != "=" && line.contains('{') => return Some(false),
                _ => {}
            }
        }
    }
    Some(has_resource)
}

fn plan_choice(process: &Process, line: &Line, file: &Value) -> String {
    format!("plan {}", process.target(&Value::from_path(folder(process, line)).descend(file)).named.display())
}

/// Remembers what `plan -out` was told, since the `apply` of that file is told nothing.
pub fn save_plan(process: &mut Process, line: &Line, clues: &[Clue]) {
    if let Some(file) = line.value("out") {
        let mode = Value::from(if line.holds("destroy") { DESTROYS } else { "" });
        let text = Value::join([&mode].into_iter().chain(clues.iter().map(Clue::value)), "\n");
        choices::set(process, &plan_choice(process, line, &file), text);
    }
}

pub struct SavedPlan {
    pub destroys: bool,
    pub clues: Vec<Clue>,
}

/// The plan that `apply` is given, if this call made it.
pub fn saved_plan(process: &Process, line: &Line) -> Option<SavedPlan> {
    let text = choices::get(process, &plan_choice(process, line, line.operands.last()?))?;
    let mut lines = text.lines();
    let destroys = lines.next() == Some(DESTROYS);
    let clues = lines.map(|name| Clue::Name { value: text.derive(name), from: "plan".to_owned() }).collect();
    Some(SavedPlan { destroys, clues })
}
