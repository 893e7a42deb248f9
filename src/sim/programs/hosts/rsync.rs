//! `rsync`, on this machine and between it and another host.

use super::ssh::SSH;
use super::transfer::{Arrival, RemotePath};
use crate::model::effect::{Copying, Effect, Filter, Naming, Target};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::copy::{Replaces, Transfer};
use crate::sim::programs::options::{Options, ParsedArgs};
use crate::sim::programs::process::{Halt, Outcome, Process, Status};
use crate::sim::programs::wrappers;
use crate::sim::world::{Kind, Links};

const OPTIONS: Options = Options::new(
    "a|archive r|recursive R|relative n|dry-run list-only b|backup backup-dir= suffix= u|update c|checksum I|ignore-times size-only
     ignore-existing L|copy-links del|delete|delete-before|delete-during|delete-delay|delete-after delete-excluded remove-source-files
     exclude= exclude-from= include= include-from= f|filter= files-from= e|rsh= rsync-path= B|block-size= T|temp-dir= partial-dir=
     compare-dest= copy-dest= link-dest= chmod= chown= usermap= groupmap= max-size= min-size= max-delete= max-alloc= timeout=
     contimeout= @|modify-window= port= address= sockopts= out-format= log-file= log-file-format= password-file= bwlimit= info= debug=
     stderr= M|remote-option= compress-level|zl= compress-choice|zc= checksum-choice|cc= checksum-seed= skip-compress= iconv= protocol=
     write-batch= only-write-batch= read-batch= stop-after= stop-at= outbuf= copy-as= early-input=
     confine-root= compress-threads|zt=",
);

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS)?;
    process.print_unknown();
    let (destination, sources) = parsed.operands.split_last().ok_or(Halt::FAILS)?;
    if parsed.has("n list-only") {
        return Ok(Status::Likely);
    }
    let replaces = match parsed.last_of("ignore-existing").or(parsed.last_of("u")).or(parsed.last_of("c I")) {
        Some("ignore-existing") => Replaces::Never,
        Some("u") => Replaces::IfOlder,
        Some(_) => Replaces::Always,
        None => Replaces::IfDifferent,
    };
    let backup = parsed.has("b backup-dir").then(|| parsed.value("suffix").cloned().unwrap_or_else(|| "~".into()));
    let filter = filter(process, &parsed);
    let transfer =
        Transfer { replaces, backup, filter, destination_links: Links::Keep, ..Transfer::new(Copying::Copy) };
    let ssh_command = parsed.value("e").map(wrappers::split).unwrap_or_default();
    let ssh_options = SSH.parse(ssh_command.get(1..).unwrap_or_default());
    // `host:` is the home folder there, and a name that is joined to it must stay inside.
    let destination =
        &if destination.ends_with(':') { destination.clone().followed_by("./") } else { destination.clone() };
    for source in sources {
        let remote_source = RemotePath::parse(process, source, &ssh_options);
        let source = remote_source.as_ref().map_or(source, |remote| &remote.path);
        let from = process.entry(source);
        let is_folder = remote_source.is_none() && process.view.is_folder(&from.path);
        if is_folder && !parsed.has("a r") {
            continue;
        }
        let is_contents = source.ends_with('/') || source.base_name() == ".";
        let is_into = is_folder || sources.len() > 1 || destination.ends_with('/') || process.is_folder(destination);
        let to = match (parsed.has("R"), is_contents, is_into) {
            (true, ..) => {
                // `/./` marks where the part of the path that is kept begins.
                let kept = source.split_once("/./").map_or(&**source, |(_, kept)| kept);
                Value::join([destination, &source.derive(kept)], "/")
            }
            (_, true, _) => destination.clone().followed_by("/"),
            (_, _, true) => Value::join([destination, &source.base_name()], "/"),
            _ => destination.clone(),
        };
        let deletes = parsed.has("del delete-excluded") && transfer.backup.is_none();
        if let Some(to) = RemotePath::parse(process, &to, &ssh_options) {
            process.record(Effect::Search { target: from, filter: transfer.filter.clone(), needle: None });
            if deletes && (is_folder || is_contents || process.view.kind(&process.entry(source).path).is_none()) {
                to.delete(process, Naming::Listed);
            }
            to.write(process);
        } else if let Some(from) = &remote_source {
            from.read(process);
            if parsed.has("remove-source-files") {
                from.delete(process, Naming::One);
            }
            let replaces = replaces != Replaces::Never && transfer.backup.is_none();
            Arrival { replaces, mirrors: deletes && parsed.has("a r") }.put_at(process, &to)?;
        } else if process.view.presence(&from).is_possible() {
            if deletes && is_folder && (sources.len() == 1 || !is_contents) {
                let spares = if parsed.has("delete-excluded") { Filter::default() } else { transfer.filter.clone() };
                delete_extra(process, &from, &to, &transfer.filter, &spares)?;
            }
            transfer.carry_out(process, &from, &to)?;
            if parsed.has("remove-source-files") && !is_folder {
                process.record(Effect::Delete { target: from, naming: Naming::One, shred: false });
            }
        }
    }
    Ok(Status::Likely)
}

/// rsync obeys the first rule that matches and `.gitignore` the last, so the list is reversed.
fn filter(process: &Process, parsed: &ParsedArgs) -> Filter {
    let mut filter = Filter { follows_links: parsed.has("L"), ..Filter::default() };
    for (option, value) in parsed.each("exclude exclude-from include include-from f") {
        let Some(value) = value else { continue };
        let listed = || process.view.read(&process.target(value).path).unwrap_or_default();
        let lines = if option.ends_with("-from") { listed() } else { value.clone() };
        for line in lines.lines() {
            match (option, line.split_once([' ', '_'])) {
                ("f", Some(("-" | "exclude", rule))) => filter.except.push(rule.to_owned()),
                ("f", Some(("+" | "include", rule))) => filter.except.push(format!("!{rule}")),
                ("f", _) => filter.skips_ignored |= line.contains(".gitignore"),
                ("include" | "include-from", _) => filter.except.push(format!("!{line}")),
                _ => filter.except.push(line.to_owned()),
            }
        }
    }
    filter.except.reverse();
    filter
}

/// Deletes what the destination has and the source does not send.
pub fn delete_extra(
    process: &mut Process,
    from: &Target,
    to: &Value,
    sent: &Filter,
    visited: &Filter,
) -> Result<(), Limit> {
    let (is_sent, is_visited, skips_ignored) = (sent.by_name(), visited.by_name(), visited.skips_ignored);
    for root in process.view.possible_targets(&process.cwd, to, Links::Follow)? {
        let (view, mut extra) = (&process.view, Vec::new());
        if view.world.is_disposable(&root.path) {
            continue;
        }
        view.walk(&root.path, |entry| {
            let is_folder = entry.kind == Kind::Folder;
            if !is_visited(&entry.relative, is_folder) || (skips_ignored && view.is_ignored(&entry.path)) {
                return false;
            }
            let stays = view.kind(&from.path.join(&entry.relative)).is_some() && is_sent(&entry.relative, is_folder);
            extra.extend((!stays).then(|| root.join(&entry.relative)));
            stays && is_folder && !view.world.is_disposable(&entry.path)
        })?;
        for target in extra {
            process.record(Effect::Delete { target, naming: Naming::Recursive, shred: false });
        }
    }
    Ok(())
}
