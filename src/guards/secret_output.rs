//! No known secret is printed where masking could not catch it afterwards.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::GuardContext;
use super::secret_store::CHECKSUM;
use super::spec::{Example, GuardSpec};
use crate::model::credentials::{Masker, Secret, pieces, secrets};
use crate::model::effect::Effect;
use crate::model::limits;
use crate::model::marks::Marks;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard, SafeWay, Spellings};
use crate::platform::files;
use crate::policy::Shape;
use crate::sim::world::{Arrival, Ending, Sink, Step};

pub const GUARD: Guard = Guard::new("secret_output", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Printing a known secret where it could not be masked.",
    table: Shape::keys(&[]),
    check,
    instructions: |_| Vec::new(),
    docs:
        "A call that prints a secret variable normally runs, and the value is [masked](secrets.md) in its output. This
guard denies the call where masking cannot be relied on:

- The call may fail after it has printed the value, as `env; ls missing` does, and the client does not let a hook change
  the output of a failed call.
- The value is printed in part or in another form, as by `${TOKEN:0:20}` or `| base64`.
- The client cannot replace this output at all, as for a command that runs in the background.
- The call reads the file in which the client keeps a large output, and that file holds a secret. A masked copy lies
  beside it.

It does nothing under `[mask] enabled = false`.",
    examples: &[Example::passes("env | cut -d= -f1; ls missing")],
};

const NAMES_SHOWN: usize = 4;
const LIST_NAMES: Spellings = Spellings { usual: "env | cut -d= -f1", powershell: "(Get-ChildItem Env:).Name" };
const END_WELL: Spellings = Spellings { usual: "… || true", powershell: "…; exit 0" };

/// Why a value would not be masked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Altered,
    NoMasking,
    MayFail,
}

fn check(context: &GuardContext) -> Vec<Finding> {
    if !context.policies.here().masks_output() {
        return Vec::new();
    }
    let mut findings = printed_variables(context);
    findings.extend(saved_outputs(context));
    findings
}

pub fn masked_copy_of(output: &Path) -> PathBuf {
    output.with_added_extension("masked")
}

fn printed_variables(context: &GuardContext) -> Vec<Finding> {
    let policy = context.policies.here();
    let secrets = LazyCell::new(|| {
        Vec::from_iter(secrets::in_environment().into_iter().filter(|secret| policy.masks_variable(&secret.name)))
    });
    let printed = context.trace.flows.arrivals_with(Marks::ENVIRONMENT).filter(|arrival| arrival.at == Sink::Model);
    // An exception in the policy hides the steps of the command that it allows.
    let judged = LazyCell::new(|| BTreeSet::from_iter(context.steps().map(std::ptr::from_ref)));
    let is_judged = |arrival: &&Arrival| {
        let last = arrival.after_steps.checked_sub(1).and_then(|last| context.trace.steps.get(last));
        last.is_none_or(|step| judged.contains(&std::ptr::from_ref(step)))
    };
    let unmasked: BTreeSet<_> =
        printed.filter(is_judged).flat_map(|arrival| unmasked(context, arrival, &secrets)).collect();
    let Some(&(gap, _)) = unmasked.first() else { return Vec::new() };
    let names =
        Message::list(unmasked.iter().filter(|(own, _)| *own == gap).take(NAMES_SHOWN).map(|(_, name)| name.as_str()));
    let print_names =
        || SafeWay::quoting([LIST_NAMES, CHECKSUM], |[listing, checksum]| m::print_names(listing, checksum));
    let (reason, instead) = match gap {
        Gap::Altered => (m::prints_altered(names), print_names()),
        Gap::NoMasking => (m::prints_unmasked(names), print_names()),
        Gap::MayFail => (
            m::prints_and_may_fail(names),
            SafeWay::quoting([END_WELL, LIST_NAMES], |[ending, listing]| m::print_alone(ending, listing)),
        ),
    };
    vec![Finding::new(GUARD, policy.action(GUARD), reason).instead(instead)]
}

/// The variables that would reach the model in this piece of output.
fn unmasked(context: &GuardContext, arrival: &Arrival, secrets: &[Secret]) -> Vec<(Gap, String)> {
    let mut found = Vec::new();
    if secrets.is_empty() {
        return found;
    }
    let (masker, gap_in_call) = (Masker::new(secrets), gap_in_call(context, arrival));
    for glimpse in context.trace.flows.glimpses(context.world, arrival, Marks::ENVIRONMENT) {
        let text = glimpse.text.unwrap_or_default();
        let whole = Masker::replace(&text, masker.find_known(&text));
        let gap = if glimpse.is_encoded { Some(Gap::Altered) } else { gap_in_call };
        found.extend(whole.names.into_iter().filter_map(|name| Some((gap?, name))));
        let in_part = secrets.iter().filter(|secret| pieces::shows_much_of(secret, &whole.text));
        found.extend(in_part.map(|secret| (Gap::Altered, secret.name.clone())));
    }
    found
}

fn gap_in_call(context: &GuardContext, arrival: &Arrival) -> Option<Gap> {
    // A last filter that fails, as `grep` does when it finds nothing, has printed nothing either.
    let runs_more =
        || context.trace.steps.iter().skip(arrival.after_steps).any(|step| matches!(step.effect, Effect::Run { .. }));
    let may_fail = match context.trace.flows.ending {
        Ending::Succeeds => false,
        Ending::Open => runs_more(),
        Ending::MayFail => true,
    };
    if !context.abilities.replaces_output {
        Some(Gap::NoMasking)
    } else {
        (may_fail && !context.abilities.replaces_failed_output).then_some(Gap::MayFail)
    }
}

fn saved_outputs(context: &GuardContext) -> Vec<Finding> {
    let noted = LazyCell::new(|| context.store.secret_files().outputs());
    let finding = |step: &Step| {
        let (target, is_shown) = match &step.effect {
            Effect::Read { target, .. } => {
                let mut arrivals = context.trace.flows.arrivals_with(step.mark).peekable();
                (target, arrivals.peek().is_none() || arrivals.any(|arrival| arrival.at != Sink::Nowhere))
            }
            Effect::Search { target, .. } => (target, true),
            Effect::Copy(copy) => (&copy.from, true),
            _ => return None,
        };
        let path = &target.path;
        let is_secret = || noted.contains(path) || (is_kept_by_client(context, path) && holds_secret(context, path));
        (is_shown && is_secret()).then(|| {
            let copy = masked_copy_of(path);
            let instead = if copy.is_file() { m::read_copy(copy) } else { m::print_less() };
            let reason = m::reads_saved_output(context.world.shown(path));
            Finding::new(GUARD, context.action(GUARD, path), reason).instead(instead)
        })
    };
    context.steps().filter_map(finding).collect()
}

/// Output that a client has saved beside its transcripts, perhaps without telling the hook.
fn is_kept_by_client(context: &GuardContext, path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "txt" || extension == "json")
        && !path.starts_with(&context.world.project)
        && crate::clients::files::transcript_folders().any(|folder| path.starts_with(context.world.real(&folder)))
}

fn holds_secret(context: &GuardContext, path: &Path) -> bool {
    let secrets = context.known_secrets();
    let text = files::read_regular(path, limits::EVENT_BYTES).unwrap_or_default();
    let hits = Masker::new(&secrets).find_known(&String::from_utf8_lossy(&text));
    hits.iter().any(|hit| context.policies.here().masks_variable(&hit.name))
}

mod m {
    crate::messages! {
        prints_and_may_fail(names) {
            en: "This would print the value of {names}, and the call may then fail. The output of a failed call cannot be masked.",
            ja: "{names} の値を表示したあと、この呼び出しは失敗する可能性があります。失敗した呼び出しの出力はマスクできません。",
        }
        prints_altered(names) {
            en: "This would print the value of {names} in part or in another form, which cannot be masked.",
            ja: "{names} の値を一部だけ、または別の形で表示しようとしています。この形ではマスクできません。",
        }
        prints_unmasked(names) {
            en: "This would print the value of {names}, and the output of this call cannot be masked.",
            ja: "{names} の値を表示しようとしています。この呼び出しの出力はマスクできません。",
        }
        print_alone(ending, listing) {
            en: "Print it in a call of its own or end the call with `{ending}`, and it is masked. For the names alone: `{listing}`.",
            ja: "表示だけを別の呼び出しにするか、末尾を `{ending}` にすればマスクされます。名前だけなら `{listing}` で確認できます。",
        }
        print_names(listing, checksum) {
            en: "List the names with `{listing}`, or print a checksum: `{checksum}`.",
            ja: "`{listing}` で名前だけを確認するか、チェックサムを表示してください（`{checksum}`）。",
        }
        reads_saved_output(file) {
            en: "{file} is the saved output of an earlier call, and may hold a secret.",
            ja: "{file} は以前の呼び出しの出力を保存したもので、秘密が含まれるおそれがあります。",
        }
        read_copy(file) { en: "Read its masked copy: {file}", ja: "マスク済みのコピー {file} を読んでください。" }
        print_less() {
            en: "Run the command again with less output, so that it is masked.",
            ja: "出力を絞ってコマンドを再実行してください。その出力はマスクされます。",
        }
    }
}
