//! The one encoding of everything stored: a line of JSON that starts with its version.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raised only when older releases would misread a record. A new field does not raise it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    v: u32,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Version {
    v: u32,
}

pub fn encode<T: Serialize>(record: &T) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Versioned { v: VERSION, record })?;
    line.push(b'\n');
    Ok(line)
}

/// The record, unless it is damaged or of another version.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    if version(bytes)? == VERSION { serde_json::from_slice(bytes).ok() } else { None }
}

/// The records of a file that has one on each line.
pub fn decode_lines<T: DeserializeOwned>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.split(|&byte| byte == b'\n').filter_map(decode)
}

/// Whether a later release wrote this, in which case it is not ours to replace.
pub fn is_newer(bytes: &[u8]) -> bool {
    version(bytes).is_some_and(|version| version > VERSION)
}

fn version(bytes: &[u8]) -> Option<u32> {
    // What monban wrote itself need not be parsed twice.
    if bytes.starts_with(br#"{"v":1,"#) {
        return Some(1);
    }
    serde_json::from_slice(bytes).ok().map(|Version { v }| v)
}

/// A path in a list, stored as [`exact_path`] does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactPath(#[serde(with = "exact_path")] pub std::path::PathBuf);

/// Stores a path as a string, or as an array of its bytes where it is not UTF-8.
pub mod exact_path {
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::platform::names;

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => text.serialize(serializer),
            None => names::to_bytes(path).serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => names::from_bytes(&bytes),
        })
    }
}
