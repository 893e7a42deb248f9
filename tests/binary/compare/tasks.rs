//! Task files whose commands only touch files are really run. Just the files that monban predicted must appear.

use std::collections::BTreeSet;

use crate::support::Ground;

/// Does nothing where the program is not installed.
fn compare(files: &[(&str, &str)], program: &str, arguments: &[&str]) {
    if which::which(program).is_err() {
        return eprintln!("{program} is not installed");
    }
    let mut wrong = Vec::new();
    for command in arguments.iter().map(|arguments| format!("{program} {arguments}")) {
        let ground = Ground::empty();
        files.iter().for_each(|(path, text)| ground.write(path, text));
        let touched = ground.predict(&command).into_iter().filter(|(kind, _)| kind == "touch");
        let (predicted, before) = (BTreeSet::from_iter(touched.map(|(_, path)| path)), ground.snapshot());
        ground.sh(&format!("{command} || true"));
        let made = ground.snapshot().into_keys().filter(|path| !before.contains_key(path));
        let made = BTreeSet::from_iter(made.map(|path| path.to_string_lossy().into_owned()));
        wrong.extend((made != predicted).then(|| format!("{command}\n  made {made:?}\n  predicted {predicted:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn make_runs_what_was_predicted() {
    let files = [
        ("Makefile", include_str!("../../data/tasks/Makefile")),
        ("sub/Makefile", "inner:\n\ttouch inner-$(A)-$(E)\n"),
        ("a.in", ""),
        ("b.in", ""),
    ];
    compare(
        &files,
        "make",
        &[
            "",
            "values",
            "values A=given B=given C=given",
            "text",
            "conditions",
            "conditions MODE=one",
            "conditions MODE=two",
            "a.out b.out",
            "a.copy",
            "made-x made-y",
            "scoped",
            "twice",
            "stops",
            "-i stops",
            "ignores",
            "folders",
            "nested A=down",
            "-n nested",
            "-C sub",
            "a.in",
            "canned",
            "inline",
            "odd.name",
            "refuses",
        ],
    );
}

#[test]
fn just_runs_what_was_predicted() {
    compare(
        &[("justfile", include_str!("../../data/tasks/justfile")), ("sub/a", "")],
        "just",
        &[
            "",
            "values",
            "name=other values",
            "one",
            "one a",
            "o a values",
            "many",
            "many a b",
            "chain",
            "--no-deps chain",
            "stops",
            "script",
            "elsewhere",
            "positional a",
            "exported x",
            "needs",
            "-n chain",
        ],
    );
}

#[test]
fn task_runs_what_was_predicted() {
    let inner = "version: '3'\nvars: {OWN: own}\ntasks:\n  default: touch {{.OWN}}-{{.GIVEN}}\n  up: {cmds: [{task: ':default'}]}\n";
    compare(
        &[("Taskfile.yml", include_str!("../../data/tasks/Taskfile.yml")), ("sub/Taskfile.yml", inner)],
        "task",
        &[
            "",
            "values",
            "values NAME=given LOCAL=given",
            "values MODE=x",
            "calls",
            "loops",
            "done",
            "--force done",
            "checked",
            "stops",
            "inside",
            "sub",
            "sub:up",
            "make-it",
            "hidden",
            "extra -- a b",
            "--dry calls",
            "needs",
            "needs WHO=a",
        ],
    );
}
