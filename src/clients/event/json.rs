//! A JSON object whose values are read only when they are wanted, so that no unknown field can spoil an event.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde::de::Visitor;
use serde_json::value::RawValue;

pub struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn of(json: &'a str) -> anyhow::Result<Self> {
        Ok(Self(serde_json::from_str(json)?))
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        Self::of(self.get(key)?.get()).ok()
    }

    /// The objects in an array.
    pub fn objects(&self, key: &str) -> Vec<Self> {
        self.get(key).into_iter().flat_map(items).filter_map(|item| Self::of(item.get()).ok()).collect()
    }

    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (&**key, *value))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        text(self.get(key)?)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.get() == "true")
    }
}

/// A string, even one with half a surrogate pair, which JavaScript allows.
pub fn text(value: &RawValue) -> Option<String> {
    struct Lossy;

    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }

    serde_json::Deserializer::from_str(value.get()).deserialize_bytes(Lossy).ok()
}

/// The items of an array.
pub fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}
