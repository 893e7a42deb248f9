//! Which files are secret. The name decides, and the content where a name is used for harmless files too.

use std::path::{Path, PathBuf};

use super::secret_places;
use crate::model::credentials::{self, secrets};
use crate::model::pattern;
use crate::platform::names;
use crate::platform::places;
use crate::policy::Policies;
use crate::sim::world::{Kind, View};
use crate::state::secret_files::SecretFile;

const NAMES: &[&str] = &[
    "_netrc",
    "kubeconfig",
    "application_default_credentials.json",
    "credentials.tfrc.json",
    "serviceaccountkey.json",
    "service-account.json",
    "service-account-key.json",
];
const ENDINGS: &[&str] = &[".p12", ".pfx", ".ppk", ".p8", ".jks", ".kubeconfig", ".tfstate", ".tfstate.backup"];
/// Files that are secret where git ignores them and they hold a credential.
const LOCAL_SETTINGS: &[&str] = &[
    "*.env",
    "*.tfvars",
    "*.tfvars.json",
    "*.pkrvars.hcl",
    ".envrc",
    ".envrc.*",
    ".secrets",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    "credentials.json",
    "client_secret*.json",
    "auth.json",
    "local.settings.json",
    "gradle.properties",
    "key.properties",
    "keystore.properties",
    "nuget.config",
    "pip.conf",
    "cqlshrc",
    "repositories.yaml",
];
const SOURCE_EXTENSIONS: &[&str] = &[
    "md", "py", "go", "rs", "js", "jsx", "ts", "tsx", "c", "h", "cpp", "java", "kt", "cs", "rb", "html", "css", "png",
];
const TEST_FOLDERS: [&str; 8] =
    ["test", "tests", "__tests__", "spec", "testdata", "test-data", "fixtures", "__fixtures__"];
const TEMPLATE_WORDS: [&str; 8] = ["example", "sample", "template", "dist", "defaults", "schema", "tpl", "tmpl"];

/// What a file's name says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Ordinary,
    /// `.env` and its variants, which are secret unless their content shows otherwise.
    EnvFile,
    /// One of [`LOCAL_SETTINGS`].
    LocalSettings,
    Secret,
}

/// `view` has the file as the call would find it, if it exists.
pub fn is_secret(policies: &Policies, view: &View, path: &Path) -> bool {
    let text = || view.read(path).filter(|text| text.is_known());
    let holds_credential = |text: &str| !secrets::in_file(path, text, &template_text(view, path)).is_empty();
    view.world.concealed.contains(path)
        || match named(policies, view, path) {
            Named::Ordinary => false,
            Named::Secret => !is_key_for_tests(policies, view, path),
            Named::LocalSettings => text().is_some_and(|text| holds_credential(&text)) && is_out_of_git(view, path),
            Named::EnvFile => text().is_none_or(|text| match view.is_tracked(path) {
                // The passwords that a test suite has committed are made up.
                true if is_for_tests(path) => {
                    let committed = view.committed_content(path).unwrap_or_default();
                    let published = format!("{}\n{}", String::from_utf8_lossy(&committed), template_text(view, path));
                    credentials::find(text.as_bytes()).next().is_some()
                        || !secrets::in_file(path, &text, &published).is_empty()
                }
                true => holds_credential(&text),
                false => !secrets::is_plainly_ordinary(path, &text, &template_text(view, path)),
            }),
        }
}

/// Whether a key lies among a test suite's files just as it was committed. A policy that lists it has the last word.
fn is_key_for_tests(policies: &Policies, view: &View, path: &Path) -> bool {
    let is_key = path.extension().is_some_and(|extension| extension == "key" || extension == "pem");
    let is_among_tests = || {
        let inside = view.repo_of(path).map(|(_, relative)| relative.to_owned()).unwrap_or_default();
        inside.iter().any(|folder| TEST_FOLDERS.iter().any(|name| folder == *name))
    };
    let is_as_committed = || {
        view.committed_content(path).zip(view.read(path)).is_some_and(|(committed, text)| committed == text.as_bytes())
    };
    is_key && is_among_tests() && is_as_committed() && by_policy(policies, path).is_none()
}

/// `.env.local` and its kin are where credentials will be put, so they stay out of git even while they hold none.
pub fn must_stay_out_of_git(policies: &Policies, view: &View, path: &Path) -> bool {
    let is_local = path.extension().is_some_and(|extension| extension == "local");
    (is_local && named(policies, view, path) == Named::EnvFile && view.committed_content(path).is_none())
        || is_secret(policies, view, path)
}

/// Whether a policy lists the file as secret, or as not.
fn by_policy(policies: &Policies, path: &Path) -> Option<bool> {
    let by_its_own = policies.governing(path.parent().unwrap_or(path)).lists_as_secret(path);
    by_its_own.or_else(|| policies.here().lists_as_secret(path))
}

pub fn named(policies: &Policies, view: &View, path: &Path) -> Named {
    let named = match by_policy(policies, path) {
        Some(true) => Named::Secret,
        Some(false) => Named::Ordinary,
        None => built_in(view, path),
    };
    if named == Named::Ordinary || view.kind(path) == Some(Kind::Folder) { Named::Ordinary } else { named }
}

/// Whether git would not take the file along.
pub fn is_out_of_git(view: &View, path: &Path) -> bool {
    view.repo_of(path).is_none() || (view.is_ignored(path) && !view.is_tracked(path))
}

pub fn is_for_tests(path: &Path) -> bool {
    path.file_name().and_then(|name| name.to_str()).is_some_and(|name| name.starts_with(".env.test"))
}

/// The files that `secret` is made from, such as `.env.example`.
pub fn templates_of(view: &View, secret: &Path) -> impl Iterator<Item = PathBuf> {
    let name = secret.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let bases = [Some(name), name.starts_with(".env.").then_some(".env")].into_iter().flatten();
    let candidates = bases.flat_map(|base| TEMPLATE_WORDS.map(|word| secret.with_file_name(format!("{base}.{word}"))));
    candidates.filter(|path| view.kind(path) == Some(Kind::File))
}

/// A secret file with its templates, as masking needs it.
pub fn secret_file(view: &View, path: &Path) -> SecretFile {
    SecretFile { path: path.to_owned(), templates: templates_of(view, path).collect() }
}

/// The text of every template, since a project may have several.
pub fn template_text(view: &View, secret: &Path) -> String {
    templates_of(view, secret).filter_map(|template| Some(view.read(&template)?.into_string() + "\n")).collect()
}

fn built_in(view: &View, path: &Path) -> Named {
    // Many disks take no notice of case.
    let whole = names::to_text(path).to_ascii_lowercase();
    let name = whole.rsplit('/').next().unwrap_or_default();
    let is_variant_of =
        |base| name.strip_prefix(base).is_some_and(|rest: &str| rest.is_empty() || rest.starts_with(['.', '~']));
    let is_template = name.split(['.', '-', '_']).skip(1).any(|word| TEMPLATE_WORDS.contains(&word));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if is_template || extension == "pub" || name.ends_with(".d.ts") {
        Named::Ordinary
    } else if is_variant_of(".env") || is_variant_of(".dev.vars") {
        Named::EnvFile
    } else if SOURCE_EXTENSIONS.contains(&extension) {
        Named::Ordinary
    } else if holds_keys_or_credentials(view, path, &whole, name) {
        Named::Secret
    } else if LOCAL_SETTINGS.iter().any(|wildcards| pattern::matches(wildcards, name)) {
        Named::LocalSettings
    } else {
        Named::Ordinary
    }
}

/// `whole` and `name` are the path and its last part in lower case.
fn holds_keys_or_credentials(view: &View, path: &Path, whole: &str, name: &str) -> bool {
    let content = || view.read(path).filter(|text| text.is_known());
    if name.ends_with(".pem") || name.ends_with(".key") {
        let sounds_public = !name.contains("key")
            && ["cert", "chain", "pub", "ca.", "ca-", "bundle", "crt", "csr"].iter().any(|word| name.contains(word));
        content().map_or(!sounds_public, |text| !is_public(&text)) || secret_places::holds_credentials(whole)
    } else if ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| name.starts_with(key)) {
        !name.ends_with(".txt") && !name.ends_with(".sh")
    } else if matches!(name, ".npmrc" | ".yarnrc.yml") {
        // A project's own usually holds settings, and takes its token from a variable.
        let has_token =
            |line: &str| ["_auth", "_password", "npmAuth"].iter().any(|key| line.contains(key)) && !line.contains("${");
        (name == ".npmrc" && path.parent() == view.world.home.as_deref())
            || content().is_some_and(|text| text.lines().any(has_token))
    } else {
        NAMES.contains(&name)
            || ENDINGS.iter().any(|ending| name.ends_with(ending))
            || secret_places::holds_credentials(whole)
            || (name.starts_with("ssh_host_") && name.ends_with("_key"))
            || (whole.contains("/.ssh/") && content().is_some_and(|text| text.contains("PRIVATE KEY")))
            || is_an_agents_own(view, path)
    }
}

/// Certificates and public keys only, or a Keynote presentation, which is a zip file.
fn is_public(text: &str) -> bool {
    (text.contains("-----BEGIN ") && !text.contains("PRIVATE KEY")) || text.starts_with("PK\x03\x04")
}

/// The places that the environment may have moved.
fn is_an_agents_own(view: &View, path: &Path) -> bool {
    let is_under = |folder: PathBuf| path.starts_with(&folder) || path.starts_with(view.world.real(&folder));
    crate::clients::files::is_credentials(path, |folder| view.world.real(folder))
        || (path.iter().any(|part| part == "monban") && places::state().is_some_and(is_under))
}
