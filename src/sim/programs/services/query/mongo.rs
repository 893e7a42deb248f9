//! Finds the calls that lose data in the JavaScript of MongoDB's shell.

use super::item::{Item, Language};
use super::tokens::Token::{Mark, Text, Word};
use super::tokens::Tokens;

pub fn read(text: &str) -> Vec<Item> {
    let tokens: Vec<_> = Tokens::new(Language::Mongo, text).collect();
    let item = |at: usize| {
        Some(match tokens.get(at..)? {
            [Word("use"), Word(name), ..] | [Word("use" | "getSiblingDB"), Mark('('), Text(name), ..] => {
                Item::Use((*name).to_owned())
            }
            [Word("load"), Mark('('), Text(file), ..] => Item::Include((*file).to_owned()),
            [Word("dropDatabase"), Mark('(' | ':'), ..] => Item::Destroy("dropDatabase()"),
            [Mark('.'), Word("drop"), Mark('('), ..] | [Mark('('), Mark('{'), Word("drop"), Mark(':'), ..] => {
                Item::Destroy("drop()")
            }
            [Mark('.'), Word(method), Mark('('), Mark(')'), ..]
            | [Mark('.'), Word(method), Mark('('), Mark('{'), Mark('}'), ..] => match *method {
                "deleteMany" => Item::Destroy("deleteMany({})"),
                "remove" => Item::Destroy("remove({})"),
                _ => return None,
            },
            _ => return None,
        })
    };
    (0..tokens.len()).filter_map(item).collect()
}
