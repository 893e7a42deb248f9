//! husky and lefthook write git's hooks anew whenever they install. So the pre-push check goes into their own files,
//! as a marked block that holds no personal path and can be committed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::model::limits::FILE_BYTES;
use crate::model::message::Message;
use crate::platform::{files, places, replace};

const CHECK: &str = include_str!("managed-pre-push.sh");
const SHEBANG: &str = "#!/usr/bin/env sh\n";
const BEGIN: &str = "# >>> monban pre-push: `monban uninstall git` takes this out";
const END: &str = "# <<< monban pre-push";

#[derive(Debug)]
pub enum HookManager {
    Husky {
        script: PathBuf,
    },
    /// lefthook skips a pre-push command when no file differs, as when a branch is deleted, but it never skips a script.
    Lefthook {
        config: PathBuf,
        script: PathBuf,
    },
}

/// A file's text before and after a change. A file that does not exist, or is to go, is empty.
pub struct Edit {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
    is_script: bool,
}

impl HookManager {
    /// The manager of the checkout at `top`, whose hooks git takes from `hooks`.
    pub fn find(top: &Path, hooks: &Path) -> Option<Self> {
        if hooks.ends_with("_") && hooks.join("husky.sh").exists() {
            return Some(Self::Husky { script: hooks.with_file_name("pre-push") });
        }
        if let Some(config) = lefthook_config(top) {
            let folder = text_of(&config).ok().and_then(|text| source_dir(&text));
            let script = top.join(folder.as_deref().unwrap_or(".lefthook")).join(places::LEFTHOOK_SCRIPT);
            return Some(Self::Lefthook { config, script });
        }
        let folder = if hooks.ends_with(".husky") { hooks.to_owned() } else { top.join(".husky") };
        folder.is_dir().then(|| Self::Husky { script: folder.join("pre-push") })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Husky { .. } => "husky",
            Self::Lefthook { .. } => "lefthook",
        }
    }

    pub fn script(&self) -> &Path {
        let (Self::Husky { script } | Self::Lefthook { script, .. }) = self;
        script
    }

    /// The command that has the manager write git's hooks.
    pub fn activation(&self) -> &'static str {
        match self {
            Self::Husky { .. } => "npx husky",
            Self::Lefthook { .. } => "lefthook install",
        }
    }

    /// Whether git's own `pre-push` hook, at `hook`, hands over to the manager.
    pub fn is_active(&self, hook: &Path) -> bool {
        match self {
            Self::Husky { script } => hook.exists() && script.parent().is_some_and(|folder| hook.starts_with(folder)),
            Self::Lefthook { .. } => text_of(hook).is_ok_and(|text| text.contains("lefthook")),
        }
    }

    pub fn calls_monban(&self) -> bool {
        let calls = |path: &Path| text_of(path).is_ok_and(|text| text.contains(places::BACKSTOP_MARK));
        match self {
            Self::Husky { script } => calls(script),
            Self::Lefthook { config, script } => calls(config) && (calls(script) || !has_block(config)),
        }
    }

    /// Whether the call to monban is one that `monban install` wrote.
    pub fn has_block(&self) -> bool {
        has_block(self.script()) || matches!(self, Self::Lefthook { config, .. } if has_block(config))
    }

    pub fn to_install(&self) -> Result<Vec<Edit>, Message> {
        let script = Edit::of(self.script(), true, |text| Ok(with_check(&without_block(text))))?;
        let Self::Lefthook { config, .. } = self else { return Ok(changes([script])) };
        let listed = Edit::of(config, false, |text| {
            let text = without_block(text);
            let listed = match config.extension().and_then(|extension| extension.to_str()) {
                Some("yml" | "yaml") => listed_in_yaml(&text),
                Some("toml") => listed_in_toml(&text),
                _ => None,
            };
            listed.ok_or_else(|| m::cannot_list(config))
        })?;
        Ok(changes([script, listed]))
    }

    pub fn to_uninstall(&self) -> Result<Vec<Edit>, Message> {
        let emptied = |text: &str| Ok(Some(without_block(text)).filter(|rest| rest != SHEBANG).unwrap_or_default());
        let script = Edit::of(self.script(), true, emptied)?;
        let Self::Lefthook { config, .. } = self else { return Ok(changes([script])) };
        Ok(changes([Edit::of(config, false, |text| Ok(without_block(text)))?, script]))
    }
}

impl Edit {
    pub fn apply(&self) -> io::Result<()> {
        match (self.is_script, self.after.is_empty()) {
            (true, true) => fs::remove_file(&self.path),
            (true, false) => replace::replace_script(&self.path, self.after.as_bytes()),
            (false, _) => replace::replace_file(&self.path, self.after.as_bytes()),
        }
    }

    fn of(path: &Path, is_script: bool, change: impl Fn(&str) -> Result<String, Message>) -> Result<Self, Message> {
        let before = text_of(path)?;
        Ok(Self { path: path.to_owned(), after: change(&before)?, before, is_script })
    }
}

fn changes(edits: impl IntoIterator<Item = Edit>) -> Vec<Edit> {
    edits.into_iter().filter(|edit| edit.before != edit.after).collect()
}

fn text_of(path: &Path) -> Result<String, Message> {
    if !fs::exists(path).unwrap_or(true) {
        return Ok(String::new());
    }
    let bytes = files::read_regular(path, FILE_BYTES).map_err(|cause| m::unreadable(path, cause))?;
    String::from_utf8(bytes).map_err(|_| m::not_utf8(path))
}

fn lefthook_config(top: &Path) -> Option<PathBuf> {
    let with_extensions = |name| ["yml", "yaml", "toml", "json", "jsonc"].map(|end| top.join(format!("{name}.{end}")));
    ["lefthook", ".lefthook", ".config/lefthook"].into_iter().flat_map(with_extensions).find(|path| path.is_file())
}

fn source_dir(config: &str) -> Option<String> {
    let value =
        config.lines().find_map(|line| line.strip_prefix("source_dir")?.trim_start().strip_prefix([':', '=']))?;
    shell_words::split(value).ok()?.into_iter().next()
}

fn has_block(path: &Path) -> bool {
    text_of(path).is_ok_and(|text| text.contains(BEGIN))
}

fn without_block(text: &str) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let position = |mark| lines.iter().position(|line| line.trim() == mark);
    let Some((first, last)) = position(BEGIN).zip(position(END)) else { return text.to_owned() };
    lines.iter().enumerate().filter(|(index, _)| !(first..=last).contains(index)).map(|(_, line)| *line).collect()
}

/// `text` with a marked block after its first `at` lines, in the line ending that it uses.
fn with_block<'a>(text: &str, at: usize, indent: &str, body: impl Iterator<Item = &'a str>) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines = text.split_inclusive('\n');
    let mut changed: String = lines.by_ref().take(at).collect();
    if !changed.is_empty() && !changed.ends_with('\n') {
        changed += ending;
    }
    changed.extend([BEGIN].into_iter().chain(body).chain([END]).map(|line| format!("{indent}{line}{ending}")));
    changed.extend(lines);
    changed
}

/// The check comes first, before anything that could read git's input or end the script.
fn with_check(script: &str) -> String {
    let script = if script.is_empty() { SHEBANG } else { script };
    let starts_husky = script.lines().position(|line| line.starts_with(". ") && line.contains("husky.sh"));
    let at = starts_husky.map_or(usize::from(script.starts_with("#!")), |index| index + 1);
    with_block(script, at, "", CHECK.lines())
}

fn listed_in_toml(config: &str) -> Option<String> {
    let table = ["[pre-push.scripts.\"monban.sh\"]", "runner = \"sh\"", "use_stdin = true"];
    let listed = with_block(config, usize::MAX, "", table.into_iter());
    listed.parse::<toml::Table>().is_ok().then_some(listed)
}

/// Adds to block-style YAML by its indentation, so that every comment stays. Any other style is left alone.
fn listed_in_yaml(config: &str) -> Option<String> {
    const ENTRY: [&str; 5] = ["pre-push:", "scripts:", "\"monban.sh\":", "runner: sh", "use_stdin: true"];
    let lines: Vec<_> = config.trim_start_matches('\u{feff}').lines().collect();
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    if lines.iter().find(|line| is_content(line)).is_some_and(|line| line.starts_with('{')) {
        return None;
    }
    // Go down through the keys that exist. `from` is the first line of the mapping in hand, and `depth` its indent.
    let (mut from, mut depth, mut existing) = (0, 0, 0);
    for key in ["pre-push", "scripts"] {
        let mapping = lines.iter().enumerate().skip(from).filter(|(_, line)| is_content(line));
        let mut mapping = mapping.take_while(|(_, line)| indent_of(line) >= depth);
        let found = mapping.find_map(|(index, line)| {
            let (name, value) = line.split_once(':')?;
            (indent_of(line) == depth && name.trim().trim_matches(['"', '\'']) == key).then_some((index, value))
        });
        let Some((index, value)) = found else { break };
        if is_content(value) {
            return None;
        }
        let first_child = lines.iter().skip(index + 1).find(|line| is_content(line)).map(|line| indent_of(line));
        (from, depth, existing) =
            (index + 1, first_child.filter(|&child| child > depth).unwrap_or(depth + 2), existing + 1);
    }
    let nested = |(level, line): (usize, &&str)| format!("{}{line}", "  ".repeat(level.min(3) - existing));
    let body: Vec<_> = ENTRY.iter().enumerate().skip(existing).map(nested).collect();
    let at = if existing == 0 { usize::MAX } else { from };
    Some(with_block(config, at, &" ".repeat(depth), body.iter().map(String::as_str)))
}

mod m {
    crate::messages! {
        unreadable(path, cause) { en: "{path} cannot be read: {cause}.", ja: "{path} を読み取れません: {cause}。" }
        not_utf8(path) { en: "{path} is not UTF-8 text, so it was left untouched.", ja: "{path} は UTF-8 のテキストではないため、変更していません。" }
        cannot_list(path) {
            en: "{path} is in a form that monban does not edit, so it was left untouched. Give its pre-push hook a job that runs `monban pre-push`, with `use_stdin: true`.",
            ja: "{path} は monban が編集できない形式のため、変更していません。pre-push フックに、`monban pre-push` を実行するジョブを `use_stdin: true` 付きで追加してください。",
        }
    }
}
