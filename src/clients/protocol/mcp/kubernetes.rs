//! The tools of Kubernetes' servers that run a command in a pod, or take the parts of a `kubectl` command one by one.

use super::name::Name;
use crate::clients::protocol::json::Fields;

const TARGETS: [&str; 2] = ["context", "namespace"];

/// The call as a `kubectl` command.
pub fn command(name: &Name, fields: &Fields) -> Option<String> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| fields.text(key)).filter(|text| !text.is_empty());
    if !name.mentions(&["kubernetes", "k8s", "kube", "kubectl", "openshift", "pod", "pods"]) && !fields.has("pod") {
        return None;
    }
    let mut words = vec!["kubectl".to_owned()];
    words.extend(TARGETS.iter().filter_map(|key| Some(format!("--{key}={}", first(&[key])?))));
    if name.has(&["exec"]) || (fields.has("pod") && fields.has("command")) {
        words.extend(["exec".to_owned(), first(&["pod", "podName", "pod_name", "name"])?, "--".to_owned()]);
        match fields.text("command") {
            Some(text) => words.extend(["sh".to_owned(), "-c".to_owned(), text]),
            None => words.extend(fields.texts("command")),
        }
        words.extend(fields.texts("args"));
        return Some(shell_words::join(words));
    }
    let kind = first(&["resourceType", "resource_type", "kind"]);
    let verb = match first(&["command"]) {
        Some(verb) if kind.is_some() && !verb.contains(' ') => verb,
        None if name.has(&["rollout"]) && fields.has("subCommand") => "rollout".to_owned(),
        None if name.has(&["get"]) && kind.is_some() => "get".to_owned(),
        _ => return None,
    };
    // A server gives the whole object unless it is asked for another form.
    let output = first(&["output", "outputFormat"]).or_else(|| fields.has("name").then(|| "json".to_owned()));
    let parts = [Some(verb), first(&["subCommand"]), kind.map(|kind| kind.to_lowercase()), first(&["name"])];
    words.extend(parts.into_iter().flatten().chain(output.map(|form| format!("--output={form}"))));
    words.extend(fields.is_true("dryRun").then(|| "--dry-run".to_owned()));
    words.extend(fields.texts("args"));
    Some(shell_words::join(words))
}

/// A whole `kubectl` or `helm` command, with the context and the namespace that the call gives beside it.
pub fn aimed(command: String, fields: &Fields) -> String {
    let (program, rest, context) = match command.split_once(' ') {
        Some(("kubectl", rest)) => ("kubectl", rest, "context"),
        Some(("helm", rest)) => ("helm", rest, "kube-context"),
        _ => return command,
    };
    let options = TARGETS.iter().zip([context, "namespace"]);
    let options = options.filter_map(|(key, option)| Some(format!("--{option}={}", fields.text(key)?)));
    format!("{} {rest}", shell_words::join([program.to_owned()].into_iter().chain(options)))
}
