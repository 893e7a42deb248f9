//! The secret values that monban knows. They are read afresh each time, and stay in memory.

use std::path::Path;

use crate::model::credentials::{Secret, secrets};
use crate::platform::files;
use crate::state::secret_files::SecretFile;

/// A secret file is read after every call, so a larger one is left to be masked by form alone.
const LARGEST_FILE: usize = 256 << 10;

/// Those of `files`, and then those of the environment.
pub fn known(files: &[SecretFile]) -> Vec<Secret> {
    let in_file = |file: &SecretFile| {
        let template = file.template.as_deref().and_then(text_of).unwrap_or_default();
        Some(secrets::in_file(&file.path, &text_of(&file.path)?, &template))
    };
    files.iter().filter_map(in_file).flatten().chain(secrets::in_environment()).collect()
}

/// `None` for a database or a keystore, whose bytes would only be taken for values by mistake.
pub fn text_of(path: &Path) -> Option<String> {
    let bytes = files::read_regular(path, LARGEST_FILE).ok()?;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
