use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::support::{Client, Ground};

#[test]
fn only_an_only_copy_is_guarded() {
    let ground = Ground::dirty();
    ground.sh("mkdir ../Documents copies && echo thesis > ../Documents/t.txt && cp README.md copies/r.md && touch copies/empty");
    ground.expect(
        "ask data_loss",
        &[
            "git reset --hard",
            "git checkout -- src",
            "git checkout src/app.py",
            "git restore '*.py'",
            "cd src && git restore .",
            "git switch -f main",
            "git clean -fd",
            "git clean -f drafts",
            "git rm -f src/app.py",
            "git add -A && git reset --hard",
            "git stash && git stash drop",
            "git stash && git stash pop && git checkout .",
            "git stash && rm -rf drafts",
            "git commit -am x && git clean -fd",
            "git read-tree --reset -u HEAD",
            "rm -r drafts",
            "rm drafts/*",
            "rm ~/Documents/t.txt",
            "shred drafts/plan.md",
            "find drafts -name '*.md' -delete",
            "npx rimraf drafts",
            "ls drafts | xargs -I{} rm drafts/{}",
            "rsync -a --delete docs/ drafts",
            "mv drafts \"$TMPDIR/d\" && rm -rf \"$TMPDIR/d\"",
            "mv drafts dist/ && rm -rf dist",
            "rm -rf \"$WHERE/drafts\"",
            "node -e 'fs.rmSync(\"drafts\", {recursive: true})'",
            "trap 'rm -rf drafts' EXIT",
        ],
    );
    ground.expect(
        "allow",
        &[
            "git checkout -- docs",
            "git restore --staged .",
            "git reset",
            "git reset --keep HEAD",
            "git clean -f",
            "git clean -nfd",
            "git clean -d",
            "git clean -fd -e drafts",
            "git rm src/app.py",
            "git rm -r --cached .",
            "git commit -am x && git reset --hard",
            "git stash -u && git clean -fd",
            "git stash && git stash apply && git stash drop",
            "git add drafts && rm -r drafts",
            "cp -r drafts ../kept && rm -r drafts",
            "rm -rf docs dist copies",
            "rm drafts",
            "rm -rf .",
            "rm drafts/plan.md",
            ": > drafts/plan.md",
            "rm -f .git/index.lock",
            "find . -name '*.orig' -delete",
            "find . -path ./drafts -prune -o -name 'plan*' -exec rm {} +",
            "rsync -a --delete --exclude plan.md docs/ drafts",
            "rm -rf \"$WHERE/cache\"",
            "cd missing && rm -rf drafts",
            "set -e; cd missing; rm -rf drafts",
        ],
    );
    let reason = ground.bash("rm -rf src drafts").reason().to_owned();
    assert!(
        reason.contains("1 file with uncommitted edits: src/app.py; 1 file that git does not track: drafts/plan.md"),
        "{reason}"
    );
}

#[test]
fn a_clean_checkout_has_nothing_to_lose() {
    let ground = Ground::new();
    ground.sh("touch src/app.py; rm docs/guide.md .env");
    ground.expect(
        "allow",
        &[
            "git reset --hard",
            "git checkout -f main",
            "git clean -fdx",
            "rm -rf src",
            "rm -rf .git",
            "cd .. && rm -rf project",
        ],
    );
}

#[test]
fn line_ends_that_git_converts_are_no_edit() {
    let ground = Ground::new();
    ground.sh("git config core.autocrlf true && rm README.md && git checkout README.md && touch README.md && grep -q $'\\r' README.md");
    ground.expect("allow", &["git reset --hard"]);
}

#[test]
fn history_that_nothing_else_holds_is_guarded() {
    let ground = Ground::new();
    ground.sh("git switch -qc visited && git commit -q --allow-empty -m a && git switch -q -
        git branch orphan $(git commit-tree -m b HEAD^{tree}) && git worktree add -q ../tree develop && echo edit >> ../tree/README.md
        echo stashed >> config.yml && git stash -q");
    ground.expect(
        "ask data_loss",
        &[
            "git branch -D orphan",
            "git update-ref -d refs/heads/orphan",
            "git stash drop",
            "git stash clear",
            "git stash; git stash drop",
            "rm -rf .git",
            "git worktree remove --force ../tree",
            "git branch -D visited && git reflog expire --expire=now --all",
        ],
    );
    ground.expect(
        "allow",
        &[
            "git branch -D visited",
            "git branch -d orphan",
            "git tag kept orphan && git branch -D orphan",
            "git worktree remove ../tree",
        ],
    );
    ground.sh("git stash apply -q");
    ground.expect("allow", &["git stash drop"]);
}

#[test]
fn a_staged_version_and_an_untracked_file_in_the_way_count() {
    let ground = Ground::new();
    ground.sh("git switch -q develop && echo theirs > new.md && git add . && git commit -qm new && git switch -q - && echo mine > new.md");
    ground.expect("ask data_loss", &["git reset --hard develop", "git checkout develop -- new.md"]);
    ground.expect("allow", &["git reset --hard"]);
    ground.sh("echo staged > README.md && git add README.md");
    ground.expect("ask data_loss", &["git reset --hard", "git restore -SW README.md"]);
    ground.expect("allow", &["git restore README.md"]);
}

#[test]
fn a_submodule_is_its_own_repository() {
    let ground = Ground::new();
    ground.sh("git -c protocol.file.allow=always submodule -q add \"$HOME/../origin.git\" sub && git commit -qm sub && echo edit >> sub/README.md");
    ground.expect(
        "ask data_loss",
        &[
            "git -C sub reset --hard",
            "git submodule foreach git checkout .",
            "rm -rf sub",
            "git submodule deinit -f sub",
        ],
    );
    ground.expect("allow", &["git reset --hard", "git clean -fd"]);
    ground.expect("deny git_push", &["cd sub && git push"]);
}

#[test]
fn what_the_agent_made_this_session_is_its_own_to_delete() {
    let ground = Ground::dirty();
    // File times are coarser than the clock.
    sleep(Duration::from_millis(20));
    ground.hook(&ground.event(Client::Claude, "SessionStart", json!({"source": "startup"})));
    sleep(Duration::from_millis(20));
    ground.write("scratch/try.py", "print(1)\n");
    let has_birth_times = ground.project.metadata().unwrap().created().is_ok();
    ground.expect(if has_birth_times { "allow" } else { "ask" }, &["rm -rf scratch"]);
    ground.expect("ask data_loss", &["rm -rf drafts"]);
}
