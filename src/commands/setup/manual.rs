//! `monban completions` and `monban man`, both made from the definition of the command line.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::CommandFactory;

use crate::commands::Cli;
use crate::commands::setup::shared_messages as shared;

pub const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  monban completions bash > ~/.local/share/bash-completion/completions/monban
  monban completions zsh > ~/.zfunc/_monban
  monban completions fish > ~/.config/fish/completions/monban.fish";

pub const MAN_EXAMPLES: &str = "\
Examples:
  monban man | man -l -
  monban man --out ~/.local/share/man/man1";

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // The generator panics when it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "monban", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for monban and one for each subcommand into this folder
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let command = Cli::command().disable_help_subcommand(true);
        match self.out {
            Some(folder) => fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .with_context(|| shared::cannot_write(&folder))?,
            None => clap_mangen::Man::new(command).render(&mut io::stdout().lock())?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
