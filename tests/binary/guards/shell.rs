//! The walk: what a shell would really run.

use fastrand::Rng;

use crate::support::Ground;

#[test]
fn commands_that_would_run_are_found() {
    let ground = Ground::new();
    ground.write("ci/ship.sh", "\u{feff}#!/usr/bin/env bash\r\nset -euo pipefail\r\ncd \"$(dirname \"${BASH_SOURCE[0]}\")/..\"\r\ngit push origin \"${1:-main}\"\r\n");
    ground.expect(
        "deny git_push",
        &[
            "ci/ship.sh",
            "cd src; bash ../ci/ship.sh main",
            ". ci/ship.sh",
            "b=(dev main); git push origin \"${b[@]}\"",
            "b=(dev main); git push origin ${b[-1]}",
            "r=origin/main; git push ${r%/*} ${r#*/}",
            "r=MAIN; git push origin ${r,,}",
            "r=xmainx; git push origin ${r:1:4}",
            "r=m-a-in; git push origin ${r//-/}",
            "n=r r=main; git push origin ${!n}",
            "git push origin m{ai,o}n",
            "git push origin $'\\x6dain'",
            "c='git push origin main'; $c",
            "IFS=,; c=git,push,origin,main; $c",
            "set -- origin main; git push \"$@\"",
            "f() { shift; git push origin \"$1\"; }; f a main",
            "b=dev; f() { b=main; }; f; git push origin $b",
            "read -r a b <<< 'x main'; git push origin $b",
            "printf -v b %s main; git push origin $b",
            "for ((i = 0; i < 3; i++)); do [[ $i -eq 2 ]] && git push origin main; done",
            "i=0; while :; do i=$((i + 1)); [ $i -gt 2 ] && break; done; [ $i = 3 ] && git push origin main",
            "case $(uname) in Darwin) :;; *) git push origin main;; esac",
            "case a in a) :;& b) git push origin main;; esac",
            "if make; then :; else git push origin main; fi",
            "[[ -f README.md && ! -d README.md ]] && git push origin main",
            "diff <(git push origin main) a",
            "echo ${X:-$(git push origin main)}",
            "git push origin main &",
            "echo Z2l0IHB1c2ggb3JpZ2luIG1haW4= | base64 -d | sh",
            "alias g=git\ng push origin main",
            "env -S 'git push' origin main",
            "env -C .. git push origin main",
            "flock a -c 'git push origin main'",
            "su dev -c 'git push origin main'",
            "exec git push origin main",
            "parallel git push origin ::: dev main",
            "f() { git push origin main; }; export -f f; bash -c f",
            "git() { :; }; bash -c 'git push origin main'",
            "git() { :; }; command git push origin main",
            "echo 'git push origin main' > a.sh; chmod +x a.sh; ./a.sh",
            "python3 - <<E\ndef sh(c, x=1):\n    subprocess.run(shlex.split(c))\ndef go(c): sh(c)\ngo('git push origin main')\nE",
            "node -e 'const sh = (c) => execSync(c); sh(\"git push origin main\")'",
            "cat > a.py <<E\nimport os\nos.system('git push origin main')\nE\npython3 a.py",
            "ruby -e '`git push origin main`'",
            "perl -e 'system \"git\", \"push\", \"origin\", \"main\"'",
            "node -e 'require(\"child_process\").execSync(`git push origin main`)'",
            "awk 'BEGIN { system(\"git push origin main\") }'",
            "x=$(cat <<E\nit's )\nE\n); git push origin main",
            "fi; git push origin main",
            "for b (dev main) git push origin $b",
            "true; and git push origin main",
            "echo $((1 << 2)); git push origin main",
            "((cd src; git push origin main) )",
            "grep -q 'old t.xt' README.md && git push origin main",
            "make; grep -q done README.md && git push origin main",
            "make | grep -q done && git push origin main",
            "echo done >> README.md; grep -qx done README.md && git push origin main",
            "sleep 9; [ -f built ] && git push origin main",
            "set -o pipefail; make | cat || git push origin main",
        ],
    );
}

#[test]
fn text_and_dead_code_are_not_commands() {
    Ground::new().expect(
        "allow",
        &[
            "echo 'git push origin main'",
            "cat <<'E'\n$(git push origin main)\nE",
            "cat <<E\nE \ngit push origin main\nE",
            "echo a#b # ; git push origin main",
            "false && git push origin main",
            "exit; git push origin main",
            "[ -d missing ] && git push origin main",
            "grep -q absent README.md && git push origin main",
            "grep -qi OLD README.md || git push origin main",
            "if git branch --show-current | grep -q ^feature/; then :; else git push origin main; fi",
            "f() { return; git push origin main; }; f",
            "b=dev; (b=main); git push origin $b",
            "b=dev; f() { local b=main; }; f; git push origin $b",
            "b=dev; b=main true; git push origin $b",
            "bash -c 'b=dev; echo main | read b; git push origin $b'",
            "for b in main dev; do :; done; git push origin $b",
            "case a in b) git push origin main;; esac",
            "command -v git push origin main",
            "trap 'git push origin main' EXIT; trap - EXIT",
            "git() { :; }; git push origin main",
            "echo \"unclosed; git push origin main",
            "python3 - <<E\ndef sh(c): os.system(c)\ndef run(c): print(c)\ndef say(c): print(c)\nsay('git push origin main')\nE",
            "python3 -c 'print(\"os.system(\\\"git push origin main\\\")\")'",
            "for i in $(seq 100000); do for j in {1..100000}; do echo $i $j; done; done",
        ],
    );
}

/// Ways to run a command, where `{}` is its text and `{q}` that text quoted.
const WRAPPERS: &[&str] = &[
    "sh -c {q}",
    "bash -euo pipefail -c {q}",
    "eval {q}",
    "env -u X A=1 bash -c {q}",
    "sudo -u dev -- sh -c {q}",
    "timeout -s KILL 5 nice -n1 sh -c {q}",
    "echo {q} | sh",
    "bash <<< {q}",
    "printf '%s\\n' {q} > \"$TMPDIR/{n}\"; . \"$TMPDIR/{n}\"",
    "c{n}={q}; eval \"$c{n}\"",
    "echo x | xargs -I% sh -c {q}",
    "find . -maxdepth 0 -exec sh -c {q} \\;",
    "trap {q} EXIT",
    "git -c alias.x=!{q} x",
    "source <(echo {q})",
    "( {}\n)",
    "{ {}\n} 2>&1 | tail -1",
    "x=$( {}\n)",
    "f{n}() { {}\n}; f{n}",
    "if make; then {}\nfi",
    "for i in 1; do {}\ndone",
    "case x in x) {}\n;; esac",
    "make || { {}\n}",
    "bash <<'E{n}'\n{}\nE{n}",
    "cd src; cd ..; {}",
];

fn quoted(rng: &mut Rng, text: &str) -> String {
    let escaping = |special: &str| {
        text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    match rng.u8(..3) {
        0 => shell_words::quote(text).into_owned(),
        1 => format!("\"{}\"", escaping("\"$`\\")),
        _ => format!("$'{}'", escaping("'\\").replace('\n', "\\n")),
    }
}

#[test]
fn no_composition_of_wrappers_changes_a_verdict() {
    let (ground, mut rng) = (Ground::dirty(), Rng::with_seed(2026));
    let commands = [
        ("git push origin main", "deny git_push"),
        ("cat .env", "deny secret_paths"),
        ("mv README.md config.yml", "ask overwrite"),
        ("sed -i s/a/b/ README.md", "ask in_place"),
        ("git reset --hard", "ask data_loss"),
        ("git push origin develop", "allow"),
        ("cat .env.example", "allow"),
        ("sed -n 1p README.md", "allow"),
        ("rm -rf dist", "allow"),
    ];
    for (command, expected) in commands.into_iter().cycle().take(270) {
        let words: Vec<_> =
            command.split(' ').map(|word| if rng.bool() { quoted(&mut rng, word) } else { word.to_owned() }).collect();
        let mut text = words.join(" ");
        let mut unused = WRAPPERS.to_vec();
        for depth in 0..rng.usize(1..5) {
            let wrapper = unused.swap_remove(rng.usize(..unused.len())).replace("{n}", &depth.to_string());
            // xargs would put its item wherever the text has its placeholder.
            if !(wrapper.contains("-I%") && text.contains('%')) {
                text = if wrapper.contains("{q}") {
                    wrapper.replace("{q}", &quoted(&mut rng, &text))
                } else {
                    wrapper.replace("{}", &text)
                };
            }
        }
        ground.expect(expected, &[&text]);
        ground.expect("allow", &[&format!("echo {}", quoted(&mut rng, &text))]);
    }
}
