use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use fastrand::Rng;

use super::BACK_UP;
use crate::support::{Ground, MONBAN, text, token};

const LIST: &[&str] = &["undo", "--list", "--json"];

fn backing_up(more: &str) -> Ground {
    let ground = Ground::dirty();
    ground.user_policy(&format!("{BACK_UP}{more}"));
    ground
}

#[test]
fn a_destructive_call_is_stopped_or_can_be_undone_byte_for_byte() {
    const FILES: &[&str] = &[
        "README.md",
        "src/app.py",
        "src/util.py",
        "drafts/plan.md",
        "drafts/run.sh",
        "'資料/設計 1.md'",
        "link",
        "missing",
    ];
    const FOLDERS: &[&str] = &["src", "drafts", "docs", "資料", "."];
    /// `@` is any file, and `%` any folder.
    const CALLS: &[&str] = &[
        "rm @",
        "rm -f %/*",
        "rm -rf %",
        "mv @ @",
        "cp @ @",
        "cp -r %/. %",
        "ln -sf @ @",
        "install @ @",
        "echo x > @",
        "truncate -s0 @",
        "cat @ | tee @",
        "shred -u @",
        "sed -i.bak s/t/T/ @",
        "perl -pi -e s/e/E/ @",
        "find % -name '*.md' -delete",
        "find % -name '*.py' -exec sed -i 1d {} +",
        "ls %/*.* | sort -R | xargs sed -i 1d",
        "find % -name '*.py' | rev | rev | xargs sed -i 1d",
        "git reset -q --hard",
        "git checkout -- %",
        "git clean -fdq %",
        "git rm -rfq %",
        "git stash -q && git stash drop",
        "for f in %/*.md; do : > \"$f\"; done",
        "mv % gone && rm -r gone",
        "python3 -c 'import shutil; shutil.rmtree(\"%\")'",
    ];
    let (ground, mut rng, mut undone) = (backing_up(""), Rng::with_seed(11), 0);
    ground.sh("rm -r .env dist; mkdir 資料; echo 設計 > '資料/設計 1.md'; printf '\\0\\377' > drafts/run.sh; chmod 751 drafts/run.sh; ln -s drafts/plan.md link; cp -a . ../pristine");
    for _ in 0..120 {
        let mut call = || -> String {
            let template = rng.choice(CALLS).unwrap();
            let fill = |c| match c {
                '@' => rng.choice(FILES).unwrap().to_string(),
                '%' => rng.choice(FOLDERS).unwrap().to_string(),
                c => c.to_string(),
            };
            template.chars().map(fill).collect()
        };
        let command = if undone % 3 == 2 { format!("{}; {}", call(), call()) } else { call() };
        ground.sh("find . -mindepth 1 -delete; cp -a ../pristine/. .; rm -rf ~/.local");
        let before = ground.snapshot();
        ground.ask_then_run(&command);
        let is_back = || {
            let now = ground.snapshot();
            before.iter().all(|(path, was)| now.get(path) == Some(was))
        };
        // A plain move is not saved, since it destroys nothing.
        let is_only_moved = || before.values().all(|was| ground.snapshot().values().any(|now| now == was));
        if !is_back() && !is_only_moved() {
            let output = ground.monban(&["undo"]);
            assert!(is_back(), "{command}\n{}{}", text(&output.stdout), text(&output.stderr));
            undone += 1;
        }
    }
    assert!(undone > 60, "{undone}");
}

#[test]
fn undo_takes_the_latest_call_that_changed_something_and_can_be_undone() {
    let ground = backing_up("");
    ground.ask_then_run("echo new > drafts/plan.md");
    ground.ask_then_run("sed -i s/nothing/matches/ README.md");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("drafts/plan.md"), "the only copy\n");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("drafts/plan.md"), "new\n");
    let first = ground.json(LIST).as_array().unwrap().last().unwrap()["id"].as_str().unwrap().to_owned();
    ground.prints(&["undo", &first[..6]]);
    assert_eq!(ground.read("drafts/plan.md"), "the only copy\n");
    ground.prints(&["undo", "--purge"]);
    assert_eq!(ground.sh("find ~/.local/state/monban/projects/*/objects -type f"), "");
    assert_eq!(ground.monban(&["undo"]).status.code(), Some(1));
}

#[test]
fn a_dry_run_shows_a_masked_diff_and_changes_nothing() {
    let ground = backing_up("");
    ground.write("notes.txt", format!("kept\nkey {}\n", token()));
    ground.ask_then_run("sed -i.old 2d notes.txt");
    let diff = ground.prints(&["undo", "--dry-run"]);
    assert!(diff.contains("+key ") && !diff.contains(&token()), "{diff}");
    assert_eq!(ground.read("notes.txt"), "kept\n");
}

#[test]
fn undo_works_after_the_folder_is_gone() {
    let ground = Ground::empty();
    ground.user_policy(BACK_UP);
    ground.write("a/b.txt", "work");
    let _ = std::fs::write(ground.project.join(OsStr::from_bytes(b"\x90\xdd")), "not UTF-8");
    let before = ground.snapshot();
    assert_eq!(ground.bash("rm -rf ~/project").decision(), "allow");
    ground.sh(&format!("rm -rf ~/project; {MONBAN} undo"));
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn what_cannot_be_saved_is_asked_about() {
    let ground = backing_up("[backup]\nmax_call_mb = 1\n");
    ground.write("drafts/big.bin", vec![1; 2 << 20]);
    ground.sh("git commit -q --allow-empty -m unpushed; echo x >> README.md; git stash -q -- README.md");
    ground.expect("ask data_loss", &["rm drafts/big.bin", "rm -r drafts", "rm -rf .git", "shred drafts/plan.md"]);
    ground.expect("allow", &["rm drafts/plan.md", "git reset --hard", "git stash drop"]);
    ground.sh("head -c 1500000 /dev/urandom > noise; git stash -qu -- noise");
    assert!(ground.bash("git stash clear").reason().contains("max_call_mb"));
    ground.user_policy(&format!("{BACK_UP}[backup]\nenabled = false\n"));
    ground.expect("ask", &["rm drafts/plan.md", "sed -i 1d README.md"]);
}

#[test]
fn build_output_and_shredded_files_are_never_saved() {
    let ground = backing_up("");
    ground.write("../../tmp/a", "temporary");
    ground.bash("rm -r dist \"$TMPDIR/a\"; shred README.md");
    assert_eq!(ground.count(LIST), 0);
}

#[test]
fn what_git_holds_is_evicted_first() {
    let ground = backing_up("[backup]\nmax_total_mb = 1\n");
    (0..3).for_each(|n| ground.write(format!("{n}.bin"), vec![n + 1; 400 << 10]));
    ground.sh("git add 1.bin && git commit -qm held");
    (0..3).for_each(|n| _ = ground.ask_then_run(&format!("rm {n}.bin")));
    let listed = ground.json(LIST);
    assert_eq!(
        listed.as_array().unwrap().iter().map(|backup| &backup["call"]).collect::<Vec<_>>(),
        ["rm 2.bin", "rm 0.bin"]
    );
    assert_eq!(ground.sh("ls ~/.local/state/monban/projects/*/objects").lines().count(), 2);
}
