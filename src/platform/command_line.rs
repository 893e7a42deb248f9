//! The arguments that another process was started with.

use std::path::Path;

/// The command line of the nearest `git` at or above a process. A hook manager stands between git and its hooks.
pub fn of_git_above(id: u32) -> Option<Vec<String>> {
    const MOST_GENERATIONS: usize = 8;
    let ancestors = std::iter::successors(process(id), |(parent, _)| process(*parent)).take(MOST_GENERATIONS);
    let is_git = |program: &String| Path::new(program).file_stem().is_some_and(|name| name == "git");
    ancestors.map(|(_, words)| words).find(|words| words.first().is_some_and(is_git))
}

/// A process's parent, and the words of its command line.
#[cfg(target_os = "linux")]
fn process(id: u32) -> Option<(u32, Vec<String>)> {
    let read = |name| Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{id}/{name}")).ok()?).into_owned());
    let parent = read("status")?.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())?;
    Some((parent, read("cmdline")?.split_terminator('\0').map(str::to_owned).collect()))
}

/// A process's parent, and the words of its command line. `ps` does not quote, so an argument with a space is split.
#[cfg(all(unix, not(target_os = "linux")))]
fn process(id: u32) -> Option<(u32, Vec<String>)> {
    let arguments = ["-ww", "-o", "ppid=", "-o", "args=", "-p", &id.to_string()];
    let output = std::process::Command::new("ps").args(arguments).output().ok()?;
    let output = String::from_utf8_lossy(&output.stdout);
    let mut words = output.split_whitespace();
    Some((words.next()?.parse().ok()?, words.map(str::to_owned).collect()))
}

/// Windows keeps a command line in the process's own memory, where monban does not look.
#[cfg(windows)]
fn process(_: u32) -> Option<(u32, Vec<String>)> {
    None
}
