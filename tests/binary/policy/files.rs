//! Reading one policy file: as people save it, and with the mistakes that they make.

use serde_json::json;

use super::SAMPLE;
use crate::support::Ground;

#[test]
fn a_file_saved_on_windows_is_the_same_policy() {
    let policy =
        format!("{SAMPLE}\n[[protect]]\npaths = [\"資料/設計 書/**\"]\nreason = \"\"\"\n一行目\n二行目\"\"\"\n");
    let ground = Ground::with_policy(&policy);
    let clean = ground.rules_in(".");
    assert_eq!(clean["problems"], json!([]));
    ground.trust_policy();
    let trusted = ground.rules_in(".");
    assert_ne!(trusted, clean);
    ground.write(".monban.toml", format!("\u{feff}{}", policy.replace('\n', "\r\n")));
    assert_eq!(ground.rules_in("."), trusted);
}

#[test]
fn a_mistake_in_one_key_or_entry_leaves_the_rest_in_force() {
    let ground = Ground::empty();
    for (mistake, line, cause, did_you_mean) in [
        ("[git_psh]\naction = 'off'", 3, "`git_psh`", Some("git_push")),
        ("[git_push]\nprotect = ['a']", 4, "`git_push.protect`", Some("protected")),
        ("[[gate]]\nbefore = 'push'\nrun = 'x'\ntimeuot = 3", 6, "`gate.timeuot`", Some("timeout")),
        ("[git_push]\r\n\r\naction = 'denny'", 5, "`denny` is not one of", Some("deny")),
        ("[git_push]\naction = 'allow'", 4, "`git_push.action` is ignored", Some("off")),
        ("[system]\naction = 'backup'", 4, "off, remind, ask, deny", None),
        ("[[protect]]\npaths = ['a']\naction = 'block'", 5, "`protect.action` is ignored", Some("deny")),
        ("[backup]\nenabled = 'yes'", 4, "true or false", None),
        ("[backup]\nkeep_days = -1", 4, "whole number", None),
        ("[scope]\nwrite = 'src'", 4, "must be a list", None),
        ("[protect]\npaths = ['a']", 3, "[[protect]]", None),
        ("[[scope]]\nwrite = ['a']", 3, "header [scope]", None),
        ("zzz = 1", 3, "`tamper.zzz`", None),
        ("language = 'ja'", 3, "above the first", None),
        ("[[protect]]\npaths = ['a']\n[[protect]]\nreason = 'x'", 5, "no `paths`", None),
        ("[[command]]\nmatch = [\"git 'push\"]", 4, "open quote", None),
        ("[[remind]]\npaths = ['a']", 3, "neither `message` nor `file`", None),
        ("[[remind]]\npaths = ['a']\nfile = '../notes.md'", 3, "inside the project", None),
        ("[[remind]]\npaths = ['a']\nfile = '/etc/hostname'", 3, "inside the project", None),
        ("[[gate]]\nrun = 'x'", 3, "no `before`", None),
        ("[[gate]]\nbefore = 'push'\nrun = 'x'\ntimeout = 900", 6, "570 is used", None),
        ("[checklist]\nmax_blocks = 1000", 4, "20 is used", None),
        ("[[example]]\nexpect = 'deny'", 3, "exactly one", None),
        ("[project.'~/project'.git_push]\naction = 'off'", 3, "user's own file", None),
    ] {
        ground.write(".monban.toml", format!("[tamper]\naction = 'deny'\n{mistake}\n"));
        let problems = &ground.rules_in(".")["problems"];
        let problem = &problems[0];
        assert_eq!(problems.as_array().unwrap().len(), 1, "{mistake}: {problems}");
        assert!(problem["cause"].as_str().unwrap().contains(cause), "{mistake}: {problem}");
        let found = json!([problem["line"], problem["did_you_mean"], problem["unusable"]]);
        assert_eq!(found, json!([line, did_you_mean, false]), "{mistake}");
        assert_eq!(ground.action_in(".", "tamper"), "deny", "{mistake}");
    }
}

#[test]
fn a_file_that_does_not_parse_names_its_line_and_leaves_the_other_layers() {
    let ground = Ground::empty();
    ground.user_policy("[tamper]\naction = 'deny'");
    for (file, line, cause, did_you_mean) in [
        (&b"\n[git_push\n"[..], 2, "expected `]`", None),
        ("[git_push]\naction\u{3000}= 'ask'".as_bytes(), 2, "full-width space", None),
        ("[git_push]\n\u{a0} action = 'ask'".as_bytes(), 2, "U+00A0", None),
        ("[git_push]\naction = “ask”".as_bytes(), 2, "curly quote", None),
        ("[git_push]\naction = \"ask”\n".as_bytes(), 2, "curly quote", None),
        ("[git_push]\naction ＝ 'ask'".as_bytes(), 2, "full-width character ＝", None),
        ("a = '“全角\u{3000}”' b".as_bytes(), 1, "expected", None::<&str>),
        (b"[scope]\n<<<<<<< HEAD\n", 2, "", None),
        (b"\n# \x90\xdd\x92\xe8\n", 2, "not UTF-8", None),
        (b"\xff\xfe[\0a\0]\0", 1, "not UTF-8", None),
    ] {
        ground.write(".monban.toml", file);
        let problem = &ground.rules_in(".")["problems"][0];
        assert!(problem["cause"].as_str().unwrap().contains(cause), "{problem}");
        let found = json!([problem["line"], problem["did_you_mean"], problem["unusable"]]);
        assert_eq!(found, json!([line, did_you_mean, true]), "{problem}");
        assert_eq!(ground.action_in(".", "tamper"), "deny");
    }
}

#[test]
fn what_is_no_ordinary_file_is_refused_and_not_read() {
    let ground = Ground::empty();
    for making in [
        "mkfifo .monban.toml",
        "ln -s /dev/zero .monban.toml",
        "ln -s nowhere .monban.toml",
        "ln -s .monban.toml .monban.toml",
        "mkdir .monban.toml",
        "head -c 2000000 /dev/zero > .monban.toml",
        "{ printf 'a = '; head -c 200000 /dev/zero | tr '\\0' '['; } > .monban.toml",
    ] {
        ground.sh(&format!("rm -rf .monban.toml; {making}"));
        assert_eq!(ground.rules_in(".")["problems"][0]["unusable"], true, "{making}");
    }
}
