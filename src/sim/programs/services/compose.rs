//! Reads from Compose files what a service's container shares with this machine.

use std::path::{Path, PathBuf};

use serde_json::Value as Tree;

use super::documents::{self, nearest, text_at};
use super::environment::EnvFiles;
use super::line::Line;
use super::tool::List;
use crate::model::credentials::secrets;
use crate::model::effect::Mount;
use crate::model::value::Value;
use crate::platform::path::{self, System};
use crate::sim::programs::process::Process;

const USUAL_FILES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

#[derive(Default)]
pub struct Container {
    pub mounts: Vec<Mount>,
    pub volumes: Vec<PathBuf>,
    pub folder: Option<Value>,
    /// Only the variables that hold a database's URL. The others describe how the image was built to run.
    pub database_urls: Vec<(String, Value)>,
}

pub struct Project {
    folder: PathBuf,
    /// Later files add to earlier ones.
    files: Vec<Tree>,
}

impl Project {
    pub fn read(process: &Process, line: &Line) -> Option<Self> {
        let mut named = line.values(List("file"));
        if named.is_empty()
            && let Some(list) = process.variable("COMPOSE_FILE")
        {
            named.extend(list.split(if cfg!(windows) { ';' } else { ':' }).map(|file| list.derive(file)));
        }
        let mut paths: Vec<_> = named.iter().map(|file| process.target(file).path).collect();
        if paths.is_empty() {
            let usual = nearest(process, USUAL_FILES)?;
            let overrides = ["override.yaml", "override.yml"].map(|extension| usual.with_extension(extension));
            paths.extend([usual].into_iter().chain(overrides));
        }
        let folder = match line.value("project-directory") {
            Some(folder) => process.target(&folder).path,
            None => paths.first()?.parent()?.to_owned(),
        };
        Some(Self { folder, files: paths.iter().filter_map(|path| documents::read(process, path)).collect() })
    }

    fn services(&self) -> impl Iterator<Item = (&String, &Tree)> {
        self.files.iter().filter_map(|file| file.get("services")?.as_object()).flatten()
    }

    /// The service that a container belongs to, by its `container_name` or by Compose's `project-service-1`.
    pub fn service_of(&self, container: &str) -> Option<&str> {
        let project = self.files.iter().find_map(|file| text_at(file, "/name"));
        let project = project.or_else(|| self.folder.file_name().map(Value::from_path))?.to_lowercase();
        let unnumbered = container.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_its_own = |(name, service): &(&String, &Tree)| {
            text_at(service, "/container_name").is_some_and(|own| own == container)
                || ['-', '_'].iter().any(|gap| unnumbered == format!("{project}{gap}{name}{gap}"))
        };
        self.services().find(is_its_own).map(|(name, _)| &**name)
    }

    /// Whether the settings of any service, once resolved, hold a secret from an env file.
    pub fn takes_secrets_from_env_files(&self, process: &Process, line: &Line) -> bool {
        let mut files = line.values(List("env-file"));
        files.extend(files.is_empty().then(|| Value::from_path(self.folder.join(".env"))));
        let usual = EnvFiles::of(process, &files);
        let holds_secret = |file: &Value| {
            let path = process.target(file).path;
            process.view.read(&path).is_some_and(|text| !secrets::is_plainly_ordinary(&path, &text, ""))
        };
        self.services().any(|(_, service)| {
            let settings = service.to_string();
            let mut variables = settings.split('$').skip(1).filter_map(|rest| {
                rest.trim_start_matches('{').split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()
            });
            self.env_files(service).iter().any(holds_secret)
                || !line.holds("no-interpolate")
                    && variables
                        .any(|name| usual.get(name).is_some_and(|value| !secrets::in_variable(name, &value).is_empty()))
        })
    }

    fn env_files(&self, service: &Tree) -> Vec<Value> {
        let path = |item: &Tree| {
            Some(Value::from_path(self.folder.join(item.as_str().or_else(|| item.get("path")?.as_str())?)))
        };
        items(service, "env_file").iter().rev().filter_map(path).collect()
    }

    pub fn container(&self, process: &Process, name: &str) -> Container {
        let mut container = Container::default();
        for (_, service) in self.services().filter(|(own, _)| *own == name) {
            for volume in items(service, "volumes") {
                container.volumes.extend(volume.as_str().and_then(named_volume));
                container.mounts.extend(match volume.as_str() {
                    Some(short) => short_mount(process, &self.folder, &short.into()),
                    None if volume.get("read_only").is_some_and(|flag| flag == "true") => None,
                    None => (text_at(volume, "/source").zip(text_at(volume, "/target")))
                        .and_then(|(source, target)| mount(process, &self.folder, &source, &target)),
                });
            }
            container.folder = text_at(service, "/working_dir").or(container.folder);
            container.database_urls.extend(EnvFiles::of(process, &self.env_files(service)).database_urls());
            container.database_urls.extend(own_variables(service).filter(|(name, _)| name.ends_with("_URL")));
        }
        // The image says where a command starts, and that is nearly always where the project is mounted.
        let project_mount = container.mounts.iter().find(|mount| mount.here == self.folder);
        container.folder = container.folder.or_else(|| project_mount.map(|mount| Value::from_path(&mount.inside)));
        container
    }
}

/// A list, or the one item that stands for a list.
fn items<'a>(service: &'a Tree, key: &str) -> &'a [Tree] {
    service.get(key).map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn own_variables(service: &Tree) -> impl Iterator<Item = (String, Value)> {
    let mapping = service.get("environment").and_then(Tree::as_object).into_iter().flatten();
    let listed = items(service, "environment").iter().filter_map(|item| item.as_str()?.split_once('='));
    let pairs = mapping.filter_map(|(name, value)| Some((&**name, value.as_str()?))).chain(listed);
    pairs.filter(|(_, value)| !value.starts_with('$')).map(|(name, value)| (name.to_owned(), value.into()))
}

/// Reads `source:target:flags`. A mount that is read-only cannot lose anything.
pub fn short_mount(process: &Process, folder: &Path, text: &Value) -> Option<Mount> {
    let mut parts = path::fields(text, System::HERE);
    let (source, target) = (parts.next()?, parts.next()?);
    let is_read_only = parts.next().is_some_and(|flags| flags.split(',').any(|flag| flag == "ro"));
    if is_read_only { None } else { mount(process, folder, &text.derive(source), target) }
}

/// Where `name:target:flags` puts a named volume that can be written to.
pub fn named_volume(text: &str) -> Option<PathBuf> {
    let mut parts = path::fields(text, System::HERE);
    let (name, target) = (parts.next()?, parts.next()?);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains(['/', '\\']);
    let is_read_only = parts.any(|flags| flags.split(',').any(|flag| flag == "ro"));
    (is_name && target.starts_with('/') && !is_read_only).then(|| Path::new(target).components().collect())
}

/// `None` for a named volume, whose files Docker keeps.
pub fn mount(process: &Process, folder: &Path, source: &Value, target: &str) -> Option<Mount> {
    let in_variable = |name: &str, spellings: &[&str]| {
        let rest = spellings.iter().find_map(|spelling| source.strip_prefix(spelling))?;
        Some(process.variable(name)?.followed_by(rest))
    };
    let source = (in_variable("HOME", &["~", "$HOME", "${HOME}"]).or_else(|| in_variable("PWD", &["$PWD", "${PWD}"])))
        .unwrap_or_else(|| source.clone());
    let is_path =
        (source.starts_with('.') || Path::new(&*source).has_root()) && source.is_known() && target.starts_with('/');
    is_path.then(|| Mount {
        here: process.target(&Value::from_path(folder).descend(&source)).path,
        inside: Path::new(target).components().collect(),
    })
}
