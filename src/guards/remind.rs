//! `[[remind]]`: a team's note, told to the model at the moment when it matters.

use std::path::{Component, Path};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::command;
use super::context::GuardContext;
use super::instruction::{codes, own_words};
use super::secret_names::is_secret;
use super::spec::{Example, GuardSpec};
use crate::model::markdown;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::{
    CommandPatterns, Entries, Entry, Globs, Layer, Origin, Policies, Problem, Role, Shape, Shown, Source,
};
use crate::sim::world::{Links, World};

pub const GUARD: Guard = Guard::new("remind", Action::Remind);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "A note that the model is given when it writes a path or runs a command.",
    table: Shape::rules(&REMINDERS),
    check,
    instructions: |policy| REMINDERS.get(policy).iter().map(as_instruction).collect(),
    docs: "Each `[[remind]]` fires on `paths`, on `match` or on both, and the call runs. The model gets `message`, or the text of
`file`, which must be inside the project and not secret. A reminder fires every time. With `once`, it fires once for each
agent, and again after its context is compacted.",
    examples: &[Example::reminds("echo x >> docs/guide.md").with_policy(SAMPLE)],
};

const SAMPLE: &str = "[[remind]]\npaths = [\"docs/**\"]\nmessage = \"Keep the Japanese page in step.\"";

static REMINDERS: Entries<Remind> = Entries::ALL;

struct Remind {
    paths: Globs,
    patterns: CommandPatterns,
    message: Option<String>,
    /// From the base of `paths`.
    file: Option<String>,
    once: bool,
    origin: Origin,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct AsWritten {
    /// Remind when one of these paths is written, as `.gitignore` lines.
    paths: Vec<String>,
    /// Remind when one of these commands runs: a program, then words that must follow in this order.
    #[serde(rename = "match")]
    patterns: Vec<String>,
    /// The text of the reminder.
    message: Option<String>,
    /// A file in the project that holds the text, by its path from the project's root.
    file: Option<String>,
    /// Remind each agent only once, and again after its context is compacted.
    once: bool,
}

impl Entry for Remind {
    type AsWritten = AsWritten;
    const TABLE: &'static str = GUARD.name();

    fn new(
        AsWritten { paths, patterns, message, file, once }: AsWritten,
        layer: &mut Layer,
    ) -> Result<Option<Self>, Message> {
        let stays_inside = |file: &str| {
            !file.starts_with("~/")
                && Path::new(file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        match &file {
            _ if paths.is_empty() && patterns.is_empty() => return Err(REMINDERS.needs_either("paths", "match")),
            None if message.is_none() => return Err(REMINDERS.needs_either("message", "file")),
            Some(file) if !stays_inside(file) => return Err(m::file_outside_project(file)),
            _ => {}
        }
        let (paths, patterns) = (layer.guarded_paths(paths), layer.commands(patterns, Role::Tightens));
        Ok(Some(Self { paths, patterns, message, file, once, origin: layer.origin.clone() }))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let unless_empty = |list: &[String]| (!list.is_empty()).then(|| json!(list));
        let settings = json!({
            "paths": unless_empty(self.paths.lines()),
            "match": unless_empty(&self.patterns.0),
            "message": self.message,
            "file": self.file,
            "once": self.once,
        });
        Some(Shown::new(Some(Action::Remind), settings, vec![&self.origin.source]))
    }
}

fn as_instruction(rule: &Remind) -> Message {
    let deed = match (rule.paths.lines(), rule.patterns.0.as_slice()) {
        (paths, []) => m::change(codes(paths)),
        ([], commands) => m::run(codes(commands)),
        (paths, commands) => m::either(m::change(codes(paths)), m::run(codes(commands))),
    };
    let file = rule.file.as_deref().map(|file| m::follow(markdown::code(file)));
    m::when(deed, Message::sentences(own_words(rule.message.as_deref()).into_iter().chain(file)))
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut told) = (Vec::new(), Vec::<*const Remind>::new());
    let mut tell = |rule: &Remind| {
        if !told.contains(&std::ptr::from_ref(rule)) {
            told.push(rule);
            findings.push(reminder(context, rule));
        }
    };
    for written in context.written().iter().filter(|written| written.changes_content() && !written.target.is_guess()) {
        for policy in context.policies_over(&written.target.path) {
            REMINDERS
                .get(&policy)
                .iter()
                .filter(|rule| context.covered(written, &rule.paths).is_some())
                .for_each(&mut tell);
        }
    }
    command::each_run(
        context,
        |policy| !REMINDERS.get(policy).is_empty(),
        |policy, program, arguments| {
            REMINDERS
                .get(policy)
                .iter()
                .filter(|rule| rule.patterns.find(program, arguments).is_some())
                .for_each(&mut tell);
        },
    );
    findings
}

fn reminder(context: &GuardContext, rule: &Remind) -> Finding {
    let from_file =
        rule.file.as_deref().map(|file| match read_inside(context.world, context.policies, rule.paths.base(), file) {
            Some(text) => {
                rule.origin.source.quoting(Some(text.trim_start_matches('\u{feff}').trim())).unwrap_or_default()
            }
            None => m::reminder_file_unusable(file),
        });
    let text = Message::lines(rule.origin.source.quoting(rule.message.as_deref()).into_iter().chain(from_file));
    let once = rule.once.then(|| {
        format!("{:?}", (rule.origin.source.file(), rule.paths.lines(), &rule.patterns.0, &rule.message, &rule.file))
    });
    Finding { once, ..Finding::new(GUARD, Action::Remind, text) }
}

/// The files of a project's reminders that cannot be used. They are not looked for while a policy loads.
pub fn unusable_files(policies: &Policies) -> Vec<Problem> {
    let problem = |rule: &Remind| {
        let (file, base) = (rule.file.as_deref()?, rule.paths.base());
        let is_usable = read_inside(&World::new(base, None), policies, base, file).is_some();
        (!is_usable).then(|| Problem::at(&rule.origin, m::reminder_file_unusable(file)))
    };
    let rules = REMINDERS.get(policies.here()).iter();
    rules.filter(|rule| !matches!(rule.origin.source, Source::User(_))).filter_map(problem).collect()
}

/// A policy must not become a way to read a secret, or anything outside its project.
fn read_inside(world: &World, policies: &Policies, base: &Path, file: &str) -> Option<String> {
    let (view, named) = (world.untouched(), base.join(file));
    let path = view.resolve(&named, Links::Follow);
    let is_allowed = path.starts_with(base)
        && !path.iter().any(|part| part == ".git")
        && ![&path, &named].iter().any(|path| is_secret(policies, &view, path));
    let text =
        is_allowed.then(|| crate::platform::files::read_regular(&path, crate::model::limits::FILE_BYTES).ok())??;
    String::from_utf8(text).ok().map(|text| crate::model::credentials::redact(&text))
}

mod m {
    crate::messages! {
        reminder_file_unusable(file) {
            en: "A reminder names {file}, which is missing, secret, outside the project, or not UTF-8 text.",
            ja: "リマインダーに指定された {file} は、存在しないか、秘密ファイルか、プロジェクトの外にあるか、UTF-8 のテキストではありません。",
        }
        change(paths) { en: "change {paths}", ja: "{paths} を変更する" }
        run(commands) { en: "run {commands}", ja: "{commands} を実行する" }
        either(one, other) { en: "{one} or {other}", ja: "{one}ときや {other}" }
        when(deed, advice) { en: "When you {deed}: {advice}", ja: "{deed}とき: {advice}" }
        follow(file) { en: "Follow {file}.", ja: "{file} に従ってください。" }
        file_outside_project(file) { en: "`{file}` is not a path inside the project.", ja: "`{file}` はプロジェクト内のパスではありません。" }
    }
}
