use std::fs;

use serde_json::json;

use crate::desk::{Desk, is, monban};

#[test]
fn what_a_call_destroys_is_saved_first_and_put_back() {
    let desk = Desk::new();
    desk.user_policy("[data_loss]\naction = \"backup\"\n[overwrite]\naction = \"backup\"\n");
    let large: Vec<u8> = (0..=255).cycle().take(3 << 20).collect();
    desk.write("drafts/large.bin", &large);
    let mut read_only = fs::metadata(desk.project.join("drafts/large.bin")).unwrap().permissions();
    read_only.set_readonly(true);
    fs::set_permissions(desk.project.join("drafts/large.bin"), read_only).unwrap();

    let answer = desk.hook(&desk.bash("rm -rf drafts && cp README.md src/app.py"));
    assert!(is("allow", &answer), "{answer}");
    fs::rename(desk.project.join("drafts"), desk.temporary.join("gone")).unwrap();
    desk.write("src/app.py", desk.read("README.md"));

    desk.run(&monban(), &["undo"]);
    assert_eq!(desk.read("src/app.py"), "an uncommitted edit\r\n");
    assert_eq!(desk.read("drafts/設計 1.md"), "the only copy\r\n");
    assert!(fs::read(desk.project.join("drafts/large.bin")).unwrap() == large);
    assert!(fs::metadata(desk.project.join("drafts/large.bin")).unwrap().permissions().readonly());
}

#[test]
fn what_an_unseen_program_destroys_is_told_and_put_back() {
    let desk = Desk::new();
    desk.hook(&desk.event("UserPromptSubmit", json!({"prompt": "tidy up"})));
    let mut call = desk.bash("./tidy");
    assert!(is("allow", &desk.hook(&call)));
    fs::remove_dir_all(desk.project.join("drafts")).unwrap();

    call["hook_event_name"] = json!("PostToolUse");
    call["tool_response"] = json!({"stdout": "", "stderr": ""});
    let told = desk.hook(&call);
    assert!(told.contains("drafts/") && told.contains("monban undo"), "{told}");
    desk.run(&monban(), &["undo"]);
    assert_eq!(desk.read("drafts/設計 1.md"), "the only copy\r\n");
}
