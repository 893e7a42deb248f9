//! The question about a call that passes a limit, which several guards put.

use crate::model::limits::Limit;
use crate::model::verdict::{Action, Finding, Guard};

pub fn past(limit: Limit) -> Finding {
    if limit == Limit::EditedTasks {
        return Finding::new(Guard::LIMIT, Action::Ask, limit.describe()).instead(m::run_it_later());
    }
    Finding::new(Guard::LIMIT, Action::Ask, m::past_limit(limit.describe())).instead(m::split_the_call())
}

/// For a call whose judging has come to a standstill. Nobody is asked, since nothing can be said of what it does.
pub fn stalled(seconds: u64) -> Finding {
    Finding::new(Guard::LIMIT, Action::Deny, m::stalled(seconds)).instead(m::look_at_the_disk())
}

mod m {
    crate::messages! {
        past_limit(limit) {
            en: "This call passes monban's limit of {limit}, so part of it was not judged.",
            ja: "この呼び出しは monban の上限（{limit}）を超えたため、一部を判定できませんでした。",
        }
        stalled(seconds) {
            en: "monban has waited {seconds} s for one of git's files, so this call was not judged.",
            ja: "git のファイルの読み取りが {seconds} 秒間進まないため、この呼び出しを判定できませんでした。",
        }
        look_at_the_disk() {
            en: "Look for a FIFO in the repository, or for a disk that does not answer.",
            ja: "リポジトリ内に FIFO がないか、ディスクが応答しているかを確認してください。",
        }
        run_it_later() { en: "Run the task in a later call.", ja: "タスクは次の呼び出しで実行してください。" }
        split_the_call() { en: "Split it into smaller calls.", ja: "いくつかの小さな呼び出しに分けてください。" }
    }
}
