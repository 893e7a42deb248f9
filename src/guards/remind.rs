//! `[[remind]]`: a team's note, told to the model at the moment when it matters.

use std::path::Path;

use super::secret_names::is_secret;
use super::{GuardContext, command};
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::rules::Remind;
use crate::sim::world::Links;

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut told) = (Vec::new(), Vec::<*const Remind>::new());
    let mut tell = |rule: &Remind| {
        if !told.contains(&std::ptr::from_ref(rule)) {
            told.push(rule);
            findings.push(reminder(context, rule));
        }
    };
    for written in context.written().iter().filter(|written| written.changes_content() && !written.target.is_guess()) {
        for policy in context.policies_over(&written.target.path) {
            policy.reminders.iter().filter(|rule| context.covered(written, &rule.paths).is_some()).for_each(&mut tell);
        }
    }
    command::each_run(context, |policy, program, arguments| {
        policy.reminders.iter().filter(|rule| rule.patterns.find(program, arguments).is_some()).for_each(&mut tell);
    });
    findings
}

fn reminder(context: &GuardContext, rule: &Remind) -> Finding {
    let from_file = rule.file.as_deref().map(|file| match read_inside(context, rule.paths.base(), file) {
        Some(text) => rule.source.quoting(Some(text.trim_start_matches('\u{feff}').trim())).unwrap_or_default(),
        None => m::reminder_file_unusable(file),
    });
    let text = Message::lines(rule.source.quoting(rule.message.as_deref()).into_iter().chain(from_file));
    let once = rule.once.then(|| {
        format!("{:?}", (rule.source.file(), rule.paths.lines(), &rule.patterns.0, &rule.message, &rule.file))
    });
    Finding { once, ..Finding::new(Guard::Remind, Action::Remind, text) }
}

/// A policy must not become a way to read a secret, or anything outside its project.
fn read_inside(context: &GuardContext, base: &Path, file: &str) -> Option<String> {
    let (view, named) = (context.world.untouched(), base.join(file));
    let path = view.resolve(&named, Links::Follow);
    let is_allowed = path.starts_with(base)
        && !path.iter().any(|part| part == ".git")
        && ![&path, &named].iter().any(|path| is_secret(context.policies, &view, path));
    let text =
        is_allowed.then(|| crate::platform::files::read_regular(&path, crate::model::limits::FILE_BYTES).ok())??;
    String::from_utf8(text).ok().map(|text| crate::credentials::mask(&text))
}

mod m {
    crate::messages! {
        reminder_file_unusable(file) {
            en: "A reminder names {file}, which is missing, secret, outside the project, or not UTF-8 text.",
            ja: "リマインダーに指定された {file} は、存在しないか、秘密ファイルか、プロジェクトの外にあるか、UTF-8 のテキストではありません。",
        }
    }
}
