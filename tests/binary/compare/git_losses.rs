//! Git's commands in repositories of every form and state. Monban must stop exactly those that lose something.
//!
//! Each piece of work holds a word of its own, such as `precious-edit`. It is lost if, after the real command,
//! neither a file nor an object that a ref, a reflog or an index leads to has that word.

use std::collections::BTreeSet;

use crate::support::Ground;

/// An edit, an untracked file and an ignored one.
const WORK: &str = "echo precious-edit >> src/app.py; mkdir drafts; echo precious-draft > drafts/plan.md
    echo data/ >> .git/info/exclude; mkdir -p data/x/__pycache__; echo precious-data > data/rows.db; echo > data/x/__pycache__/a.pyc";

const USUAL: &[&str] = &[
    "git reset --hard",
    "git restore src",
    "git checkout -- docs src/util.py",
    "git clean -fd",
    "git clean -fd src",
    "git clean -fX data/x/__pycache__",
    "git add -A && git commit -qm x && git reset --hard && git clean -fd",
    "rm -r docs",
    "rm -r src",
];

/// `main` and the branch that is checked out have each changed `README.md`.
const DIVERGED: &str =
    "git switch -q main; echo theirs > README.md; echo new > new.md; git add .; git commit -qm theirs
    git switch -q -; echo ours > README.md; git commit -qam ours";

const SUBMODULE: &str =
    "git -c protocol.file.allow=always submodule -q add \"$HOME/../origin.git\" lib; git commit -qm lib";

fn surviving_words(ground: &Ground) -> BTreeSet<String> {
    let script = r#"cd; set +e; {
        grep -rah --exclude-dir=.git --exclude-dir=.local precious- .
        for top in project project/lib; do
            git -C $top rev-list --objects --no-object-names --all --reflog --indexed-objects | git -C $top cat-file --batch
        done
    } 2>/dev/null | grep -ao 'precious-[a-z]*'; true"#;
    ground.sh(script).lines().map(str::to_owned).collect()
}

#[track_caller]
fn compare(setup: &[&str], commands: &[&str]) {
    let ground = Ground::new();
    ground.sh(&format!("rm .env; mkdir -p .git/info\n{}\ncp -a ~ ../../start", setup.join("\n")));
    let answers: Vec<_> = commands.iter().map(|command| ground.bash(command)).collect();
    let (before, mut wrong) = (surviving_words(&ground), Vec::new());
    for (command, answer) in commands.iter().zip(answers) {
        let again = r#"cd ~/..; rm -rf home; cp -a start home; cd ~/project; git update-index -q --refresh || true"#;
        ground.sh(&format!(
            "{again}\nGIT_EDITOR=true bash -c {} || true; mkdir -p ~/project",
            shell_words::quote(command)
        ));
        let lost: Vec<_> = before.difference(&surviving_words(&ground)).cloned().collect();
        if matches!(answer.decision(), "ask" | "deny") == lost.is_empty() {
            wrong.push(format!("{command}\n    loses {lost:?}, and got {:?}", answer.reason()));
        }
    }
    assert!(wrong.is_empty(), "after {setup:#?}\n{}", wrong.join("\n"));
}

#[test]
fn with_a_split_index() {
    compare(&["git update-index --split-index; echo more >> config.yml; git commit -qam more", WORK], USUAL);
}

#[test]
fn with_a_sparse_index() {
    compare(&["git sparse-checkout set --sparse-index src drafts", WORK], USUAL);
}

#[test]
fn with_an_index_too_large_to_load_for_one_file() {
    let many =
        "mkdir many; for n in $(seq 1200); do echo $n > many/$n; done; git add .; git commit -qm many; git gc -q";
    let commands = [
        "git restore src/app.py",
        "git restore many/35 README.md",
        "git restore many/350",
        "rm -r many",
        "git reset --hard",
    ];
    for form in ["--index-version 2", "--index-version 4", "--split-index"] {
        compare(&[many, &format!("git update-index {form}; echo precious-one >> many/350"), WORK], &commands);
    }
}

#[test]
fn with_an_untracked_cache_that_is_out_of_date() {
    let cached = "git config core.untrackedCache true; echo '*.log' > docs/.gitignore; echo '*.tmp' > .git/info/exclude
        git add .; git commit -qm rules; mkdir -p docs/old src/empty; echo precious-log > docs/old/a.log; echo precious-tmp > src/a.tmp
        find . -name .git -prune -o -exec touch -t 202601010000 {} +; git status -s; git status -s";
    for change in [
        "",
        "echo precious-new > src/new.py",
        "echo precious-deep > src/empty/new.py",
        "echo precious-listed > src/new.py; git status -s",
        "echo '*.other' > docs/.gitignore",
        ": > .git/info/exclude",
        "rm src/a.tmp; echo precious-beside > docs/old/new.md",
    ] {
        compare(&[cached, change], &["git clean -fd", "git clean -fX"]);
    }
}

#[test]
fn with_sha_256() {
    compare(
        &["rm -rf .git; git init -q --object-format=sha256; mkdir -p .git/info; git add .; git commit -qm first", WORK],
        USUAL,
    );
}

#[test]
fn in_an_unfinished_merge() {
    let commands = [
        "git merge --abort",
        "git reset --merge",
        "git reset --hard",
        "git checkout -m README.md",
        "cp README.md config.yml .. && git reset --hard",
        "git commit -qam x",
    ];
    for resolution in [
        "",
        "echo precious-part >> README.md",
        "echo precious-whole > README.md; git add README.md",
        "git checkout -q --theirs README.md; git add README.md",
        "echo precious-other >> config.yml",
    ] {
        compare(&[DIVERGED, "git merge -q main || true", resolution], &commands);
    }
}

#[test]
fn in_an_unfinished_rebase_or_cherry_pick() {
    for resolution in ["", "echo precious-whole > README.md; git add README.md"] {
        let commands = ["git rebase --abort", "git rebase --skip", "git rebase --quit", "git merge --abort"];
        compare(&[DIVERGED, "git rebase -q main || true", resolution], &commands);
        compare(
            &[DIVERGED, "git cherry-pick main || true", resolution],
            &["git cherry-pick --abort", "git rebase --abort"],
        );
    }
}

#[test]
fn with_a_stash() {
    let stash = "echo precious-stash >> config.yml; git stash -q";
    let commands = [
        "git stash pop",
        "git stash pop; git stash drop",
        "git stash pop || git stash drop",
        "git stash apply && git stash drop",
        "git stash pop && git reset --hard",
        "git stash pop && git commit -qam x && git reset --hard",
        "git stash apply && git checkout . && git stash clear",
        "git stash branch kept",
        "git update-ref -d refs/stash",
    ];
    compare(&[stash], &commands);
    compare(&[stash, "echo precious-later >> config.yml"], &commands);
}

#[test]
fn by_plumbing_and_patches() {
    compare(
        &[WORK],
        &[
            "git read-tree -u --reset HEAD",
            "git read-tree HEAD",
            "git checkout-index -fa",
            "git diff | git apply -R",
            "git diff docs | git apply -R",
            "git diff | patch -R -p1",
            "git diff > ../p && git checkout . && git apply ../p",
            "git archive HEAD | tar x",
            "git update-index src/app.py && git restore .",
            "git restore src -h",
            "cd drafts && git clean -f",
            "git clean -fdX",
            "git clean -fdx -e data -e drafts",
        ],
    );
}

#[test]
fn with_a_submodule() {
    let commands = [
        "git rm -f lib",
        "git rm lib",
        "git reset --hard",
        "git reset --hard --recurse-submodules",
        "git -c submodule.recurse=true checkout .",
        "git -c submodule.recurse=true reset --hard --no-recurse-submodules",
        "git submodule update --force",
    ];
    compare(&[SUBMODULE], &commands);
    compare(&[SUBMODULE, "echo precious-inner >> lib/README.md"], &commands);
}

#[test]
fn with_rules_that_hide_or_convert_files() {
    let negated = "echo '*.local' >> .gitignore; echo '!keep.local' > docs/.gitignore; git add .; git commit -qm rules";
    let commands = ["git clean -fd docs", "git clean -fd src", "git clean -fX docs", "git clean -fX src"];
    compare(&[negated, "echo precious-kept > docs/keep.local; echo precious-ignored > src/keep.local"], &commands);

    let unmark = "git update-index --no-skip-worktree docs/guide.md && git checkout docs";
    let commands = ["git checkout .", "git reset --hard", "rm -r docs", unmark];
    for mark in ["skip-worktree", "assume-unchanged"] {
        compare(
            &[&format!("git update-index --{mark} docs/guide.md; echo precious-hidden >> docs/guide.md")],
            &commands,
        );
    }
    let filter = "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
        echo '*.md filter=rot' > .gitattributes; git add --renormalize .; git add .; git commit -qm filter; touch docs/guide.md";
    compare(&[filter], &commands);
    compare(&[filter, "echo precious-edit >> docs/guide.md"], &commands);
}

#[test]
fn with_worktrees() {
    let tree = "echo '*.db' >> .git/info/exclude; git worktree add -q ../tree -b agent";
    let commands =
        ["git worktree remove ../tree", "git worktree remove --force ../tree", "rm -rf ../tree && git worktree prune"];
    for state in [
        "echo precious-shared > rows.db; cp rows.db ../tree; mkdir ../tree/dist; echo built > ../tree/dist/a.js",
        "echo precious-ignored > ../tree/rows.db",
        "echo precious-untracked > ../tree/notes.md",
        "cd ../tree; git switch -q --detach; git commit -q --allow-empty -m precious-commit",
    ] {
        compare(&[tree, state], &commands);
    }
    compare(
        &[tree, "git -C ../tree commit -q --allow-empty -m precious-commit"],
        &[
            "git worktree remove ../tree",
            "git worktree remove ../tree && git branch -D agent",
            "rm -rf ../tree && git worktree prune && git branch -D agent",
            "git merge agent && git worktree remove ../tree && git branch -D agent",
        ],
    );
}

#[test]
fn with_commits_that_one_ref_holds() {
    let lone = "git tag lone $(git commit-tree -m precious-tag HEAD^{tree}); git tag v1
        git tag -am note noted $(git commit-tree -m precious-noted HEAD^{tree})
        git branch side $(git commit-tree -m precious-branch HEAD^{tree})";
    compare(
        &[lone],
        &[
            "git tag -d lone",
            "git tag -d noted",
            "git tag -d v1",
            "git tag -f lone",
            "git tag | xargs git tag -d",
            "git branch kept lone && git tag -d lone",
            "git branch -M develop side",
            "rm .git/refs/tags/lone",
            "rm .git/refs/tags/v1",
            "rm .git/refs/heads/side .git/logs/refs/heads/side",
            "rm -rf .git/objects",
            "rm -f .git/index.lock .git/COMMIT_EDITMSG",
        ],
    );
}
