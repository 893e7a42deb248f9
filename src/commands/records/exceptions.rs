//! The `[[allow]]` entries that lift a stop, as text for the user's own policy file.

use std::io::ErrorKind;
use std::path::Path;

use crate::model::message::Message;
use crate::platform::{files, replace};
use crate::state::stops::{Exception, Stop};

const POLICY_BYTES: usize = 1 << 20;

/// Fails, with the cause, unless every objection can be lifted.
pub fn as_toml(stop: &Stop) -> Result<String, Message> {
    match stop.objections.iter().find(|objection| objection.exceptions.is_empty()) {
        Some(objection) if objection.is_final => Err(m::only_the_user()),
        Some(objection) => Err(m::no_exception(&objection.guard)),
        None => Ok(entries(stop).collect::<Vec<_>>().join("\n")),
    }
}

fn entries(stop: &Stop) -> impl Iterator<Item = String> {
    let entry = |Exception { project, keys }: &Exception| {
        format!("[[project.{}.allow]]\n{keys}", toml_edit::Key::new(project).display_repr())
    };
    stop.objections.iter().flat_map(|objection| &objection.exceptions).map(entry)
}

/// Adds the entries that the file lacks at its end, so that every byte of it stays as it is.
pub fn append(stop: &Stop, file: &Path) -> Result<(), Message> {
    let bytes = match files::read_regular(file, POLICY_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        result => result.map_err(|cause| m::cannot_write(file, cause))?,
    };
    let is_toml = |text: &str| text.parse::<toml::Table>().is_ok();
    let mut text = String::from_utf8(bytes).ok().filter(|text| is_toml(text)).ok_or_else(|| m::is_broken(file))?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for entry in entries(stop).map(|entry| entry.replace('\n', line_end)) {
        if !text.contains(&entry) {
            let gap = if text.is_empty() { 0 } else { 1 + usize::from(!text.ends_with('\n')) };
            text += &(line_end.repeat(gap) + &entry);
        }
    }
    if !is_toml(&text) {
        return Err(m::is_inline(file));
    }
    replace::replace_file(file, text.as_bytes()).map_err(|cause| m::cannot_write(file, cause))
}

mod m {
    crate::messages! {
        only_the_user() {
            en: "Nothing lets an agent do this. Run it yourself if you want it done.",
            ja: "この操作をエージェントに許可する方法はありません。必要であればご自身で実行してください。",
        }
        no_exception(guard) {
            en: "No [[allow]] can be written for just this stop by `{guard}`. `monban guards {guard}` describes what else can be set.",
            ja: "`{guard}` が止めたこの呼び出しだけを許可する [[allow]] は作れません。ほかの設定は `monban guards {guard}`（英語）で確認できます。",
        }
        cannot_write(file, cause) { en: "{file} cannot be changed ({cause})", ja: "{file} を変更できません（{cause}）" }
        is_broken(file) {
            en: "{file} is not valid TOML, so it was left as it is; `monban rules` names the fault",
            ja: "{file} は正しい TOML ではないため、変更しませんでした。誤りは `monban rules` で確認できます",
        }
        is_inline(file) {
            en: "{file} gives this project as an inline table or list, so it was left as it is; add the entry by hand",
            ja: "{file} ではこのプロジェクトがインラインのテーブルかリストで書かれているため、変更しませんでした。手作業で追加してください",
        }
    }
}
