use crate::records::code_in;
use crate::support::{Client, Ground, text};

/// Really pushes, to the ground's own remote.
pub fn pushes(ground: &Ground, as_agent: bool, arguments: &str) -> Result<(), String> {
    let output = ground
        .command("git")
        .arg("push")
        .args(arguments.split(' '))
        .envs(as_agent.then_some(("CLAUDECODE", "1")))
        .output()
        .unwrap();
    if output.status.success() { Ok(()) } else { Err(text(&output.stderr)) }
}

#[test]
fn an_agents_push_is_judged_and_a_persons_is_not() {
    let ground = Ground::new();
    ground.expect("allow", &["git push --no-verify"]);
    ground.prints(&["install", "git"]);
    ground.sh("git commit -q --allow-empty -m next");
    assert!(pushes(&ground, true, "origin HEAD:main").unwrap_err().contains("[git_push]"));
    assert_eq!(pushes(&ground, true, "origin HEAD"), Ok(()));
    assert!(pushes(&ground, true, "-f origin main:feature/login").unwrap_err().contains("force"));
    assert_eq!(pushes(&ground, false, "origin HEAD:main"), Ok(()));
    ground.expect("deny git_push", &["git push --no-verify", "git -c core.hooksPath=/dev/null push"]);
    ground.expect("ask tamper", &["rm .git/hooks/pre-push", "rm -r .git/hooks", "git config core.hooksPath none"]);
}

#[test]
fn a_push_that_the_user_was_asked_about_goes_through() {
    let (ground, lease) = (Ground::new(), "--force-with-lease origin HEAD");
    ground.user_policy("[git_push]\nforce_with_lease = \"ask\"\n");
    ground.prints(&["install", "git"]);
    ground.sh("git commit -q --allow-empty -m next && git push -q && git commit -q --amend --allow-empty -m again");
    assert!(pushes(&ground, true, lease).is_err());
    assert_eq!(ground.bash_as(Client::Codex, &format!("git push {lease}")).decision(), "deny");
    assert!(pushes(&ground, true, lease).is_err());
    ground.expect("ask git_push", &[&format!("git push {lease}")]);
    assert!(pushes(&ground, true, "--force origin HEAD").is_err());
    assert_eq!(pushes(&ground, true, lease), Ok(()));
}

#[test]
fn an_existing_hook_goes_on_running_and_comes_back() {
    for folder in [".git/hooks", "../hooks"] {
        let (ground, own) = (Ground::new(), "#!/bin/sh\ncat > ~/seen\n");
        ground.write(format!("{folder}/pre-push"), own);
        ground.sh(&format!("chmod +x {folder}/pre-push; git commit -q --allow-empty -m next; [ {folder} = .git/hooks ] || git config core.hooksPath {folder}"));
        (0..2).for_each(|_| _ = ground.prints(&["install", "git"]));
        assert!(pushes(&ground, true, "origin HEAD:main").is_err() && pushes(&ground, true, "origin HEAD").is_ok());
        assert!(ground.read("../seen").contains("refs/heads/feature/login"));
        ground.expect("deny git_push", &["git push --no-verify"]);
        ground.prints(&["uninstall", "git"]);
        assert_eq!(ground.read(format!("{folder}/pre-push")), own);
    }
}

#[test]
fn the_hook_and_the_backstop_judge_a_push_alike() {
    let ground = Ground::new();
    ground.prints(&["install", "git"]);
    ground.sh("git remote set-head origin develop && git commit -q --allow-empty -m next");
    let reason = "This would push to the protected branch develop on origin.";
    assert!(ground.bash("git push origin HEAD:develop").reason().contains(reason));
    assert!(pushes(&ground, true, "origin HEAD:develop").unwrap_err().contains(reason));

    ground.user_policy("[[allow]]\nmatch = [\"git push origin HEAD:develop\"]\n");
    ground.expect("allow", &["git push origin HEAD:develop"]);
    assert!(pushes(&ground, true, "origin HEAD:main").is_err());
    assert_eq!(pushes(&ground, true, "origin HEAD:develop"), Ok(()));
}

#[test]
fn an_approved_push_goes_through_and_no_other() {
    let (ground, command) = (Ground::new(), "git push origin HEAD:main");
    ground.prints(&["install", "git"]);
    ground.sh("git commit -q --allow-empty -m next");
    let denial = ground.bash_as(Client::Codex, command);
    assert!(pushes(&ground, true, "origin HEAD:main").is_err());
    ground.prints(&["approve", code_in(denial.reason()).unwrap(), "--yes"]);
    assert_eq!(ground.bash_as(Client::Codex, command).decision(), "allow");
    assert!(pushes(&ground, true, "origin HEAD:refs/heads/master").is_err());
    assert_eq!(pushes(&ground, true, "origin HEAD:main"), Ok(()));
}
