//! just and Task. `compare/tasks.rs` checks their languages against the programs themselves.

use super::{LOSS, PUSH, project};

const JUSTFILE: &str = r#"set shell := ["bash", "-uc"]
import 'more.just'
mod tools
branch := `git branch --show-current`
alias c := clean

clean dir="dist":
    rm -rf {{dir}}
sync:
    git push origin {{branch}}
[confirm]
wipe: (clean "drafts")
snake:
    #!/usr/bin/env python3
    import shutil
    shutil.rmtree("drafts")
"#;

#[test]
fn recipes_of_just_are_followed() {
    let ground = project(&[
        ("justfile", JUSTFILE),
        ("more.just", "ship:\n\tgit push origin main\n"),
        ("tools/mod.just", "wipe:\n  rm -rf ../drafts\n"),
    ]);
    ground.expect(PUSH, &["just ship", "just branch=main sync", "just --set branch main sync", "just clean dist ship"]);
    ground.expect(
        LOSS,
        &[
            "just c drafts",
            "just --yes wipe",
            "just snake",
            "just tools wipe",
            "just tools::wipe",
            "cd docs && just c drafts",
        ],
    );
    ground.expect("allow", &["just", "just sync", "just wipe", "just --show ship", "just -n ship", "just clean ship"]);
}

const TASKFILE: &str = r#"version: "3"
includes:
  docs: {taskfile: ./docs, dir: docs}
vars:
  OUT: dist
  BRANCH: {sh: git branch --show-current}
tasks:
  clean: {aliases: [c], cmd: "rm -rf {{.OUT}}"}
  sync: git push origin {{.BRANCH}}
  push: git push origin {{.CLI_ARGS}}
  wipe: {prompt: Sure?, cmds: [rm -rf drafts]}
  later: {cmds: [{defer: rm -rf drafts}, exit 1]}
"#;

#[test]
fn tasks_of_a_taskfile_are_followed() {
    let ground = project(&[
        ("Taskfile.yml", TASKFILE),
        ("docs/Taskfile.yml", "version: '3'\ntasks:\n  wipe: rm -rf ../drafts\n"),
    ]);
    ground.expect(PUSH, &["task sync BRANCH=main", "task push -- main"]);
    ground.expect(LOSS, &["task c OUT=drafts", "task -y wipe", "task later", "task docs:wipe", "task -d docs wipe"]);
    ground.expect("allow", &["task", "task clean sync", "task wipe", "task --summary later", "task --list"]);
}
