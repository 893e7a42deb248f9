//! Gathers what happened from the log, the backups and the approvals, by session.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use crate::commands::records::here::{Here, has_branch_at};
use crate::guards::checklist;
use crate::model::agent::Agent;
use crate::model::verdict::Decision;
use crate::state::backups::{Backup, Fate, Origin, STASH, SavedFile};
use crate::state::log::{Entry, Line, Noticed};

#[derive(Default, Serialize)]
pub struct Session {
    /// `None` for what was found while no agent was at work.
    #[serde(skip)]
    pub agent: Option<Agent>,
    pub projects: BTreeSet<String>,
    pub from: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Only copies first, and then the latest first.
    pub destroyed: Vec<Destroyed>,
    pub branches: Vec<Branch>,
    pub stopped: Vec<Stopped>,
    /// How often each variable's value was masked.
    pub masked: BTreeMap<String, usize>,
    pub unchecked: Option<String>,
    pub waiting: Vec<Waiting>,
    pub not_covered: Vec<String>,
}

#[derive(Serialize)]
pub struct Destroyed {
    pub time: Timestamp,
    pub call: String,
    pub backup: String,
    /// The command that restores it.
    pub restore: String,
    pub only_copy: bool,
    /// All that was saved is in its place again.
    pub is_back: bool,
    pub files: Vec<File>,
    pub stashes: Vec<String>,
    pub repository: bool,
    pub not_saved: Vec<String>,
}

#[derive(Serialize)]
pub struct File {
    pub path: String,
    pub fate: Fate,
    pub only_copy: bool,
}

#[derive(Serialize)]
pub struct Branch {
    pub time: Timestamp,
    pub call: String,
    pub name: String,
    pub was: String,
    /// `None` if it was deleted.
    pub now: Option<String>,
    pub restore: String,
    /// A branch stands at the former commit again.
    pub is_back: bool,
}

#[derive(Serialize)]
pub struct Stopped {
    pub time: Timestamp,
    pub call: String,
    pub decision: Decision,
    pub guards: Vec<String>,
    pub reason: String,
    pub approved: bool,
    pub times: usize,
}

#[derive(Serialize)]
pub struct Waiting {
    pub time: Timestamp,
    pub call: String,
    pub code: String,
}

impl Session {
    pub fn has_lost_only_copies(&self) -> bool {
        self.destroyed.iter().any(|destroyed| destroyed.only_copy)
    }
}

#[derive(Default)]
struct Sessions(BTreeMap<Option<(String, String)>, Session>);

impl Sessions {
    /// A subagent's doings count for its session.
    fn at(&mut self, agent: Option<&Agent>, project: &Path, time: Timestamp) -> &mut Session {
        let key = agent.map(|agent| (agent.client.as_str().to_owned(), agent.session.clone()));
        let session = self.0.entry(key).or_default();
        session.agent = agent.map(|agent| Agent { subagent: None, ..agent.clone() });
        session.projects.insert(text(project));
        session.from = Some(session.from.map_or(time, |from| from.min(time)));
        session.until = session.until.max(Some(time));
        session
    }
}

/// The sessions that lost only copies come first, and then the latest.
pub fn sessions(since: Timestamp, everywhere: bool, here: &Here) -> Vec<Session> {
    let mut sessions = Sessions::default();
    for backup in here.backups().iter().filter(|backup| backup.time >= since && (everywhere || here.holds(backup))) {
        add_backup(&mut sessions, backup, here);
    }
    for line in here.store.log().lines() {
        if line.entry.time >= since && (everywhere || here.is_in(&line.entry.project)) {
            add_line(&mut sessions, line, here);
        }
    }
    for request in here.store.approvals().waiting() {
        let project = crate::platform::places::checkout_top(&request.folder).unwrap_or(&request.folder);
        if request.granted.is_none()
            && request.time >= since
            && (everywhere || here.is_in(project) || project.starts_with(&here.project))
        {
            let waiting = Waiting { time: request.time, call: request.call, code: request.code };
            sessions.at(Some(&request.agent), project, request.time).waiting.push(waiting);
        }
    }
    let mut sessions: Vec<_> = sessions.0.into_values().collect();
    for session in &mut sessions {
        session.destroyed.sort_by_key(|destroyed| (!destroyed.only_copy, destroyed.is_back));
        session.branches.sort_by_key(|branch| (branch.now.is_some(), branch.time));
    }
    sessions.sort_by_key(|session| std::cmp::Reverse((session.has_lost_only_copies(), session.until)));
    sessions
}

fn add_backup(sessions: &mut Sessions, backup: &Backup, here: &Here) {
    if backup.origin == Origin::Undo || (backup.origin == Origin::BetweenCalls && !backup.holds_a_loss()) {
        return;
    }
    let (call, restore) = (here.call_of(backup), format!("monban undo {}", backup.id));
    let (stashes, others): (Vec<_>, Vec<_>) = backup.refs.iter().partition(|saved| saved.name == STASH);
    // One that is there may never have gone. If it has come back, the log tells of it.
    for saved in others.into_iter().filter(|saved| saved.is_missing()) {
        let (name, was) = (saved.short_name().to_owned(), saved.commit.clone());
        let (call, restore) = (call.clone(), restore.clone());
        let branch = Branch { time: backup.time, call, name, was, now: None, restore, is_back: false };
        sessions.at(backup.agent.as_ref(), &backup.project, backup.time).branches.push(branch);
    }
    let mut files: Vec<_> = backup.files.iter().chain(&backup.staged).filter_map(file).collect();
    files.sort_by_key(|file| !file.only_copy);
    let not_saved: Vec<_> = backup.unsaved.iter().map(|path| text(&path.0)).collect();
    let repository = backup.repository.is_some();
    let only_copy =
        repository || !stashes.is_empty() || !not_saved.is_empty() || files.iter().any(|file| file.only_copy);
    if only_copy || !files.is_empty() {
        let backups = here.store.backups();
        sessions.at(backup.agent.as_ref(), &backup.project, backup.time).destroyed.push(Destroyed {
            time: backup.time,
            call,
            backup: backup.id.clone(),
            restore,
            only_copy,
            is_back: not_saved.is_empty() && !backup.items().any(|item| backups.is_missing(&item)),
            files,
            stashes: stashes.iter().map(|saved| saved.message.clone()).collect(),
            repository,
            not_saved,
        });
    }
}

fn file(saved: &SavedFile) -> Option<File> {
    let fate = match saved.fate {
        Some(Fate::Kept | Fate::Duplicate) => return None,
        Some(fate) => fate,
        // No hook looked after the call, so the file as it is now has to tell.
        None if saved.left.as_ref() == Some(&saved.was) || !saved.has_changed() => return None,
        None if saved.is_gone() => Fate::Deleted,
        None if saved.in_git => Fate::Rewritten,
        None => Fate::Replaced,
    };
    Some(File { path: text(&saved.path), fate, only_copy: fate.is_loss() && !saved.in_git && saved.was.size() > 0 })
}

fn add_line(sessions: &mut Sessions, Line { entry, noticed }: Line, here: &Here) {
    let is_about_checklist = entry.guards.iter().any(|guard| guard == checklist::GUARD.name());
    let is_of_interest = match &noticed {
        None => is_about_checklist || entry.decision.stops(),
        // The backups tell what was destroyed, and whether it is back.
        Some(noticed) => !matches!(noticed, Noticed::Destroyed { .. } | Noticed::Other),
    };
    if !is_of_interest {
        return;
    }
    let session = sessions.at(Some(&entry.agent), &entry.project, entry.time);
    match noticed {
        Some(Noticed::Branch { name, was, now }) => add_branch(session, entry, name, was, now),
        Some(Noticed::Masked { names }) => {
            names.into_iter().for_each(|name| *session.masked.entry(name).or_default() += 1)
        }
        Some(_) => session.not_covered.push(entry.reason),
        None if is_about_checklist => {
            // An agent that was held back may have gone on to tick every item.
            let is_open = !entry.decision.stops() || here.store.sessions().is_held_back(&entry.agent);
            session.unchecked = is_open.then_some(entry.reason);
        }
        None => {
            let call = if entry.call.is_empty() { entry.tool } else { entry.call };
            match session.stopped.iter_mut().find(|known| known.call == call && known.reason == entry.reason) {
                Some(known) if entry.approved => known.approved = true,
                Some(known) => known.times += 1,
                None => {
                    let Entry { time, decision, guards, reason, approved, .. } = entry;
                    session.stopped.push(Stopped { time, call, decision, guards, reason, approved, times: 1 });
                }
            }
        }
    }
}

fn add_branch(session: &mut Session, entry: Entry, name: String, was: String, now: Option<String>) {
    if let Some(known) = session.branches.iter_mut().find(|known| known.name == name && known.was == was) {
        known.now = now;
    } else {
        let short = was.get(..10).unwrap_or(&was);
        let new_name = if now.is_some() { format!("{name}-before") } else { name.clone() };
        let restore = shell_words::join(["git", "branch", &new_name, short]);
        let is_back = has_branch_at(&entry.project, &was);
        session.branches.push(Branch { time: entry.time, call: entry.call, name, was, now, restore, is_back });
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
