//! The command line's help, in the language of the locale.

use clap::{Arg, ArgAction, Command};

use crate::model::message::Language;

pub fn text(english: &'static str, japanese: &'static str) -> &'static str {
    match Language::from_locale() {
        Language::En => english,
        Language::Ja => japanese,
    }
}

/// Commands to show under the help, each with what it does in English and Japanese.
pub fn examples(examples: &[(&str, &'static str, &'static str)]) -> String {
    let explained = examples.iter().filter(|(_, english, _)| !english.is_empty());
    let width = explained.map(|(command, ..)| command.len()).max().unwrap_or_default();
    let line = |&(command, english, japanese): &(&str, _, _)| {
        format!("\n  {command:width$}   {}", text(english, japanese)).trim_end().to_owned()
    };
    text("Examples:", "例:").to_owned() + &examples.iter().map(line).collect::<String>()
}

/// Puts the words that clap itself adds to the help into the locale's language.
pub fn localised(command: Command) -> Command {
    if Language::from_locale() == Language::En {
        return command;
    }
    let version =
        Arg::new("version").short('V').long("version").action(ArgAction::Version).help("バージョンを表示します");
    let mut command = in_japanese(command.disable_version_flag(true).arg(version));
    // clap adds its `help` subcommand while it builds.
    command.build();
    command.mut_subcommand("help", |help| help.about("コマンドのヘルプを表示します"))
}

fn in_japanese(command: Command) -> Command {
    const TEMPLATE: &str = "{about-with-newline}\n使い方: {usage}\n\n{all-args}{after-help}";
    let heading = |argument: &Arg| if argument.is_positional() { "引数" } else { "オプション" };
    command
        .help_template(TEMPLATE)
        .subcommand_help_heading("コマンド")
        .disable_help_flag(true)
        .arg(Arg::new("help").short('h').long("help").action(ArgAction::Help).help("ヘルプを表示します"))
        .mut_args(|argument| {
            let heading = heading(&argument);
            argument.help_heading(heading)
        })
        .mut_subcommands(in_japanese)
}
