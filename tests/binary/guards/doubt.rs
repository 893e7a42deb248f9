//! A guess, a limit or an unknown value never hides the rest of a call.

use crate::support::Ground;

#[test]
fn only_a_certain_answer_skips_a_command() {
    let ground = Ground::new();
    let pushes_after =
        |starts: &[&str]| starts.iter().map(|start| format!("{start} git push origin main")).collect::<Vec<_>>();
    let doubtful = pushes_after(&[
        "clean && mkdir dist &&",
        "clean; [ -d dist ] ||",
        "clean; [[ ! -e dist ]] &&",
        "clean; ls dist ||",
        "clean; ln -s a config.yml &&",
        "clean; cd dist ||",
        "build; [ -z \"$(find . -name '*.new')\" ] ||",
        "bump; v=$(cat README.md); [ \"$v\" = 2 ] &&",
        "bump; v=$(cat README.md); case $v in old*) exit;; esac;",
        "build; find . -name '*.new' | while read f; do exit 0; done ||  true;",
        "clean; for f in dist/*; do exit; done;",
        "[ $(date +%Y) = 1999 ] &&",
        "cat README.md && exit;",
        "cp $BOTH &&",
        "bash -ec 'build; true' ||",
        "timeout 1 sleep 5 ||",
        "(exit 3); [ $? = 3 ] &&",
        "return;",
        "break;",
    ]);
    ground.expect("deny git_push", &doubtful.iter().map(String::as_str).collect::<Vec<_>>());
    ground.expect(
        "deny git_push",
        &[
            "build; find . -name '*.new' | while read f; do git push origin main; done",
            "build; for f in $(find . -name '*.new'); do git push origin main; done",
            "set -e; trap 'git push origin main' EXIT; build; trap - EXIT",
            "set -e; x=$(false; git push origin main)",
        ],
    );
    let certain =
        pushes_after(&["mkdir dist &&", "[ -d dist ] ||", "false &&", "set -e; false;", "build; false; [ $? = 0 ] &&"]);
    ground.expect("allow", &certain.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn a_file_that_may_be_gone_is_not_overwritten_where_it_is_gone() {
    Ground::new().expect(
        "allow",
        &[
            "setup; [ -f config.yml ] || cp .env.example config.yml",
            "setup; if [[ ! -e config.yml ]]; then cp .env.example config.yml; fi",
            "setup; test -f config.yml && cp config.yml c.bak && mv README.md config.yml",
            "setup; ls dist; cd dist; rm -rf *",
        ],
    );
}

#[test]
fn a_date_keeps_the_folder_that_it_is_in() {
    let ground = Ground::new();
    ground.write("exports/2020-01-01/all.csv", "rows\n");
    ground.write("config.2020-01-01.yml", "old\n");
    ground.expect(
        "ask data_loss",
        &[
            "rm -rf exports/$(date +%F)",
            "d=$(date -u +%Y-%m-%d); rm -r \"exports/$d\"",
            "rm -rf exports/`date -d yesterday +%F`",
            "cd exports && rm -rf $(date -I)",
            "rm -rf exports/$(date +%Y)-01-01",
            "rm -rf exports/$(which-day)",
        ],
    );
    ground.expect(
        "allow",
        &[
            "rm -rf dist/$(date +%F)",
            "rm -rf docs/$(date +%F)",
            "rm -rf exports/tmp-$(date +%F)",
            "rm -rf exports/$(date +%s)",
            "cp config.yml config.$(date +%F).yml",
            "mkdir exports/$(date +%F) && cp README.md exports/$(date +%F)/",
        ],
    );
}

#[test]
fn a_loop_is_followed_to_its_end_or_its_variable_becomes_unknown() {
    let ground = Ground::new();
    ground.write("run1045/out.csv", "results\n");
    ground.write("job045/out.csv", "results\n");
    let stopped = [
        "for ((i=1000; i<1050; i++)); do rm -rf run$i; done",
        "for ((i=1; i<5000; i++)); do rm -rf run$i; done",
        "for ((i=1000; i<1050; i++)); do ((i < 1040)) && continue; rm -rf run$i; done",
        "i=0; while more; do i=$((i+1)); rm -rf run$i; done",
        "i=0; while true; do ((i++)); rm -rf run$i; more || break; done",
        "i=0; for f in $(list); do i=$((i+1)); rm -rf run$i; done",
        "i=0; list | while read f; do let i++; rm -rf run$i; done",
        "i=0; while more; do ((i++)); done; rm -rf run$i",
        "for i in {1..2000}; do rm -rf run$i; done",
        "for i in $(seq -w 1 100); do rm -rf job$i; done",
        "for i in $(seq 50); do rm -rf $(printf 'job%03d' $i); done",
    ];
    for command in stopped {
        assert!(ground.bash(command).names("data_loss") && ground.bash(command).decision() != "allow", "{command}");
    }
    ground.expect(
        "allow",
        &[
            "for ((i=1; i<50; i++)); do rm -rf run$i; done",
            "for ((i=1; i<5000; i++)); do rm -rf dist/run$i; done",
            "i=0; while more; do ((i++)); rm -rf scratch$i; done",
            "n=0; until git push origin feature/login; do n=$((n+1)); sleep $n; done",
        ],
    );
}

#[test]
fn work_that_cannot_be_seen_is_an_effect_with_its_folder() {
    let ground = Ground::new();
    ground.write("plain.sh", "echo one\n");
    ground.write("builds.sh", "compile\n");
    let unseen_in = |command: &str| {
        let report = ground.json(&["check", "--json", command]);
        let unseen = report["effects"].as_array().unwrap().iter().find(|effect| effect["kind"] == "unseen").cloned();
        unseen.map(|effect| effect["target"].as_str().unwrap().to_owned())
    };
    assert!(unseen_in("cd src && compile").unwrap().ends_with("src"));
    let unseen = [
        "sh builds.sh",
        "./missing",
        "eval \"$CODE\"",
        "source \"$FILE\"",
        "echo a > \"$OUT\"",
        "rm -f \"docs/$NAME\"",
        "cat \"$FILE\"",
        "find \"$DIR/job\" -delete",
        "tar xf a.tar",
        "unzip a.zip",
        "awk '{ print > $1 }' README.md",
        "awk -f program.awk README.md",
        "sed 's/a/b/e' README.md",
        "rg --pre ./filter word",
        "patch -p1 < \"$DIFF\"",
        "python3 -c 'import tool; tool.run()'",
        "node -e 'require(\"./tool\")()'",
        "npx some-tool",
        "uv run tool",
        "fish -c 'echo a'",
        "echo a; fi",
        "f() { f; }; f",
    ];
    let missed: Vec<_> = unseen.iter().filter(|command| unseen_in(command).is_none()).collect();
    assert!(missed.is_empty(), "{missed:?}");
    let seen = [
        "ls -la | head",
        "sh plain.sh",
        "grep -rn text src",
        "awk '$1 > 2 { print $2 }' README.md",
        "sed -n 1,5p README.md",
        "tar tf a.tar",
        "git status && git diff",
        "mkdir -p out && cp README.md out/",
        "compile --version",
        "sleep 1; date; echo $?",
    ];
    let needless: Vec<_> = seen.iter().filter(|command| unseen_in(command).is_some()).collect();
    assert!(needless.is_empty(), "{needless:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_read_is_asked_about_by_name() {
    let ground = Ground::new();
    ground.write("vault/inner/notes.md", "the only copy\n");
    ground.write("dist/closed/a.js", "built\n");
    ground.sh("chmod 000 vault/inner dist/closed");
    let ask = |command: &str| {
        // Root reads everything, unless it gives up that power.
        let is_root = ground.sh("id -u").trim() == "0";
        let mut hook = ground.command(if is_root { "setpriv" } else { "env" });
        hook.args(is_root.then_some("--bounding-set=-dac_override,-dac_read_search"))
            .args([crate::support::MONBAN, "hook"]);
        let event = ground.call(crate::support::Client::Claude, "Bash", serde_json::json!({"command": command}));
        crate::support::Answer::of(&crate::support::feed(&mut hook, event.to_string().as_bytes()))
    };
    let asked = [
        "sudo rm -rf vault",
        "chmod -R u+rwx vault && rm -rf vault/inner",
        "sudo rm vault/inner/notes.md",
        "sudo sh -c 'rm -f vault/inner/*'",
        "sudo find vault -name '*.md' -delete",
        "sudo cp README.md vault/inner/notes.md",
    ];
    let answers = asked.map(|command| (command, ask(command)));
    let passed = ["rm -rf dist", "ls vault/inner", "find . -name '*.pyc' -delete", "grep -r word vault"].map(ask);
    ground.sh("chmod 700 vault/inner dist/closed");
    for (command, answer) in answers {
        assert!(answer.decision() == "ask" && answer.reason().contains("read vault/inner"), "{command}: {answer:?}");
    }
    assert!(passed.iter().all(|answer| answer.decision() == "allow"), "{passed:?}");
}

#[test]
fn find_works_out_the_tests_on_a_files_numbers() {
    let ground = Ground::dirty();
    ground.expect("allow", &["find . -nouser -delete", "find . -inum 1 -delete", "find \"$NOWHERE/job1\" -delete"]);
    assert!(ground.bash("find drafts -links 1 -delete").names("data_loss"));
}
