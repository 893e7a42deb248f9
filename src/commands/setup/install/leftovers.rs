//! What `uninstall` leaves, so that nobody finds it later by surprise.

use std::path::Path;

use super::report::Report;
use crate::clients;
use crate::clients::registration::interface::{Purpose, Scope};
use crate::commands::setup::target::owns_its_files;
use crate::platform::places::{self, shown};

pub fn describe(folder: &Path, report: &mut Report) {
    for client in clients::ALL.iter().filter(|client| owns_its_files(**client)) {
        for (scope, option) in [(Scope::User, ""), (Scope::Project, " --project")] {
            if client.registration().examine(folder, Purpose::AfterInstall(scope)).is_registered {
                report.note(m::still_registered(client.profile().title, client.profile().name, option));
            }
        }
    }
    if let Some(state) = places::state().filter(|state| state.exists()) {
        report.note(m::state_stays(shown(&state)));
    }
    let of_project = places::checkout_top(folder).unwrap_or(folder).join(places::PROJECT_POLICY);
    for policy in places::user_policy().into_iter().chain([of_project]).filter(|policy| policy.exists()) {
        report.note(m::policy_stays(shown(&policy)));
    }
    let own = places::own_program().ok();
    let copy = places::kept_program().filter(|copy| copy.exists() && own.as_ref() != Some(copy));
    for program in own.into_iter().chain(copy) {
        report.note(m::program_stays(shown(&program)));
    }
}

mod m {
    crate::messages! {
        still_registered(client, name, option) {
            en: "{client}: a registration stays until you run `monban uninstall {name}{option}`",
            ja: "{client}: `monban uninstall {name}{option}` を実行するまで残る登録があります",
        }
        state_stays(path) {
            en: "The backups, the log and what you have trusted stay in {path}. Backups may hold secret files; `monban undo --purge` deletes them.",
            ja: "バックアップ、ログ、信頼の記録は {path} に残ります。バックアップには秘密ファイルが含まれることがあり、`monban undo --purge` で削除できます。",
        }
        policy_stays(path) { en: "The policy {path} stays.", ja: "ポリシー {path} は残ります。" }
        program_stays(path) { en: "The program {path} stays.", ja: "プログラム {path} は残ります。" }
    }
}
