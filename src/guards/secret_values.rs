//! The secret values that monban knows. They are read afresh each time, and stay in memory.

use std::path::Path;

use crate::model::credentials::{Secret, secrets};
use crate::platform::files;
use crate::state::secret_files::SecretFile;

/// A secret file is read after every call, so a larger one is left to be masked by form alone.
pub const LARGEST_FILE: usize = 256 << 10;

/// Those of `files`, and then those of the environment.
pub fn known(files: &[SecretFile]) -> Vec<Secret> {
    let in_file = |file: &SecretFile| Some(in_text(file, &text_of(&file.path)?));
    files.iter().filter_map(in_file).flatten().chain(secrets::in_environment()).collect()
}

/// Those that a file holds, or held, with this text.
pub fn in_text(file: &SecretFile, text: &str) -> Vec<Secret> {
    let public: String = file.templates.iter().filter_map(|template| Some(text_of(template)? + "\n")).collect();
    secrets::in_file(&file.path, text, &public)
}

/// `None` for a database or a keystore, whose bytes would only be taken for values by mistake.
pub fn text_of(path: &Path) -> Option<String> {
    as_text(&files::read_regular(path, LARGEST_FILE).ok()?)
}

pub fn as_text(bytes: &[u8]) -> Option<String> {
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(bytes).into_owned())
}
