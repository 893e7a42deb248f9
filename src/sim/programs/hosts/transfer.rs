//! Copying files to and from another host: `scp`, `sftp`, and what `rsync` shares with them.

use std::rc::Rc;

use super::config;
use crate::model::effect::{Effect, FOREIGN_HOME, Filter, Machine, Naming, Reading, Target, Writing};
use crate::model::limits::Limit;
use crate::model::url::Url;
use crate::model::value::Value;
use crate::platform::path::{System, fields};
use crate::sim::programs::options::{Options, ParsedArgs};
use crate::sim::programs::process::{Halt, Outcome, Process, Status};
use crate::sim::programs::wrappers;
use crate::sim::world::{Kind, Links, View};

/// A path on another host.
pub struct RemotePath {
    machine: Rc<Machine>,
    /// As it was given: absolute, or from the home folder there.
    pub path: Value,
}

impl RemotePath {
    /// Reads `[user@]host:path`, `host::module/path` or a URL. `ssh_options` may say which host a name stands for.
    pub fn parse(process: &Process, word: &Value, ssh_options: &ParsedArgs) -> Option<Self> {
        // A word of one field names no host.
        fields(word, System::HERE).nth(1)?;
        let (host, path) = match word.split_once("]:").or_else(|| word.split_once(':'))? {
            (host, _) if host.is_empty() || host.contains('/') => return None,
            ("scp" | "sftp" | "rsync", rest) if rest.starts_with("//") => {
                let url = Url::parse(word);
                (url.host, url.path)
            }
            (host, path) => (host, path.trim_start_matches(':')),
        };
        Some(Self {
            machine: Rc::new(config::machine(process, &word.derive(host), ssh_options)),
            path: word.derive(path),
        })
    }

    /// Another path on the same host, seen from this one.
    pub fn descend(&self, path: &Value) -> Self {
        let path = if self.path.is_empty() { path.clone() } else { self.path.descend(path) };
        Self { machine: Rc::clone(&self.machine), path }
    }

    fn record(&self, process: &mut Process, effect: impl FnOnce(Target) -> Effect) {
        let from_home = self.path.strip_prefix('~').map_or(&*self.path, |rest| rest.trim_start_matches('/'));
        let mut there = View::new(process.view.world, process.view.overlay.entering(&self.machine));
        let target = there.target(&FOREIGN_HOME.into(), &self.path.derive(from_home), Links::Keep);
        process.trace.record(&mut there, effect(target));
    }

    pub fn read(&self, process: &mut Process) {
        self.record(process, |target| Effect::Read { target, how: Reading::Content });
    }

    pub fn write(&self, process: &mut Process) {
        let how = Writing::Overwrite { program: process.name.to_owned() };
        self.record(process, |target| Effect::Write { target, how, content: None });
    }

    pub fn delete(&self, process: &mut Process, naming: Naming) {
        self.record(process, |target| Effect::Delete { target, naming, shred: false });
    }
}

pub fn scp(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("r c= D= F= i= J= l= o= P= S= X="))?;
    let (destination, sources) = parsed.operands.split_last().ok_or(Halt::FAILS)?;
    let remote_destination = RemotePath::parse(process, destination, &parsed);
    for source in sources {
        match (RemotePath::parse(process, source, &parsed), &remote_destination) {
            (None, None) => _ = process.start(["cp".into(), "-r".into(), source.clone(), destination.clone()]),
            (None, Some(_)) => process.read_tree(source, Filter::default()),
            (Some(from), None) => fetch(process, &from, destination)?,
            (Some(from), Some(_)) => from.read(process),
        }
    }
    if let Some(to) = remote_destination {
        to.write(process);
    }
    Ok(Status::Unknown)
}

fn fetch(process: &mut Process, from: &RemotePath, destination: &Value) -> Result<(), Limit> {
    from.read(process);
    let to = if process.is_folder(destination) {
        Value::join([destination, &from.path.base_name()], "/")
    } else {
        destination.clone()
    };
    Arrival { replaces: true, mirrors: false }.put_at(process, &to)
}

/// `sftp`, with the commands of its batch file or its input.
pub fn sftp(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("b= B= c= D= F= i= J= l= o= P= R= S= s= X="))?;
    process.print_unknown();
    let destination = parsed.operands.first().ok_or(Halt::FAILS)?;
    let named = RemotePath::parse(process, destination, &parsed);
    let Some(mut folder) = named.or_else(|| RemotePath::parse(process, &destination.clone().followed_by(":"), &parsed))
    else {
        return Ok(Status::Unknown);
    };
    let batch = process.read(parsed.value("b").unwrap_or(&"-".into()));
    let batch = process.text_of(&batch)?;
    if batch.is_empty() && !folder.path.is_empty() {
        fetch(process, &folder, parsed.operands.get(1).unwrap_or(&".".into()))?;
    }
    for line in batch.lines() {
        process.view.world.budget.steps.spend(1)?;
        let words = Options::new("").parse(&wrappers::split(&batch.derive(line.trim_start_matches(['-', '@', ' ']))));
        let [command, first, rest @ ..] = &*words.operands else { continue };
        match &**command {
            "cd" => folder = folder.descend(first),
            "lcd" => process.change_folder(first),
            "get" | "mget" | "reget" => fetch(process, &folder.descend(first), rest.first().unwrap_or(&".".into()))?,
            "put" | "mput" | "reput" => {
                process.read_tree(first, Filter::default());
                folder.descend(rest.first().unwrap_or(&first.base_name())).write(process);
            }
            "rm" | "rmdir" => folder.descend(first).delete(process, Naming::One),
            "mkdir" | "rename" | "ln" | "symlink" | "cp" | "chmod" | "chown" | "chgrp" => {
                folder.descend(rest.last().unwrap_or(first)).write(process);
            }
            _ => {}
        }
    }
    Ok(Status::Unknown)
}

/// How files that cannot be seen arrive on this machine.
pub struct Arrival {
    pub replaces: bool,
    /// All else that a folder there holds may go.
    pub mirrors: bool,
}

impl Arrival {
    pub fn put_at(&self, process: &mut Process, to: &Value) -> Result<(), Limit> {
        process.view.world.allow_for_unseen_changes();
        for target in process.view.possible_targets(&process.cwd, to, Links::Follow)? {
            let how = match process.view.kind(&target.path) {
                Some(Kind::Folder) => Writing::Folder,
                Some(_) if !self.replaces => continue,
                _ => Writing::Overwrite { program: process.name.to_owned() },
            };
            if how == Writing::Folder && self.mirrors {
                process.record(Effect::Delete { target: target.clone(), naming: Naming::Recursive, shred: false });
            }
            process.record(Effect::Write { target, how, content: None });
        }
        Ok(())
    }
}
