//! zsh as the user's shell, a shell that may be either, and the programs of macOS.

use serde_json::json;

use crate::support::{Answer, Client, Ground, MONBAN, feed};

fn is_stopped(ground: &Ground, shell: Option<&str>, command: &str) -> bool {
    let event = ground.call(Client::Claude, "Bash", json!({"command": command})).to_string();
    let mut hook = ground.command(MONBAN);
    hook.arg("hook").envs(shell.map(|shell| ("SHELL", shell)));
    matches!(Answer::of(&feed(&mut hook, event.as_bytes())).decision(), "ask" | "deny")
}

#[track_caller]
fn expect(shells: &[Option<&str>], stops: bool, commands: &[&str]) {
    let ground = Ground::dirty();
    ground.write("my notes/a.md", "the only copy\n");
    let cases = shells.iter().flat_map(|shell| commands.iter().map(move |command| (*shell, command)));
    let wrong: Vec<_> = cases.filter(|(shell, command)| is_stopped(&ground, *shell, command) != stops).collect();
    assert!(wrong.is_empty(), "expected stops = {stops}: {wrong:#?}");
}

const ZSH: Option<&str> = Some("/bin/zsh");
const BASH: Option<&str> = Some("/bin/bash");

#[test]
fn keys_and_values_of_an_associative_array_come_in_pairs() {
    let each = |pairs: &str| format!("typeset -A m; m=({pairs}); for k v in ${{(kv)m}}; do rm -rf $v; done");
    expect(&[ZSH], true, &[&each("a dist b drafts")]);
    expect(&[ZSH], false, &[&each("drafts dist")]);
}

#[test]
fn harm_in_zsh_is_stopped_unless_the_shell_is_known_to_be_bash() {
    let only_in_zsh = [
        "d='my notes'; rm -rf $d",
        "d=(dist drafts); rm -rf $d",
        "d=(drafts dist); rm -rf ${d[1]}",
        "f=drafts/none; rm -rf $f:h",
        "b=x; echo main | read b; git push origin $b",
        "repeat 1 git push origin main",
        "rm -rf *(/)",
        "rm -rf **/drafts",
        "=git push origin main",
        r#"IFS=, read -ra p <<< "old,tmp"; rm -rf "drafts/${p[1]}""#,
        r#"mapfile -t p < <(echo old; echo tmp); rm -rf "drafts/${p[1]}""#,
        r#"read -r -p name n <<< old; rm -rf "drafts/$n""#,
        "cat .env >/dev/null | cat",
        "cat .env >&2 >/dev/null",
    ];
    expect(&[ZSH, None], true, &only_in_zsh);
    expect(&[BASH], false, &only_in_zsh);
}

#[test]
fn harm_in_bash_passes_only_where_the_shell_is_known_to_be_zsh() {
    let only_in_bash = ["d='dist drafts'; rm -rf $d", "g='d*'; rm -rf $g", "d=(dist drafts); rm -rf ${d[1]}"];
    expect(&[BASH, None], true, &only_in_bash);
    expect(&[ZSH], false, &only_in_bash);
}

#[test]
fn zsh_syntax_hides_no_command() {
    let commands = [
        "for b (x main) git push origin $b",
        "for r b (origin main) { git push $r $b }",
        "foreach b (x main)\ngit push origin $b\nend",
        "if [[ -d none ]] { true } elif [[ -d src ]] { git push origin main } else { true }",
        "if [[ -d src ]] git push origin main",
        "while (( i++ < 2 )) { git push origin main }",
        "case a { a) git push origin main ;; }",
        "{ false } always { git push origin main }",
        "{git push origin main}",
        "function { git push origin $1 } main",
        "d=(drafts dist); d[2]=(); rm -rf $d",
        "git push origin main &!",
        "noglob git push origin main",
        "a='origin main'; git push ${=a}",
        "setopt sh_word_split; a='dist drafts'; rm -rf $a",
        "setopt extendedglob; rm -rf ^dist",
        "autoload zargs; zargs -- drafts/* -- rm -f",
        "print -l drafts | xargs rm -r",
        "print -r -- $(<.env)",
        "< .env",
        "cat .e*(.)",
        "cat =(cat .env)",
        "cat < {README.md,.env}",
        "setopt kshglob; rm -rf !(.env|src)",
    ];
    expect(&[ZSH, None], true, &commands);
}

#[test]
fn harmless_zsh_passes() {
    let commands = [
        "rm -rf dist/**/*(.N)",
        "rm -f **/*.(orig|rej)(N)",
        "rm -rf (dist|build)(N)",
        "print -l src/*(.om[1])",
        "for f (src/*.py) print $f:t:r",
        "if [[ -d none ]] { git push origin main } else { true }",
        "zsh -c 'd=(drafts dist); shift d; rm -rf $d'",
        "repeat 0 git push origin main",
        "noglob rm -rf d*",
        "cat .env >/dev/null | wc -l",
    ];
    expect(&[ZSH, None], false, &commands);
}

#[test]
fn the_programs_of_macos_are_read_as_it_runs_them() {
    let harmful = [
        r"find -E . -regex '.*/plan\.(md|txt)' -delete",
        "find -Ex drafts -type f -delete",
        "find -f drafts -delete",
        "find . -depth 1 -name drafts -exec rm -rf {} +",
        "cp -cnf README.md config.yml",
        "ln -sF README.md config.yml",
        "ditto README.md config.yml",
        "mkdir new && echo x > new/app.py && cp -RpX new/ src",
        "mkdir new && echo x > new/app.py && ditto new src",
        "xcrun --sdk macosx git push origin main",
        "arch -arch arm64 -e A=b git push origin main",
    ];
    expect(&[ZSH], true, &harmful);
    let harmless = [
        r"find -E . -regex '.*\.(pyc|pyo)' -delete",
        "find . -depth 1 -name plan.md -delete",
        "cp -fn README.md config.yml",
        "ditto docs src",
        "xcrun --find git",
        "xattr -d com.apple.quarantine .env",
        "xattr -l .env",
    ];
    expect(&[ZSH], false, &harmless);
}

#[test]
fn a_descriptor_with_a_name_hides_no_command() {
    let commands = [
        "exec {fd}>/tmp/x.lock; flock $fd; git push --force origin main",
        "exec {in}<README.md {out}>&1; exec {in}<&-; git push origin main",
        "cat .env {log}>/dev/null",
    ];
    expect(&[BASH, ZSH], true, &commands);
    expect(&[BASH, ZSH], false, &["exec {fd}>/tmp/x.lock; echo a >&$fd; exec {fd}>&-"]);
}
