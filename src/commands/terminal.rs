//! Talking to a person: colour, JSON for scripts, and questions that only they may answer.

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::bail;

use crate::model::message::{Language, Message};
use crate::model::verdict::Decision;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn style_of(decision: Decision) -> Style {
    match decision {
        Decision::Allow | Decision::Context => GOOD,
        Decision::Ask => CAUTION,
        Decision::Deny => BAD,
    }
}

/// Standard output, which drops colour when it is not a terminal or `NO_COLOR` is set.
pub fn stdout() -> impl Write {
    anstream::stdout().lock()
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{}", serde_json::to_string_pretty(value)?)?)
}

/// The hunks of a unified diff, with `context` lines around each change.
pub fn diff(before: &str, after: &str, context: u32) -> String {
    let mut options = git2::DiffOptions::new();
    let patch = git2::Patch::from_buffers(
        before.as_bytes(),
        None,
        after.as_bytes(),
        None,
        Some(options.context_lines(context)),
    );
    let whole = patch.and_then(|mut patch| patch.to_buf()).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    whole.unwrap_or_default().split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect()
}

/// Refuses a subcommand that grants something, when an agent is the one running it.
pub fn refuse_agents(subcommand: &str, language: Language) -> anyhow::Result<()> {
    match crate::clients::agent_marker() {
        Some(marker) => bail!("{}", m::only_for_people(subcommand, marker).text(language)),
        None => Ok(()),
    }
}

/// Asks a yes-or-no question at the terminal.
pub fn confirm(question: &Message, language: Language) -> anyhow::Result<bool> {
    if !io::stdin().is_terminal() {
        bail!("{}", m::needs_terminal().text(language));
    }
    let mut out = stdout();
    write!(out, "{} [y/N] ", question.text(language))?;
    out.flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes" | "ｙ" | "はい"))
}

mod m {
    crate::messages! {
        only_for_people(subcommand, marker) {
            en: "`monban {subcommand}` is the user's decision, and this is an agent's shell ({marker} is set). Run it in your own terminal.",
            ja: "`monban {subcommand}` はユーザーが判断して実行するコマンドですが、ここはエージェントのシェルです（{marker} が設定されています）。ご自身の端末で実行してください。",
        }
        needs_terminal() {
            en: "there is no terminal to ask at; pass --yes to confirm from a script",
            ja: "確認するための端末がありません。スクリプトから実行する場合は --yes を付けてください",
        }
    }
}
