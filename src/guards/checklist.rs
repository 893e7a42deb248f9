//! `[checklist]`: an agent does not stop while listed items are unchecked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::secret_names::is_secret;
use crate::model::effect::{Filter, Target};
use crate::model::limits;
use crate::model::message::Message;
use crate::platform::files;
use crate::policy::rules::Demand;
use crate::policy::{Globs, Policies, checklist};
use crate::sim::world::{Kind, Links, World};

#[derive(Default)]
pub struct Unfinished {
    /// Each unchecked item, with its file and line.
    pub items: Vec<Message>,
    /// Why a listed file could not be read.
    pub faults: Vec<Message>,
}

pub fn read<'a>(
    world: &World,
    policies: &Policies,
    demands: impl IntoIterator<Item = &'a Demand<Globs>>,
) -> Unfinished {
    let (view, mut unfinished) = (world.untouched(), Unfinished::default());
    let files: BTreeSet<_> = demands.into_iter().flat_map(|demand| listed(world, demand)).collect();
    for path in files.iter().filter(|path| !is_secret(policies, &view, path)) {
        match files::read_regular(path, limits::FILE_BYTES) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                unfinished.faults.extend(
                    matches!(text, std::borrow::Cow::Owned(_)).then(|| m::checklist_not_utf8(world.shown(path))),
                );
                unfinished.items.extend(
                    checklist::unchecked(&text).iter().map(|item| m::item(world.shown(path), item.line, &item.text)),
                );
            }
            Err(cause) => unfinished.faults.push(m::checklist_unreadable(world.shown(path), cause)),
        }
    }
    unfinished
}

/// A repository's list names only its own files.
fn listed(world: &World, demand: &Demand<Globs>) -> Vec<PathBuf> {
    let (view, globs) = (world.untouched(), &demand.list);
    let filter = Filter { follows_links: true, ..Filter::default() };
    let found = globs.reaches().into_iter().flat_map(|named| {
        let root = Target { path: view.resolve(&named, Links::Follow), named, doubt: None };
        view.reach(&root, &filter, &|file| globs.covers(&file.named, false)).files
    });
    let is_own = |path: &PathBuf| {
        (!demand.source.is_project() || path.starts_with(globs.base())) && world.kind(path) != Some(Kind::Folder)
    };
    // A worktree or another project inside this one has its own lists.
    let is_nested = |path: &PathBuf| {
        crate::platform::places::checkout_top(path)
            .is_some_and(|top| top != globs.base() && top.starts_with(globs.base()))
    };
    found.map(|file| file.path).filter(|path| is_own(path) && !is_nested(path)).collect()
}

mod m {
    crate::messages! {
        item(file, line, text) { en: "- {file}:{line}: {text}", ja: "- {file}:{line}: {text}" }
        checklist_unreadable(file, cause) { en: "The checklist {file} cannot be read ({cause}).", ja: "チェックリスト {file} を読み取れません（{cause}）。" }
        checklist_not_utf8(file) {
            en: "The checklist {file} is not UTF-8 text, so items may be missed. Save it as UTF-8.",
            ja: "チェックリスト {file} の文字コードが UTF-8 ではないため、項目を見落とすおそれがあります。UTF-8 で保存し直してください。",
        }
    }
}
