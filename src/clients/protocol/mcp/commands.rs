//! Tools that run a command: here, on another host, or in a container.

use super::kubernetes;
use super::name::Name;
use crate::clients::protocol::json::Fields;

const COMMAND_KEYS: &[&str] =
    &["command", "cmd", "commands", "commandLine", "command_line", "cli_command", "shell_command", "cmdString"];
/// Keys that hold a command only in a tool with one of [`SHELL_WORDS`] in its name.
const INPUT_KEYS: &[&str] = &["script", "input", "keys", "text", "code"];
const SHELL_WORDS: &[&str] = &["shell", "bash", "sh", "zsh", "terminal", "process", "tmux", "pty", "ssh"];
const FOLDER_KEYS: &[&str] =
    &["cwd", "directory", "dir", "workdir", "working_dir", "working_directory", "workingDir", "workingDirectory"];
/// What `command` holds in an editor's tool.
const EDITOR_COMMANDS: &[&str] = &["view", "create", "str_replace", "insert", "undo_edit", "delete", "rename"];
/// A tool that is named after one of these takes its arguments, perhaps without the program itself.
const PROGRAMS: &[&str] =
    &["git", "gh", "glab", "kubectl", "helm", "aws", "gcloud", "az", "terraform", "docker", "npm"];

/// The call as shell text.
pub fn command(name: &Name, fields: &Fields) -> Option<String> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| fields.text(key)).filter(|text| !text.is_empty());
    if let Some(command) = kubernetes::command(name, fields) {
        return Some(command);
    }
    let command = spelled(name, fields).or_else(|| git(name, fields)).or_else(|| code(name, fields))?;
    if name.mentions(&["heroku"])
        && let Some(app) = first(&["app"])
    {
        return Some(shell_words::join(["heroku", "run", "--app", &app, "--", &command]));
    }
    let mut command = kubernetes::aimed(command, fields);
    if let Some(folder) = first(FOLDER_KEYS) {
        let folder = folder
            .strip_prefix("~/")
            .map_or(shell_words::quote(&folder).into_owned(), |rest| format!("~/{}", shell_words::quote(rest)));
        command = format!("cd {folder}\n{command}");
    }
    let host = first(&["host", "hostname", "hostAlias"]).or_else(|| {
        name.mentions(&["ssh"]).then(|| {
            first(&["server", "connection", "connectionId", "connectionName"]).unwrap_or_else(|| name.server.to_owned())
        })
    });
    Some(match (host, first(&["container", "container_id", "container_name", "containerId", "pod", "sandbox_id"])) {
        (Some(host), _) => shell_words::join(["ssh", "--", &host, &command]),
        (None, Some(container)) => shell_words::join(["docker", "exec", &container, "sh", "-c", &command]),
        (None, None) => command,
    })
}

fn spelled(name: &Name, fields: &Fields) -> Option<String> {
    let input_keys = if name.mentions(SHELL_WORDS) { INPUT_KEYS } else { &[] };
    let key = COMMAND_KEYS.iter().chain(input_keys).find(|key| fields.has(key));
    let program = PROGRAMS
        .iter()
        .copied()
        .find(|program| name.has(&[program]))
        .or(name.mentions(&["redis"]).then_some("redis-cli"));
    let mut command = match key.map(|key| (*key, fields.text(key), fields.texts(key))) {
        _ if name.only_looks() => return None,
        Some((_, Some(text), _)) if EDITOR_COMMANDS.contains(&&*text) && fields.has("path") => return None,
        Some((_, Some(text), _)) => text,
        Some(("commands", None, lines)) => lines.join("\n"),
        Some((_, None, words)) => shell_words::join(words),
        None if fields.has("argv") || (program.is_some() && fields.has("args")) => String::new(),
        None => return None,
    };
    for key in ["args", "arguments", "argv"] {
        let arguments = fields.text(key).unwrap_or_else(|| shell_words::join(fields.texts(key)));
        command = format!("{command} {arguments}").trim().to_owned();
    }
    let is_elsewhere = name.has(&["exec"]) && ["container", "pod"].iter().any(|key| fields.has(key));
    Some(match program {
        Some(program) if !is_elsewhere && command.split_whitespace().next() != Some(program) => {
            format!("{program} {command}")
        }
        _ => command,
    })
}

/// A tool that runs Python or JavaScript. A notebook's kernel is taken for Python.
fn code(name: &Name, fields: &Fields) -> Option<String> {
    if !name.has(&["execute", "exec", "run", "eval"]) {
        return None;
    }
    let code = fields.text("code")?;
    // What runs in a browser or a sandbox does not reach these files.
    if name.mentions(&["browser", "playwright", "puppeteer", "sandbox", "e2b"]) {
        return None;
    }
    let is_node = name.mentions(&["node", "js", "javascript"]);
    let start = match fields.text("language").map(|language| language.to_lowercase()).as_deref() {
        Some("bash" | "sh" | "shell") => return Some(code),
        Some("javascript" | "js" | "node") => ["node", "-e"],
        None if is_node => ["node", "-e"],
        Some("python") | None => ["python", "-c"],
        Some(_) => return None,
    };
    Some(shell_words::join(start.into_iter().chain([&*code])))
}

/// The tools of git's servers that can destroy or publish work.
fn git(name: &Name, fields: &Fields) -> Option<String> {
    let folder = ["repo_path", "repoPath", "path"].iter().find_map(|key| fields.text(key));
    let mut words = vec!["git".to_owned(), "-C".to_owned(), folder.unwrap_or_else(|| ".".to_owned())];
    let switch = |key, option: &str| fields.is_true(key).then(|| option.to_owned());
    let verb = name.tool.strip_prefix("git_")?;
    words.push(verb.to_owned());
    match verb {
        "push" => {
            words.extend(
                [
                    switch("force", "--force"),
                    switch("forceWithLease", "--force-with-lease"),
                    switch("delete", "--delete"),
                ]
                .into_iter()
                .flatten(),
            );
            words.extend(switch("dryRun", "--dry-run"));
            words.extend(
                fields
                    .text("branch")
                    .map(|branch| [fields.text("remote").unwrap_or_else(|| "origin".to_owned()), branch])
                    .into_iter()
                    .flatten(),
            );
        }
        "reset" => words.push(format!("--{}", fields.text("mode")?)),
        "clean" => words.extend(
            [switch("force", "-f"), switch("directories", "-d"), switch("ignored", "-x"), switch("dryRun", "-n")]
                .into_iter()
                .flatten(),
        ),
        "add" => words.extend(["--".to_owned()].into_iter().chain(fields.texts("files"))),
        "commit" => {}
        _ => return None,
    }
    Some(shell_words::join(words))
}
