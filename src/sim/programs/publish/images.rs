//! Container images, whose names say which registry they go to.

use crate::model::effect::Direction;
use crate::model::value::Value;
use crate::sim::programs::options::{Options, ParsedArgs};

/// The subcommand, what it does, and the address of each registry. `None` is the program's usual one.
pub type Sent = (String, Direction, Vec<Option<Value>>);

const ENGINE: Options = Options::new(
    "c|context= H|host= config= l|log-level= f|file= p|project-name= profile= env-file= t|tag= o|output= push=? dry-run|print|check
     platform= builder= build-arg= target= label= secret= cache-from= cache-to= authfile= creds= digestfile= format= progress=",
);
const COPIER: Options = Options::new(
    "src-creds= dest-creds= creds= authfile= platform= u|username= p|password= artifact-type= a|annotation= config= dry-run",
);

pub fn sent(name: &str, words: &[Value]) -> Option<Sent> {
    match name {
        "docker" | "podman" | "nerdctl" | "buildah" | "finch" | "docker-compose" | "podman-compose" | "depot" => {
            // What follows these belongs to the command in the container.
            let starts_container = words.iter().any(|word| *word == "run" || *word == "exec");
            if starts_container { None } else { engine(&ENGINE.parse(words)) }
        }
        "skopeo" | "crane" | "gcrane" | "oras" | "regctl" => copier(name, &COPIER.parse(words)),
        _ => None,
    }
}

fn engine(parsed: &ParsedArgs) -> Option<Sent> {
    const GROUPS: [&str; 7] = ["image", "manifest", "buildx", "builder", "compose", "imagetools", "plugin"];
    let groups = parsed.operands.iter().take_while(|word| GROUPS.contains(&&***word)).count();
    let (verb, operands) = parsed.after(groups).split_first()?;
    let is_in = |group: &str| parsed.operands.iter().take(groups).any(|word| word == group);
    let outputs = parsed.values("o");
    let settings = || outputs.iter().flat_map(|output| output.split(',').map(|setting| output.derive(setting)));
    let pushes = parsed.each("push").any(|(_, value)| value.is_none_or(|value| *value != "false"))
        || settings().any(|setting| setting == "type=registry" || setting == "push=true");
    let named_outputs = settings().filter_map(|setting| Some(setting.derive(setting.strip_prefix("name=")?)));
    let images: Vec<_> = match &**verb {
        _ if parsed.has("dry-run") => return None,
        "push" if is_in("compose") => Vec::new(),
        "push" => operands.last().cloned().into_iter().collect(),
        "build" | "bake" if pushes => parsed.values("t").into_iter().chain(named_outputs).collect(),
        "create" if is_in("imagetools") => parsed.values("t"),
        _ => return None,
    };
    let verb =
        Value::join(parsed.operands.iter().take(groups + 1), " ").followed_by(if pushes { " --push" } else { "" });
    let registries = if images.is_empty() { vec![None] } else { images.iter().map(registry).collect() };
    Some((verb.to_string(), Direction::Publish, registries))
}

fn copier(name: &str, parsed: &ParsedArgs) -> Option<Sent> {
    let groups = parsed.operands.iter().take_while(|word| matches!(&***word, "image" | "manifest")).count();
    let (verb, operands) = parsed.after(groups).split_first()?;
    let (direction, image) = match &**verb {
        _ if parsed.has("dry-run") => return None,
        "delete" | "rm" => (Direction::Withdraw, operands.first()?),
        "tag" | "attach" => (Direction::Publish, operands.first()?),
        "push" if name == "oras" => (Direction::Publish, operands.first()?),
        "push" | "copy" | "cp" | "sync" => (Direction::Publish, operands.last()?),
        _ => return None,
    };
    let is_registry = name != "skopeo" || *verb == "sync" || image.starts_with("docker://");
    is_registry.then(|| (verb.to_string(), direction, vec![registry(image)]))
}

/// The first part of an image's name is a registry only if it looks like a host.
fn registry(image: &Value) -> Option<Value> {
    const FOLDERS: [&str; 6] =
        ["dir:", "oci:", "oci-archive:", "docker-archive:", "docker-daemon:", "containers-storage:"];
    if FOLDERS.iter().any(|transport| image.starts_with(transport)) {
        return Some("localhost".into());
    }
    let (first, _) = image.trim_start_matches("docker://").split_once('/')?;
    (first.contains(['.', ':']) || first == "localhost").then(|| image.derive(first))
}
