//! Where tools keep their credentials.

use std::path::{Path, PathBuf};

/// The folder that a place is in.
#[derive(Clone, Copy)]
enum Base {
    Home,
    /// The folders for settings and data, which differ between systems, and which tools choose between freely.
    Settings,
    Root,
}

const SETTINGS_FOLDERS: [&str; 6] = [
    ".config",
    ".local/share",
    "Library/Application Support",
    "Library/Preferences",
    "AppData/Roaming",
    "AppData/Local",
];

/// A place that ends in `/` is a folder with all that it holds.
#[rustfmt::skip]
const PLACES: &[(Base, &[&str])] = &[
    // Clouds
    (Base::Home, &[
        ".aws/credentials", ".aws/sso/cache/", ".aws/cli/cache/", ".aws/login/cache/", ".aws/amplify/", ".awsvault/keys/",
        ".azure/accessTokens.json", ".azure/msal_token_cache.json", ".azure/msal_token_cache.bin",
        ".azure/service_principal_entries.json", ".azd/auth/", ".oci/sessions/", ".aliyun/config.json", ".s3cfg", ".boto",
        ".mc/config.json", ".mcli/config.json", ".civo.json", ".vultr-cli.yaml",
    ]),
    (Base::Settings, &[
        "gcloud/credentials.db", "gcloud/access_tokens.db", "gcloud/legacy_credentials/",
        "gcloud/application_default_credentials.json", "doctl/config.yaml", "hcloud/cli.toml", "linode-cli",
        "scw/config.yaml", "rclone/rclone.conf", "openstack/clouds.yaml",
    ]),
    // Clusters, containers and infrastructure
    (Base::Home, &[
        ".kube/config", ".docker/config.json", ".dockercfg", ".pulumi/credentials.json", ".terraformrc", ".tofurc",
        ".terraform.d/credentials.tfrc.json", ".serverlessrc", ".ansible/galaxy_token", ".talos/config",
    ]),
    (Base::Settings, &["containers/auth.json", "helm/registry/config.json", "argocd/config", "sops/age/keys.txt", "exoscale/exoscale.toml"]),
    (Base::Root, &[
        "etc/kubernetes/admin.conf", "etc/kubernetes/super-admin.conf", "etc/kubernetes/kubelet.conf",
        "etc/kubernetes/controller-manager.conf", "etc/kubernetes/scheduler.conf", "etc/rancher/k3s/k3s.yaml",
        "etc/rancher/rke2/rke2.yaml", "secrets/kubernetes.io/serviceaccount/token", "etc/shadow", "etc/gshadow",
        "etc/mysql/debian.cnf",
    ]),
    // Hosting
    (Base::Home, &[
        ".fly/config.yml", ".netlify/config.json", ".supabase/access-token", ".railway/config.json", ".render/cli.yaml",
        ".wrangler/config/", ".cloudflared/cert.pem", ".expo/state.json", ".convex/config.json", ".sentryclirc",
    ]),
    (Base::Settings, &[
        "com.vercel.cli/auth.json", "netlify/config.json", "configstore/firebase-tools.json", "stripe/config.toml",
        ".wrangler/config/", "ngrok/ngrok.yml",
    ]),
    // Databases
    (Base::Home, &[".pgpass", ".pg_service.conf", ".my.cnf", ".mylogin.cnf", ".snowsql/config", ".databrickscfg"]),
    (Base::Home, &[".snowflake/connections.toml", ".snowflake/config.toml", ".cassandra/credentials", ".dbt/profiles.yml"]),
    (Base::Settings, &["planetscale/access-token", "neonctl/credentials.json", "turso/settings.json", "atlascli/config.toml"]),
    // Forges and registries
    (Base::Home, &[
        ".netrc", ".git-credentials", ".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml",
        ".gem/credentials", ".m2/settings.xml", ".m2/settings-security.xml", ".composer/auth.json", ".hex/hex.config",
        ".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".config/hub", ".vsce",
    ]),
    (Base::Settings, &[
        "gh/hosts.yml", "glab-cli/config.yml", "tea/config.yml", "git/credentials", "gem/credentials", "composer/auth.json",
        "pypoetry/auth.toml", "uv/credentials/", "dart/pub-credentials.json", "huggingface/token",
    ]),
    // What only macOS or Windows has, or keeps under another name
    (Base::Home, &["Library/Keychains/", "_netrc"]),
    (Base::Settings, &[
        "GitHub CLI/hosts.yml", "postgresql/pgpass.conf", "MySQL/.mylogin.cnf", "terraform.d/credentials.tfrc.json",
        "terraform.rc", "gnupg/private-keys-v1.d/", "Microsoft/Credentials/", "Microsoft/Protect/", "Microsoft/UserSecrets/",
    ]),
    // Secret stores
    (Base::Home, &[".vault-token", ".doppler/.doppler.yaml", ".infisical/infisical-config.json", "infisical-keyring/", ".gnupg/private-keys-v1.d/"]),
    (Base::Settings, &["op/config", "Bitwarden CLI/data.json", "keyrings/", "python_keyring/keyring_pass.cfg"]),
];

fn places() -> impl Iterator<Item = (Base, &'static str)> {
    PLACES.iter().flat_map(|&(base, places)| places.iter().map(move |&place| (base, place)))
}

/// Whether an absolute path in lower case is such a place, for any user.
pub fn holds_credentials(path: &str) -> bool {
    let without = |path: &'_ str, end: &str| {
        let (before, own) = path.split_at_checked(path.len().checked_sub(end.len())?)?;
        own.eq_ignore_ascii_case(end).then(|| before.strip_suffix('/').map(str::len))?
    };
    let is_in_base = |base, before: &str| {
        let is_moved =
            |name| std::env::var(name).is_ok_and(|folder| before.eq_ignore_ascii_case(folder.trim_end_matches('/')));
        !matches!(base, Base::Settings)
            || SETTINGS_FOLDERS.iter().chain(&[".cache", "config"]).any(|folder| without(before, folder).is_some())
            || ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].into_iter().any(is_moved)
    };
    let folders: Vec<_> = path.match_indices('/').filter_map(|(at, _)| path.get(..=at)).collect();
    places().any(|(base, place)| {
        let is_it = |path: &&str| {
            without(path, place).and_then(|end| path.get(..end)).is_some_and(|before| is_in_base(base, before))
        };
        if place.ends_with('/') { folders.iter().any(is_it) } else { is_it(&path) }
    })
}

/// The places that this user has, with the files at the top of those that are folders.
pub fn existing(home: &Path) -> Vec<PathBuf> {
    let moved = ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    let settings: Vec<_> =
        SETTINGS_FOLDERS.iter().map(|name| home.join(name)).chain(moved).filter(|folder| folder.is_dir()).collect();
    let paths = places().flat_map(|(base, place)| match base {
        Base::Home => vec![home.join(place)],
        Base::Settings => settings.iter().map(|folder| folder.join(place)).collect(),
        Base::Root => Vec::new(),
    });
    const MOST_IN_A_FOLDER: usize = 16;
    let with_entries = |path: PathBuf| {
        let entries = path.read_dir().into_iter().flatten().flatten().take(MOST_IN_A_FOLDER);
        entries.map(|entry| entry.path()).chain([path])
    };
    paths
        .chain([home.join(".ssh")])
        .filter(|path| path.exists())
        .flat_map(with_entries)
        .filter(|path| path.is_file())
        .collect()
}
