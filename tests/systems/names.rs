//! Each test asks the disk what it does, and expects monban to agree.

use crate::desk::Desk;

#[test]
fn a_rule_meets_another_case_just_where_the_disk_ignores_it() {
    let desk = Desk::new();
    desk.write(".monban.toml", "[[protect]]\npaths = [\"config/**\", \"SRC/util.py\", \"later/\"]\n");
    let is_blind = desk.project.join("CONFIG").exists();
    desk.expect(
        if is_blind { "deny protect" } else { "allow" },
        &[
            "rm -rf Config",
            "mkdir -p CONFIG; echo a > CONFIG/new.yml",
            "rm src/util.py",
            "mkdir Later; echo a > Later/a",
        ],
    );
}

#[test]
fn git_and_the_call_itself_know_a_file_by_any_name_that_the_disk_takes() {
    let desk = Desk::new();
    let is_blind = desk.project.join("CONFIG").exists();
    desk.expect(if is_blind { "ask data_loss" } else { "allow" }, &["rm -rf SRC", "mv drafts Old; rm -rf OLD"]);
    desk.expect("allow", &["rm -rf Config", "rm -rf DIST", "mv src/app.py src/App.py", "mv drafts Drafts"]);
}

#[test]
fn a_rule_meets_another_encoding_of_an_accent_just_where_the_disk_ignores_it() {
    let (desk, decomposed) = (Desk::new(), "カ\u{3099}イト\u{3099}");
    desk.write(".monban.toml", "[[protect]]\npaths = [\"ガイド/\"]\n");
    desk.write("ガイド/a.md", "a");
    let expected = if desk.project.join(decomposed).exists() { "deny protect" } else { "allow" };
    desk.expect(expected, &[format!("rm -rf {decomposed}")]);
}
