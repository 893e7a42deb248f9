//! `monban init`: a short policy file to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};

use crate::commands::terminal;
use crate::messages::policy::commands as m;
use crate::platform::places;
use crate::policy::Policy;

#[derive(clap::Args)]
pub struct Options {
    /// Write your own file, which holds in all projects, instead
    #[arg(long)]
    user: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let language = policy.language;
    let (file, template) = if options.user {
        (places::user_policy().context(m::no_home())?, m::user_template())
    } else {
        let folder = std::env::current_dir()?;
        (places::checkout_top(&folder).unwrap_or(&folder).join(places::PROJECT_POLICY), m::project_template())
    };
    if file.symlink_metadata().is_ok() {
        bail!("{}", m::already_exists(&file).text(language));
    }
    create(&file, template.text(language)).with_context(|| m::cannot_write(&file).text(language).to_owned())?;
    let done = if options.user { m::wrote_user_policy(&file) } else { m::wrote_project_policy(&file) };
    writeln!(terminal::stdout(), "{}", done.text(language))?;
    Ok(ExitCode::SUCCESS)
}

fn create(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(text.as_bytes())
}
