//! The folder in which a subcommand was started.

use std::path::PathBuf;

use anyhow::Context;

pub fn working_folder() -> anyhow::Result<PathBuf> {
    std::env::current_dir().with_context(m::no_working_folder)
}

mod m {
    crate::messages! {
        no_working_folder() { en: "the current folder cannot be found", ja: "現在のフォルダーが見つかりません" }
    }
}
