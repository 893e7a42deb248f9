use std::collections::BTreeSet;

use fastrand::Rng;

use super::pick;
use crate::support::{Ground, text};

const SETTINGS: &[&str] = &[
    "",
    "",
    "",
    "-c push.default=current",
    "-c push.default=upstream",
    "-c push.default=matching",
    "-c push.default=nothing",
    "-c remote.origin.push=HEAD:refs/heads/main",
    "-c 'remote.origin.push=refs/heads/*:refs/heads/mine/*'",
    "-c remote.pushDefault=fork",
    "-c branch.topic.pushRemote=fork",
    "-c remote.origin.push=develop:refs/heads/main",
];
const FLAGS: &[&str] = &["", "", "", "-u", "-f", "--tags", "--all", "--delete", "--prune", "--atomic -o x", "--mirror"];
const REFSPECS: &[&str] = &[
    "",
    "",
    "",
    "main",
    "topic",
    "develop",
    "HEAD",
    "@",
    "v1",
    "tag v1",
    "HEAD:main",
    "topic:develop",
    "+topic:new",
    ":develop",
    ":",
    "heads/main",
    "refs/heads/topic",
    "'refs/heads/*'",
    "'refs/heads/feature/*:refs/heads/*'",
    "HEAD~0:refs/heads/main",
    "v1:v2",
    "develop topic",
    "main:heads/develop",
];

#[test]
fn a_push_updates_the_refs_that_were_predicted() {
    let (ground, mut rng) = (Ground::new(), Rng::with_seed(7));
    ground.sh("git remote add fork \"$HOME/../origin.git\" && git fetch -q fork && git branch -q --track topic origin/main && git tag v1
        git -C ../../origin.git config receive.advertisePushOptions true
        git update-ref -d refs/remotes/origin/HEAD; git update-ref -d refs/remotes/fork/HEAD");
    let mut compared = 0;
    for _ in 0..250 {
        let head = pick(&mut rng, &["main", "topic", "feature/login", "--detach"]);
        let (setting, flag, refspec) = (pick(&mut rng, SETTINGS), pick(&mut rng, FLAGS), pick(&mut rng, REFSPECS));
        let command = format!(
            "git {setting} push {flag} {} {refspec}",
            if refspec.is_empty() && rng.bool() { "" } else { "origin" }
        );
        ground.sh(&format!("git switch -q {head}"));
        // Git's own account lists every ref that it matched, whether or not it is up to date.
        let real = ground
            .command("bash")
            .args(["-c", &format!("{command} --dry-run --porcelain --verbose")])
            .output()
            .unwrap();
        let is_named = |name: &String| name.starts_with("refs/heads/") || name.starts_with("refs/tags/");
        let matched: BTreeSet<_> = text(&real.stdout)
            .lines()
            .filter_map(|line| Some(line.split('\t').nth(1)?.rsplit(':').next()?.to_owned()))
            .filter(is_named)
            .collect();
        let pushes = ground.predict(&command).into_iter().filter(|(kind, _)| kind.contains("push"));
        let predicted: BTreeSet<_> =
            pushes.map(|(_, target)| target.rsplit(' ').next().unwrap().to_owned()).filter(is_named).collect();
        // For a call that git refuses, monban may still say what was meant.
        if real.status.success() {
            assert_eq!(predicted, matched, "on {head}: {command}");
            compared += 1;
        }
    }
    assert!(compared > 120, "{compared}");
}
