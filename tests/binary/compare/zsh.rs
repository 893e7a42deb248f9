//! Words are expanded by real zsh and by monban, and must name the same files.

use std::collections::BTreeSet;

use crate::support::{Ground, text};

const LAYOUT: &str = "mkdir -p d/sub e empty; ln -s d link
    for f in a.txt b.md c1.log c2.log c10.log .hidden d/x.txt d/sub/y.txt 'e/two words'; do echo text > \"$f\"; done
    : > zero; chmod +x b.md; touch -d 2020-01-01 c1.log; touch -d 2021-01-01 c2.log";
const VARIABLES: &str = "a=(one 'two words' three); s='p q'; f=d/sub/y.tar.gz; e=; g='*.log'; n=2; u=MiXed; l=x,y,z
    typeset -A h; h=(k1 v1 k2 v2); r=s; set -- first 'second one'";
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "$s", "$=s", "${=s}", "$e z", "$a", "\"$a\"", "\"${a[@]}\"", "$a[1]", "${a[2]}", "$a[-1]", "$a[2,3]", "$a[$n]", "$a[n+1]",
    "n$#a", "n${#s}", "$s[1]", "$u[2,3]", "x${a}y", "x${^a}y", "${^a}.{c,h}", "$h[k2]", "${(k)h}", "${(P)r}", "$@", "$argv[2]",
    "$f:h", "$f:t", "$f:r", "$f:e", "${f:h:h}", "${f:t:r:r}", "${f:h2}", "${f:t2}", "$u:l", "${u:u}", "${f:s/sub/top/}", "${f:a}",
    "${(U)u}", "${(s:,:)l}", "${(j:-:)a}", "${${f:t}%%.*}", "${a:#t*}", "${(M)a:#t*}", "${a/e/E}", "${e:-other}", "${a:1}",
    "${(f)\"$(print -l p 'q r')\"}", "$(print p q)", "$(read -ra p <<< 'p q'; print x$p)", "$(print p >/dev/null | cat)", "$(read 'v?Name' <<< p; print $v)", "$(echo 'p\\nq')", "$g", "$~g", "${~g}", "${(s:,:)l:u}",
    "*(.)", "*(/)", "*(@)", "*(-/)", "*(^/)", "*(.D)", "*(*)", "*(/F)", "*(/^F)", "*(.L0)", "*(.,@)", "*.none(N) z",
    "*.log(m+30)", "*.log(om[1])", "*.log(Om[1,2])", "*.log([-1])", "**/*.txt", "**/*(.)", "d/**/*.txt(:t)", "*.txt(:r)",
    "*.(txt|md)", "(a|b).*", "c<1-2>.log", "c<->.log", "c<10->.log", "c<2->.log", "c<-9>.log", "c<2-1000>.log", "c<11->.log(N) z", "c<3-2>.log(N) z", "c<0-1>*", "(d|e)/*(.)",
];
const WITH_EXTENDED_GLOB: &[&str] =
    &["^*.log", "*.log~c1*", "d/^sub", "c[0-9]##.log", "(#i)A.TXT", "*(#q.)", "**/*.txt~d/sub/*"];

#[test]
fn words_expand_as_in_zsh() {
    let ground = Ground::empty();
    ground.sh(LAYOUT);
    let extended = WITH_EXTENDED_GLOB.iter().map(|word| ("setopt extended_glob", word));
    let mut wrong = Vec::new();
    for (option, word) in WORDS.iter().map(|word| (":", word)).chain(extended) {
        let script =
            |command| format!("{VARIABLES}\n{option}\nfor w in {word}; do {command} \"seen/${{w//\\//+}}\"; done");
        let output = ground.command("zsh").args(["-fc", &script("print -r")]).output().unwrap();
        let real: BTreeSet<_> = text(&output.stdout).lines().map(str::to_owned).collect();
        let effects = ground.predict(&shell_words::join(["zsh", "-fc", &script("touch")]));
        let predicted: BTreeSet<_> =
            effects.into_iter().filter(|(kind, _)| kind == "touch").map(|(_, path)| path).collect();
        if real.is_empty() || real != predicted {
            wrong.push(format!("{word}: zsh gave {real:?} {}, predicted {predicted:?}", text(&output.stderr)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
