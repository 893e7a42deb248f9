//! The targets that tools keep in files of their own: a context, a workspace, a project. Files are read, never run.

use std::path::PathBuf;

use serde_json::Value as Tree;
use sha1::{Digest, Sha1};

use super::documents::{self, in_home, nearest, text_at};
use super::line::Line;
use super::tool::Stored;
use super::{address, choices, terraform};
use crate::model::effect::Clue;
use crate::model::value::Value;
use crate::sim::programs::process::Process;

/// The stored target, or with `chosen` all else that the stored settings say of that one.
/// `environment` is the value of the tool's first target.
pub fn clues(
    process: &Process,
    line: &Line,
    stored: Stored,
    chosen: Option<&Value>,
    environment: Option<&Value>,
) -> Vec<Clue> {
    let clues = match stored {
        Stored::KubeContext => kube_context(process, line, chosen),
        Stored::Terraform => Some(terraform::stored_clues(process, line, chosen.is_some())),
        Stored::Azure => azure_subscription(process, chosen),
        Stored::Firebase => firebase_project(process, chosen),
        Stored::Gcloud => gcloud_project(process, line, chosen),
        _ if chosen.is_some() => None,
        Stored::KubeNamespace => kube_namespace(process, line, environment),
        Stored::Pulumi => pulumi_stack(process, line),
        Stored::Heroku => heroku_app(process, line),
    };
    clues.unwrap_or_default()
}

fn named(from: &str, value: Value) -> Vec<Clue> {
    vec![Clue::Name { value, from: from.to_owned() }]
}

/// The folder that a variable names, or else the one in the home folder.
fn settings_folder(process: &Process, variable: &str, usual: &str) -> Option<PathBuf> {
    process.variable(variable).map(|folder| process.target(&folder).path).or_else(|| in_home(process, usual))
}

fn kubeconfig_paths(process: &Process, line: &Line) -> Vec<Value> {
    let given = line.value("kubeconfig").or_else(|| process.variable("KUBECONFIG"));
    let list = given.or_else(|| in_home(process, ".kube/config").map(Value::from_path)).unwrap_or_default();
    list.split(':').filter(|path| !path.is_empty()).map(|path| list.derive(path)).collect()
}

fn kubeconfigs(process: &Process, line: &Line) -> Vec<Tree> {
    let paths = kubeconfig_paths(process, line);
    paths.iter().filter_map(|path| documents::read(process, &process.target(path).path)).collect()
}

/// A field of the context or cluster with this name.
fn kube_field(configs: &[Tree], kind: &str, name: &str, field: &str) -> Option<Value> {
    let mut entries = configs.iter().filter_map(|config| config.get(format!("{kind}s"))?.as_array()).flatten();
    text_at(entries.find(|entry| entry.get("name").is_some_and(|own| own == name))?, &format!("/{kind}/{field}"))
}

fn kube_context(process: &Process, line: &Line, chosen: Option<&Value>) -> Option<Vec<Clue>> {
    let configs = kubeconfigs(process, line);
    let current = || configs.iter().find_map(|config| text_at(config, "/current-context"));
    let mut clues = Vec::new();
    if let Some(context) = chosen.cloned().or_else(current) {
        clues.extend(named("current-context", context.clone()));
        if let Some(cluster) = kube_field(&configs, "context", &context, "cluster") {
            clues.extend(kube_field(&configs, "cluster", &cluster, "server").iter().flat_map(address::host_of_url));
            clues.extend(named("cluster", cluster));
        }
    }
    if let (None, [only]) = (chosen, &*kubeconfig_paths(process, line)) {
        clues.extend(named("kubeconfig", only.base_name()));
    }
    Some(clues)
}

fn kube_namespace(process: &Process, line: &Line, context: Option<&Value>) -> Option<Vec<Clue>> {
    Some(named("namespace", kube_field(&kubeconfigs(process, line), "context", context?, "namespace")?))
}

/// Pulumi names the file that holds the selected stack after the project, and the hash of its file's path.
fn pulumi_stack(process: &Process, line: &Line) -> Option<Vec<Clue>> {
    let folder = line.value("cwd").unwrap_or_else(|| ".".into());
    let names = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"].map(|name| folder.descend(&name.into()));
    let project_file = process.target(&Value::from_path(nearest(process, names.iter().map(|name| &**name))?)).named;
    let project = text_at(&documents::read(process, &project_file)?, "/name")?;
    let hash = hex::encode(Sha1::digest(project_file.as_os_str().as_encoded_bytes()));
    let folder = settings_folder(process, "PULUMI_HOME", ".pulumi")?;
    let workspace = documents::read(process, &folder.join(format!("workspaces/{project}-{hash}-workspace.json")))?;
    Some(named("stack", text_at(&workspace, "/stack")?))
}

fn gcloud_project(process: &Process, line: &Line, chosen: Option<&Value>) -> Option<Vec<Clue>> {
    let picked = line.value("configuration").or_else(|| process.variable("CLOUDSDK_ACTIVE_CONFIG_NAME"));
    let picked = picked.or_else(|| choices::get(process, "gcloud-configuration"));
    if chosen.is_some() {
        return None;
    }
    let folder = settings_folder(process, "CLOUDSDK_CONFIG", ".config/gcloud")?;
    let active =
        picked.or_else(|| process.view.read(&folder.join("active_config"))).unwrap_or_else(|| "default".into());
    let settings = process.view.read(&folder.join(format!("configurations/config_{}", active.trim())));
    let project = settings.and_then(|settings| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs.find(|(key, _)| key.trim() == "project").map(|(_, project)| settings.derive(project.trim()))
    });
    let mut clues = project.map(|project| named("project", project)).unwrap_or_default();
    clues.extend(named("configuration", active.derive(active.trim())));
    Some(clues)
}

/// The default subscription, or the name of the one that is chosen by its id.
fn azure_subscription(process: &Process, chosen: Option<&Value>) -> Option<Vec<Clue>> {
    let file = settings_folder(process, "AZURE_CONFIG_DIR", ".azure")?.join("azureProfile.json");
    let profile = documents::read(process, &file)?;
    let is_meant = |subscription: &&Tree| match chosen {
        Some(id) => subscription.get("id").is_some_and(|own| own == &**id),
        None => subscription.get("isDefault").is_some_and(|is_default| is_default == true),
    };
    let subscription = profile.get("subscriptions")?.as_array()?.iter().find(is_meant)?;
    Some(named("subscription", text_at(subscription, "/name")?))
}

/// `firebase use` keeps its choice by project folder, and `.firebaserc` says what an alias stands for.
fn firebase_project(process: &Process, chosen: Option<&Value>) -> Option<Vec<Clue>> {
    let marker = nearest(process, ["firebase.json", ".firebaserc"])?;
    let folder = marker.parent()?;
    let active = || {
        let file = settings_folder(process, "XDG_CONFIG_HOME", ".config")?.join("configstore/firebase-tools.json");
        let store = documents::read(process, &file)?;
        Some(Value::from(store.get("activeProjects")?.get(folder.to_str()?)?.as_str()?))
    };
    let alias = chosen.cloned().or_else(active).unwrap_or_else(|| "default".into());
    let aliases = documents::read(process, &folder.join(".firebaserc"));
    let project = aliases.and_then(|aliases| text_at(&aliases, &format!("/projects/{alias}")));
    Some(project.into_iter().chain([alias]).flat_map(|name| named("project", name)).collect())
}

/// Heroku takes the app from the git remote that is named, or else from the only one that leads to Heroku.
fn heroku_app(process: &Process, line: &Line) -> Option<Vec<Clue>> {
    let repo = process.view.find_repo(&process.target(&".".into()).path);
    let setting = |key: &str| process.view.config(repo.as_ref(), key).pop();
    let app_of = |remote: &str| {
        let url = setting(&format!("remote.{remote}.url")).filter(|url| url.contains("heroku.com"))?;
        Some(url.derive(url.rsplit(['/', ':']).next()?.trim_end_matches(".git")))
    };
    match line.value("remote").or_else(|| setting("heroku.remote")) {
        Some(remote) => Some(app_of(&remote).map_or_else(|| named("remote", remote.clone()), |app| named("app", app))),
        None => {
            let settings = process.view.read(&repo.as_ref()?.git_dir.join("config")).unwrap_or_default();
            let remotes =
                settings.lines().filter_map(|line| line.trim().strip_prefix("[remote \"")?.strip_suffix("\"]"));
            Some(named("app", ["heroku"].into_iter().chain(remotes).find_map(app_of)?))
        }
    }
}
