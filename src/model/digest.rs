//! Short names for long texts.

use sha2::{Digest, Sha256};

/// 32 hexadecimal digits that stand for `parts`, and for no other list of parts.
pub fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let mut digits = hex::encode(hasher.finalize());
    digits.truncate(32);
    digits
}
