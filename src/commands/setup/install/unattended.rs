//! `--unattended`: the user's policy backs files up where it would have asked.

use std::io::{self, IsTerminal};
use std::path::Path;

use toml_edit::{DocumentMut, Item};

use super::report::Report;
use crate::clients::registration::{settings, toml};
use crate::commands::setup::install::shared_messages as shared_install;
use crate::commands::terminal;
use crate::guards;
use crate::model::message::Message;
use crate::model::shared_messages as shared_model;
use crate::model::verdict::{Action, Guard};
use crate::platform::places;
use crate::platform::places::shown;
use crate::policy::Policy;

const GUARDS: [Guard; 3] = [guards::overwrite::GUARD, guards::in_place::GUARD, guards::data_loss::GUARD];

/// Offers backups to a person at a terminal, unless their policy has an opinion already.
pub fn is_wanted(folder: &Path, report: &Report) -> bool {
    let is_person = io::stdin().is_terminal() && io::stdout().is_terminal() && crate::clients::agent_marker().is_none();
    if !is_person || report.dry_run || !report.succeeded {
        return false;
    }
    let (policy, own) =
        (Policy::load(folder, guards::tables), places::user_policy().map(|path| settings::consult(&path)));
    let is_open = |guard: &Guard| {
        policy.action(*guard) == Action::Ask && own.as_ref().is_some_and(|own| own[guard.name()]["action"].is_null())
    };
    GUARDS.iter().all(is_open) && terminal::confirm(&m::offer(), report.language).unwrap_or(false)
}

pub fn back_up_instead_of_asking(report: &mut Report) -> Result<(), Message> {
    let path = places::user_policy().ok_or_else(shared_install::no_home)?;
    let before = settings::read_text(&path).map_err(shared_install::left_untouched)?;
    let unusable = |cause: Message| shared_install::left_untouched(shared_model::unparsable(&path, cause));
    let values = toml::parse(&before)
        .map_err(|(cause, line)| shared_install::left_untouched(settings::unparsable(&path, &before, cause, line)))?;
    let (denying, asking): (Vec<_>, Vec<_>) =
        GUARDS.map(Guard::name).into_iter().partition(|&name| values[name]["action"] == "deny");
    if !denying.is_empty() {
        report.done(m::still_denies(Message::list(denying), shown(&path)));
    }
    if asking.is_empty() {
        return Ok(());
    }
    let done = m::backs_up(Message::list(&asking), shown(&path));
    if asking.iter().all(|&name| values[name]["action"] == "backup") {
        report.done(done);
        return Ok(());
    }
    let mut document: DocumentMut = before.parse().map_err(|_| shared_model::cannot_edit(&path))?;
    for name in asking {
        let table = document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut();
        let action =
            table.ok_or_else(|| unusable(shared_model::not_an_object(name)))?.entry("action").or_insert(Item::None);
        let mut backup = toml_edit::Value::from("backup");
        if let Some(old) = action.as_value() {
            *backup.decor_mut() = old.decor().clone();
        }
        *action = Item::Value(backup);
    }
    report.write(&path, &before, &toml::with_line_ends_of(&before, &document), done)
}

mod m {
    crate::messages! {
        offer() {
            en: "When an agent would overwrite or delete work that exists nowhere else, monban stops it and asks you.\nIt can instead save a backup and let the agent go on; `monban undo` then brings the work back.\nBack up instead of asking?",
            ja: "ほかにコピーのない作業をエージェントが上書き・削除しようとすると、monban は止めて確認を求めます。\n確認の代わりに、バックアップを取って続行させることもできます（`monban undo` で元に戻せます）。\n確認の代わりにバックアップを取りますか？",
        }
        backs_up(guards, path) {
            en: "Policy: {guards} back files up instead of asking, as set in {path}",
            ja: "ポリシー: {guards} は確認の代わりにバックアップを取ります（{path}）",
        }
        still_denies(guards, path) {
            en: "Policy: \"deny\" is kept for {guards}, as you set it in {path}",
            ja: "ポリシー: {guards} は、{path} に設定されている \"deny\" のままにします",
        }
    }
}
