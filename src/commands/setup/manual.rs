//! `monban completions` and `monban man`, both made from the definition of the command line.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use crate::commands::help;
use crate::commands::setup::shared_messages as shared;

pub fn completions_examples() -> String {
    help::examples(&[
        ("monban completions bash > ~/.local/share/bash-completion/completions/monban", "", ""),
        ("monban completions zsh > ~/.zfunc/_monban", "", ""),
        ("monban completions fish > ~/.config/fish/completions/monban.fish", "", ""),
    ])
}

pub fn man_examples() -> String {
    help::examples(&[("monban man | man -l -", "", ""), ("monban man --out ~/.local/share/man/man1", "", "")])
}

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> anyhow::Result<ExitCode> {
        // The generator panics when it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "monban", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Man {
    #[arg(help = help::text(
        "Write a page for monban and one for each subcommand into this folder",
        "monban と各サブコマンドのページをこのフォルダーに書き出します"
    ))]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: clap::Command) -> anyhow::Result<ExitCode> {
        let command = command.disable_help_subcommand(true);
        match self.out {
            Some(folder) => fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .with_context(|| shared::cannot_write(&folder))?,
            None => clap_mangen::Man::new(command).render(&mut io::stdout().lock())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
