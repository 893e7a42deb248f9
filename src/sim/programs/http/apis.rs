//! What a request does to a service of which nothing is known but the conventions of HTTP and GraphQL.

use super::request::Request;
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::url::Url;
use crate::model::value::WILDCARD;
use crate::sim::programs::forges::{graphql, rest};
use crate::sim::programs::process::Process;

/// Words in the name of a mutation, or at the end of a path, that say that data goes.
const DESTROYING_WORDS: &[&str] = &["delete", "destroy", "drop", "truncate", "wipe", "terminate"];

pub fn send(process: &mut Process, request: &Request) {
    let url = Url::parse(&request.url);
    let is_here = url.is_local() && process.view.overlay.host().is_none();
    if request.only_reads() || is_here || rest::send_to_address(process, request) {
        return;
    }
    let destroys = |name: &str| DESTROYING_WORDS.iter().any(|word| name.to_lowercase().contains(word));
    let query = request.body.field("query").map_or("", |query| query);
    let mutations = graphql::mutations(query);
    let (action, impact) = match mutations.iter().find(|name| destroys(name)).or(mutations.first()) {
        Some(name) => (format!("mutation {name}"), if destroys(name) { Impact::Destroy } else { Impact::Change }),
        None => {
            let last_word =
                url.file_name().unwrap_or_default().split(['_', '-', ':']).find(|word| DESTROYING_WORDS.contains(word));
            let impact = match &*request.method {
                "DELETE" => Impact::Destroy,
                _ if last_word.is_some() => Impact::Destroy,
                "PUT" | "PATCH" => Impact::Change,
                // Searches and logins are posted too.
                _ => return,
            };
            (format!("{} {}", request.method, without_tokens(&url)), impact)
        }
    };
    // A bare name is a neighbour in a compose file, and an unknown one that needs no key is the server under test.
    let is_real =
        url.host.contains(['.', ':']) || url.is_local() || (url.host.contains(WILDCARD) && sends_key(process));
    let impact = if is_real { impact } else { impact.min(Impact::Change) };
    let clues = vec![Clue::Host(request.url.derive(url.host))];
    process.record(Effect::Service(Service { action, impact, clues }));
}

fn sends_key(process: &Process) -> bool {
    const HEADERS: [&str; 5] = ["authorization:", "apikey:", "api-key:", "-token:", "-auth-key:"];
    process.args.iter().map(|word| word.to_lowercase()).any(|word| {
        matches!(&*word, "-u" | "--user" | "--auth" | "--oauth2-bearer")
            || HEADERS.iter().any(|name| word.contains(name))
    })
}

/// A webhook has its token in its path, where it is longer than any word.
fn without_tokens(url: &Url) -> String {
    const LONGEST_WORD: usize = 19;
    let is_token = |part: &&str| {
        part.len() > LONGEST_WORD && part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    };
    let parts: Vec<_> = url.path.split('/').map(|part| if is_token(&part) { "…" } else { part }).collect();
    Url { path: &parts.join("/"), ..*url }.to_string()
}
