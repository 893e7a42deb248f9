//! Which files are secret. The name decides, and content only where a name is used for harmless files too.

use std::path::Path;

use crate::model::pattern;
use crate::platform::places;
use crate::policy::Policies;
use crate::sim::world::{Kind, View};

const NAMES: &[&str] = &[
    ".netrc",
    "_netrc",
    ".pgpass",
    ".my.cnf",
    ".git-credentials",
    ".pypirc",
    ".vault-token",
    ".s3cfg",
    ".boto",
    ".dockercfg",
    "kubeconfig",
    "application_default_credentials.json",
    "credentials.tfrc.json",
    "serviceaccountkey.json",
    "service-account.json",
    "service-account-key.json",
];
const ENDINGS: &[&str] = &[".p12", ".pfx", ".ppk", ".p8", ".jks", ".kubeconfig", ".tfstate", ".tfstate.backup"];
/// The ends of whole paths. One that ends in `/` is a folder with all that it holds.
const PLACES: &[&str] = &[
    "/.aws/credentials",
    "/.aws/sso/cache/",
    "/.aws/cli/cache/",
    "/gcloud/credentials.db",
    "/gcloud/access_tokens.db",
    "/gcloud/legacy_credentials/",
    "/.azure/accesstokens.json",
    "/.azure/msal_token_cache.json",
    "/.azure/service_principal_entries.json",
    "/.kube/config",
    "/.docker/config.json",
    "/containers/auth.json",
    "/.cargo/credentials",
    "/.cargo/credentials.toml",
    "/.gem/credentials",
    "/gem/credentials",
    "/.m2/settings.xml",
    "/composer/auth.json",
    "/.composer/auth.json",
    "/pypoetry/auth.toml",
    "/gh/hosts.yml",
    "/glab-cli/config.yml",
    "/.config/git/credentials",
    "/.pulumi/credentials.json",
    "/.fly/config.yml",
    "/doctl/config.yaml",
    "/huggingface/token",
    "/.gnupg/private-keys-v1.d/",
    "/.gemini/oauth_creds.json",
    "/etc/shadow",
    "/etc/gshadow",
];
pub const TEMPLATE_WORDS: [&str; 8] = ["example", "sample", "template", "dist", "defaults", "schema", "tpl", "tmpl"];

/// `view` has the file as the call would find it, if it exists.
pub fn is_secret(policies: &Policies, view: &View, path: &Path) -> bool {
    let by_policy = || {
        policies
            .governing(path.parent().unwrap_or(path))
            .lists_as_secret(path)
            .or_else(|| policies.here().lists_as_secret(path))
    };
    view.world.concealed.contains(path)
        || (by_policy().unwrap_or_else(|| is_built_in(view, path)) && view.kind(path) != Some(Kind::Folder))
}

fn is_built_in(view: &View, path: &Path) -> bool {
    // Many disks take no notice of case.
    let whole = path.to_string_lossy().to_ascii_lowercase();
    let name = whole.rsplit('/').next().unwrap_or_default();
    let is_variant_of =
        |base| name.strip_prefix(base).is_some_and(|rest: &str| rest.is_empty() || rest.starts_with(['.', '~']));
    let is_in = |place: &&str| if place.ends_with('/') { whole.contains(place) } else { whole.ends_with(place) };
    let content = || view.read(path).filter(|text| text.is_known());
    if name.split(['.', '-', '_']).skip(1).any(|word| TEMPLATE_WORDS.contains(&word)) || name.ends_with(".pub") {
        false
    } else if is_variant_of(".env") || is_variant_of(".dev.vars") {
        let is_shared = is_variant_of(".env.test") && view.is_tracked(path);
        !is_shared && !name.ends_with(".d.ts")
    } else if name.ends_with(".pem") || name.ends_with(".key") {
        let sounds_public = !name.contains("key")
            && ["cert", "chain", "pub", "ca.", "ca-", "bundle", "crt", "csr"].iter().any(|word| name.contains(word));
        content().map_or(!sounds_public, |text| !is_public(&text))
    } else if let Some(rest) =
        ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].into_iter().find_map(|key| name.strip_prefix(key))
    {
        rest.rsplit_once('.')
            .is_none_or(|(_, ending)| !["md", "txt", "py", "go", "rs", "js", "ts", "sh"].contains(&ending))
    } else if matches!(name, ".npmrc" | ".yarnrc.yml") {
        // A project's own usually holds settings, and takes its token from a variable.
        let has_token =
            |line: &str| ["_auth", "_password", "npmAuth"].iter().any(|key| line.contains(key)) && !line.contains("${");
        (name == ".npmrc" && path.parent() == view.world.home.as_deref())
            || content().is_some_and(|text| text.lines().any(has_token))
    } else {
        NAMES.contains(&name)
            || ENDINGS.iter().any(|ending| name.ends_with(ending))
            || PLACES.iter().any(is_in)
            || (name.starts_with("ssh_host_") && pattern::matches("*_key", name))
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
    let is_under = |folder: Option<std::path::PathBuf>| {
        folder.is_some_and(|folder| path.starts_with(&folder) || path.starts_with(view.world.real(&folder)))
    };
    crate::clients::files::is_credentials(path, |folder| view.world.real(folder))
        || (path.iter().any(|part| part == "monban") && is_under(places::state()))
}
