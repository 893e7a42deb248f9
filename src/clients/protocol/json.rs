//! A JSON object whose values are read only when they are wanted, so that no unknown field can spoil an event.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Default)]
pub struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn of(json: &'a str) -> anyhow::Result<Self> {
        Ok(Self(serde_json::from_str(json)?))
    }

    /// The fields that are whole in an object that has been cut off.
    pub fn of_start(json: &'a str) -> Self {
        struct Collector<'a, 'f>(&'f mut Fields<'a>);

        impl<'a> Visitor<'a> for Collector<'a, '_> {
            type Value = ();

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
                while let Some((key, value)) = map.next_entry()? {
                    self.0.0.insert(key, value);
                }
                Ok(())
            }
        }

        let mut fields = Self::default();
        let _ = serde_json::Deserializer::from_str(json).deserialize_map(Collector(&mut fields));
        fields
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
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

    /// A text without which the event makes no sense.
    pub fn needed(&self, key: &str) -> anyhow::Result<String> {
        self.text(key).with_context(|| m::missing_field(key))
    }

    /// One text, or each text of a list.
    pub fn texts(&self, key: &str) -> Vec<String> {
        self.get(key).into_iter().flat_map(|value| items(value).into_iter().chain([value])).filter_map(text).collect()
    }

    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.text(key).filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.get() == "true")
    }
}

/// A string, even one with half a surrogate pair, which JavaScript allows.
pub fn text(value: &RawValue) -> Option<String> {
    unquoted(value.get())
}

pub fn unquoted(literal: &str) -> Option<String> {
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

    serde_json::Deserializer::from_str(literal).deserialize_bytes(Lossy).ok()
}

/// The items of an array.
pub fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

mod m {
    crate::messages! {
        missing_field(key) { en: "it has no text in `{key}`", ja: "`{key}` に文字列がありません" }
    }
}
