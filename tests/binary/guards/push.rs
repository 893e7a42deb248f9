use crate::support::Ground;

#[test]
fn a_push_is_judged_by_where_it_goes() {
    let ground = Ground::new();
    ground.expect("deny git_push", &[
        "git push origin main", "git push origin HEAD:main", "git push origin @:refs/heads/master", "git push origin develop:heads/main",
        "git push --all", "git push --mirror", "git push origin :", "git push origin :main", "git push --del origin main",
        "git push origin 'refs/heads/*'", "git push origin -o ci.skip main", "git push --repo=origin origin main",
        "git push -f", "git push --force-with-lease", "git push origin +develop", "git push -uf origin HEAD", "git push --tags --force",
        "git push origin :develop && git push origin develop", "git switch main && git push", "git checkout -q main; git push origin HEAD",
        "git branch -M master && git push -u origin HEAD", "git -c alias.up='push origin' up main", "git -c alias.x='!git push origin main' x",
        "git -c remote.origin.push=HEAD:main push", "git -c push.default=matching push", "git subtree push --prefix=docs origin main",
        "git config push.default upstream && git switch -c x origin/main && git push", "git rebase develop main && git push",
        "git worktree add ../tree main && cd ../tree && git push", "git fetch || git push -f", "cd /; git push origin main",
        "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.mirror GIT_CONFIG_VALUE_0=true git push",
        "git init ../fresh && cd ../fresh && git remote add origin git@example.invalid:a.git && git push -u origin HEAD",
    ]);
    ground.expect(
        "ask git_push",
        &["git push origin \"$BRANCH\"", "gh pr checkout 7 && git push", "cd \"$(find_repo)\" && git push"],
    );
    ground.expect(
        "allow",
        &[
            "git push",
            "git push origin main:develop",
            "git push origin HEAD:feature/main",
            "git push -n origin main",
            "git push --tags",
            "git push origin \"feature/$NAME\"",
            "git push --force --no-force",
            "git push origin --delete develop",
            "git push . HEAD:main",
            "git push origin \"$(git branch --show-current)\"",
            "git switch main && git switch - && git push",
            "git push --help",
            "git switch -c x origin/main && git push",
            "git checkout --detach && git push",
            "git checkout missing && git push origin main",
            "git tag \"v$(date +%s)\" && git push origin --tags",
            "git push origin 'refs/heads/*' ^refs/heads/main",
            "t=$(mktemp -d); cd $t; git init --bare s.git; git clone s.git w; cd w; git push origin main",
        ],
    );
}

#[test]
fn on_a_protected_branch_only_other_refs_may_be_pushed() {
    let ground = Ground::new();
    ground.sh("git switch -q main && git tag v1");
    ground.expect(
        "deny git_push",
        &["git push", "git push origin @", "git switch -c develop; git push", "make test && git switch -c x; git push"],
    );
    ground.expect(
        "allow",
        &[
            "git push origin v1",
            "git push origin tag v1",
            "git commit -am x && git switch -c x; git push -u origin HEAD",
        ],
    );
}

#[test]
fn other_repository_formats_are_read_or_asked_about() {
    for init in ["--object-format=sha256", "--ref-format=reftable", "--bare"] {
        let ground = Ground::empty();
        if ground.command("git").args(["init", "-q", init]).status().unwrap().success() {
            assert_ne!(ground.bash("git push origin HEAD").decision(), "allow", "{init}");
            ground.expect("allow", &["git push origin HEAD:topic"]);
        }
    }
}

#[test]
fn a_corrupt_repository_is_asked_about() {
    for (file, content) in [(".git/HEAD", "\0\0\0"), (".git/config", "[core\n")] {
        let ground = Ground::dirty();
        ground.write(file, content);
        ground.expect("ask", &["git push", "git reset --hard"]);
        ground.expect("deny git_push", &["git push origin main"]);
    }
}
