//! What programs do. Arguments go in; effects, known output, an exit status and nested commands come out.
//!
//! To teach monban a program, write a function of the type [`Program`] and name it in [`modelled`].

mod archives;
mod awk;
mod awk_patterns;
mod bsd;
mod copy;
mod create;
mod date;
mod dev_containers;
mod diffs;
mod disks;
mod environment;
mod filters;
mod find;
mod first_fields;
pub mod flow;
mod forges;
mod git;
pub mod grep;
mod hosts;
pub mod http;
pub mod inline;
mod multiplexers;
mod names;
mod options;
pub mod patch;
mod patch_program;
pub mod process;
mod producers;
mod publish;
mod readers;
mod remove;
mod runners;
mod sed;
mod sed_script;
mod services;
mod shells;
mod stores;
mod test;
pub mod unmodelled;
mod windows;
mod wrappers;
mod xargs;

pub use copy::Transfer;
pub use create::make_folders;
pub use environment::{NAMES_SET_BY_CALL, listing as environment_listing};
pub use git::PushFlags;
pub use names::lists;
use names::plain_name;
pub use options::{Options, ParsedArgs};
pub use process::{Finished, Halt, Launch, Nested, Process, Status, is_sink};
pub use process::{Outcome, Program};
pub use producers::{format, sequence, unescape};
pub use remove::delete;
pub use services::environment::loading as loading_env_files;
pub use services::{documents, sql_service};
pub use test::evaluate as evaluate_test;
pub use windows::{
    Switches, Wanted, as_on_windows, is_find_switch, is_on_absent_drive, matching, matching_in, put, script_text,
    split_command_line, windows_variable,
};
pub use wrappers::split as split_words;

use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::View;

/// Works out one run of the program that `typed` names. `wrappers` just run their arguments.
pub fn run(process: &mut Process, typed: &Value, wrappers: &[String]) -> Result<Status, Limit> {
    process.record(Effect::Run {
        words: [typed].into_iter().chain(process.args).cloned().collect(),
        folder: process.cwd.clone(),
    });
    let first_step = process.trace.steps.len();
    publish::note(process, typed);
    http::downloads::note_run(process, typed);
    let known = if wrappers.iter().any(|name| name == process.name) {
        Some(any_wrapper as Program)
    } else {
        modelled(process.name)
    };
    let outcome = match known {
        Some(program) if !shells::is_own_script(process, typed) => program(process),
        // `$SUDO git push`: the value may be a wrapper, or nothing.
        _ if typed.is_wholly_unknown() && process.args.first().is_some_and(|word| modelled(word).is_some()) => {
            any_wrapper(process)
        }
        _ if let Some(outcome) = windows::script_by_extension(process, typed) => outcome,
        _ if typed.contains('/') => shells::script_by_path(process, typed),
        _ if typed.is_known() && matches!(process.args, [only] if *only == "--version" || *only == "--help") => {
            unmodelled::harmless(process)
        }
        _ => shells::script_on_path(process, typed),
    };
    services::note_given_databases(process, first_step);
    flow::follow(process, first_step)?;
    http::downloads::pass_on(process);
    if process.view.overlay.host().is_some() && !services::describes(process) {
        hosts::commands::note(process, first_step);
    }
    match outcome {
        Ok(status) | Err(Halt::Ends(status)) => Ok(status),
        Err(Halt::Limit(limit)) => Err(limit),
    }
}

fn any_wrapper(process: &mut Process) -> Outcome {
    wrappers::declared(process, |name| modelled(name).is_some())
}

fn modelled(name: &str) -> Option<Program> {
    Some(match plain_name(name) {
        "git" => git::run,
        "hub" => forges::cli::hub,
        "gh" | "glab" | "tea" => forges::cli::run,
        dashed if dashed.starts_with("git-") => git::dashed,

        "cp" => copy::cp,
        "mv" => copy::mv,
        "install" => copy::install,
        "ln" => copy::ln,
        "ditto" => bsd::ditto,
        "xattr" => bsd::xattr,
        "xcrun" => bsd::xcrun,
        "arch" => bsd::arch,
        "rsync" => hosts::rsync::run,
        "rm" => remove::rm,
        "unlink" => remove::unlink,
        "rmdir" => remove::rmdir,
        "shred" => remove::shred,
        "rimraf" | "premove" | "del-cli" => remove::rimraf,
        "mkdir" => create::mkdir,
        "touch" => create::touch,
        "mktemp" => create::mktemp,
        "tee" | "sponge" => create::tee,
        "dd" => create::dd,
        "truncate" => create::truncate,
        "chmod" | "chown" | "chgrp" => create::change_mode,
        "sed" => sed::run,
        "awk" | "gawk" | "mawk" | "nawk" => awk::run,
        "patch" => patch_program::patch,
        "apply_patch" | "applypatch" => patch::run,

        "grep" | "egrep" | "fgrep" | "rgrep" | "zgrep" => grep::grep,
        "rg" => grep::ripgrep,
        "ag" | "ack" => grep::silver_searcher,
        "find" => find::run,
        "test" | "[" => test::run,
        "echo" => producers::echo,
        "printf" => producers::printf,
        "printenv" => environment::printenv,
        "pwd" => producers::pwd,
        "basename" => producers::basename,
        "dirname" => producers::dirname,
        "cygpath" | "wslpath" => producers::respell_path,
        "realpath" | "readlink" => producers::realpath,
        "ls" => producers::ls,
        "seq" => producers::seq,
        "yes" => producers::yes,
        "which" => producers::which,
        "date" => date::run,
        "uuidgen" => producers::fresh,
        "true" | ":" | "sync" | "clear" => |_| Ok(Status::Success),
        "sleep" => unmodelled::sleep,
        "false" => |_| Ok(Status::Failure),
        "stat" => test::stat,
        "cmp" => readers::cmp,
        "tmux" => multiplexers::tmux,
        "screen" => multiplexers::screen,
        "sail" => dev_containers::sail,
        "ddev" | "lando" => dev_containers::ddev,
        harmless if unmodelled::HARMLESS.contains(&harmless) => unmodelled::harmless,

        "tar" | "bsdtar" => archives::tar,
        "zip" => archives::zip,
        "unzip" => archives::unzip,
        "gzip" | "bzip2" | "xz" | "zstd" => archives::compress,
        "curl" => http::clients::curl,
        "wget" => http::clients::wget,
        "http" | "https" | "xh" | "xhs" => http::clients::httpie,
        "aria2c" | "fetch" => http::clients::downloader,
        "ssh" | "autossh" | "mosh" => hosts::ssh::ssh,
        "tailscale" | "tsh" => hosts::ssh::subcommand,
        "pssh" | "parallel-ssh" | "pdsh" => hosts::ssh::on_many,
        "scp" => hosts::transfer::scp,
        "sftp" => hosts::transfer::sftp,
        "ssh-copy-id" => hosts::ssh::copy_id,
        "ssh-keygen" => hosts::ssh::keygen,

        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" => shells::shell,
        "xargs" => xargs::xargs,
        "parallel" => xargs::parallel,
        "python" | "pypy" => inline::python,
        "node" | "nodejs" => inline::node,
        "tsx" | "ts-node" | "zx" | "babel-node" | "vite-node" | "esno" | "jiti" => inline::other_node,
        "php" => inline::php,
        "ruby" => inline::ruby,
        "perl" => inline::perl,
        other => {
            let families = [
                wrappers::find,
                runners::find,
                super::tasks::find,
                readers::find,
                disks::find,
                services::find,
                windows::find,
            ];
            return families.into_iter().find_map(|find| find(other));
        }
    })
}

fn is_modelled(name: &str) -> bool {
    modelled(name).is_some()
}

/// The program that PowerShell or cmd starts for a path in normal form.
pub fn program_at(view: &View, cwd: &Value, typed: &Value) -> Value {
    windows::downloaded_program(view, cwd, typed).unwrap_or_else(|| program_name(typed))
}

/// A program's path without what Windows ignores in it: `Git.exe` is `git`, and `npm.cmd` is `npm`.
fn program_name(typed: &Value) -> Value {
    let (folder, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let lower = name.to_ascii_lowercase();
    let launcher = lower.strip_suffix(".cmd").filter(|_| folder.is_empty());
    let stem = lower
        .strip_suffix(".exe")
        .or(launcher.filter(|stem| ["npm", "npx", "pnpm", "yarn", "az", "gcloud"].contains(stem)));
    match stem.unwrap_or(&lower) {
        stem if stem.len() < name.len() || is_modelled(stem) => typed.derive(format!("{folder}{stem}")),
        _ => typed.clone(),
    }
}

/// Whether a program only counts what it is given.
pub fn shows_no_input(name: &str) -> bool {
    name == "wc"
}
