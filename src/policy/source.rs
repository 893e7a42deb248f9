//! Where a setting came from.

use std::path::Path;
use std::rc::Rc;

use crate::model::message::Message;
use crate::model::verdict::Place;

/// The layer that a setting came from, with its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    User(Rc<Path>),
    Project(Rc<Path>),
    /// A `[project."…"]` table in the user's file.
    Exception(Rc<Path>),
}

impl Source {
    pub fn file(&self) -> &Path {
        let (Self::User(file) | Self::Project(file) | Self::Exception(file)) = self;
        file
    }

    /// A rule's own words. A repository's are cut short and labelled, since anybody may have written them.
    pub fn quoting(&self, text: Option<&str>) -> Option<Message> {
        const PROJECT_CHARS: usize = 2000;
        let text = text.filter(|text| !text.is_empty())?;
        Some(if self.is_project() {
            m::repository_says(Message::quoting_stranger(&crate::model::message::shortened(text, PROJECT_CHARS)))
        } else {
            Message::quoting(text)
        })
    }

    pub fn is_project(&self) -> bool {
        matches!(self, Self::Project(_))
    }
}

/// The place of one setting or rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub source: Source,
    pub line: usize,
    /// How many layers lie below this one. Where two layers disagree, the higher one wins.
    pub rank: usize,
}

impl Origin {
    pub fn place(&self) -> Place {
        Place { file: self.source.file().to_string_lossy().into_owned(), line: self.line }
    }
}

mod m {
    crate::messages! {
        repository_says(text) { en: "The repository's policy says: {text}", ja: "リポジトリのポリシーより: {text}" }
    }
}
