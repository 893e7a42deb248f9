//! These compare with GNU's tools.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::path::PathBuf;

use fastrand::Rng;

use super::pick;
use crate::support::Ground;

const LAYOUT: &str = "rm -rf ./* && mkdir -p d/sub e/d empty
    for f in a b 'c c' d/a d/x d/sub/y e/a e/d/a e/d/z; do echo \"text of $f\" > \"$f\"; done
    touch -d 2020-01-01 b d/a e/d/a; touch -d 2021-01-01 a 'c c' d/x e/a";
const PATHS: &[&str] =
    &["a", "b", "'c c'", "d", "d/", "d/.", "d/a", "d/*", "e", "e/", "e/d", "empty", "new", "./a", "d/../b", "missing"];

fn compare(seed: u64, generate: impl Fn(&mut Rng) -> String) {
    let (ground, mut rng, mut changes) = (Ground::empty(), Rng::with_seed(seed), 0);
    for _ in 0..200 {
        let command = generate(&mut rng);
        ground.sh(LAYOUT);
        let (before, effects) = (ground.snapshot(), ground.predict(&command));
        let status = ground.command("bash").args(["-c", &command]).output().unwrap().status;
        let after = ground.snapshot();
        let written: BTreeSet<_> =
            after.iter().filter(|(path, now)| before.get(*path) != Some(now)).map(|(path, _)| path.clone()).collect();
        let targets: BTreeSet<_> = effects
            .iter()
            .filter(|(kind, _)| ["copy", "move", "edit-in-place"].contains(&&**kind))
            .map(|(_, target)| PathBuf::from(target))
            .collect();
        let missed: Vec<_> =
            written.iter().filter(|path| !targets.iter().any(|target| path.starts_with(target))).collect();
        assert!(missed.is_empty(), "{command}: wrote {missed:?}, predicted {targets:?}");
        // Of a call that fails, what matters is that nothing unforeseen was written.
        if status.success() {
            let idle: Vec<_> = targets
                .iter()
                .filter(|target| !written.contains(*target) && !ground.project.join(target).is_dir())
                .collect();
            assert!(idle.is_empty(), "{command}: did not write {idle:?}");
        }
        changes += usize::from(!written.is_empty());
    }
    assert!(changes > 50, "{changes}");
}

fn transfer(rng: &mut Rng, program: &str, flags: &[&str]) -> String {
    let mut words: Vec<_> = (0..rng.choice([2, 2, 2, 3]).unwrap()).map(|_| pick(rng, PATHS)).collect();
    for _ in 0..rng.usize(..3) {
        words.insert(rng.usize(..=words.len()), pick(rng, flags));
    }
    format!("{program} {}", words.join(" "))
}

#[test]
fn mv_writes_the_files_that_were_predicted() {
    compare(1, |rng| {
        transfer(
            rng,
            "mv",
            &["-f", "-n", "-i", "-u", "-b", "-T", "-vf", "-t e", "--target=empty", "--suffix=.old", "--no-clob"],
        )
    });
}

#[test]
fn cp_writes_the_files_that_were_predicted() {
    compare(2, |rng| {
        transfer(
            rng,
            "cp",
            &["-r", "-a", "-R", "-rf", "-n", "-i", "-ru", "-b", "-rT", "-t e", "--rec", "-S.old", "--backup=none"],
        )
    });
}

#[test]
fn sed_writes_the_files_that_were_predicted() {
    compare(3, |rng| {
        let mut words = vec![
            pick(rng, &["s/text/new/", "-e s/text/new/", "--expr=s/text/new/", "-Ees/text/new/"]),
            pick(rng, &["a", "'c c'", "d/a d/x", "b e/a"]),
        ];
        for flags in [
            &["-i", "-i.bak", "-Ei", "-ie", "--in-place", "--in=.old", "-i'old_*'", "-si", "-E"][..],
            &["", "-s", "-l 5", "--posix"],
        ] {
            words.insert(rng.usize(..=words.len()), pick(rng, flags));
        }
        format!("sed {}", words.join(" "))
    });
}
