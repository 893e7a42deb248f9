//! `monban test`: checks a project's policy and its `[[example]]` entries.

use std::io::Write;
use std::process::ExitCode;

use anyhow::bail;

use crate::commands::terminal::{self, BAD, GOOD};
use crate::guards;
use crate::hook;
use crate::model::call::ToolCall;
use crate::model::event::Event;
use crate::model::message::printable;
use crate::model::verdict::Decision;
use crate::policy::example::EXAMPLES;
use crate::policy::{Policies, Policy};

pub fn run() -> anyhow::Result<ExitCode> {
    let folder = crate::commands::working_folder()?;
    // A project's result must be the same on every machine. With no project file, the user's own is meant.
    let has_project_file = !Policy::of_project_alone(&folder, guards::tables).files.is_empty();
    let load = if has_project_file { Policy::of_project_alone } else { Policy::load };
    let policy = load(&folder, guards::tables);
    let language = policy.language;
    if policy.files.is_empty() {
        bail!("{}", m::no_policy_to_test().text(language));
    }
    let mut out = terminal::stdout();
    super::write_problems(&mut out, &policy)?;
    if Policy::load(&folder, guards::tables).ignored().next().is_some() {
        writeln!(out, "{}", m::tested_as_trusted().text(language))?;
    }
    let mut failed = 0;
    for example in EXAMPLES.get(&policy) {
        let entry = &example.entry;
        let (call, shown) = match (&entry.command, &entry.write, &entry.read) {
            (Some(command), ..) => (ToolCall::shell(command), command.clone()),
            (_, Some(path), _) => (ToolCall::write(path, ""), format!("write {path}")),
            (.., Some(path)) => (ToolCall::read(path), format!("read {path}")),
            _ => continue,
        };
        let policies = Policies::around(load(&example.folder, guards::tables), guards::tables);
        let verdict = hook::try_call(&Event::trial(example.folder.to_path_buf()), &call, &policies).verdict;
        // Faults of the file are listed above, and are not the example's.
        let verdict = crate::model::verdict::Verdict {
            findings: verdict
                .findings
                .into_iter()
                .filter(|finding| finding.guard != crate::model::verdict::Guard::POLICY)
                .collect(),
        };
        let expected = entry.expect.map_or(Decision::Allow, Decision::from);
        if verdict.decision() == expected
            && entry.guard.as_ref().is_none_or(|guard| verdict.guard_names().contains(guard))
        {
            writeln!(out, "{GOOD}ok{GOOD:#}    {}", printable(&shown))?;
            continue;
        }
        failed += 1;
        let expected =
            entry.guard.as_ref().map_or(expected.name().to_owned(), |guard| format!("{} [{guard}]", expected.name()));
        writeln!(
            out,
            "{BAD}FAIL{BAD:#}  {}\n      {}",
            printable(&shown),
            m::expected_got(expected, verdict.decision().name()).text(language)
        )?;
        verdict.findings.iter().try_for_each(|finding| writeln!(out, "      {}", finding.describe().text(language)))?;
    }
    writeln!(
        out,
        "{}",
        m::test_summary(EXAMPLES.get(&policy).len() - failed, failed, policy.problems.len()).text(language)
    )?;
    Ok(ExitCode::from(u8::from(failed + policy.problems.len() > 0)))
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
    }
}
