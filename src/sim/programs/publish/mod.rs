//! Publishing a package, an image or a release, and taking one back.
//!
//! Most of these programs do much else that other models follow, so this only adds an effect to theirs.

mod images;
mod registries;
mod table;

use registries::registry_of;
use table::publisher;

use super::options::Options;
use super::process::Process;
use crate::model::effect::{Direction, Effect, Publication};
use crate::model::pattern;
use crate::model::url::Url;
use crate::model::value::{Value, WILDCARD};

/// Records what the program that `typed` names would publish or withdraw.
pub fn note(process: &mut Process, typed: &Value) {
    let (name, words) =
        without_launcher(if *typed == "@changesets/cli" { "changeset" } else { process.name }, process.args);
    let Some((verb, direction, registries)) = images::sent(name, words).or_else(|| package(process, name, words))
    else {
        return;
    };
    let asks_for_help = words.iter().any(|word| matches!(&**word, "--help" | "-h"));
    let mut registries = registries.iter().map(Option::as_deref);
    if !asks_for_help && let Some(registry) = registries.find(|address| !address.is_some_and(is_local)) {
        let registry = registry.map(|address| Url::parse(address).host.replace(WILDCARD, "…"));
        let action = format!("{name} {verb}").trim_end().to_owned();
        process.record(Effect::Publish(Publication { action, direction, registry }));
    }
}

/// A bare name with a port, such as `verdaccio:4873`, is a container next door.
fn is_local(address: &str) -> bool {
    let url = Url::parse(address);
    url.is_local() || (!url.host.contains(['.', ':', WILDCARD]) && address.contains(&format!("{}:", url.host)))
}

/// The tool in `python -m twine`, `python setup.py` or `pnpm lerna`, with its words.
fn without_launcher<'a>(name: &'a str, words: &'a [Value]) -> (&'a str, &'a [Value]) {
    match (super::names::plain_name(name), words) {
        ("python", [option, module, rest @ ..]) if *option == "-m" => (module, rest),
        ("python", [script, rest @ ..]) if *script == "setup.py" => (script, rest),
        ("pnpm" | "yarn" | "bun", [tool, rest @ ..]) if table::NODE_TOOLS.contains(&&**tool) => (tool, rest),
        _ => (name, words),
    }
}

fn package(process: &Process, name: &str, words: &[Value]) -> Option<images::Sent> {
    let publisher = publisher(name)?;
    let parsed = Options::new(publisher.options).parse(words);
    // cargo takes its toolchain, and sbt a cross build, with a plus sign.
    let operands: Vec<&str> = parsed
        .operands
        .iter()
        .filter(|word| name != "cargo" || !word.starts_with('+'))
        .map(|word| word.trim_start_matches('+'))
        .collect();
    let fits = |verb: &&&[&str]| {
        let fits_at = |start: usize| {
            let given = operands.get(start..start + verb.len());
            given.is_some_and(|given| verb.iter().zip(given).all(|(wanted, word)| pattern::matches(wanted, word)))
        };
        if publisher.takes_many_tasks { (0..operands.len()).any(fits_at) } else { fits_at(0) }
    };
    let (verb, direction) = match (publisher.withdraws.iter().find(fits), publisher.publishes.iter().find(fits)) {
        (Some(verb), _) => (verb, Direction::Withdraw),
        (None, verb) => (verb?, Direction::Publish),
    };
    let is_on = |(_, value): (&str, Option<&Value>)| value.is_none_or(|value| *value != "false");
    let is_trial = parsed.each("trial").next_back().is_some_and(is_on)
        || (publisher.needs_switch && !parsed.has("really"))
        || (!publisher.needs_switch
            && operands.get(verb.len()).is_some_and(|word| publisher.other_verbs.contains(word)))
        || registries::is_trial(process, publisher.registry, &parsed, &operands);
    if is_trial {
        return None;
    }
    let registry = registry_of(process, publisher.registry, &parsed);
    Some((verb.join(" ").replace("* ", "").replace('*', ""), direction, vec![registry]))
}
