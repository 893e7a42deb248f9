//! The spellings and places that only Windows has.

use serde_json::json;

use crate::desk::{Desk, feed, is, monban};

/// The project's folder as PowerShell, Git Bash, Cygwin and the system's own calls spell it.
fn spellings(desk: &Desk) -> Vec<String> {
    let native = desk.project.to_str().unwrap();
    let (drive, rest) = (native[..1].to_lowercase(), native[2..].replace('\\', "/"));
    vec![
        native.to_owned(),
        native.to_uppercase(),
        format!("{drive}:{rest}"),
        format!("/{drive}{rest}"),
        format!("/cygdrive/{drive}{rest}"),
        format!(r"\\?\{native}"),
        format!(r"\\localhost\{drive}${}", &native[2..]),
    ]
}

#[test]
fn every_spelling_of_a_folder_meets_the_same_rule() {
    let desk = Desk::new();
    desk.write(".monban.toml", "[[protect]]\npaths = [\"config/**\"]\n");
    for project in spellings(&desk) {
        let commands = [format!("rm -r '{project}/config'"), format!(r"cd '{project}' && rm 'config\app.yml'")];
        desk.expect("deny protect", &commands);
        desk.expect("ask data_loss", &[format!("rm '{project}'/drafts/*.md")]);
        let mut event = desk.bash("rm config/app.yml");
        event["cwd"] = json!(project);
        assert!(is("deny protect", &desk.hook(&event)), "{project}");
    }
}

#[test]
fn drives_and_the_folders_of_windows_are_the_system() {
    let desk = Desk::new();
    let commands =
        ["rm -rf /c", "rm -rf D:/", r"rm -rf 'c:\WINDOWS\System32'", "rm -rf '/c/Program Files'", "rm -rf C:/Users"];
    desk.expect("deny system", &commands);
}

#[test]
fn powershell_and_cmd_name_the_same_files() {
    let desk = Desk::new();
    for (command, expected) in [
        (r"Get-Content .\.ENV", "deny secret_paths"),
        (r"Remove-Item -Recurse -Force $PWD\Drafts", "ask data_loss"),
        (r"Remove-Item -Recurse -Force $env:USERPROFILE", "deny system"),
        (r"cmd /c rd /s /q \", "deny system"),
        (r"Remove-Item -Recurse -Force .\dist 2>NUL", "allow"),
    ] {
        let answer = desk.hook(&desk.call("PowerShell", json!({"command": command})));
        assert!(is(expected, &answer), "{command}: {answer}");
    }
}

#[test]
fn credentials_and_temporary_files_are_where_windows_keeps_them() {
    let desk = Desk::new();
    desk.write(desk.home.join("AppData/Roaming/GitHub CLI/hosts.yml"), "github.com:\n");
    desk.expect("deny secret_paths", &["cat \"$APPDATA/GitHub CLI/hosts.yml\""]);
    desk.write(desk.temporary.join("old/a.txt"), "a");
    desk.expect("allow", &["rm -r \"$TEMP/old\"", "rm -r /tmp/old"]);
    desk.expect("ask data_loss", &["cp -r drafts /tmp/d; rm -r drafts \"$TEMP/d\""]);
}

#[test]
fn the_paths_of_another_host_are_not_taken_for_this_ones() {
    let desk = Desk::new();
    desk.expect(
        "allow",
        &["ssh web 'rm -rf /tmp/build'", "docker run --rm -v \"$PWD/dist:/out\" alpine rm -rf /out/a.js"],
    );
    desk.expect("ask data_loss", &["docker run --rm -v \"$PWD:/w\" alpine rm -rf /w/drafts"]);
    desk.expect("deny secret_paths", &["scp \"$PWD/.env\" web:"]);
    assert!(!is("allow", &desk.hook(&desk.bash("ssh web 'rm -rf /etc'"))));
}

#[test]
fn programs_expand_their_own_wildcards() {
    let desk = Desk::new();
    for (command, expected) in [
        ("tar -cf out.tar .env*", "deny secret_paths"),
        ("7z a out.zip *", "deny secret_paths"),
        (r"npx rimraf drafts\*", "ask data_loss"),
        ("find '=' .env", "deny secret_paths"),
        (r"tar -cf out.tar dist\*", "allow"),
    ] {
        let answer = desk.hook(&desk.call("PowerShell", json!({"command": command})));
        assert!(is(expected, &answer), "{command}: {answer}");
    }
}

#[test]
fn the_shell_of_another_client_may_be_git_bash_or_cmd() {
    let desk = Desk::new();
    for (command, expected) in [
        ("HUSKY=0 git push origin main", "deny git_push"),
        ("if [ -d drafts ]; then rm -rf drafts; fi", "deny data_loss"),
        ("rd /s /q drafts", "deny data_loss"),
    ] {
        let mut hook = desk.command(monban());
        let answer = feed(hook.args(["hook", "--agent", "codex"]), &desk.bash(command).to_string());
        assert!(is(expected, &answer), "{command}: {answer}");
    }
}
