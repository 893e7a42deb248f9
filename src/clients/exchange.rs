//! One event and its answer: who sent it, and so how each is to be read and written.

use super::client::Client;
use super::list::ALL;
use super::profile::Moment;
use super::protocol::json::Fields;
use crate::model::event::Event;
use crate::model::reply::Reply;

pub struct Exchange<'a> {
    pub sender: &'static dyn Client,
    pub moment: Moment,
    fields: Fields<'a>,
}

impl<'a> Exchange<'a> {
    /// `None` for an event that is no business of monban's. `named` is the client that the registration was written for.
    pub fn open(json: &'a str, named: Option<&'static dyn Client>) -> anyhow::Result<Option<Self>> {
        let fields = Fields::of(json.trim_start_matches('\u{feff}')).map_err(unreadable)?;
        Ok(Self::of(fields, named))
    }

    /// The same for the start of an event that is too large to read. It can be answered, but not read.
    pub fn open_start(json: &'a str, named: Option<&'static dyn Client>) -> Option<Self> {
        Self::of(Fields::of_start(json.trim_start_matches('\u{feff}')), named)
    }

    fn of(fields: Fields<'a>, named: Option<&'static dyn Client>) -> Option<Self> {
        // A denial in another client's format lets the call run, so the event's own marks count for more than the name.
        let may_have_sent = |client: &&dyn Client| {
            named.is_none_or(|named| client.profile().runs_hooks_of.contains(&named.profile().name))
        };
        let recognised = ALL.iter().copied().filter(may_have_sent).find(|client| client.recognises(&fields));
        let sender = recognised.or(named).or(ALL.first().copied())?;
        Some(Self { sender, moment: sender.moment(&fields)?, fields })
    }

    pub fn event(&self) -> anyhow::Result<Event> {
        self.sender.read(&self.fields, self.moment).map_err(unreadable)
    }

    pub fn answer(&self, reply: &Reply) -> Option<String> {
        if *reply == Reply::default() { None } else { self.sender.answer(&self.fields, self.moment, reply) }
    }
}

fn unreadable(cause: anyhow::Error) -> anyhow::Error {
    m::unreadable_event(format!("{cause:#}")).into()
}

mod m {
    crate::messages! {
        unreadable_event(cause) { en: "cannot read the event: {cause}", ja: "イベントを読み取れません: {cause}" }
    }
}
