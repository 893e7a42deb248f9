//! What a teammate without monban is told by a project's registration.

use super::settings::Settings;
use crate::model::message::{Language, Message};

/// A file is shared by people of either language, and no monban is there to choose one, so it has both.
pub fn notice() -> String {
    in_both_languages(&m::monban_is_absent())
}

/// The notice for a file that may have hooks already. The first release wrote English alone, and that stays,
/// since a changed command loses a client's trust.
pub fn notice_for(settings: &Settings) -> String {
    let (both, english) = (notice(), m::monban_is_absent().text(Language::En).to_owned());
    let is_older = |command: &str| command.contains(&english) && !command.contains(&both);
    if settings.monban_hooks().any(|(_, launch)| is_older(&launch.command)) { english } else { both }
}

/// On one line, since some shells' `echo` would turn an escaped line break into a real one.
pub fn in_both_languages(message: &Message) -> String {
    format!("{} {}", message.text(Language::En), message.text(Language::Ja))
}

mod m {
    crate::messages! {
        monban_is_absent() {
            en: "This project is guarded by monban, which is not installed here. Install monban and put it on PATH.",
            ja: "このプロジェクトは monban で保護されていますが、この環境には monban がありません。インストールして PATH に加えてください。",
        }
    }
}
