//! `monban test`: checks a project's policy files and their `[[example]]` entries.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;

use super::files::folders_with_policy;
use super::fixture::Fixture;
use crate::commands::folder::working_folder;
use crate::commands::terminal::{self, BAD, GOOD};
use crate::guards::{self, checklist, remind};
use crate::hook;
use crate::model::call::ToolCall;
use crate::model::event::Event;
use crate::model::message::{Message, printable};
use crate::model::verdict::{Decision, Guard, Verdict};
use crate::policy::example::{AsWritten, EXAMPLES, Example};
use crate::policy::{Policies, Policy};

type Load = fn(&Path) -> Policy;

pub fn run() -> anyhow::Result<ExitCode> {
    let folder = working_folder()?;
    let alone: Load = |folder| Policy::of_project_alone(folder, guards::tables);
    let with_users: Load = |folder| Policy::load(folder, guards::tables);
    let below = folders_with_policy(&folder);
    // A project's result must be the same on every machine. With no project file, the user's own is meant.
    let load = if alone(&folder).files.is_empty() && below.is_empty() { with_users } else { alone };
    let mut policies: Vec<_> = [&folder].into_iter().chain(&below).map(|folder| load(folder)).collect();
    let (language, mut out) = (load(&folder).language, terminal::stdout());
    if policies.iter().all(|policy| policy.files.is_empty()) {
        bail!("{}", m::no_policy_to_test().text(language));
    }

    // A subfolder's policy also holds the files above it, which have been checked by then.
    let (mut checked, mut problems) = (Vec::new(), 0);
    for (policy, folder) in policies.iter_mut().zip([&folder].into_iter().chain(&below)) {
        let missing = checklist::missing_files(policy);
        policy.problems.extend(missing);
        policy.problems.extend(remind::unusable_files(&Policies::around(load(folder), guards::tables)));
        policy.problems.retain(|problem| !checked.contains(&problem.file));
        checked.extend(policy.files.iter().map(|source| source.file().to_owned()));
        super::files::write_problems(&mut out, policy)?;
        problems += policy.problems.len();
    }
    if with_users(&folder).ignored().next().is_some() {
        writeln!(out, "{}", m::tested_as_trusted().text(language))?;
    }
    let (mut passed, mut failed) = (0, 0);
    for (policy, own_folder) in policies.iter().zip([None].into_iter().chain(below.iter().map(Some))) {
        for example in
            EXAMPLES.get(policy).iter().filter(|example| own_folder.is_none_or(|own| *example.folder == **own))
        {
            let Some((call, shown)) = call_of(&example.entry) else { continue };
            let fault = match judge(example, &call, policy, load) {
                Ok(verdict) => fault_of(&example.entry, &verdict),
                Err(cause) => vec![m::cannot_prepare(format!("{cause:#}"))],
            };
            let (label, count) = if fault.is_empty() {
                (format!("{GOOD}ok{GOOD:#}  "), &mut passed)
            } else {
                (format!("{BAD}FAIL{BAD:#}"), &mut failed)
            };
            *count += 1;
            writeln!(out, "{label}  {}", printable(&shown))?;
            fault.iter().try_for_each(|line| writeln!(out, "      {}", line.text(language)))?;
        }
    }
    writeln!(out, "{}", m::test_summary(passed, failed, problems).text(language))?;
    Ok(ExitCode::from(u8::from(failed + problems > 0_usize)))
}

fn call_of(example: &AsWritten) -> Option<(ToolCall, String)> {
    Some(match (&example.command, &example.write, &example.read, &example.search) {
        (Some(command), ..) => (ToolCall::shell(command), command.clone()),
        (_, Some(path), ..) => {
            (ToolCall::write(path, example.content.as_deref().unwrap_or_default()), format!("write {path}"))
        }
        (_, _, Some(path), _) => (ToolCall::read(path), format!("read {path}")),
        (.., pattern) => (ToolCall::search(pattern.as_ref()?, ""), format!("search {}", pattern.as_ref()?)),
    })
}

fn judge(example: &Example, call: &ToolCall, policy: &Policy, load: Load) -> anyhow::Result<Verdict> {
    let fixture =
        example.entry.has_own_project().then(|| Fixture::new(&example.entry, &example.folder, policy)).transpose()?;
    let folder = fixture.as_ref().map_or(&*example.folder, |fixture| &fixture.folder);
    let mut verdict =
        hook::try_call(&Event::trial(folder.to_owned()), call, &Policies::around(load(folder), guards::tables)).verdict;
    // Faults of the file are listed by themselves, and are not the example's.
    verdict.findings.retain(|finding| finding.guard != Guard::POLICY);
    Ok(verdict)
}

/// The lines that say what is wrong. There are none if the example holds.
fn fault_of(example: &AsWritten, verdict: &Verdict) -> Vec<Message> {
    let expected = example.expect.map_or(Decision::Allow, Decision::from);
    if verdict.decision() == expected
        && example.guard.as_ref().is_none_or(|guard| verdict.guard_names().contains(guard))
    {
        return Vec::new();
    }
    let expected =
        example.guard.as_ref().map_or(expected.name().to_owned(), |guard| format!("{} [{guard}]", expected.name()));
    let findings = verdict.findings.iter().map(|finding| finding.describe());
    [m::expected_got(expected, verdict.decision().name())].into_iter().chain(findings).collect()
}

mod m {
    crate::messages! {
        no_policy_to_test() {
            en: "no policy file applies here; `monban init` starts one",
            ja: "ここに適用されるポリシーファイルがありません。`monban init` で作成できます",
        }
        expected_got(expected, got) { en: "expected {expected}, got {got}", ja: "期待は {expected}、結果は {got}" }
        tested_as_trusted() {
            en: "The examples were judged as the file is written. Here some of its settings still wait for `monban trust`.",
            ja: "例はファイルに書かれたとおりの設定で判定しました。この環境では、一部の設定がまだ `monban trust` で信頼されていません。",
        }
        test_summary(passed, failed, problems) {
            en: "Examples: {passed} passed, {failed} failed. Problems: {problems}.",
            ja: "例: 成功 {passed} 件、失敗 {failed} 件。問題: {problems} 件。",
        }
        cannot_prepare(cause) { en: "Its project could not be made ({cause}).", ja: "この例のプロジェクトを用意できませんでした（{cause}）。" }
    }
}
