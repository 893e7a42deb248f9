//! What is known of each agent: when it began, whether it wrote, what it was told, how it was held back.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::call::agent_key;
use super::folder::Folder;
use crate::model::agent::Agent;
use crate::model::digest::digest;

const DAY: Duration = Duration::from_hours(24);
/// As long as the clients keep a session to resume.
const KEPT: Duration = Duration::from_hours(30 * 24);
const MARKS_KEPT: usize = 1024;
/// A file whose age says when old sessions were last removed.
const TIDIED: &str = "tidied";

pub struct Sessions(pub(super) Folder);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Session {
    started: Option<Timestamp>,
    told: VecDeque<String>,
    blocks: Option<Blocks>,
}

/// Stops that were blocked in a row with no item ticked.
#[derive(Serialize, Deserialize)]
struct Blocks {
    count: u32,
    unchecked: usize,
    continued: bool,
    /// The latest stop, until a second firing for it has been seen.
    stop: Option<String>,
}

/// One attempt of an agent to stop.
#[derive(Clone, Debug)]
pub struct Stop {
    id: Option<String>,
    continued: bool,
}

impl Stop {
    /// `continued` is the event's `stop_hook_active`, and `last_message` its `last_assistant_message`.
    ///
    /// A stop has no id, but the transcript grows between two stops and not between two firings for
    /// one. With no transcript every firing counts, which can only let the agent go sooner.
    pub fn new(continued: bool, last_message: &str, transcript: Option<&Path>) -> Self {
        let length = transcript.and_then(|path| path.metadata().ok()).map(|metadata| metadata.len());
        Self { id: length.map(|length| digest([&format!("{length} {continued}"), last_message])), continued }
    }

    /// For a client that marks a stop itself. Its transcript may lag behind.
    pub fn marked(continued: bool, mark: &str) -> Self {
        Self { id: Some(digest([mark])), continued }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StopCount {
    /// False once the agent is to be let go.
    pub blocks: bool,
    /// The hook has fired for this stop already, and that firing got the same answer.
    pub repeated: bool,
}

impl Sessions {
    /// Notes a SessionStart. The first one counts: resuming and compacting fire it again.
    pub fn start(&self, agent: &Agent) -> io::Result<()> {
        self.0.update(&file_name(&main_agent(agent)), |session: &mut Session| {
            session.started.get_or_insert_with(Timestamp::now);
        })
    }

    /// When the session that `agent` belongs to began.
    pub fn started(&self, agent: &Agent) -> Option<SystemTime> {
        if agent.session.is_empty() {
            return None;
        }
        self.0.read::<Session>(&file_name(&main_agent(agent)))?.started?.try_into().ok()
    }

    /// Notes that `agent` wrote a file. What a subagent writes, it writes for its parent too.
    pub fn note_write(&self, agent: &Agent) -> io::Result<()> {
        if !self.wrote(agent) {
            for writer in [&main_agent(agent), agent] {
                self.0.open(&write_mark(writer), |options| options.write(true))?;
            }
        }
        Ok(())
    }

    pub fn wrote(&self, agent: &Agent) -> bool {
        self.0.holds(&write_mark(agent))
    }

    /// True the first time that it is asked about `subject` for this agent.
    pub fn tell_once(&self, agent: &Agent, subject: &str) -> io::Result<bool> {
        let mark = digest([subject]);
        self.0.update(&file_name(agent), |session: &mut Session| {
            let is_news = !session.told.contains(&mark);
            if is_news {
                session.told.push_front(mark);
                session.told.truncate(MARKS_KEPT);
            }
            is_news
        })
    }

    /// Keeps a text for the model until the call is over.
    pub fn hold(&self, call: &super::Call, text: &str) -> io::Result<()> {
        self.0.replace(&held_name(call), text.as_bytes())
    }

    /// Of two firings for one call, the one that removes the text gets it.
    pub fn take_held(&self, call: &super::Call) -> Option<String> {
        let text = self.0.bytes(&held_name(call)).ok()?;
        std::fs::remove_file(self.0.path(&held_name(call)).ok()?).ok()?;
        String::from_utf8(text).ok()
    }

    /// After compaction, the agent no longer knows what it was told.
    pub fn forget_told(&self, agent: &Agent) -> io::Result<()> {
        self.change_if_known(agent, |session| session.told.clear())
    }

    /// Counts a stop with `unchecked` items left, and says whether to block it. Fewer items than last time, or a
    /// new turn, start the count again.
    pub fn count_stop(&self, agent: &Agent, stop: &Stop, unchecked: usize, max_blocks: u32) -> io::Result<StopCount> {
        self.0.update(&file_name(agent), |session: &mut Session| {
            let (count, repeated) = match session.blocks.take() {
                Some(row) if row.stop.is_some() && row.stop == stop.id && row.unchecked == unchecked => {
                    (row.count, true)
                }
                Some(row) if row.count > max_blocks || unchecked < row.unchecked => (1, false),
                Some(row) if row.continued && !stop.continued => (1, false),
                Some(row) => (row.count.saturating_add(1), false),
                None => (1, false),
            };
            // Only one repeat is excused, so the count rises even if the transcript does not.
            let id = if repeated { None } else { stop.id.clone() };
            session.blocks = Some(Blocks { count, unchecked, continued: stop.continued, stop: id });
            StopCount { blocks: count <= max_blocks, repeated }
        })
    }

    /// Whether the agent's last stop was blocked, or let through with items still unchecked.
    pub fn is_held_back(&self, agent: &Agent) -> bool {
        self.0.read::<Session>(&file_name(agent)).is_some_and(|session| session.blocks.is_some())
    }

    /// Ends a row of blocks, because nothing is left unchecked.
    pub fn end_blocks(&self, agent: &Agent) -> io::Result<()> {
        self.change_if_known(agent, |session| session.blocks = None)
    }

    /// Removes what is left of old sessions, at most once a day. False if that was not due.
    pub fn tidy(&self) -> io::Result<bool> {
        if self.0.holds(TIDIED) && !self.0.is_older(TIDIED, DAY) {
            return Ok(false);
        }
        self.0.replace(TIDIED, b"")?;
        let mut old = self.0.names().into_iter().filter(|name| self.0.is_older(name, KEPT));
        old.try_for_each(|name| self.0.remove(&name)).map(|()| true)
    }

    fn change_if_known(&self, agent: &Agent, change: impl FnOnce(&mut Session)) -> io::Result<()> {
        let name = file_name(agent);
        if self.0.holds(&name) { self.0.update(&name, change) } else { Ok(()) }
    }
}

fn main_agent(agent: &Agent) -> Agent {
    Agent { subagent: None, ..agent.clone() }
}

fn file_name(agent: &Agent) -> String {
    format!("{}.json", agent_key(agent))
}

fn held_name(call: &super::Call) -> String {
    format!("{}.held", digest([&agent_key(call.agent), call.digest()]))
}

fn write_mark(agent: &Agent) -> String {
    format!("{}.wrote", agent_key(agent))
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;
    use crate::model::agent::ClientName;
    use crate::state::Store;

    fn agent(subagent: Option<&str>) -> Agent {
        Agent { client: ClientName::new("any"), session: "../s".into(), subagent: subagent.map(Into::into) }
    }

    #[test]
    fn the_first_start_counts_for_subagents_too() {
        let folder = tempfile::tempdir().unwrap();
        let sessions = Store::at(folder.path()).sessions();
        assert_eq!(sessions.started(&agent(None)), None);
        sessions.start(&agent(None)).unwrap();
        let first = sessions.started(&agent(None)).unwrap();
        sessions.start(&agent(None)).unwrap();
        assert_eq!(sessions.started(&agent(Some("a"))), Some(first));
    }

    #[test]
    fn a_subagent_writes_for_its_parent_but_not_for_its_siblings() {
        let folder = tempfile::tempdir().unwrap();
        let sessions = Store::at(folder.path()).sessions();
        sessions.note_write(&agent(Some("a"))).unwrap();
        assert_eq!([Some("a"), None, Some("b")].map(|name| sessions.wrote(&agent(name))), [true, true, false]);
    }

    #[test]
    fn each_agent_is_told_once_until_it_forgets() {
        let folder = tempfile::tempdir().unwrap();
        let sessions = Store::at(folder.path()).sessions();
        let tell = |name| sessions.tell_once(&agent(name), "rule").unwrap();
        assert_eq!([None, None, Some("a")].map(tell), [true, false, true]);
        sessions.forget_told(&agent(None)).unwrap();
        assert_eq!([None, Some("a")].map(tell), [true, false]);
    }

    /// Each stop is its id (`-` for none), `+` if it follows a block, and the items left.
    #[test]
    fn blocks_in_a_row_are_bounded() {
        for (stops, expected) in [
            ("-.5 -+5 -+5 -+5 -.5", "BBB.B"),
            ("-.5 -.5 -.5 -.5", "BBB."),
            ("-.5 -+5 -+4 -+4 -+4 -+4", "BBBBB."),
            ("-.5 -+6 -+7 -+8", "BBB."),
            ("-.5 -+5 -.5 -+5 -+5 -+5", "BBBBB."),
            ("a.5 a.5 b+5 b+5 c+5 c+5 d+5 d+5 e.5", "BBBBBB..B"),
            ("a+5 a+5 a+5 a+5 a+5 a+5 a+5", "BBBBBB."),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let sessions = Store::at(folder.path()).sessions();
            let rule = |text: &str| {
                let stop =
                    Stop { id: Some(text[..1].to_owned()).filter(|id| id != "-"), continued: &text[1..2] == "+" };
                let count = sessions.count_stop(&agent(None), &stop, text[2..].parse().unwrap(), 3).unwrap();
                if count.blocks { 'B' } else { '.' }
            };
            assert_eq!(stops.split(' ').map(rule).collect::<String>(), expected, "{stops}");
        }
    }

    #[test]
    fn only_old_sessions_are_tidied_away() {
        let folder = tempfile::tempdir().unwrap();
        let sessions = Store::at(folder.path()).sessions();
        sessions.note_write(&agent(Some("old"))).unwrap();
        let mark = File::open(sessions.0.path(&write_mark(&agent(Some("old")))).unwrap()).unwrap();
        mark.set_modified(SystemTime::now() - KEPT - DAY).unwrap();
        sessions.tidy().unwrap();
        assert_eq!([Some("old"), None].map(|name| sessions.wrote(&agent(name))), [false, true]);
    }
}
