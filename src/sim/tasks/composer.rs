//! The scripts in `composer.json`.

use super::command::{Command, Progress, Variables, conclude, with_arguments};
use super::document::{self, Document, strings};
use crate::model::value::Value;
use crate::sim::programs::{Options, Outcome, Process};

const OPTIONS: Options = Options::new("d|working-dir= timeout= no-scripts l|list h|help dry-run");

pub fn scripts(process: &mut Process) -> Option<Outcome> {
    let parsed = OPTIONS.parse(process.args);
    let folder = parsed.value("d").map_or_else(|| document::here(process), |folder| Some(process.target(folder).path));
    let (verb, rest) = parsed.operands.split_first()?;
    let (names, arguments): (Vec<&str>, &[Value]) = match &**verb {
        _ if parsed.has("no-scripts list help dry-run") => return None,
        "run" | "run-script" => (vec![rest.first()?], &rest[1..]),
        "install" | "i" => (vec!["pre-install-cmd", "post-autoload-dump", "post-install-cmd"], &[]),
        "update" | "u" | "upgrade" | "require" | "remove" => {
            (vec!["pre-update-cmd", "post-autoload-dump", "post-update-cmd"], &[])
        }
        "dump-autoload" | "dumpautoload" => (vec!["pre-autoload-dump", "post-autoload-dump"], &[]),
        name => (vec![name], rest),
    };
    let manifest = Document::read(process, &folder?.join("composer.json"))?;
    let names: Vec<_> = names.into_iter().filter_map(|name| script_named(&manifest, name)).collect();
    if names.is_empty() {
        return None;
    }
    let progress = names.iter().try_for_each(|name| run(process, &manifest, name, arguments));
    Some(conclude(process, progress))
}

fn script_named(manifest: &Document, name: &str) -> Option<String> {
    if !manifest.tree["scripts"][name].is_null() {
        return Some(name.to_owned());
    }
    let mut aliases = manifest.tree["scripts-aliases"].as_object()?.iter();
    aliases.find(|(_, aliases)| strings(aliases).contains(&name)).map(|(script, _)| script.clone())
}

fn run(process: &mut Process, manifest: &Document, name: &str, arguments: &[Value]) -> Progress {
    let (at, mut variables) = (manifest.entry(process, "scripts", name), Variables::new());
    for line in strings(&manifest.tree["scripts"][name]) {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let text = match first.strip_prefix('@') {
            Some("putenv") => {
                variables.extend(rest.split_once('=').map(|(name, value)| (name.to_owned(), Some(value.into()))));
                continue;
            }
            Some(program @ ("php" | "composer")) => format!("{program} {rest}"),
            Some(script) => format!("composer run-script {} -- {rest}", shell_words::quote(script)),
            // A method of a PHP class.
            None if rest.is_empty() && first.contains("::") => continue,
            None => line.to_owned(),
        };
        let text = manifest.value(&text);
        let text = if text.contains("@no_additional_args") {
            text.substitute("@no_additional_args", &Value::default())
        } else if text.contains("@additional_args") {
            text.substitute("@additional_args", &with_arguments(&Value::default(), arguments))
        } else {
            with_arguments(&text, arguments)
        };
        Command::new(text, at.clone(), &manifest.folder(), variables.clone()).run(process)?;
    }
    Ok(())
}
