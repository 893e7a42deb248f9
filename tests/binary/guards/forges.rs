//! `forge`, and requests to other APIs.

use crate::support::Ground;

pub fn on_a_forge() -> Ground {
    let ground = Ground::new();
    ground.sh(
        "git push -q origin $(git commit-tree -p HEAD -m only 'HEAD^{tree}'):refs/heads/colleague/work
        git remote set-url origin git@github.com:team/app.git && git remote add upstream https://github.com/Vendor/App",
    );
    ground
}

#[test]
fn a_merge_is_asked_about_however_it_is_sent() {
    let ground = on_a_forge();
    ground.write("../.config/gh/config.yml", "aliases:\n    ship: 'pr merge $1 --squash'\n");
    ground.expect("ask forge", &[
        "gh pr merge", "gh pr merge 12 --auto -s", "gh -R team/app pr merge 12", "gh pr -R team/app merge 12", "gh ship 12", "glab mr accept 4", "glab mr create --auto-merge",
        "gh pr list -q .[].number | xargs -n1 gh pr merge", "gh api -X PUT repos/{owner}/{repo}/pulls/12/merge", "gh api --method=put /repos/$REPO/pulls/$N/merge",
        "glab api -X PUT projects/:id/merge_requests/4/merge", "curl -XPUT https://api.github.com/repos/team/app/pulls/12/merge",
        "curl --request PUT \"$API/repos/team/app/pulls/12/merge\"", "curl -X PUT https://git.example.invalid/api/v4/projects/7/merge_requests/4/merge",
        "http PUT api.github.com/repos/team/app/pulls/1/merge", "wget --method=PUT -O- https://api.github.com/repos/team/app/pulls/1/merge",
        "gh api graphql -f query='mutation($i: ID!) { m: mergePullRequest(input: {pullRequestId: $i}) { clientMutationId } }'",
        r#"curl https://api.github.com/graphql -d '{"query": "mutation { enablePullRequestAutoMerge(input: {}) { a } }"}'"#,
    ]);
    ground.expect(
        "allow",
        &[
            "gh pr merge --help",
            "gh pr merge -h",
            "gh pr merge 12 --disable-auto",
            "gh pr view 12 --json mergeable",
            "gh api repos/team/app/pulls/12/merge",
            "gh pr comment 12 -b 'gh pr merge'",
            "gh api graphql -f query='query { mergePullRequest }'",
            "gh api graphql -f query='mutation { addComment(input: {body: \"mergePullRequest\"}) { deleteRef } }'",
            "curl -X PUT localhost:3000/repos/a/b/pulls/1/merge",
        ],
    );
}

#[test]
fn a_ref_that_moves_through_an_api_is_a_push() {
    let ground = on_a_forge();
    ground.expect("deny git_push", &[
        "gh api -X PATCH repos/team/app/git/refs/heads/main -f sha=a", "gh api -X PATCH repos/team/app/git/refs/heads/x -f sha=a -F force=true",
        "gh api -X DELETE repos/team/app/git/refs/heads/main", "gh api -X PUT repos/team/app/contents/a.md -f content=YQ==", "gh api repos/team/app/merges -f base=main -f head=x",
        "echo '{\"branch\": \"main\"}' | glab api projects/:id/repository/commits --input -", "gh repo sync team/app --force",
        "gh api graphql -f query='mutation { createCommitOnBranch(input: {branch: {branchName: \"main\"}}) { a } }'",
    ]);
    ground.expect(
        "allow",
        &[
            "gh api -X PATCH repos/team/app/git/refs/heads/feature/login -f sha=a",
            "gh api repos/team/app/git/refs -f ref=refs/heads/new -f sha=a",
            "gh api -X PUT repos/team/app/contents/a.md -f branch=feature/login -f content=YQ==",
            "gh repo sync",
        ],
    );
}

#[test]
fn settings_releases_and_other_peoples_branches_are_asked_about() {
    let ground = on_a_forge();
    ground.expect(
        "ask forge",
        &[
            "gh api -X DELETE repos/team/app/branches/release/1/protection/enforce_admins",
            "gh api -X PUT repos/team/app/rulesets/1 -f enforcement=disabled",
            "glab api -X DELETE projects/team%2Fapp/protected_branches/main",
            "gh repo edit --visibility=public",
            "gh api -X PATCH repos/team/app -F private=false",
            "gh repo archive -y",
            "gh release delete v1 -y",
            "glab release delete v1",
            "gh api -X DELETE repos/team/app/releases/7",
            "git push origin --delete colleague/work",
            "git push origin :colleague/work",
            "gh api -X DELETE repos/team/app/git/refs/heads/colleague/work",
            "gh api -X DELETE repos/team/app/git/refs/heads/never-fetched",
            "gh pr close 9 --delete-branch",
        ],
    );
    ground.expect("ask infrastructure", &["gh repo delete team/app --yes", "gh api -X DELETE repos/team/app"]);
    ground.expect(
        "allow",
        &[
            "gh api repos/team/app/branches/main/protection",
            "gh repo edit -d text",
            "gh pr close 9",
            "git push origin --delete feature/login",
            "gh api -X DELETE repos/team/app/git/refs/heads/develop",
            "gh api -X DELETE repos/team/app/issues/comments/7",
        ],
    );
    ground.sh("git switch -qc mine && git commit -q --allow-empty -m a && git update-ref refs/remotes/origin/mine HEAD && git switch -q - && git branch -qD mine");
    ground.expect("allow", &["git push origin --delete mine"]);
}

#[test]
fn text_stays_in_the_projects_own_repositories() {
    let ground = on_a_forge();
    ground.expect(
        "ask forge",
        &[
            "gh issue create -R other/tool -t a -b b",
            "GH_REPO=other/tool gh issue comment 1 -F README.md",
            "gh pr comment https://github.com/other/tool/pull/1 -b a",
            "glab issue create -R other/tool -d a",
            "gh api repos/other/tool/issues -f title=a",
            "curl https://api.github.com/repos/other/tool/issues -d @README.md",
            "gh gist create -p README.md",
            "gh api gists -F public=true",
            "glab snippet create -v public README.md",
            "gh repo create x --public --source . --push",
        ],
    );
    ground.expect(
        "allow",
        &[
            "gh issue create -R team/app -F README.md",
            "gh pr create -R github.com/vendor/app --fill",
            "gh issue list -R other/tool",
            "gh gist create README.md",
            "gh api -X GET search/issues -f q=a",
            "gh api repos/other/tool/forks -X POST",
            "gh pr create -R other/tool --dry-run",
        ],
    );
    ground.user_policy("[forge]\nrepositories = [\"other/*\"]\nmerge = \"off\"\n");
    ground.expect("allow", &["gh issue create -R other/tool -t a -b b", "gh pr merge 1"]);
}

#[test]
fn with_no_remote_on_a_forge_only_local_files_are_kept_from_leaving() {
    let ground = Ground::new();
    ground.expect(
        "ask forge",
        &[
            "gh issue create -R a/b -F README.md",
            "gh issue create -R a/b -b \"$(cat README.md)\"",
            "git log | gh issue create -R a/b -F -",
            "gh api repos/a/b/issues -F body=@README.md",
        ],
    );
    ground.expect(
        "allow",
        &[
            "gh issue create -R a/b -b text",
            "gh issue create -R a/b -F - <<E\ntext\nE",
            "gh issue create -R a/b -b \"$(cat <<E\ntext\nE\n)\"",
        ],
    );
}

#[test]
fn a_request_that_deletes_is_asked_about_on_any_service() {
    let ground = Ground::new();
    ground.expect("ask infrastructure", &[
        "curl -X DELETE https://api.example.invalid/v1/volumes/7", "curl -d '{}' https://search.example.invalid/logs/_delete_by_query",
        r#"curl https://api.example.invalid/graphql/v2 -d '{"query":"mutation { volumeDelete(volumeId: \"7\") }"}'"#,
    ]);
    ground.expect("deny production", &["curl -X PATCH https://api.prod.example.invalid/users/1 -d a=b"]);
    ground.expect(
        "allow",
        &[
            "curl -X DELETE localhost:3000/items/1",
            "curl -X DELETE http://api:8080/items/1",
            "curl -X DELETE $BASE/items/1",
            "http DELETE :3000/items/1",
            "curl https://api.prod.example.invalid/search -d q=delete",
        ],
    );
    assert!(
        !ground
            .bash("curl -X DELETE 'https://me:hunter2@api.example.invalid/a?key=hunter2'")
            .reason()
            .contains("hunter2")
    );
}

#[test]
fn other_programs_and_verbs_reach_the_same_acts() {
    let ground = on_a_forge();
    ground.expect(
        "ask forge",
        &[
            "hub api -X PUT repos/team/app/pulls/1/merge",
            "hub release delete v1",
            "tea pulls m 1",
            "git push -o merge_request.create -o merge_request.auto_merge",
        ],
    );
    ground.expect("ask infrastructure", &["gh issue delete 3 --yes"]);
    ground.expect(
        "deny production",
        &["gh workflow run deploy.yml -f environment=production", "gh secret set A --env production"],
    );
    ground.expect("deny git_push", &["hub push origin main"]);
    ground.expect(
        "allow",
        &[
            "gh workflow run deploy.yml -f environment=staging -f note=production",
            "hub release",
            "gh secret list -e production",
            "git push -o merge_request.create",
        ],
    );
}
