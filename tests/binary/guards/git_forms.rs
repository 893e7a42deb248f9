//! Repositories that are hard to read, and what only git's history can tell.

use crate::support::{Ground, token};

const COMMIT_ALL: &str = "git add -A && git commit -m x";

#[test]
fn a_token_is_found_in_every_form_of_index() {
    for form in
        ["update-index --split-index", "sparse-checkout set --sparse-index src", "update-index --index-version 4"]
    {
        let ground = Ground::new();
        ground.sh(&format!("git {form}"));
        ground.expect("allow", &[COMMIT_ALL]);
        ground.write("src/app.py", token());
        ground.expect(
            "deny secret_content",
            &[COMMIT_ALL, "git commit -am x", "git update-index src/app.py && git commit -m x"],
        );
        ground.expect("allow", &["git commit -m x"]);
        ground.sh("git add src && echo harmless > src/app.py");
        ground.expect("deny secret_content", &["git commit -m x"]);
        ground.expect("allow", &[COMMIT_ALL]);
    }
}

#[test]
fn a_subfolders_gate_is_found_in_a_large_index() {
    let ground = Ground::new();
    ground.write("web/.monban.toml", "[[gate]]\nbefore = \"push\"\nrun = \"false\"\n");
    ground.sh("mkdir many; seq -f 'many/%0200g' 1200 | xargs touch; git add .; git commit -qm many");
    let trust = ground
        .command(crate::support::MONBAN)
        .current_dir(ground.project.join("web"))
        .args(["trust", "--yes"])
        .output();
    assert!(trust.unwrap().status.success());
    for version in [2, 4] {
        ground.sh(&format!("git update-index --index-version {version}"));
        ground.expect("deny gate", &["git push"]);
    }
}

#[test]
fn no_size_hides_a_token_in_a_commit() {
    let ground = Ground::new();
    ground.write("dump.sql", "a line of a long dump\n".repeat(450_000) + &token());
    assert!(ground.bash("git add -N . && git commit -am x").reason().contains("dump.sql:450001"));
    ground.sh("git add dump.sql");
    ground.expect("deny secret_content", &["git commit -m x"]);

    // A file with a hole takes no room on the disk.
    ground.sh("git rm -qf dump.sql");
    std::fs::File::create(ground.project.join("disk.img")).unwrap().set_len(3 << 30).unwrap();
    let answer = ground.bash(COMMIT_ALL);
    assert!(answer.decision() == "ask" && answer.reason().contains("MB of files"), "{answer:?}");
}

#[test]
fn what_cannot_be_read_is_asked_about_with_its_cause() {
    let ground = Ground::dirty();
    let repository = || {
        let report = ground.json(&["doctor", "git", "--json"]);
        report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["id"].as_str().unwrap().ends_with("repository"))
            .unwrap()
            .clone()
    };
    assert_eq!(repository()["status"], "ok");

    ground.sh("cp .git/config ../config; git config core.repositoryformatversion 1; git config extensions.future true");
    ground.expect("allow", &["git add -A", "git status"]);
    assert!(ground.bash("git restore docs").reason().contains("extension future"));
    assert!(repository()["message"].as_str().unwrap().contains("extension future"));

    ground.sh("cp ../config .git/config; truncate -s 100 .git/index");
    for command in ["git reset --hard", "git clean -fd", "rm -r docs", "git commit -am x"] {
        let answer = ground.bash(command);
        assert!(
            answer.decision() == "ask" && answer.reason().contains(".git/index is damaged"),
            "{command}: {answer:?}"
        );
    }
    ground.expect("allow", &["rm .git/index", "rm -rf dist"]);
    assert_eq!(repository()["id"], "unreadable_repository");
}

#[test]
fn settings_are_found_where_git_finds_them() {
    let ground = Ground::new();
    ground.sh("git branch -qu origin/main; printf '[push]\\ndefault = upstream\\n' > ~/work");
    ground.expect("allow", &["git push"]);
    ground.expect("deny git_push", &["GIT_CONFIG_GLOBAL=~/work git push"]);
    ground.sh("git config --global 'includeIf.hasconfig:remote.*.url:**/other.git.path' ~/work");
    ground.expect("allow", &["git push"]);
    ground.sh("git remote add other /srv/other.git; test $(git config push.default) = upstream");
    ground.expect("deny git_push", &["git push", "git -c branch.autoSetupMerge=inherit switch -c topic && git push"]);
    ground.expect("allow", &["git switch -c topic && git push"]);
}

#[test]
fn the_remotes_default_branch_is_protected() {
    let ground = Ground::new();
    ground.expect("allow", &["git push origin HEAD:develop"]);
    ground.sh("git remote set-head origin develop");
    let by_address = format!("git push {}/origin.git HEAD:develop", ground.root.display());
    ground.sh(&format!("git remote set-url origin {}/origin.git", ground.root.display()));
    ground.expect(
        "deny git_push",
        &[
            "git push origin HEAD:develop",
            "git push origin :develop",
            "git switch develop && git push",
            "git push origin main",
            &by_address,
        ],
    );
    ground.expect("allow", &["git push", "git push ../../fork.git develop"]);
    ground.user_policy("[[allow]]\nmatch = [\"git push\"]\n");
    ground.expect("deny git_push", &["git switch develop && git push"]);
    ground.user_policy("[git_push]\nprotected = [\"release\"]\n");
    ground.expect("allow", &["git push origin HEAD:develop"]);
}

#[test]
fn a_branch_may_go_once_its_changes_have_landed() {
    let ground = Ground::new();
    // The commits are made in a worktree, so that no reflog holds them afterwards.
    ground.sh("seq 20 > list.txt; git add .; git commit -qm list; git worktree add -q ../tree -b squashed
        (cd ../tree; sed -i.bak 1d list.txt; rm *.bak; git commit -qam one; echo new > new.md; git add .; git commit -qm two
         git switch -qc further; echo more >> new.md; git commit -qam three)
        git worktree remove ../tree; echo 21 >> list.txt; git commit -qam meanwhile");
    ground.expect("ask data_loss", &["git branch -D further squashed"]);
    ground.sh("git merge -q --squash squashed; git commit -qm squash; echo changed > new.md; git commit -qam later");
    ground.expect("ask data_loss", &["git branch -D further"]);
    ground.sh("git branch -qD further");
    ground.expect(
        "allow",
        &["git branch -D squashed", "git switch main && git reset --hard HEAD~ && git branch -D squashed"],
    );
    ground.expect(
        "ask data_loss",
        &["git branch -D squashed; git reset --hard HEAD~2", "git reset --hard HEAD~2; git branch -D squashed"],
    );
}

#[test]
fn damage_is_not_taken_for_nothing_to_lose() {
    for damage in [
        "file=.git/objects/$(git rev-parse lone | sed 's|..|&/|'); rm -f $file; : > $file",
        "git pack-refs --all; truncate -s -1 .git/packed-refs",
    ] {
        let ground = Ground::new();
        ground.sh("git branch lone $(git commit-tree -p HEAD -m lone HEAD^{tree})");
        ground.sh(damage);
        let answer = ground.bash("git branch -D lone");
        assert!(answer.decision() == "ask" && answer.reason().contains("damaged"), "{damage}: {answer:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_among_the_objects_is_not_waited_for() {
    for fifo in [
        "mkfifo info/alternates",
        ": > pack/pack-1.pack; mkfifo pack/pack-1.idx",
        "mkdir -p ../lent/info; mkfifo ../lent/info/alternates; echo ../lent > info/alternates",
    ] {
        let ground = Ground::dirty();
        ground.sh(&format!("cd .git/objects; {fifo}"));
        assert_eq!(ground.bash("git reset --hard").decision(), "ask", "{fifo}");
    }
}

#[cfg(unix)]
#[test]
fn a_call_is_refused_when_git_never_answers() {
    let ground = Ground::new();
    ground.sh("git commit -q --allow-empty -m last; cd .git/objects; f=$(git rev-parse HEAD | sed 's,..,&/,'); rm -f $f; mkfifo $f");
    let answer = ground.bash("git reset --hard");
    assert!(answer.decision() == "deny" && answer.reason().contains("has waited"), "{answer:?}");
}

#[test]
fn history_and_gits_own_files_are_guarded() {
    let ground = Ground::new();
    ground.sh("git commit -q --allow-empty -m unpushed; git pack-refs --all");
    ground.expect(
        "ask data_loss",
        &[
            "git filter-repo --force --path docs",
            "git-filter-repo -f --invert-paths --path a",
            "rm .git/packed-refs",
            "rm .git/HEAD",
            "rm -r .git/objects/*",
        ],
    );
    ground.expect(
        "allow",
        &[
            "git filter-repo --path docs",
            "git filter-repo --analyze --force",
            "git clone . ../fresh && cd ../fresh && git filter-repo --force --path docs",
            "rm -f .git/index.lock .git/COMMIT_EDITMSG",
        ],
    );
}

#[test]
fn generated_folders_may_go_and_a_policy_names_more() {
    let ground = Ground::new();
    ground.sh("for folder in cdk.out .vercel/output vendor reports; do mkdir -p $folder; echo $folder > $folder/f; echo /$folder/ >> .gitignore; done");
    ground.expect("allow", &["rm -rf cdk.out .vercel/output"]);
    ground.expect("ask data_loss", &["rm -rf vendor", "rm -rf reports"]);
    ground.write("go.mod", "module shop\n");
    ground.write(".monban.toml", "[data_loss]\nbuild_output = [\"/reports/\"]\n");
    ground.expect("ask data_loss", &["rm -rf reports"]);
    ground.trust_policy();
    ground.expect("allow", &["rm -rf vendor reports", "git clean -fdX reports"]);
}

#[cfg(unix)]
#[test]
fn a_linked_worktree_is_no_system_folder() {
    let (ground, folder) = (Ground::new(), tempfile::tempdir_in("/var/tmp").unwrap());
    let tree = folder.path().join("tree").display().to_string();
    ground.sh(&format!("git worktree add -q {tree} -b topic"));
    let remove = format!("git worktree remove --force {tree}");
    ground.expect("allow", &[&remove]);
    ground.write(format!("{tree}/notes.md"), "only here\n");
    ground.expect("ask data_loss", &[&remove]);
}
