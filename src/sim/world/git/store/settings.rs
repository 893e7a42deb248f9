//! Git's settings, from the files that git would read and those that they include.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use git2::Config;

use crate::model::pattern;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::platform::names;
use crate::platform::places;

/// As deep as git follows includes.
const INCLUDE_DEPTH: usize = 10;
/// Files that include one another many times over would take for ever.
const MOST_FILES: usize = 200;

/// Where the settings that belong to no repository are, as the environment decides.
#[derive(Clone, PartialEq)]
pub struct ConfigFiles {
    files: Vec<PathBuf>,
    home: PathBuf,
    /// The folder of the user's `config`, `ignore` and `attributes`.
    folder: PathBuf,
}

impl ConfigFiles {
    pub fn of(variable: impl Fn(&str) -> Option<Value>) -> Self {
        let path = |name| variable(name).map(|value| value.to_path());
        let home = places::named_by("HOME").or_else(places::home).unwrap_or_else(|| "/nonexistent".into());
        let folder = path("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
        let folder = folder.unwrap_or_else(|| home.join(".config")).join("git");
        let mut files = Vec::new();
        if !variable("GIT_CONFIG_NOSYSTEM").is_some_and(|value| is_true(&value)) {
            files.push(path("GIT_CONFIG_SYSTEM").unwrap_or_else(places::git_system_config));
        }
        match path("GIT_CONFIG_GLOBAL") {
            Some(file) => files.push(file),
            None => files.extend([folder.join("config"), home.join(".gitconfig")]),
        }
        Self { files, home, folder }
    }

    /// The same, with relative names taken from `folder`.
    pub fn seen_from(mut self, folder: &Path) -> Self {
        self.files.iter_mut().for_each(|file| *file = folder.join(&file));
        self
    }

    fn expand(&self, path: &Value) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| path.to_path(), |rest| self.home.join(path.derive(rest).to_path()))
    }
}

/// What the conditions of `includeIf` are tested against.
pub struct Place<'a> {
    pub git_dir: &'a Path,
    pub common_dir: &'a Path,
    pub branch: &'a dyn Fn() -> Option<Value>,
}

pub struct Settings {
    values: BTreeMap<String, Vec<Value>>,
    pub sources: ConfigFiles,
    /// Every file that was looked for.
    pub files: Vec<PathBuf>,
    pub depends_on_branch: bool,
    /// Set where a file could not be read, so that settings may be missing.
    pub fault: Option<Cause>,
}

/// A setting's name as git compares it: only the middle part keeps its case.
pub fn config_key(key: &str) -> String {
    match (key.split_once('.'), key.rsplit_once('.')) {
        (Some((section, _)), Some((start, name))) => {
            let middle = start.get(section.len()..).unwrap_or_default();
            format!("{}{middle}.{}", section.to_lowercase(), name.to_lowercase())
        }
        _ => key.to_lowercase(),
    }
}

pub fn is_true(value: &str) -> bool {
    ["true", "yes", "on"].iter().any(|word| value.eq_ignore_ascii_case(word))
        || value.parse::<i64>().is_ok_and(|number| number != 0)
}

pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

impl Settings {
    pub fn load(sources: ConfigFiles, place: Option<&Place>, read: ReadFile) -> Self {
        let pass = |urls: &[Value]| {
            let settings = Self {
                values: BTreeMap::new(),
                sources: sources.clone(),
                files: Vec::new(),
                depends_on_branch: false,
                fault: None,
            };
            let mut loader = Loader { settings, place, read, urls, depends_on_urls: false };
            sources.files.iter().for_each(|file| loader.add(file, 0));
            if let Some(place) = place {
                loader.add(&place.common_dir.join("config"), 0);
                if loader.settings.is_on("extensions.worktreeconfig") {
                    loader.add(&place.git_dir.join("config.worktree"), 0);
                }
            }
            (loader.settings, loader.depends_on_urls)
        };
        // `hasconfig:` asks about the remotes of all files, later ones too, so it needs a second pass.
        let (first, depends_on_urls) = pass(&[]);
        if !depends_on_urls {
            return first;
        }
        let urls = first.under("remote.").filter(|(key, _)| key.ends_with(".url")).flat_map(|(_, urls)| urls);
        pass(&urls.cloned().collect::<Vec<_>>()).0
    }

    /// Every value of a setting, the one that wins last. `key` is as [`config_key`] gives it.
    pub fn all(&self, key: &str) -> &[Value] {
        self.values.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.all(key).last()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| is_true(value))
    }

    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.get(key).map(|value| self.sources.expand(value))
    }

    /// The file that a setting names, or else the one of this name in the user's git folder.
    pub fn users_file(&self, key: &str, name: &str) -> PathBuf {
        self.path(key).unwrap_or_else(|| self.sources.folder.join(name))
    }

    /// The settings whose keys start with `prefix`, by the rest of their keys.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a [Value])> {
        let later = self.values.range(prefix.to_owned()..);
        later.map_while(move |(key, values)| Some((key.strip_prefix(prefix)?, values.as_slice())))
    }
}

struct Loader<'a> {
    settings: Settings,
    place: Option<&'a Place<'a>>,
    read: ReadFile<'a>,
    urls: &'a [Value],
    depends_on_urls: bool,
}

impl Loader<'_> {
    fn add(&mut self, file: &Path, depth: usize) {
        if file == Path::new("/dev/null") {
            return;
        }
        self.settings.files.push(file.to_owned());
        let is_endless = depth > INCLUDE_DEPTH || self.settings.files.len() > MOST_FILES;
        let pairs = if is_endless { Err(ErrorKind::InvalidData.into()) } else { (self.read)(file) };
        match pairs.and_then(|text| parse(&text).map_err(|_| ErrorKind::InvalidData.into())) {
            Ok(pairs) => {
                for (key, value) in pairs {
                    let condition = key.strip_prefix("includeif.").and_then(|rest| rest.strip_suffix(".path"));
                    if key == "include.path" || condition.is_some_and(|condition| self.holds(condition, file)) {
                        let included = file.with_file_name("").join(self.settings.sources.expand(&value));
                        self.add(&included, depth + 1);
                    }
                    self.settings.values.entry(key).or_default().push(value);
                }
            }
            // Git passes over these too.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied
                    && self.settings.sources.files.iter().any(|own| own == file) => {}
            Err(error) => self.settings.fault = Some(Cause::of_git_file(file, &error)),
        }
    }

    fn holds(&mut self, condition: &str, file: &Path) -> bool {
        let (Some((kind, wanted)), Some(place)) = (condition.split_once(':'), self.place) else { return false };
        let with_contents = |pattern: &str| format!("{pattern}{}", if pattern.ends_with('/') { "**" } else { "" });
        match kind {
            "gitdir" | "gitdir/i" => {
                let real = |folder: &Path| Value::from_path(names::real(folder).unwrap_or_else(|_| folder.to_owned()));
                let whole = match wanted.split_once('/') {
                    Some(("", _)) => wanted.to_owned(),
                    Some(("~", rest)) => format!("{}/{rest}", real(&self.settings.sources.home)),
                    Some((".", rest)) => format!("{}/{rest}", real(&file.with_file_name(""))),
                    _ => format!("**/{wanted}"),
                };
                let fold = |text: &str| if kind == "gitdir" { text.to_owned() } else { text.to_lowercase() };
                pattern::matches_path(&fold(&with_contents(&whole)), &fold(&Value::from_path(place.git_dir)))
            }
            "onbranch" => {
                self.settings.depends_on_branch = true;
                (place.branch)().is_some_and(|branch| pattern::matches_path(&with_contents(wanted), &branch))
            }
            "hasconfig" => {
                self.depends_on_urls = true;
                let wanted = wanted.strip_prefix("remote.*.url:");
                wanted.is_some_and(|wanted| self.urls.iter().any(|url| pattern::matches_path(wanted, url)))
            }
            _ => false,
        }
    }
}

/// The keys and values of one file, in order.
pub fn parse(text: &[u8]) -> Result<Vec<(String, Value)>, git2::Error> {
    let mut pairs = Vec::new();
    Config::create_from_str(&Value::from_bytes(text))?.entries(None)?.for_each(|entry| {
        let value = if entry.has_value() { Value::from_bytes(entry.value_bytes()) } else { "true".into() };
        pairs.push((Value::from_bytes(entry.name_bytes()).into_string(), value));
    })?;
    Ok(pairs)
}
