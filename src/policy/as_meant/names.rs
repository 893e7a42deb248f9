//! Entries that name a branch, a host, or something else that is no path.

use std::net::IpAddr;

use super::text::{
    Meant, Role, Understood, braces, empty, has_wide_mark, is_blank, is_regex, narrowed, not_a_regex, not_guessed,
    plain_spaces,
};
use crate::model::message::Message;
use crate::model::url::Url;
use crate::policy::problem::shortened;

/// What the entries of a list name.
#[derive(Clone, Copy)]
pub enum Form {
    /// Names that hold neither spaces nor commas, such as programs and stages.
    Words,
    /// Names of several words, such as `docker compose config`.
    Phrases,
    Branches,
    Hosts,
}

impl Form {
    pub fn read(self, entry: &str, role: Role) -> Understood {
        let meant = match self {
            Self::Words => words(entry, role),
            Self::Phrases => phrases(entry),
            Self::Branches => branches(entry, role),
            Self::Hosts => hosts(entry, role),
        };
        Understood::new(meant, self.doubt(entry.trim_matches(is_blank), role))
    }

    fn doubt(self, entry: &str, role: Role) -> Option<Message> {
        match self {
            _ if is_regex(entry) || entry.ends_with('$') => Some(not_a_regex(entry)),
            Self::Phrases => None,
            _ if role == Role::Loosens && (entry.contains('|') || has_wide_mark(entry)) => {
                let guess = narrowed(entry).unwrap_or_else(|| entry.to_owned());
                Some(not_guessed(entry, guess.split('|').map(str::trim)))
            }
            Self::Hosts => split(entry, role).ok()?.iter().find_map(|word| doubt_about_host(word, role)),
            Self::Words | Self::Branches => None,
        }
    }
}

fn words(entry: &str, role: Role) -> Meant {
    let with_narrow = |word: String| {
        let narrow = if role == Role::Tightens { narrowed(&word) } else { None };
        [word].into_iter().chain(narrow)
    };
    Ok(split(entry, role)?.into_iter().flat_map(with_narrow).collect())
}

fn split(entry: &str, role: Role) -> Meant {
    let is_separator = |c: char| {
        is_blank(c) || matches!(c, ',' | '、' | '，') || (c == '|' && role == Role::Tightens && !is_regex(entry))
    };
    let texts = braces(entry)?;
    let words = texts.iter().flat_map(|text| text.split(is_separator)).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(str::to_owned).collect();
    if words.is_empty() { Err(empty()) } else { Ok(words) }
}

fn phrases(entry: &str) -> Meant {
    let plain = |phrase: &str| phrase.split_whitespace().collect::<Vec<_>>().join(" ");
    let texts = braces(&plain_spaces(entry))?;
    let phrases = texts.iter().flat_map(|text| text.split([',', '、', '，'])).map(plain);
    let phrases: Vec<_> = phrases.filter(|phrase| !phrase.is_empty()).collect();
    if phrases.is_empty() { Err(empty()) } else { Ok(phrases) }
}

fn branches(entry: &str, role: Role) -> Meant {
    if role == Role::Loosens {
        return split(entry, role)?.iter().map(|name| branch(name)).collect();
    }
    let mut names = Vec::new();
    for name in split(entry, role)? {
        names.push(branch(&name)?);
        names.extend(narrowed(&name).and_then(|narrow| branch(&narrow).ok()));
    }
    // Git also takes `heads/a` and `a,b` for the names of branches, so those stay beside what they most likely mean.
    let short: Vec<_> = names.iter().filter_map(|name| name.strip_prefix("heads/")).map(str::to_owned).collect();
    names.extend(short);
    if entry.contains([',', '|', '、', '，']) && !entry.contains(is_blank) && !entry.contains('{') && !is_regex(entry)
    {
        names.push(entry.to_owned());
    }
    Ok(names)
}

fn branch(name: &str) -> Result<String, Message> {
    let name = name.replace('\\', "/");
    let on_remote = name.strip_prefix("refs/").unwrap_or(&name).strip_prefix("remotes/");
    let short = name
        .strip_prefix("refs/heads/")
        .or(on_remote.and_then(|rest| Some(rest.split_once('/')?.1)))
        .or(name.strip_prefix("origin/"))
        .unwrap_or(&name)
        .trim_start_matches('/');
    let is_impossible = short.is_empty()
        || short.starts_with("refs/")
        || short.contains(['~', ':'])
        || short.contains("..")
        || short.contains("/.")
        || short.replace("[^", "").contains('^');
    match short.strip_suffix('/') {
        _ if is_impossible => Err(m::no_branch_name(shortened(&name))),
        Some(folder) => Ok(format!("{folder}/*")),
        None => Ok(short.to_owned()),
    }
}

/// A Kubernetes context may be named `user@host`, so a pasted address stays beside its host.
fn hosts(entry: &str, role: Role) -> Meant {
    let with_host = |word: String| {
        let host = if role == Role::Tightens { pasted_host(&word) } else { None };
        [word].into_iter().chain(host)
    };
    Ok(words(entry, role)?.into_iter().flat_map(with_host).collect())
}

fn doubt_about_host(word: &str, role: Role) -> Option<Message> {
    let (host, shown) = (pasted_host(word), || shortened(&crate::model::credentials::redact(word)));
    match host {
        None if is_range(word) || word.contains("://") => Some(m::no_host_name(shown())),
        Some(host) if role == Role::Loosens => Some(m::not_a_bare_host(shown(), shortened(&host))),
        _ => None,
    }
}

fn is_range(word: &str) -> bool {
    word.split_once('/').is_some_and(|(start, bits)| start.parse::<IpAddr>().is_ok() && bits.parse::<u8>().is_ok())
}

/// The host in a word that also has a scheme, a user, a port or a path, or a dot at one end.
fn pasted_host(word: &str) -> Option<String> {
    let after_scheme = word.split_once("://").map(|(_, rest)| rest);
    let is_bare_ipv6 = after_scheme.is_none() && !word.contains(['[', '@']) && word.matches(':').count() > 1;
    // In `[ab].example.com` the brackets are a wildcard, and in `db?.example.com` so is the question mark.
    let is_bare_name = !(word.contains([':', '/', '@']) || word.starts_with('.') || word.ends_with('.'));
    if is_bare_ipv6 || is_bare_name || is_range(word) {
        return None;
    }
    let address = if word.starts_with('.') { format!("*{word}") } else { word.to_owned() };
    let url = Url::parse(&address);
    // The entry means one port. All of this machine, or every host, would be far more.
    if url.is_local() || !url.host.contains(char::is_alphanumeric) {
        let with_port = after_scheme?.split('/').next()?.rsplit('@').next()?;
        return with_port.contains(':').then(|| with_port.to_owned());
    }
    // `team/live` is the name of a context, and no address.
    let is_address = after_scheme.is_some() || url.path.is_empty() || url.host.contains('.');
    is_address.then(|| url.host.trim_end_matches('.').to_owned())
}

mod m {
    crate::messages! {
        no_branch_name(name) {
            en: "`{name}` can never match a branch. Write a name such as `release`, with `*` as the wildcard.",
            ja: "`{name}` はどのブランチにも一致しません。`release` のような名前を書いてください。ワイルドカードは `*` です。",
        }
        no_host_name(entry) {
            en: "`{entry}` is not a host's name. Write one such as `db.example.com`, or `10.0.*` for a range of addresses.",
            ja: "`{entry}` はホスト名ではありません。`db.example.com` のように、アドレスの範囲は `10.0.*` のように書いてください。",
        }
        not_a_bare_host(entry, host) {
            en: "`{entry}` exempts no host, since only names are compared. To exempt every port, user and path of `{host}`, write that name.",
            ja: "比較されるのはホスト名だけなので、`{entry}` ではどのホストも除外されません。`{host}` のすべてのポート、ユーザー、パスを除外してよければ、その名前を書いてください。",
        }
    }
}
