//! The target that a tool has been set to: a context, a workspace, a project. Files are read, never run.

use std::path::PathBuf;

use crate::model::effect::Clue;
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::programs::options::ParsedArgs;

/// A choice that the call has made is kept as a file that no disk has.
fn choice_file(kind: &str) -> PathBuf {
    PathBuf::from("/dev/fd/choices").join(kind)
}

/// Remembers `kubectl config use-context` and its kin for the rest of the call.
pub fn note_choice(process: &mut Process, parsed: &ParsedArgs) {
    let words: Vec<&str> = parsed.operands.iter().map(|word| &**word).collect();
    let kind = match (process.name, &*words) {
        ("kubectl", ["config", "use-context" | "use", _]) | ("kubectx", [_]) => "kube",
        ("terraform" | "tofu", ["workspace", "select" | "new", _]) => "workspace",
        ("pulumi", ["stack", "select" | "init", _]) => "stack",
        ("gcloud", ["config", "set", "project" | "core/project", _] | ["config", "configurations", "activate", _]) => {
            "gcloud"
        }
        ("firebase", ["use", _]) => "firebase",
        _ => return,
    };
    process.view.fill(&choice_file(kind), parsed.operands.last().cloned().unwrap_or_default().into());
}

fn chosen(process: &Process, kind: &str, from: &str, stored: impl FnOnce() -> Option<Value>) -> Option<Clue> {
    let value = process.view.read(&choice_file(kind)).or_else(stored)?;
    Some(Clue::Name { value, from: from.to_owned() })
}

fn read(process: &Process, path: &Value) -> Option<Value> {
    process.view.read(&process.target(path).path)
}

fn in_home(process: &Process, path: &str) -> Option<Value> {
    Some(process.variable("HOME")?.descend(&path.into()))
}

/// The value on the first line that is `key: value` or `key = value`, quoted or not.
fn value_of(text: &Value, key: &str) -> Option<Value> {
    let value = text.lines().find_map(|line| {
        let rest = line.trim_start_matches(['\u{feff}', ' ', '\t', '"']).strip_prefix(key)?;
        rest.trim_start_matches(['"', ' ']).strip_prefix([':', '='])
    });
    Some(text.derive(value?.split(" #").next()?.trim().trim_matches(['"', '\'', ','])))
        .filter(|value| !value.is_empty())
}

pub fn kube_context(process: &Process, parsed: &ParsedArgs) -> Option<Clue> {
    chosen(process, "kube", "current-context", || {
        let files = parsed
            .value("kubeconfig")
            .cloned()
            .or_else(|| process.variable("KUBECONFIG"))
            .or_else(|| in_home(process, ".kube/config"))?;
        let context =
            files.split(':').find_map(|file| value_of(&read(process, &files.derive(file))?, "current-context"));
        context.or_else(|| Some(files.base_name()))
    })
}

pub fn terraform_workspace(process: &Process, parsed: &ParsedArgs) -> Option<Clue> {
    let folder = parsed.value("chdir").cloned().unwrap_or_else(|| ".".into());
    let data = process.variable("TF_DATA_DIR").unwrap_or_else(|| ".terraform".into());
    let stored =
        || read(process, &folder.descend(&data).followed_by("/environment")).map(|name| name.derive(name.trim()));
    // Without workspaces, people keep each environment in a folder of its own.
    chosen(process, "workspace", "workspace", stored).or_else(|| {
        let path = process.target(&folder).path;
        let value = Value::from_path(path.strip_prefix(&process.view.world.project).ok()?);
        Some(Clue::Name { value, from: "folder".to_owned() })
    })
}

pub fn pulumi_stack(process: &Process, _: &ParsedArgs) -> Option<Clue> {
    chosen(process, "stack", "stack", || None)
}

pub fn gcloud_project(process: &Process, _: &ParsedArgs) -> Option<Clue> {
    chosen(process, "gcloud", "project", || {
        let folder = process.variable("CLOUDSDK_CONFIG").or_else(|| in_home(process, ".config/gcloud"))?;
        let active = read(process, &folder.descend(&"active_config".into())).unwrap_or_else(|| "default".into());
        value_of(&read(process, &folder.followed_by("/configurations/config_").followed_by(active.trim()))?, "project")
    })
}

pub fn fly_app(process: &Process, _: &ParsedArgs) -> Option<Clue> {
    chosen(process, "fly", "fly.toml", || value_of(&read(process, &"fly.toml".into())?, "app"))
}

pub fn firebase_project(process: &Process, _: &ParsedArgs) -> Option<Clue> {
    chosen(process, "firebase", ".firebaserc", || {
        let settings: serde_json::Value = serde_json::from_str(&read(process, &".firebaserc".into())?).ok()?;
        Some(settings.pointer("/projects/default")?.as_str()?.into())
    })
}
