//! The report as text. Lost only copies are all listed; of everything else, a few and a count.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use jiff::Timestamp;

use super::gather::{Branch, Destroyed, Session, Stopped};
use crate::commands::records::here::{Here, brief};
use crate::commands::records::{shared_messages as shared, since};
use crate::commands::terminal::{BAD, BOLD, CAUTION, DIM};
use crate::model::message::{Message, printable, shortened};
use crate::state::backups::Fate;

const SHOWN: usize = 8;

/// How many items of a list are shown, and the command that lists the rest.
#[derive(Clone, Copy)]
struct Cut(usize, &'static str);

const WHOLE: Cut = Cut(usize::MAX, "");
const LOGGED: Cut = Cut(SHOWN, "monban log --here");
const WAITING: Cut = Cut(SHOWN, "monban approve");
const CHANGES: Cut = Cut(3, "monban undo --list");

pub fn report(out: &mut impl Write, sessions: &[Session], start: Timestamp, here: &Here) -> io::Result<()> {
    let start = since::clock(start, "%Y-%m-%d %H:%M");
    if sessions.is_empty() {
        return writeln!(out, "{}", here.say(m::quiet(start)));
    }
    writeln!(out, "{DIM}{}{DIM:#}", here.say(m::since(start)))?;
    sessions.iter().try_for_each(|session| Printer { out: &mut *out, here }.session(session))
}

struct Printer<'a, W> {
    out: &'a mut W,
    here: &'a Here,
}

impl<W: Write> Printer<'_, W> {
    fn session(&mut self, session: &Session) -> io::Result<()> {
        let here = self.here;
        let who = session.agent.as_ref().map_or_else(m::no_session, |agent| agent.describe());
        let projects = Message::list(session.projects.iter().map(|project| here.world.shown(Path::new(project))));
        let [from, until] = [(session.from, "%m-%d %H:%M"), (session.until, "%H:%M")]
            .map(|(time, format)| since::clock(time.unwrap_or_default(), format));
        writeln!(self.out, "\n{BOLD}{}{BOLD:#}  {DIM}{}, {from} – {until}{DIM:#}", here.say(who), here.say(projects))?;

        let (lost, changed): (Vec<_>, Vec<_>) = session.destroyed.iter().partition(|destroyed| destroyed.only_copy);
        self.section(BAD, m::only_copies(), &lost, WHOLE, |printer, destroyed| printer.destroyed(destroyed))?;
        self.section(CAUTION, m::branches(), &session.branches, LOGGED, Self::branch)?;
        let (mut waiting, mut stopped) = (Vec::new(), Vec::from_iter(&session.stopped));
        for request in &session.waiting {
            let stop = stopped.iter().position(|stop| stop.call == request.call).map(|at| stopped.remove(at));
            waiting.push((request, stop));
        }
        self.section(CAUTION, m::waiting(), &waiting, WAITING, |printer, (request, stop)| {
            let call = stop.map_or_else(|| brief(&request.call), |stop| printer.describe(stop));
            printer.line(request.time, &format!("{call}  →  {BOLD}monban approve {}{BOLD:#}", request.code))
        })?;
        self.section(CAUTION, m::stopped(), &stopped, LOGGED, |printer, stop| {
            printer.line(stop.time, &printer.describe(stop))
        })?;
        self.section(CAUTION, m::unchecked(), session.unchecked.as_slice(), WHOLE, |printer, text| {
            let items = text.lines().filter(|line| line.starts_with('-'));
            items.into_iter().try_for_each(|line| writeln!(printer.out, "    {}", printable(line)))
        })?;
        self.section(BOLD, m::changed(), &changed, CHANGES, |printer, destroyed| printer.destroyed(destroyed))?;
        if !session.masked.is_empty() {
            let names = session.masked.iter().map(|(name, times)| format!("{name}{}", repeats(*times)));
            writeln!(self.out, "  {BOLD}{}{BOLD:#} {}", here.say(m::masked()), here.say(Message::list(names)))?;
        }
        session.not_covered.iter().try_for_each(|text| writeln!(self.out, "  {}", printable(text)))
    }

    fn section<T>(
        &mut self,
        style: Style,
        title: Message,
        items: &[T],
        Cut(most, command): Cut,
        print: impl Fn(&mut Self, &T) -> io::Result<()>,
    ) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "  {style}{}{style:#}", self.here.say(title))?;
        items.iter().take(most).try_for_each(|item| print(self, item))?;
        if items.len() > most {
            writeln!(self.out, "    {DIM}{}{DIM:#}", self.here.say(m::more(items.len() - most, command)))?;
        }
        Ok(())
    }

    fn line(&mut self, time: Timestamp, text: &str) -> io::Result<()> {
        writeln!(self.out, "    {DIM}{}{DIM:#}  {text}", since::clock(time, "%H:%M"))
    }

    fn detail(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "           {text}")
    }

    fn destroyed(&mut self, destroyed: &Destroyed) -> io::Result<()> {
        let here = self.here;
        let listed = |paths: Vec<&String>| {
            (!paths.is_empty()).then(|| here.world.listed(&Vec::from_iter(paths.into_iter().map(PathBuf::from))))
        };
        let with = |only_copy: bool, fate: Fate| {
            let files = destroyed.files.iter().filter(|file| file.fate == fate && file.only_copy == only_copy);
            listed(files.map(|file| &file.path).collect()).map(|files| fate.describe(files))
        };
        let fates = [Fate::Deleted, Fate::Emptied, Fate::Reverted, Fate::Replaced, Fate::Rewritten];
        let parts = (destroyed.repository.then(m::repository).into_iter())
            .chain(fates.into_iter().filter_map(|fate| with(true, fate)))
            .chain(destroyed.stashes.iter().take(SHOWN).map(|title| m::stash(shortened(title, 60))))
            .chain(listed(destroyed.not_saved.iter().collect()).map(m::not_saved))
            .chain(fates.into_iter().filter_map(|fate| with(false, fate)));
        self.line(destroyed.time, &brief(&destroyed.call))?;
        let next = if destroyed.is_back { here.say(m::is_back(&destroyed.backup)) } else { destroyed.restore.clone() };
        self.detail(&format!("{}  →  {BOLD}{next}{BOLD:#}", here.say(Message::clauses(parts))))
    }

    fn branch(&mut self, branch: &Branch) -> io::Result<()> {
        let short = |commit: &str| commit.get(..10).unwrap_or(commit).to_owned();
        let what = match &branch.now {
            Some(now) => m::moved(&branch.name, short(&branch.was), short(now)),
            None => m::deleted(&branch.name, short(&branch.was)),
        };
        let next = if branch.is_back { self.here.say(m::has_branch()) } else { printable(&branch.restore) };
        self.line(branch.time, &format!("{}  →  {BOLD}{next}{BOLD:#}", self.here.say(what)))
    }

    fn describe(&self, stopped: &Stopped) -> String {
        let approved =
            if stopped.approved { format!(" ({})", self.here.say(shared::approved())) } else { String::new() };
        let (decision, guards) = (stopped.decision.name(), printable(&stopped.guards.join(", ")));
        format!("{}  {DIM}{decision} [{guards}]{}{approved}{DIM:#}", brief(&stopped.call), repeats(stopped.times))
    }
}

fn repeats(times: usize) -> String {
    if times > 1 { format!(" ×{times}") } else { String::new() }
}

mod m {
    crate::messages! {
        quiet(start) { en: "Nothing was stopped, destroyed or masked since {start}.", ja: "{start} 以降、止めた呼び出しも、失われた作業も、マスクした秘密もありません。" }
        since(start) { en: "Since {start}", ja: "{start} 以降" }
        no_session() { en: "Outside any session", ja: "セッション外" }
        only_copies() { en: "Only copies destroyed", ja: "失われた、ほかに控えのない作業" }
        branches() { en: "Branches deleted or moved", ja: "削除または移動されたブランチ" }
        waiting() { en: "Stopped, and waiting for approval", ja: "止めた呼び出し（承認待ち）" }
        stopped() { en: "Stopped", ja: "止めた呼び出し" }
        unchecked() { en: "Unchecked items", ja: "未完了の項目" }
        changed() { en: "Other changes, with the earlier version saved", ja: "その他の変更（変更前の内容を保存済み）" }
        masked() { en: "Secrets masked:", ja: "マスクした秘密:" }
        more(count, command) { en: "and {count} more, which `{command}` lists", ja: "ほか {count} 件（`{command}` で確認できます）" }
        repository() { en: "the repository (.git) destroyed", ja: "リポジトリ（.git）を破壊" }
        stash(title) { en: "the stash \"{title}\" dropped", ja: "stash「{title}」を削除" }
        not_saved(files) { en: "not saved: {files}", ja: "未保存: {files}" }
        is_back(id) { en: "back in place (backup {id})", ja: "復元済み（バックアップ {id}）" }
        has_branch() { en: "a branch is at that commit again", ja: "そのコミットを指すブランチがあります" }
        deleted(name, was) { en: "{name} deleted, was at {was}", ja: "{name} を削除（元のコミットは {was}）" }
        moved(name, was, now) { en: "{name} moved from {was} to {now}", ja: "{name} を {was} から {now} に移動" }
    }
}
