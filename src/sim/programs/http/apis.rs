//! What a request does to a service of which nothing is known but the conventions of HTTP and GraphQL.

use super::request::Request;
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::url::Url;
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
            (format!("{} {url}", request.method), impact)
        }
    };
    // A bare name is a neighbour in a compose file, and an unknown one is most often the server under test.
    let impact = if url.host.contains(['.', ':']) { impact } else { impact.min(Impact::Change) };
    let clues = vec![Clue::Host(request.url.derive(url.host))];
    process.record(Effect::Service(Service { action, impact, clues }));
}
