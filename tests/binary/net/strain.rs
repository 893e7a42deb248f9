//! No earlier backup is lost to a crowd of hooks, a kill, a full disk or another's caps.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::PLAN;
use crate::support::{Answer, Client, Ground, MONBAN, feed, text};

/// A session in which `drafts/plan.md` was lost, and the id of its backup.
fn with_a_backup() -> (Ground, String) {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts");
    let id = ground.backups()[0]["id"].as_str().unwrap().to_owned();
    (ground, id)
}

#[track_caller]
fn assert_plan_comes_back(ground: &Ground, id: &str) {
    ground.prints(&["undo", id]);
    assert_eq!(ground.read("drafts/plan.md"), PLAN);
}

#[track_caller]
fn restore_each<'a>(ground: &Ground, paths: impl Iterator<Item = &'a PathBuf>) {
    let missing = paths.filter(|path| !ground.project.join(path).exists()).map(|path| path.to_str().unwrap());
    ground.prints(&Vec::from_iter(["undo", "--"].into_iter().chain(missing)));
}

#[test]
fn two_hundred_hooks_at_once_lose_no_backup() {
    let (ground, id) = with_a_backup();
    (0..200).for_each(|n| ground.write(format!("work/{n}.txt"), format!("the only copy of part {n}")));
    let before = ground.snapshot();
    let event = |n: usize| {
        let mut event = match n % 4 {
            0 => ground.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Go on."})),
            1 => ground.unseen_call(),
            2 => ground.edit_as(Client::Claude, &format!("work/{n}.txt"), "new"),
            _ => ground.call(Client::Claude, "Bash", json!({"command": format!("rm work/{n}.txt")})),
        };
        event["session_id"] = json!(format!("s{n}"));
        event
    };
    let events: Vec<_> = (0..200).map(event).collect();
    assert!(ground.at_once(events.iter().cloned()).iter().all(|answer| answer.reason().is_empty()));
    assert_eq!(ground.backups().len(), 1 + 100);

    ground.sh("rm -r work");
    ground.at_once(
        events.iter().map(|event| if event["tool_name"].is_null() { event.clone() } else { ground.after(event) }),
    );
    restore_each(&ground, before.keys());
    assert_eq!(ground.snapshot(), before);
    assert_plan_comes_back(&ground, &id);
}

/// Each round destroys a version, and kills the hook that would record it a little later than the last round did.
#[test]
fn a_hook_that_is_killed_at_any_point_loses_no_version() {
    const ROUNDS: u32 = 40;
    let (ground, id) = with_a_backup();
    let write = |round| {
        (0..8).for_each(|n| ground.write(format!("work/{round}/{n}"), format!("{round} {n} ").repeat(n * n * 100 + 1)))
    };
    let (mut expected, mut whole_run) = (ground.snapshot(), Duration::ZERO);
    for round in 0..=ROUNDS {
        write(round);
        expected.extend(ground.snapshot());
        let call = ground.unseen_call();
        ground.hook(&call);
        ground.sh(&format!("rm -r work/{round}"));
        write(round + 1);
        let prompt = ground.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Go on."}));
        let (start, mut hook) =
            (Instant::now(), ground.start_hook(&if round % 2 == 0 { ground.after(&call) } else { prompt }));
        drop(hook.stdin.take());
        // The first round only shows how long a hook runs here.
        if round > 0 {
            std::thread::sleep(whole_run * round / ROUNDS);
            hook.kill().unwrap();
        }
        hook.wait().unwrap();
        if round == 0 {
            whole_run = start.elapsed();
        }
    }
    restore_each(&ground, expected.keys());
    let now = ground.snapshot();
    assert_eq!(
        Vec::from_iter(expected.iter().filter(|(path, was)| now.get(*path) != Some(was)).map(|(path, _)| path)),
        Vec::<&PathBuf>::new()
    );
    assert_plan_comes_back(&ground, &id);
}

/// No file can grow past `blocks` of 512 bytes, which fails a write half way as a full disk does.
fn with_room_for(ground: &Ground, blocks: u32, arguments: &str, input: &Value) -> std::process::Output {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    feed(ground.command("sh").args(["-c", &script, MONBAN]), input.to_string().as_bytes())
}

#[test]
fn a_write_that_fails_leaves_no_draft_and_loses_no_version() {
    for blocks in [0, 1, 16] {
        let (ground, id) = with_a_backup();
        let hook = |event: &Value| Answer::of(&with_room_for(&ground, blocks, "hook", event));
        ground.write("large.bin", vec![7; 100 << 10]);
        assert_eq!(hook(&ground.call(Client::Claude, "Bash", json!({"command": "rm large.bin"}))).decision(), "ask");
        let call = ground.unseen_call();
        hook(&call);
        ground.sh("rm data/dev.db");
        assert!(hook(&ground.after(&call)).context().contains("data/dev.db deleted"), "{blocks}");
        assert_eq!(ground.sh("find ~/.local/state/monban -name draft -o -name '.tmp*'"), "");
        ground.prints(&["undo", "--", "data"]);
        assert_eq!(ground.read("data/dev.db"), "rows that were typed in by hand\n");
        assert_plan_comes_back(&ground, &id);
    }
}

#[test]
#[ignore = "needs user namespaces, to mount a small disk"]
fn on_a_full_disk_a_failed_save_frees_its_space_and_undo_still_works() {
    let ground = Ground::with_work();
    ground.write("../large.bin", vec![7; 3 << 20]);
    let (first, second) = (ground.unseen_call(), ground.unseen_call());
    let remove = ground.call(Client::Claude, "Bash", json!({"command": "rm large.bin"}));
    let hook = |event: &Value| format!("echo '{event}' | '{MONBAN}' hook");
    let steps = [
        "mkdir -p $XDG_STATE_HOME; mount -t tmpfs -o size=1m none $XDG_STATE_HOME".to_owned(),
        format!("{}; rm -r drafts; {}", hook(&first), hook(&ground.after(&first))),
        format!("cp ../large.bin .; {} | grep '\"ask\"'; rm large.bin", hook(&remove)),
        "cat /dev/zero > $XDG_STATE_HOME/filler || true".to_owned(),
        format!("{}; : > src/app.py; {} | grep 'app.py emptied'", hook(&second), hook(&ground.after(&second))),
        format!("'{MONBAN}' undo; '{MONBAN}' undo -- drafts"),
    ];
    let before = ground.snapshot();
    let output = ground.command("unshare").args(["-rm", "bash", "-exc", &steps.join("\n")]).output().unwrap();
    assert!(output.status.success() && ground.snapshot() == before, "{}{}", text(&output.stdout), text(&output.stderr));
}

#[test]
fn a_projects_caps_govern_its_own_backups_alone() {
    let (ground, id) = with_a_backup();
    ground.user_policy("[project.\"~/other\".backup]\nmax_total_mb = 1\nkeep_days = 0\n");
    ground.sh("git init -q ../other");
    for n in 1..=4 {
        ground.write(format!("../other/{n}.bin"), vec![n; 600 << 10]);
        let mut call = ground.call(Client::Claude, "Bash", json!({"command": format!("rm {n}.bin")}));
        call["cwd"] = json!(ground.home.join("other"));
        ground.around(&call, &format!("rm ../other/{n}.bin"));
    }
    assert_eq!(ground.json(&["undo", "--list", "--json", "--all"]).as_array().unwrap().len(), 2);
    assert_plan_comes_back(&ground, &id);
}

#[test]
fn a_rewritten_ignored_file_never_evicts_an_only_copy() {
    let (ground, id) = with_a_backup();
    ground.user_policy("[backup]\nmax_total_mb = 1\n");
    ground.write("server.log", vec![0; 400 << 10]);
    (0..6).for_each(|_| _ = ground.agent_runs("head -c 400000 /dev/urandom > server.log"));
    assert!(ground.backups().len() <= 3);
    assert_plan_comes_back(&ground, &id);
}

#[test]
fn a_damaged_copy_is_never_restored_and_a_damaged_checkpoint_is_made_again() {
    let (ground, id) = with_a_backup();
    ground.sh(
        "cd ~/.local/state/monban/projects/*/; echo '{\"v\":1,' > checkpoint.jsonl; sed -i s/March/April/ objects/*",
    );
    let output = ground.monban(&["undo", &id]);
    assert!(text(&output.stdout).contains("damaged") && !output.status.success());
    assert!(!ground.project.join("drafts/plan.md").exists());
    assert!(ground.program_does("rm data/dev.db").context().contains("data/dev.db deleted"));
}
