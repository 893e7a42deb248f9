//! `overwrite` and `in_place`.

use crate::support::Ground;

#[test]
fn replacing_a_file_needs_a_copy() {
    let ground = Ground::new();
    ground.sh("mkdir backup && echo other > backup/app.py && cp README.md same.md && ln -s README.md link.md");
    ground.expect("ask overwrite", &[
        "mv README.md config.yml", "cp src/app.py backup", "mv -t backup src/*.py", "cp --target=backup src/app.py", "cp -rT src backup",
        "cp README.md config.yml -f", "mv -nf README.md config.yml", "yes | cp -i README.md config.yml", "cp config.yml link.md",
        "install -m644 README.md config.yml", "ln -f README.md config.yml", "ln -sfn README.md config.yml", "rsync -aR src/./app.py backup", "rsync -a src/ backup",
        "git mv -f README.md config.yml", "gmv README.md config.yml", "cp README.md \"$DEST\"", "scp host:config.yml .",
        "cp config.yml c.bak && mv README.md config.yml && rm c.bak", "mv README.md new && mv config.yml new",
        "make || cp config.yml c.bak; cp README.md config.yml", "cp --backup=none README.md config.yml",
        "python3 -c 'import os; os.replace(\"README.md\", \"config.yml\")'", "node -e 'fs.copyFileSync(\"README.md\", \"config.yml\")'",
        "apply_patch <<EOF\n*** Begin Patch\n*** Update File: README.md\n*** Move to: config.yml\n*** End Patch\nEOF",
    ]);
    ground.expect(
        "allow",
        &[
            "mv README.md new.md",
            "cp -n README.md config.yml",
            "mv -fn README.md config.yml",
            "cp -b README.md config.yml",
            "cp -r src backup",
            "cp --update=none README.md config.yml",
            "cp README.md same.md",
            "cp README.md dist/a.js",
            "ln -sf config.yml link.md",
            "ln -s README.md config.yml",
            "git mv README.md config.yml",
            "mv missing config.yml",
            "cp src config.yml",
            "rsync -an src/ backup",
            "stat -c %s config.yml >/dev/null || cp README.md config.yml",
            "cp config.yml{,.bak} && cp README.md config.yml",
            "cat config.yml > c.bak; mv README.md config.yml",
            "cp README.md \"$OUT/new.md\"",
            "mv config.yml t && mv README.md config.yml && mv t README.md",
            "echo a > new; cp README.md new",
            "cp README.md \"c-$(date +%F).yml\"",
        ],
    );
}

#[test]
fn editing_in_place_needs_a_backup() {
    let ground = Ground::new();
    ground.expect(
        "ask in_place",
        &[
            "sed -i s/a/b/ README.md",
            "sed -i '' s/a/b/ README.md",
            "sed -Ei '' -e s/a/b/ README.md",
            "sed --in s/a/b/ README.md",
            "sed -i s/a/b/ missing.md",
            "sed -i s/a/b/ \"$FILE\"",
            "list_files | xargs sed -i s/a/b/",
            "sed -I '' s/a/b/ README.md",
            "perl -0777 -pi -e s/a/b/ README.md",
            "perl -lpi -e s/a/b/ README.md",
            "ruby -i -pe x README.md",
            "gawk -iinplace 1 README.md",
            "sed -i.bak s/a/b/ README.md && rm README.md.bak",
            "sed -i.bak s/a/b/ README.md; sed -i.bak s/c/d/ README.md",
            "ls src/*.py | while read -r f; do sed -i s/a/b/ \"$f\"; done",
            "rg -l old src | sort | xargs -r sed -i s/a/b/",
        ],
    );
    ground.expect(
        "allow",
        &[
            "sed -i.bak s/a/b/ README.md",
            "sed -i .bak s/a/b/ README.md",
            "sed -i'old/*' s/a/b/ README.md",
            "sed -n 1p README.md",
            "sed -e -i README.md",
            "sed -i s/a/b/ dist/a.js",
            "perl -Mwarnings -e 'print 1'",
            "perl -pie s/a/b/ README.md",
            "awk -v i=1 1 README.md",
            "cp -r src old && sed -i s/a/b/ src/*.py",
            "echo a > new && sed -i s/a/b/ new",
            "grep -rl nothing src | xargs -r sed -i s/a/b/",
            "list_files | xargs sed -i.bak s/a/b/",
        ],
    );
}

#[test]
fn the_safe_way_that_a_reason_offers_passes() {
    let ground = Ground::new();
    ground.write("my notes.txt", "notes");
    let answer = ground.bash("mv README.md 'my notes.txt'");
    let offered = answer.reason().rsplit('`').nth(1).unwrap().replace('…', "mv README.md 'my notes.txt'");
    assert!(offered.starts_with("cp 'my notes.txt'"), "{offered}");
    ground.expect("allow", &[&offered]);
}
