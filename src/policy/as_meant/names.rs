//! Entries that name a branch, a host, or something else that is no path.

use std::net::IpAddr;

use super::text::{Meant, braces, empty, is_blank, is_regex, narrowed, not_a_regex, plain_spaces};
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
    GuardedHosts,
    /// One path on a host does not exempt all of it.
    ExemptHosts,
}

impl Form {
    pub fn read(self, entry: &str) -> Meant {
        match self {
            Self::Words => words(entry),
            Self::Phrases => phrases(entry),
            Self::Branches => branches(entry),
            Self::GuardedHosts => hosts(entry, true),
            Self::ExemptHosts => hosts(entry, false),
        }
    }

    pub fn doubt(self, entry: &str) -> Option<Message> {
        let entry = entry.trim_matches(is_blank);
        match self {
            _ if is_regex(entry) || entry.ends_with('$') => Some(not_a_regex(entry)),
            Self::GuardedHosts => doubt_about_hosts(entry, true),
            Self::ExemptHosts => doubt_about_hosts(entry, false),
            Self::Words | Self::Phrases | Self::Branches => None,
        }
    }
}

fn words(entry: &str) -> Meant {
    let with_narrow = |word: String| {
        let narrow = narrowed(&word);
        [word].into_iter().chain(narrow)
    };
    Ok(split(entry)?.into_iter().flat_map(with_narrow).collect())
}

fn split(entry: &str) -> Meant {
    let is_separator = |c: char| is_blank(c) || matches!(c, ',' | '、' | '，') || (c == '|' && !is_regex(entry));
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

fn branches(entry: &str) -> Meant {
    let mut names = Vec::new();
    for name in split(entry)? {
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

/// Hosts, also as they are pasted: with a scheme, a user, a port or a path.
/// A Kubernetes context may be named `user@host`, so the entry stays beside its host.
fn hosts(entry: &str, drops_path: bool) -> Meant {
    let with_host = |word: String| {
        let host = host_of(&word, drops_path).ok().filter(|host| *host != word);
        [word].into_iter().chain(host)
    };
    Ok(words(entry)?.into_iter().flat_map(with_host).collect())
}

fn doubt_about_hosts(entry: &str, drops_path: bool) -> Option<Message> {
    if !entry.contains([':', '/', '@']) {
        return None;
    }
    words(entry).ok()?.iter().find_map(|word| host_of(word, drops_path).err())
}

fn host_of(word: &str, drops_path: bool) -> Result<String, Message> {
    let has_scheme = word.contains("://");
    let is_bare_ipv6 = !has_scheme && !word.contains(['[', '@']) && word.matches(':').count() > 1;
    // In `[ab].example.com` the brackets are a wildcard, and in `db?.example.com` so is the question mark.
    if is_bare_ipv6 || !(word.contains([':', '/', '@']) || word.starts_with('.') || word.ends_with('.')) {
        return Ok(word.to_owned());
    }
    let address = if word.starts_with('.') { format!("*{word}") } else { word.to_owned() };
    let url = Url::parse(&address);
    let is_range = !has_scheme && url.host.parse::<IpAddr>().is_ok() && url.path.parse::<u8>().is_ok();
    // The entry means one port or user. All of this machine, or every host, would be far more.
    if is_range
        || url.is_local()
        || !url.host.contains(char::is_alphanumeric)
        || !(drops_path || matches!(url.path, "" | "*"))
    {
        return Err(m::no_host_name(shortened(&crate::model::credentials::redact(word))));
    }
    Ok(url.host.trim_end_matches('.').to_owned())
}

mod m {
    crate::messages! {
        no_branch_name(name) {
            en: "`{name}` can never match a branch. Write a name such as `release`, with `*` as the wildcard.",
            ja: "`{name}` はどのブランチにも一致しません。`release` のような名前を書いてください。ワイルドカードは `*` です。",
        }
        no_host_name(entry) {
            en: "`{entry}` is not a host's name. Ports, paths and address ranges are not compared; write a name such as `db.example.com` or `10.0.*`.",
            ja: "`{entry}` はホスト名ではありません。ポート、パス、アドレスの範囲は比較されないため、`db.example.com` や `10.0.*` のように書いてください。",
        }
    }
}
