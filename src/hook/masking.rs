//! Keeps known secrets out of what the model sees of a call's output.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::secret_survey::{self, Effort};
use crate::guards::{self, secret_output, secret_values};
use crate::model::call::Act;
use crate::model::credentials::{Masker, Secret};
use crate::model::effect::Writing;
use crate::model::event::{Event, FinishedCall};
use crate::model::limits;
use crate::model::message::Message;
use crate::model::reply::Reply;
use crate::platform::files;
use crate::platform::names;
use crate::policy::Policy;
use crate::state::log::Noticed;
use crate::state::{Call, Store};

const NAMES_SHOWN: usize = 8;

/// Looks for secret files while nobody waits, at the start of a session or of a turn.
pub fn prepare(event: &Event) {
    if event.abilities.replaces_output && Policy::load(&event.cwd, guards::tables).masks_output() {
        secret_survey::update(event, &Store::locate(), Effort::AtPrompt);
    }
}

/// `former_secrets` are those that the call has taken out of their files.
pub fn after_call(event: &Event, finished: &FinishedCall, former_secrets: Vec<Secret>) -> Reply {
    let (store, call) = (Store::locate(), &finished.call);
    let may_make_env_file = !matches!(call.act, Act::Read(_) | Act::Search(_)) && call.input.contains(".env");
    let updated = may_make_env_file.then(|| secret_survey::update(event, &store, Effort::AfterCall));
    // The answer to a write only repeats what the model has written.
    let is_echo = matches!(call.act, Act::Write { how: Writing::Whole, .. });
    if is_echo || (finished.output.iter().all(String::is_empty) && finished.output_file.is_none()) {
        return Reply::default();
    }
    let mut secrets = secret_values::known(
        &[updated.unwrap_or_else(|| secret_survey::files(event, &store)), secret_survey::of_workspace(event, &store)]
            .concat(),
    );
    secrets.extend(former_secrets);
    let saved = finished.output_file.as_deref().map(SavedOutput::read);
    let texts: Vec<_> = finished.output.iter().chain(saved.as_ref().and_then(|saved| saved.text.as_ref())).collect();
    let masker = Masker::new(&secrets);
    let mut hits: Vec<_> = texts.iter().map(|text| masker.find(text)).collect();
    let is_unread = saved.as_ref().is_some_and(|saved| saved.text.is_none());
    if hits.iter().all(Vec::is_empty) && !is_unread {
        return Reply::default();
    }

    // Most output holds no secret, so the policy is loaded only now.
    let policy = Policy::load(&event.cwd, guards::tables);
    if !policy.masks_output() {
        return Reply::default();
    }
    for hits in &mut hits {
        hits.retain(|hit| if hit.is_known { policy.masks_variable(&hit.name) } else { policy.masks_shapes() });
    }
    let mut masked: Vec<_> = texts.iter().zip(hits).map(|(text, hits)| Masker::replace(text, hits)).collect();
    let all_names: BTreeSet<_> = masked.iter().flat_map(|masked| masked.names.iter().cloned()).collect();
    let whole = masked.split_off(finished.output.len()).pop();
    let shown_names: BTreeSet<_> = masked.iter().flat_map(|masked| &masked.names).collect();
    let listed = Message::list(shown_names.iter().take(NAMES_SHOWN).map(|name| name.as_str()));
    let (mut told, mut reply) = (Vec::new(), Reply::default());
    if !shown_names.is_empty() && !event.abilities.replaces_output_of(finished) {
        told.push(m::do_not_repeat(&listed));
        reply.notice = Some(m::reached_model(&listed).text(policy.language).to_owned());
    } else if !all_names.is_empty() {
        log(event, finished, &store, &secrets, all_names, &policy);
        if !shown_names.is_empty() {
            told.push(m::masked(&listed));
            reply.output = Some(masked.into_iter().map(|masked| masked.text).collect());
        }
    }
    if let Some(saved) = saved
        && whole.as_ref().is_none_or(|whole| !whole.names.is_empty())
    {
        let _ = store.secret_files().note_output(&saved.path);
        told.extend(whole.and_then(|whole| write_copy(&saved.path, &whole.text)).map(m::read_copy));
    }
    reply.context = (!told.is_empty()).then(|| Message::sentences(&told).text(policy.language).to_owned());
    reply
}

/// The file in which the client keeps the whole of a large output.
struct SavedOutput {
    path: PathBuf,
    /// `None` if it is too large to be checked, and so may hold anything.
    text: Option<String>,
}

impl SavedOutput {
    fn read(path: &Path) -> Self {
        let text = match files::read_regular(path, limits::EVENT_BYTES) {
            Ok(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
            Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => None,
            Err(_) => Some(String::new()),
        };
        Self { path: names::real(path).unwrap_or_else(|_| path.to_owned()), text }
    }
}

fn write_copy(original: &Path, text: &str) -> Option<PathBuf> {
    let copy = secret_output::masked_copy_of(original);
    let mut draft = tempfile::NamedTempFile::new_in(original.parent()?).ok()?;
    draft.write_all(text.as_bytes()).ok()?;
    draft.persist(&copy).ok().map(|_| copy)
}

fn log(
    event: &Event,
    finished: &FinishedCall,
    store: &Store,
    secrets: &[Secret],
    names: BTreeSet<String>,
    policy: &Policy,
) {
    let known_secrets = || secrets.to_vec();
    let call = Call::of(event, &finished.call).hiding(&known_secrets);
    if store.firings().is_first(&call, "masked") {
        let reason = m::logged(Message::list(names.iter().take(NAMES_SHOWN).map(String::as_str)));
        let noticed = Noticed::Masked { names: names.into_iter().collect() };
        let _ = store.log().note(&call, secret_survey::project_of(event), noticed, reason.text(policy.language));
    }
}

mod m {
    crate::messages! {
        masked(names) {
            en: "monban replaced secret values in this output with `[masked:…]` markers: {names}. The real values are unchanged, so never write a marker into a file or a command.",
            ja: "monban がこの出力に含まれる秘密の値（{names}）を `[masked:…]` に置き換えました。実際の値は変わっていません。このマーカーをファイルやコマンドに書き込まないでください。",
        }
        read_copy(file) {
            en: "The saved output holds a secret, so read its masked copy instead: {file}",
            ja: "保存された出力には秘密が含まれるため、代わりにマスク済みのコピー {file} を読んでください。",
        }
        do_not_repeat(names) {
            en: "This output holds secret values that monban could not mask: {names}. Do not repeat or store them, and tell the user.",
            ja: "この出力には、monban がマスクできなかった秘密の値（{names}）が含まれます。繰り返したり保存したりせず、ユーザーに伝えてください。",
        }
        reached_model(names) {
            en: "monban: secret values reached the model, because the client does not let a hook change this output: {names}. Consider replacing them.",
            ja: "monban: クライアントがこの出力の書き換えを許可しないため、秘密の値（{names}）がモデルに渡りました。値の再発行を検討してください。",
        }
        logged(names) { en: "Masked in the output: {names}.", ja: "出力に含まれる {names} をマスクしました。" }
    }
}
