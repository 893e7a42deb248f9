//! husky and lefthook. The tests that run the real ones are ignored; `.ci/run` installs them and sets `NODE_TOOLS`.

use super::backstop::pushes;
use crate::support::{Ground, text};

const LEFTHOOK_FILES: [&str; 5] = [
    "# Hooks\npre-commit:\n  commands:\n    lint:\n      run: 'true'\n",
    "pre-push: # before sending\n    commands:\n        own:\n            run: touch ~/seen\n",
    "source_dir: \"tools/hooks\"\r\npre-push:\r\n  parallel: true\r\n  scripts:\r\n\r\npre-commit:\r\n  parallel: true\r\n",
    "pre-push:\n  jobs:\n  - run: touch ~/seen\n",
    "",
];

fn node_tool(name: &str) -> String {
    format!("{}/{name}", std::env::var("NODE_TOOLS").expect("set NODE_TOOLS to a node_modules folder"))
}

fn guards_pushes(ground: &Ground) {
    ground.sh("git add -A; git commit -qm hooks");
    assert!(pushes(ground, true, "origin HEAD:main").unwrap_err().contains("[git_push]"));
    assert!(pushes(ground, true, "origin :main").unwrap_err().contains("[git_push]"));
    assert_eq!(pushes(ground, true, "--dry-run origin HEAD:main"), Ok(()));
    assert_eq!(pushes(ground, true, "origin HEAD"), Ok(()));
    assert!(ground.monban(&["doctor", "git"]).status.success());
    ground.expect("deny git_push", &["git push --no-verify", "HUSKY=0 git push", "export LEFTHOOK=0; git push"]);
}

#[test]
fn the_managers_files_come_back_as_they_were() {
    let lefthook = LEFTHOOK_FILES.map(|config| ("lefthook.yml", config));
    let others = [(".husky/pre-push", "npm test\n"), ("lefthook.toml", "[pre-push]\nparallel = true\n")];
    for (path, own) in lefthook.into_iter().chain(others).filter(|(_, own)| !own.is_empty()) {
        let ground = Ground::new();
        ground.write(path, own);
        let before = ground.snapshot();
        ground.prints(&["install", "git"]);
        let installed = ground.read(path);
        assert!(installed.contains("monban pre-push") && !installed.contains(ground.root.to_str().unwrap()));
        ground.prints(&["install", "git"]);
        assert_eq!(ground.read(path), installed);
        assert_eq!(
            Ground::faults_in({
                let mut doctor = ground.command(crate::support::MONBAN);
                doctor.args(["doctor", "git"]);
                doctor
            }),
            ["backstop_idle"]
        );
        ground.prints(&["uninstall", "git"]);
        assert_eq!(ground.snapshot(), before, "{own}");
    }
}

#[test]
fn a_form_that_cannot_be_added_to_is_left_alone() {
    for (path, own) in [("lefthook.yml", "pre-push: {parallel: true}\n"), ("lefthook.json", "{}")] {
        let ground = Ground::new();
        ground.write(path, own);
        let (before, output) = (ground.snapshot(), ground.monban(&["install", "git"]));
        assert!(!output.status.success() && text(&[output.stdout, output.stderr].concat()).contains("use_stdin"));
        assert_eq!(ground.snapshot(), before);
    }
}

#[test]
#[ignore = "needs husky"]
fn the_check_outlives_huskys_install_and_leaves_its_script_the_refs() {
    let (ground, husky) = (Ground::new(), format!("node {}", node_tool("husky/bin.js")));
    ground.write(".husky/pre-push", "cat > ~/seen\n");
    ground.sh(&husky);
    ground.prints(&["install", "git"]);
    ground.sh(&husky);
    guards_pushes(&ground);
    assert!(ground.read("../seen").contains("refs/heads/feature/login"));
}

#[test]
#[ignore = "needs lefthook"]
fn the_check_outlives_lefthooks_install() {
    for config in LEFTHOOK_FILES {
        let ground = Ground::new();
        ground.write("lefthook.yml", config);
        ground.prints(&["install", "git"]);
        ground.sh(&format!("{} install", node_tool("lefthook-linux-x64/bin/lefthook")));
        guards_pushes(&ground);
        assert_eq!(ground.home.join("seen").exists(), config.contains("seen"), "{config}");
    }
}
