//! Whether monban can read all of the repository that it is to guard.

use std::path::Path;

use crate::model::diagnosis::{Check, Status};
use crate::model::truth::Cause;
use crate::platform::places::shown;
use crate::sim::world::World;

/// `None` outside a repository.
pub fn examine(folder: &Path) -> Option<Check> {
    let world = World::new(folder, None);
    let view = world.untouched();
    let repo = view.find_repo(&world.real(folder))?;
    let mut repos = [repo.clone()].into_iter().chain(view.submodules(&repo).into_iter().map(|(_, inner)| inner));
    let Some(cause) = repos.find_map(|repo| world.repository_fault(&repo)) else {
        return Some(Check::ok("repository", m::readable(shown(&repo.top))));
    };
    let fix = match cause {
        Cause::GitExtension(_) | Cause::Limit(_) => m::update_monban(),
        _ => m::mend_repository(),
    };
    let message = m::unreadable(cause.describe(|path| world.shown(path)));
    Some(Check::new(Status::Warning, "unreadable_repository", message, fix))
}

mod m {
    crate::messages! {
        readable(top) { en: "monban can read the repository at {top}.", ja: "{top} のリポジトリを読み取れます。" }
        unreadable(cause) {
            en: "monban cannot read all of this repository, because {cause}. It asks wherever the answer would matter.",
            ja: "{cause}ため、このリポジトリの一部を読み取れません。判断に必要な場合は、そのたびに確認します。",
        }
        update_monban() { en: "A newer monban may read it.", ja: "新しいバージョンの monban なら読み取れる可能性があります。" }
        mend_repository() {
            en: "See whether `git status` and `git fsck` can read it, and check the file's permissions.",
            ja: "`git status` と `git fsck` で読み取れるか、またファイルの権限が正しいかを確認してください。",
        }
    }
}
