//! The files that nobody would miss: build output, caches and temporary files.

use std::path::{Path, PathBuf};

use super::{Kind, World};
use crate::platform::places;

/// Build output where git ignores them. People also keep their own work under such names.
const OUTPUT_NAMES: &[&str] = &[
    "target",
    "dist",
    "build",
    "_build",
    "out",
    "coverage",
    "htmlcov",
    "venv",
    "obj",
    "cache",
    "_site",
    "storybook-static",
    "cmake-build-debug",
    "cmake-build-release",
    "zig-out",
    "dist-newstyle",
    "test-results",
    "TestResults",
    "playwright-report",
    "blob-report",
    "allure-report",
    "staticfiles",
    "cdk.out",
    "cdktf.out",
    "Pods",
    "bower_components",
    "elm-stuff",
    "CMakeFiles",
    "web-build",
];
/// Build output where git ignores the folder, and the second name stands beside it.
const OUTPUT_BESIDE: &[(&str, &str)] = &[
    ("vendor", "composer.json"),
    ("vendor", "go.mod"),
    ("deps", "mix.exs"),
    ("site", "mkdocs.yml"),
    ("book", "book.toml"),
    ("public", "hugo.toml"),
    ("public", "gatsby-config.js"),
    ("public", "gatsby-config.ts"),
    ("bin", "obj"),
];
/// Build output where git ignores it. The folder around it also holds settings or data.
const OUTPUT_PATHS: &[&str] =
    &[".vercel/output", ".wrangler/tmp", ".yarn/unplugged", "vendor/bundle", "public/packs", "Carthage/Build"];
/// Build output unless a repository holds them without ignoring them.
const TOOL_NAMES: &[&str] = &[
    "node_modules",
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".astro",
    ".angular",
    ".docusaurus",
    ".output",
    ".turbo",
    ".vite",
    ".parcel-cache",
    ".venv",
    ".tox",
    ".nox",
    ".eggs",
    ".gradle",
    ".build",
    ".dart_tool",
    ".stack-work",
    ".zig-cache",
    ".cache",
    ".nyc_output",
    ".pnpm-store",
    "_cacache",
    "DerivedData",
    "Caches",
    ".terraform",
    ".terragrunt-cache",
    ".serverless",
    ".aws-sam",
    ".expo",
    ".open-next",
    ".nitro",
    ".react-router",
    ".contentlayer",
    ".swc",
    ".webpack",
    ".nx",
    ".sass-cache",
    ".jekyll-cache",
    ".hypothesis",
    ".pytype",
    ".cxx",
    ".kotlin",
    ".elixir_ls",
    "__pypackages__",
];
/// Only ever a cache.
const CACHE_NAMES: &[&str] =
    &["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store", ".eslintcache", ".stylelintcache"];

/// The caches of tools on Windows, from the home folder. Elsewhere they are under `.cache` or `Caches`.
const HOME_CACHES: &[&str] = &[
    ".nuget/packages",
    "AppData/Roaming/npm-cache",
    "AppData/Local/npm-cache",
    "AppData/Local/pnpm-cache",
    "AppData/Local/pnpm/store",
    "AppData/Local/Yarn/Cache",
    "AppData/Local/node-gyp/Cache",
    "AppData/Local/electron/Cache",
    "AppData/Local/Cypress/Cache",
    "AppData/Local/ms-playwright",
    "AppData/Local/pip/cache",
    "AppData/Local/uv/cache",
    "AppData/Local/pypoetry/Cache",
    "AppData/Local/NuGet/v3-cache",
    "AppData/Local/NuGet/plugins-cache",
    "AppData/Local/go-build",
];

/// With the real paths that they have on macOS. A transcript from there may be replayed where those are no links.
const TEMPORARY: [&str; 7] =
    ["/tmp", "/var/tmp", "/var/folders", "/dev/shm", "/private/tmp", "/private/var/tmp", "/private/var/folders"];

impl World {
    /// Adds what a policy says is build output.
    pub fn declare_build_output(&mut self, covers: impl Fn(&Path, bool) -> bool + 'static) {
        self.disposable.declared_output = Some(Box::new(covers));
    }

    fn is_declared_output(&self, path: &Path) -> bool {
        self.disposable
            .declared_output
            .as_ref()
            .is_some_and(|covers| covers(path, self.kind(path) == Some(Kind::Folder)))
    }

    pub fn is_disposable(&self, path: &Path) -> bool {
        self.is_temporary(path) || self.is_build_output(path)
    }

    /// Whether a path is in a temporary folder, and not part of a project, worktree or home that is kept there.
    pub fn is_temporary(&self, path: &Path) -> bool {
        let roots = self.disposable.temporary_folders.get_or_init(|| {
            let usual = TEMPORARY.map(PathBuf::from);
            let own = places::temporary();
            usual.into_iter().chain(own.map(|root| self.real(&root)).filter(|root| root.parent().is_some())).collect()
        });
        roots.iter().any(|root| {
            let mut work =
                [Some(&self.project), self.home.as_ref()].into_iter().flatten().filter(|work| work.starts_with(root));
            let is_in_worktree = || {
                path.ancestors()
                    .take_while(|folder| folder != root)
                    .any(|folder| self.kind(&folder.join(".git")) == Some(Kind::File))
            };
            path.starts_with(root)
                && !work.any(|work| path.starts_with(work) || work.starts_with(path))
                && !is_in_worktree()
        })
    }

    /// Whether a path is build output or lies inside some.
    pub fn is_build_output(&self, path: &Path) -> bool {
        self.is_generated_file(path)
            || path
                .ancestors()
                .take_while(|folder| !self.project.starts_with(folder))
                .any(|folder| self.is_output_folder(folder))
    }

    /// Whether a file is build output by its own name, wherever it is.
    pub(super) fn is_generated_file(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "pyc" || extension == "tsbuildinfo")
            || self.is_declared_output(path)
    }

    fn is_output_folder(&self, folder: &Path) -> bool {
        if let Some(&known) = self.disposable.output_folders.borrow().get(folder.as_os_str()) {
            return known;
        }
        let is_output = self.is_named_as_build_output(folder)
            || self.is_cache_in_home(folder)
            || (self.kind(folder) == Some(Kind::Folder) && self.kind(&folder.join("CACHEDIR.TAG")).is_some());
        self.disposable.output_folders.borrow_mut().insert(folder.into(), is_output);
        is_output
    }

    fn is_cache_in_home(&self, folder: &Path) -> bool {
        let Some(rest) = self.home.as_ref().and_then(|home| folder.strip_prefix(home).ok()) else { return false };
        let is_at = |cache: &&str| {
            cache.len() == rest.as_os_str().len()
                && cache.split('/').zip(rest).all(|(own, name)| name.eq_ignore_ascii_case(own))
        };
        HOME_CACHES.iter().any(is_at)
    }

    pub fn is_named_as_build_output(&self, folder: &Path) -> bool {
        let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let is_ignored_folder = || self.kind(folder) != Some(Kind::File) && self.ignores(folder, true);
        if CACHE_NAMES.contains(&name) {
            true
        } else if TOOL_NAMES.contains(&name) || name.ends_with(".egg-info") {
            self.checkout_top(folder).is_none() || is_ignored_folder()
        } else {
            let is_beside =
                |&(own, other): &(&str, &str)| own == name && self.kind(&folder.with_file_name(other)).is_some();
            let is_named = OUTPUT_NAMES.contains(&name)
                || OUTPUT_PATHS.iter().any(|ending| ending.ends_with(name) && folder.ends_with(ending))
                || OUTPUT_BESIDE.iter().any(is_beside);
            is_named && is_ignored_folder()
        }
    }
}

/// Whether a path on another host is temporary or build output, going by its names alone.
pub fn is_disposable_by_name(path: &Path) -> bool {
    let mut names = path.iter().filter_map(|name| name.to_str());
    let last = names.clone().next_back().unwrap_or_default();
    TEMPORARY.iter().any(|root| path.starts_with(root))
        || OUTPUT_NAMES.contains(&last)
        || last.ends_with(".pyc")
        || names.any(|name| TOOL_NAMES.contains(&name) || CACHE_NAMES.contains(&name))
}
