//! No secret is printed from a store to the model.

use super::context::GuardContext;
use super::instruction;
use super::secret_names::{Named, is_out_of_git, named};
use super::spec::{Example, GuardSpec};
use crate::model::effect::Effect;
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard, SafeWay, Spellings};
use crate::policy::kinds::Names;
use crate::policy::{Form, Key, Shape};
use crate::sim::world::{Arrival, Sink, Step};

pub const GUARD: Guard = Guard::new("secret_store", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Printing a secret from a secret store, a keychain or a tool's login.",
    table: Shape::keys(&[&EXCEPT]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs:
        "Denies a call in which a stored secret would reach the model: `gh auth token`, `vault kv get`, `op read`, the
clouds' secret managers, `kubectl get secret -o yaml`, the keychain, password managers, `terraform state pull`,
`docker compose config` and their kin. monban does not know these values, so it could not mask them.

The secret is followed through pipes, variables and files within the call.

| Where it ends up | Verdict |
|---|---|
| The call's output, also through `jq`, `grep`, `base64` or `echo \"$TOKEN\"` | Denied |
| A file that git would take along, unless its name marks it as secret | Asked about |
| A variable, any other file, or a program that uses it | Passes |
| A checksum, a count, or a query for names alone, such as `jq '.data \\| keys'` | Passes |",
    examples: &[
        Example::denies("gh auth token").safe_way("gh auth token | cksum"),
        Example::passes("TOKEN=$(gh auth token) ./bin/sync"),
        Example::denies("token=$(gh auth token); echo \"$token\"").safe_way("gh auth token | cksum"),
        Example::asks("gh auth token > notes.txt").safe_way("gh auth token > dist/token"),
        Example::passes("gh auth token | docker login -u dev --password-stdin registry.example"),
    ],
};

/// Older versions of macOS have no `sha256sum`, and every system with a POSIX shell has `cksum`.
pub const CHECKSUM: Spellings = Spellings {
    usual: "… | cksum",
    powershell: "Get-FileHash -InputStream ([IO.MemoryStream][Text.Encoding]::UTF8.GetBytes((…)))",
};

static EXCEPT: Key<Names> = Key {
    name: "secret_store.except",
    doc: "Commands whose output is no secret here, as a reason names them, such as `docker compose config`. `*` is a wildcard.",
    kind: Names::Exempt(Form::Phrases),
};

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in context.steps() {
        let Effect::PrintsSecret { action: command } = &step.effect else { continue };
        let policy = context.policies.here();
        if EXCEPT.get(policy).iter().any(|wildcards| pattern::matches(wildcards, command)) {
            continue;
        }
        let arrivals = context.trace.flows.arrivals_with(step.mark).filter(|arrival| may_hold_it(context, arrival));
        findings.extend(arrivals.filter_map(|arrival| {
            match &arrival.at {
                Sink::Model => Some(
                    Finding::new(GUARD, policy.action(GUARD), m::prints(command))
                        .instead(SafeWay::quoting([CHECKSUM], |[checksum]| advice(command, checksum))),
                ),
                Sink::File(path) if could_be_committed(context, step, path) => {
                    let reason = m::writes(command, context.world.shown(path));
                    Some(
                        Finding::new(GUARD, policy.action(GUARD).min(Action::Ask), reason)
                            .instead(m::use_ignored_file()),
                    )
                }
                Sink::File(_) | Sink::Program | Sink::Environment | Sink::Nowhere => None,
            }
        }));
    }
    findings
}

/// Some commands print secrets among much else, and it is mostly the rest that is wanted.
fn advice(command: &str, checksum: &str) -> Message {
    match command.split(' ').collect::<Vec<_>>()[..] {
        [_, _, .., "env" | "printenv"] => m::ask_for_a_part("printenv NAME", checksum),
        [program, "output", "-json"] => m::ask_for_a_part(format!("{program} output -raw NAME"), checksum),
        ["docker" | "podman", "compose", ..] | ["docker-compose", ..] => {
            m::ask_for_a_part("docker compose config --services", checksum)
        }
        _ => m::pass_it_on(checksum),
    }
}

/// A stored secret is never known, so a text that is wholly known has left it out.
fn may_hold_it(context: &GuardContext, arrival: &Arrival) -> bool {
    !arrival.text.read(context.world).is_ok_and(|text| text.is_known())
}

fn could_be_committed(context: &GuardContext, step: &Step, path: &std::path::Path) -> bool {
    let view = context.before(step);
    !is_out_of_git(&view, path) && !matches!(named(context.policies, &view, path), Named::Secret | Named::EnvFile)
}

mod m {
    crate::messages! {
        prints(command) {
            en: "`{command}` gives out a secret, and this call would print it.",
            ja: "`{command}` は秘密を出力するため、この呼び出しではその値が表示されます。",
        }
        pass_it_on(checksum) {
            en: "Hand it straight to the program that needs it, by a pipe or in a variable. To compare it, print a checksum: `{checksum}`.",
            ja: "パイプか変数を使って、必要なプログラムに直接渡してください。値を比べるだけなら、チェックサムを表示してください（`{checksum}`）。",
        }
        ask_for_a_part(example, checksum) {
            en: "Ask only for a part that is no secret, as with `{example}`. To compare a secret, print a checksum: `{checksum}`.",
            ja: "`{example}` のように、秘密ではない部分だけを表示してください。秘密の値を比べるだけなら、チェックサムを表示してください（`{checksum}`）。",
        }
        writes(command, file) {
            en: "This would put a secret from `{command}` into {file}, which git does not ignore.",
            ja: "`{command}` が出力する秘密を、git で無視されていない {file} に書き込もうとしています。",
        }
        use_ignored_file() { en: "Write it to an ignored file, or keep it in a variable.", ja: "無視されるファイルに書き込むか、変数に入れて使ってください。" }
        deed() { en: "print a secret from a store or a keychain", ja: "シークレットストアやキーチェーンの秘密を表示する" }
        why() { en: "Pipe it to the program that needs it.", ja: "必要なプログラムにパイプで渡してください。" }
    }
}
