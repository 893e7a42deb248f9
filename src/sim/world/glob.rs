//! Globs against the disk, and the paths that a word with an unknown value could turn into.

use std::path::Path;

use super::kind::Kind;
use super::view::{Links, View};
use crate::model::effect::{Doubt, Target};
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::{Value, WILDCARD};

/// The shell options that change what a glob matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Globbing {
    pub hidden: bool,
    pub recursive: bool,
    pub ignores_case: bool,
}

impl View<'_> {
    /// The paths that match a pattern, spelled as the shell would. A backslash quotes the next character.
    pub fn glob(&self, cwd: &Value, wildcards: &str, options: Globbing) -> Result<Vec<Value>, Limit> {
        let mut found = vec![Value::default()];
        let mut parts = wildcards.split('/').peekable();
        while let Some(part) = parts.next() {
            let slash = if parts.peek().is_some() { "/" } else { "" };
            let mut next = Vec::new();
            for base in found {
                self.world.spend_entries(1)?;
                match literal(part) {
                    Some(name) => next.push(base.followed_by(&name).followed_by(slash)),
                    None => self.glob_in(cwd, &base, part, slash, options, &mut next)?,
                }
            }
            found = next;
        }
        found.retain(|word| {
            let kind = self.kind(&self.target(cwd, word, Links::Keep).path);
            !word.is_known()
                || (!word.is_empty() && kind.is_some_and(|kind| kind == Kind::Folder || !word.ends_with('/')))
        });
        Ok(found.into_iter().map(Value::listed).collect())
    }

    fn glob_in(
        &self,
        cwd: &Value,
        base: &Value,
        part: &str,
        slash: &str,
        options: Globbing,
        found: &mut Vec<Value>,
    ) -> Result<(), Limit> {
        let folder = self.target(cwd, base, Links::Follow).path;
        let is_visible = |name: &str| options.hidden || !name.starts_with('.') || part.starts_with('.');
        let spelled = |rest: &Value| base.clone().followed_by(rest).followed_by(slash).listed();
        if part == "**" && options.recursive {
            found.push(base.clone());
            return self.walk(&folder, |entry| {
                let relative = Value::from_path(&entry.relative);
                let is_wanted = is_visible(&relative.base_name()) && (slash.is_empty() || entry.kind == Kind::Folder);
                found.extend(is_wanted.then(|| spelled(&relative)));
                // Once the entries are used up, the walk ends at its next folder.
                if is_wanted && entry.kind == Kind::Folder {
                    _ = self.world.spend_entries(limits::FOLDER_ENTRIES);
                }
                is_wanted
            });
        }
        let matches = if options.ignores_case { pattern::matches_ignoring_case } else { pattern::matches };
        for (name, kind) in self.children(&folder)? {
            let name = Value::from_path(name);
            if is_visible(&name) && (slash.is_empty() || kind != Kind::File) && matches(part, &name) {
                found.push(spelled(&name));
            }
        }
        // A folder that the pattern names, but that cannot be listed, may hold any match.
        if !base.is_listed() && self.obstacle(&folder).is_some() {
            found.push(Value::unknown(part).after(base).followed_by(slash));
        }
        Ok(())
    }

    /// What a word names, for a command where that matters: itself, or else every existing path
    /// that its unknown value could well make of it, after the word as it stands.
    pub fn possible_targets(&self, cwd: &Value, word: &Value, links: Links) -> Result<Vec<Target>, Limit> {
        let stated = self.target(cwd, word, links);
        let Some(Doubt::Partial(whole)) = stated.doubt.clone() else { return Ok(vec![stated]) };
        let mut spellings = vec![Value::from(whole.replace(WILDCARD, "")), whole.clone()];
        // A value at the start may be any folder. The ones that matter are where the work is, and home.
        if let Some(rest) = whole.strip_prefix(WILDCARD).filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            let folders =
                [Some(&self.world.project), self.world.home.as_ref()].into_iter().flatten().map(Value::from_path);
            let folders = folders.chain(cwd.is_known().then(|| cwd.clone()));
            spellings.extend(folders.map(|folder| whole.derive(format!("{folder}{rest}"))));
        }
        // It may also be empty, while the wildcards after it still match.
        spellings
            .extend(whole.strip_prefix(WILDCARD).filter(|rest| rest.starts_with('.')).map(|rest| whole.derive(rest)));
        let base = if cwd.is_known() { cwd.clone() } else { Value::from_path(&self.world.project) };
        let mut targets = vec![stated];
        for spelling in spellings {
            let options = Globbing { hidden: !whole.starts_with(WILDCARD), ..Globbing::default() };
            for found in self.glob(&base, &spelling.to_pattern(), options)?.into_iter().filter(Value::is_known) {
                targets.push(Target { doubt: Some(Doubt::Guess(whole.clone())), ..self.target(&base, &found, links) });
            }
        }
        let mut seen = std::collections::BTreeSet::<Box<Path>>::new();
        targets.retain(|target| seen.insert(target.path.as_path().into()));
        Ok(targets)
    }

    /// What a word with a date in it could name on some day, as guesses. The shell's clock and time zone
    /// need not be the hook's, so a folder is not taken to be safe from a delete because of its date.
    pub fn dated_targets(&self, cwd: &Value, word: &Value) -> Result<Option<Vec<Target>>, Limit> {
        let Some(undated) = cwd.descend(word).on_any_date() else { return Ok(None) };
        if !cwd.is_known() || word.starts_with(WILDCARD) {
            return Ok(None);
        }
        let guess = |found: &Value| Target {
            doubt: Some(Doubt::Guess(undated.clone())),
            ..self.target(cwd, found, Links::Keep)
        };
        let found = self.glob(cwd, &undated.to_pattern(), Globbing::default())?;
        let stated = self.target(cwd, &undated, Links::Keep);
        Ok(Some([stated].into_iter().chain(found.iter().filter(|found| found.is_known()).map(guess)).collect()))
    }
}

/// The name that a pattern with no wildcard stands for.
fn literal(part: &str) -> Option<String> {
    let mut name = String::with_capacity(part.len());
    let mut chars = part.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => name.extend(chars.next()),
            '*' | '?' => return None,
            '[' if chars.as_str().contains(']') => return None,
            _ => name.push(c),
        }
    }
    Some(name)
}
