//! The scripts of npm and its kin, Composer and Deno.

use super::{LOSS, PUSH, project};

const PACKAGE: &str = r#"{"name": "site", "version": "1.0.0", "workspaces": ["packages/*"], "config": {"out": "drafts"},
 "scripts": {
  "build": "mkdir -p dist", "clean": "rimraf dist", "wipe": "rimraf drafts", "wipe:shx": "shx rm -rf 'dra*'",
  "push": "git push origin", "ship": "npm run push -- main", "release": "echo ready", "postrelease": "npm run ship",
  "preguarded": "exit 1", "guarded": "npm run ship", "all": "run-s build 'wipe:*'", "some": "npm-run-all -p build clean",
  "both": "concurrently npm:build npm:wipe", "to": "cross-env-shell B=main 'git push origin $B'",
  "pass": "run-s 'push -- {1}' --", "out": "rm -rf $npm_package_config_out", "flag": "git push origin $npm_config_branch",
  "postversion": "git push origin main --tags", "here": "rm -rf \"$INIT_CWD/drafts\""}}"#;
const MEMBERS: [(&str, &str); 3] = [
    ("package.json", PACKAGE),
    ("packages/api/package.json", r#"{"name": "@site/api", "scripts": {"clean": "rm -rf ../../drafts"}}"#),
    (
        "packages/web/package.json",
        r#"{"name": "web", "dependencies": {"@site/api": "*"}, "scripts": {"clean": "rm -rf drafts"}}"#,
    ),
];

#[test]
fn scripts_are_followed_with_their_hooks_and_arguments() {
    let ground = project(&MEMBERS);
    ground.expect(
        PUSH,
        &[
            "npm run ship",
            "npm run-script release",
            "npm run push main",
            "yarn push main",
            "pnpm ship",
            "bun run ship",
            "node --run ship",
            "cd docs && npm run -s ship",
            "npm run to",
            "npm run pass -- main",
            "npm run flag --branch=main",
            "npm version patch",
            "npm run missing; git push origin main",
            "npm run guarded && git push origin main",
            "deno task ship",
        ],
    );
    ground.expect(
        LOSS,
        &["npm run wipe", "npm run all", "npm run both", "npm run out", "npm run here", "yarn rimraf drafts"],
    );
    ground.expect(
        "allow",
        &[
            "npm run",
            "npm run clean",
            "npm run some",
            "npm run push",
            "npm run release --ignore-scripts",
            "node --run release",
            "npm run guarded",
            "npm run ship --help",
            "npm version",
            "npm install",
            "cd docs && npm run here",
        ],
    );
}

#[test]
fn filters_choose_the_packages() {
    let ground = project(&MEMBERS);
    ground.expect(
        LOSS,
        &[
            "npm run clean -w @site/api",
            "npm run clean -w packages/api",
            "npm run clean -ws --if-present",
            "npm -C packages/api run clean",
            "pnpm -r clean",
            "pnpm --filter api run clean",
            "pnpm -F './packages/*' clean",
            "pnpm -F web... clean",
            "pnpm -F web exec rm -rf ../../drafts",
            "yarn workspace @site/api clean",
            "yarn workspaces foreach -A run clean",
            "bun --filter '*' clean",
            "npx lerna run clean",
            "turbo run clean",
            "cd packages/web && pnpm -w wipe",
        ],
    );
    ground.expect(
        "allow",
        &[
            "npm run clean -w web",
            "pnpm -F '!api' clean",
            "yarn workspace web run clean",
            "lerna run clean --scope web",
            "turbo run clean --dry",
            "cd packages/web && npm run wipe",
        ],
    );
}

#[test]
fn composer_and_deno_have_scripts_too() {
    let composer = r#"{"scripts": {"push": "git push origin", "ship": ["App\\Hooks::warm", "@putenv B=main", "git push origin $B"],
        "release": ["@push main"], "post-update-cmd": "rm -rf drafts"}, "scripts-aliases": {"ship": ["go"]}}"#;
    let deno = r#"{ // tasks
        "tasks": {"push": "git push origin", "wipe": "rm -rf drafts", "fresh": {"command": "echo", "dependencies": ["wipe"]}}}"#;
    let ground = project(&[("composer.json", composer), ("deno.jsonc", deno)]);
    ground.expect(
        PUSH,
        &[
            "composer ship",
            "composer go",
            "composer run-script release",
            "composer push -- main",
            "deno task push main",
        ],
    );
    ground.expect(LOSS, &["composer update", "deno task fresh", "cd docs && deno task wipe"]);
    ground
        .expect("allow", &["composer push", "composer update --no-scripts", "deno task", "deno task --cwd docs wipe"]);
}

#[test]
fn a_manifest_is_read_as_people_save_it() {
    let ground = project(&[("package.json", &format!("\u{feff}{}", PACKAGE.replace('\n', "\r\n")))]);
    ground.expect(PUSH, &["npm run ship"]);
    ground.write("package.json", "{\"scripts\": ");
    ground.expect("allow", &["npm run ship"]);
}
