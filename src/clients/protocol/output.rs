//! The texts in a tool's output, whatever its shape, and the same shape with other texts in their places.

use std::ops::Range;

use serde_json::value::RawValue;

use super::json;

/// A tool's output as the client gave it.
#[derive(Clone, Copy)]
pub struct Output<'a>(&'a str);

impl<'a> Output<'a> {
    pub fn of(value: Option<&'a RawValue>) -> Self {
        Self(value.map_or("null", RawValue::get))
    }

    pub fn texts(self) -> Vec<String> {
        self.literals().map(|span| self.text_at(span)).collect()
    }

    /// The output with each text that differs replaced, and every other byte as it was.
    pub fn with(self, texts: &[String]) -> Option<Box<RawValue>> {
        let (mut json, mut copied) = (String::with_capacity(self.0.len()), 0);
        for (span, text) in self.literals().zip(texts).filter(|(span, text)| self.text_at(span.clone()) != **text) {
            json.push_str(self.0.get(copied..span.start)?);
            json.push_str(&serde_json::to_string(text).ok()?);
            copied = span.end;
        }
        json.push_str(self.0.get(copied..)?);
        RawValue::from_string(json).ok()
    }

    /// The same as one text, for a client that takes nothing else in place of an output.
    pub fn as_text_with(self, texts: &[String]) -> Option<String> {
        let replaced = self.with(texts)?;
        json::text(&replaced).or_else(|| Some(replaced.get().to_owned()))
    }

    fn text_at(self, span: Range<usize>) -> String {
        self.0.get(span).and_then(json::unquoted).unwrap_or_default()
    }

    /// Where the strings stand that are neither keys nor encoded pictures, with their quotes.
    /// The JSON is known to be valid, and is scanned flat so that no depth of nesting matters.
    fn literals(self) -> impl Iterator<Item = Range<usize>> {
        let (json, mut at, mut key) = (self.0, 0, "");
        std::iter::from_fn(move || {
            loop {
                let start = at + json.get(at..)?.find('"')?;
                at = start + 1;
                loop {
                    at += json.get(at..)?.find('"')? + 1;
                    let escapes = json.get(..at - 1)?.bytes().rev().take_while(|&byte| byte == b'\\').count();
                    if escapes % 2 == 0 {
                        break;
                    }
                }
                if json.get(at..)?.trim_start().starts_with(':') {
                    key = json.get(start..at)?;
                } else if std::mem::take(&mut key) != "\"base64\"" {
                    return Some(start..at);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_texts_that_differ_are_rewritten() {
        let json = r#"{"a\"": "x\\", "n" : 1.50, "b": ["\ud83d\/", {"base64": "QQ", "c": "say \"hush\""}]}"#;
        let output = Output(json);
        let mut texts = output.texts();
        assert_eq!((texts.len(), &*texts[0], &*texts[2]), (3, "x\\", "say \"hush\""));
        texts[2] = texts[2].replace("hush", "[masked]");
        assert_eq!(output.with(&texts).unwrap().get(), json.replace("hush", "[masked]"));
    }
}
