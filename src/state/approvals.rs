//! Calls that wait for the user, and the ones that the user has let through once.
//!
//! Older releases rewrite this file and drop what they do not know, so a request gains no fields and names no guard.
//! The rest is in [`super::stops`].

use std::io;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::call::{Call, Stamp};
use super::digest;
use super::folder::Folder;
use super::record;
use crate::model::agent::Agent;

pub const VALID_FOR: SignedDuration = SignedDuration::from_mins(10);
/// An unattended run may be looked at only the next morning.
const WAITS_FOR: SignedDuration = SignedDuration::from_hours(24);
const KEPT: usize = 64;
const SHOWN_CHARS: usize = 4000;
const FILE: &str = "requests.json";

pub struct Approvals(pub(super) Folder);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub code: String,
    pub time: Timestamp,
    pub agent: Agent,
    #[serde(with = "record::exact_path")]
    pub folder: PathBuf,
    pub tool: String,
    pub call: String,
    pub reason: String,
    pub granted: Option<Timestamp>,
    digest: String,
    is_used: bool,
    used_by: Option<Stamp>,
}

#[derive(Default, Serialize, Deserialize)]
struct Requests {
    requests: Vec<Request>,
}

impl Request {
    pub fn is_cut_short(&self) -> bool {
        self.call.chars().count() > SHOWN_CHARS
    }

    fn is_current(&self) -> bool {
        let (since, lasts) = self.granted.map_or((self.time, WAITS_FOR), |granted| (granted, VALID_FOR));
        Timestamp::now().duration_since(since) < lasts
    }

    fn lets_through(&self, call: &Call) -> bool {
        let is_for_it = if self.is_used { call.repeats(self.used_by.as_ref()) } else { self.digest == call.digest() };
        self.granted.is_some() && self.is_current() && is_for_it
    }
}

impl Approvals {
    fn all(&self) -> Vec<Request> {
        self.0.read::<Requests>(FILE).unwrap_or_default().requests
    }

    /// Notes that a call waits, and gives its code. The same call keeps its code until that is used.
    pub fn request(&self, call: &Call, reason: &str) -> io::Result<String> {
        let (time, summary) = (Timestamp::now(), call.summary(SHOWN_CHARS));
        self.0.update(FILE, |Requests { requests }| {
            requests.retain(Request::is_current);
            let earlier =
                requests.extract_if(.., |request| request.digest == call.digest() && request.granted.is_none()).last();
            let mut unused = (0_u32..).map(|attempt| code(&digest([call.digest(), &format!("{time} {attempt}")])));
            let new = || unused.find(|code| requests.iter().all(|request| request.code != *code));
            let code = earlier.map(|request| request.code).or_else(new).unwrap_or_default();
            requests.drain(..requests.len().saturating_sub(KEPT - 1));
            requests.push(Request {
                code: code.clone(),
                time,
                agent: call.agent.clone(),
                folder: call.folder.to_owned(),
                tool: call.tool.to_owned(),
                call: summary,
                reason: reason.to_owned(),
                granted: None,
                digest: call.digest().to_owned(),
                is_used: false,
                used_by: None,
            });
            code
        })
    }

    /// The calls that have not run, oldest first.
    pub fn waiting(&self) -> Vec<Request> {
        self.all().into_iter().filter(|request| request.is_current() && !request.is_used).collect()
    }

    /// False if no such call is waiting any more.
    pub fn grant(&self, code: &str) -> io::Result<bool> {
        self.0.update(FILE, |Requests { requests }| {
            let request =
                requests.iter_mut().find(|request| request.code == code && request.is_current() && !request.is_used);
            request.map(|request| request.granted = Some(Timestamp::now())).is_some()
        })
    }

    /// Takes a call off the list without letting it through.
    pub fn withdraw(&self, code: &str) -> io::Result<()> {
        self.0.update(FILE, |Requests { requests }| requests.retain(|request| request.code != code))
    }

    /// The codes under which the user has approved this call.
    pub fn granted_codes(&self, call: &Call) -> Vec<String> {
        self.all().into_iter().filter(|request| request.lets_through(call)).map(|request| request.code).collect()
    }

    /// Uses up every approval of this call. Of hooks that race for one, only those of one call get it.
    pub fn take(&self, call: &Call) -> bool {
        let take = |Requests { requests }: &mut Requests| {
            let mut is_taken = false;
            for request in requests.iter_mut().filter(|request| request.lets_through(call)) {
                if !std::mem::replace(&mut request.is_used, true) {
                    request.used_by = call.stamp();
                }
                is_taken = true;
            }
            is_taken
        };
        self.0.update(FILE, take).unwrap_or(false)
    }
}

/// Six characters, with none that is easily misread.
fn code(digest: &str) -> String {
    let letters = b"acdefhjkmnprtwxy";
    digest
        .chars()
        .take(6)
        .filter_map(|digit| letters.get(digit.to_digit(16)? as usize))
        .map(|&letter| char::from(letter))
        .collect()
}
