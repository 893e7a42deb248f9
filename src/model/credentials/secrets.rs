//! Tells the secret values in a variable or a file from the ordinary ones.

use std::collections::BTreeSet;
use std::path::Path;

use super::names::{Naming, names_a_phrase, naming};
use super::settings::{self, Layout, Setting};
use super::shape::Kind;
use super::{scan, urls, values};

/// One secret value. It has no `Debug` and no `Serialize`, so that it cannot end up in a log.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret {
    /// The variable or setting that holds it, or else its file.
    pub name: String,
    pub value: String,
    /// Set for a value so short or so plain that it is a secret only right after this text.
    pub only_after: Option<String>,
}

/// A shorter value turns up in ordinary text by chance.
const SHORTEST_ALONE: usize = 6;

/// The secrets in a variable of the environment, where random-looking values are mostly ids.
pub fn in_variable(name: &str, value: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    collect(name, value, false, &mut found);
    found
}

/// Whether a variable whose value is not known is likely to hold a secret. A database's URL has its password.
pub fn is_named_as_secret(name: &str) -> bool {
    naming(name) == Naming::Credential || is_named_as_database_url(name)
}

pub fn is_named_as_database_url(name: &str) -> bool {
    const DATABASES: [&str; 8] = ["DATABASE", "DB", "POSTGRES", "POSTGRESQL", "MYSQL", "MONGO", "MONGODB", "REDIS"];
    name.rsplit_once('_').is_some_and(|(start, end)| {
        matches!(end, "URL" | "URI" | "DSN") && start.split('_').any(|word| DATABASES.contains(&word))
    })
}

/// The secrets in the hook's own environment, which the client also gives to its shell.
pub fn in_environment() -> Vec<Secret> {
    std::env::vars_os()
        .flat_map(|(name, value)| in_variable(&name.to_string_lossy(), &value.to_string_lossy()))
        .collect()
}

/// The secrets in the text of a secret file. A value that the file's `template` has too is none.
pub fn in_file(path: &Path, text: &str, template: &str) -> Vec<Secret> {
    let (mut found, file_name) = (Vec::new(), file_name(path));
    if text.trim_start().starts_with("-----BEGIN ") {
        add_shapes(file_name, text, &mut found);
        return found;
    }
    for setting in own_settings(path, text, template) {
        let known = found.len();
        collect(setting.name, &setting.value, true, &mut found);
        // A file such as `.vault-token` holds nothing but the secret.
        if setting.name.is_empty()
            && found.len() == known
            && text.trim() == setting.value
            && !setting.value.contains(' ')
        {
            collect("secret", &setting.value, true, &mut found);
        }
        if setting.name.is_empty() {
            found.iter_mut().skip(known).for_each(|secret| file_name.clone_into(&mut secret.name));
        }
    }
    found
}

/// Whether every value in a file is plainly ordinary, or its template's.
pub fn is_plainly_ordinary(path: &Path, text: &str, template: &str) -> bool {
    doubtful_settings(path, text, template).is_empty() && in_file(path, text, template).is_empty()
}

/// The settings that are not plainly ordinary. A weak password is among them, and so is a line that cannot be read.
pub(super) fn doubtful_settings<'t>(path: &Path, text: &'t str, template: &str) -> Vec<Setting<'t>> {
    let is_ordinary = |Setting { name, value, .. }: &Setting| match naming(name) {
        _ if value.is_empty() || values::is_public_by_design(value) => true,
        Naming::Public => true,
        Naming::Credential | Naming::Perhaps => {
            values::is_placeholder(value) || (values::is_quantity(value) && value.len() < 4)
        }
        Naming::Descriptive | Naming::Neutral => {
            let has_login = value.contains(urls::OPENING) && value.contains('@');
            !name.is_empty() && !has_login && !values::is_random(value)
        }
    };
    let mut settings = own_settings(path, text, template);
    settings.retain(|setting| !setting.is_disabled && !is_ordinary(setting));
    settings
}

pub(super) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Without the lines that are allowed by a comment, and the values that were left as the template has them.
fn own_settings<'t>(path: &Path, text: &'t str, template: &str) -> Vec<Setting<'t>> {
    let layout = Layout::of(file_name(path));
    let published = settings::read(template, layout);
    let published: BTreeSet<_> = published.iter().map(|setting| (setting.name, &*setting.value)).collect();
    let mut settings = settings::read(text, layout);
    settings.retain(|setting| {
        let has_shape = || scan::real_shapes(setting.value.as_bytes()).next().is_some();
        (!published.contains(&(setting.name, &*setting.value)) || has_shape())
            && !scan::is_public(text.as_bytes(), &setting.bytes)
            && !scan::is_allowed(text.as_bytes(), &setting.bytes)
    });
    settings
}

fn collect(name: &str, value: &str, is_in_secret_file: bool, found: &mut Vec<Secret>) {
    let value = value.trim();
    if value.is_empty() || values::is_public_by_design(value) {
        return;
    }
    if value.starts_with('{') && value.contains("\":") {
        let members = settings::read(value, Layout::Assignments);
        let known = found.len();
        members.iter().for_each(|member| collect_plain(member.name, &member.value, is_in_secret_file, found));
        found.iter_mut().skip(known).for_each(|secret| name.clone_into(&mut secret.name));
    } else if !(value.starts_with("AIza") && naming(name) == Naming::Public) {
        collect_plain(name, value, is_in_secret_file, found);
    }
}

fn collect_plain(name: &str, value: &str, is_in_secret_file: bool, found: &mut Vec<Secret>) {
    let naming = naming(name);
    let has_shapes = add_shapes(name, value, found);
    if value.contains(urls::OPENING) || value.to_ascii_lowercase().contains("password=") {
        in_address(name, value, naming, found);
        if is_in_secret_file && naming != Naming::Public && !has_shapes {
            keys_in_path(value).for_each(|key| add(name, key, name, found));
        }
        return;
    }
    // A real phrase may hold a word such as `sample` or `test`, which elsewhere marks a value as made up.
    let may_be_phrase = naming == Naming::Credential || (naming != Naming::Descriptive && names_a_phrase(name));
    if may_be_phrase && values::is_mnemonic(value) {
        return found.push(Secret { name: name.to_owned(), value: value.to_owned(), only_after: None });
    }
    let is_secret = match naming {
        Naming::Credential => true,
        Naming::Perhaps => values::is_random(value) || (is_in_secret_file && values::is_strong(value)),
        Naming::Neutral => is_in_secret_file && values::is_random(value) && !name.contains("certificate"),
        Naming::Public | Naming::Descriptive => false,
    };
    let is_armoured = value.contains("-----BEGIN ");
    if !is_secret || is_armoured || values::is_path(value) || (naming != Naming::Credential && has_shapes) {
        return;
    }
    // `Bearer …` is sent whole, but printed without its first word too.
    let value = ["Bearer ", "Basic ", "Token "].iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value);
    add(name, value, name, found);
}

/// Says whether there were any tokens or keys.
fn add_shapes(name: &str, text: &str, found: &mut Vec<Secret>) -> bool {
    let known = found.len();
    for shape in scan::real_shapes(text.as_bytes()).filter(|shape| shape.kind != Kind::UrlPassword) {
        let spelled = text.get(shape.bytes).unwrap_or_default();
        let value =
            if shape.kind == Kind::PrivateKey { spelled.rsplit("-----").next().unwrap_or(spelled) } else { spelled };
        found.push(Secret { name: name.to_owned(), value: value.trim().to_owned(), only_after: None });
    }
    found.len() > known
}

/// The secret parts of a URL or a connection string. Its host, user and database are ordinary.
fn in_address(name: &str, address: &str, naming: Naming, found: &mut Vec<Secret>) {
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    for (start, _) in address.match_indices(urls::OPENING) {
        let rest = address.get(start + urls::OPENING.len()..).unwrap_or_default();
        // In a value that is known to be one URL, a password may hold a slash or a quote that nobody encoded.
        let loosely = || {
            rest.rsplit_once('@')?.0.split_once(':').filter(|(user, password)| {
                !user.contains('/') && password.split('/').next().is_some_and(|port| port.parse::<u16>().is_err())
            })
        };
        match urls::login(address.as_bytes(), start).map(|login| (login.user, login.password)).or_else(loosely) {
            Some((user, password)) if user != password => add(name, &decoded(password), &format!("{user}:"), found),
            Some(_) => {}
            None if naming == Naming::Public => {}
            None => {
                let user = rest.split('/').next().and_then(|authority| authority.split_once('@')).map(|(user, _)| user);
                let is_hook = matches!(naming, Naming::Perhaps | Naming::Credential) || address.contains("hook");
                let last = rest.split('?').next().and_then(|path| path.rsplit_once('/')).map(|(_, last)| last);
                let parts = [user, if is_hook { last } else { None }].into_iter().flatten();
                parts.filter(|part| values::is_random(part)).for_each(|part| add(name, part, name, found));
            }
        }
    }
    for (key, value) in address.split(['?', '&', ';', ' ']).filter_map(|part| part.split_once('=')) {
        let is_secret = match super::names::naming(key) {
            Naming::Credential => true,
            own => (own == Naming::Perhaps || key == "sig") && values::is_random(value),
        };
        if is_secret && naming != Naming::Public {
            add(name, &decoded(value), key, found);
        }
    }
}

/// The long random segments of the URLs' paths, as in `https://host/v2/KEY`. A UUID or a file's name only names something.
fn keys_in_path(address: &str) -> impl Iterator<Item = &str> {
    const SHORTEST: usize = 20;
    let urls = address.split(urls::OPENING).skip(1).filter_map(|url| url.split(['?', '#', ',', ';', ' ']).next());
    urls.flat_map(|url| url.split('/').skip(1)).filter(|part| {
        part.len() >= SHORTEST && !part.contains('.') && !values::is_uuid(part) && values::is_random(part)
    })
}

/// `label` is what stands before the value where it is set.
fn add(name: &str, value: &str, label: &str, found: &mut Vec<Secret>) {
    if values::is_placeholder(value) || values::is_well_known_default(value) || values::is_quantity(value) {
        return;
    }
    let is_plain = value.len() < SHORTEST_ALONE || (value.len() < 12 && values::is_predictable(value.as_bytes()));
    let secret =
        Secret { name: name.to_owned(), value: value.to_owned(), only_after: is_plain.then(|| label.to_owned()) };
    if found.last() != Some(&secret) {
        found.push(secret);
    }
}
