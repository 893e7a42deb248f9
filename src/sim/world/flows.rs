//! Where text that may be secret comes from, which filters it passes, and where it ends up.
//!
//! Each filter that reads a file, and each secret store, gets a mark, which its output carries from then on. Only
//! marked text is noted here, and nothing is read until a guard has found that the source is secret.

use std::path::{Path, PathBuf};

use super::disk::World;
use super::stream::Stream;
use crate::model::marks::Marks;
use crate::model::value::Value;

/// Filters leave the remaining marks to secret stores. A file that is read past this is taken to be shown whole.
const MOST_FILTERS: usize = Marks::NUMBERED - 16;

#[derive(Default)]
pub struct Flows {
    filters: Vec<Filtering>,
    stores: usize,
    pub arrivals: Vec<Arrival>,
    pub ending: Ending,
}

/// One run of a filter on marked text.
struct Filtering {
    mark: Marks,
    input: Stream,
    output: Stream,
    encodes: bool,
}

pub struct Arrival {
    pub text: Stream,
    pub at: Sink,
    /// How many steps the call had taken by then.
    pub after_steps: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sink {
    /// The output of the call.
    Model,
    File(PathBuf),
    /// The input or the arguments of a program that is no filter.
    Program,
    /// A variable that the programs of the call inherit.
    Environment,
    /// `/dev/null`, a count or a checksum.
    Nowhere,
}

/// The exit status of the whole call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    #[default]
    Succeeds,
    /// It depends on a program.
    Open,
    /// At least one way through the call is sure to fail.
    MayFail,
}

/// A text that may show in an arrival.
pub struct Glimpse {
    /// `None` if it is too large to read.
    pub text: Option<Value>,
    /// It shows in another form, such as Base64.
    pub is_encoded: bool,
}

impl Flows {
    pub fn mark_for_store(&mut self) -> Marks {
        self.stores += 1;
        Marks::numbered(MOST_FILTERS + self.stores - 1)
    }

    /// Notes that a filter made `output` from `input`, and gives the filter's mark while there is one left.
    pub fn filter(&mut self, input: Stream, output: &mut Stream, encodes: bool) -> Option<Marks> {
        let mark = (self.filters.len() < MOST_FILTERS).then(|| Marks::numbered(self.filters.len()));
        output.mark(input.marks() | mark.unwrap_or_default());
        self.filters.extend(mark.map(|mark| Filtering { mark, input, output: output.clone(), encodes }));
        mark
    }

    pub fn allow_for_failure(&mut self) {
        self.ending = Ending::MayFail;
    }

    pub fn arrivals_with(&self, marks: Marks) -> impl Iterator<Item = &Arrival> {
        self.arrivals.iter().filter(move |arrival| arrival.text.marks().has_any(marks))
    }

    /// The text of a stream, and what went into each filter before it whose work is not known.
    pub fn sources(&self, world: &World, text: &Stream) -> Vec<Value> {
        let arrival = Arrival { text: text.clone(), at: Sink::Program, after_steps: 0 };
        self.glimpses(world, &arrival, text.marks()).into_iter().filter_map(|glimpse| glimpse.text).collect()
    }

    /// The text that arrives, and the input of each filter on the way from `source` whose work is not known.
    pub fn glimpses(&self, world: &World, arrival: &Arrival, source: Marks) -> Vec<Glimpse> {
        let text = arrival.text.read(world).ok();
        let is_known = text.as_ref().is_some_and(Value::is_known);
        let on_the_way = || {
            let has_passed = |filter: &&Filtering| {
                arrival.text.marks().has_any(filter.mark) && filter.output.marks().has_any(source)
            };
            self.filters.iter().filter(has_passed)
        };
        let is_opaque = |filter: &&Filtering| {
            filter.encodes || !(is_known || filter.output.read(world).is_ok_and(|output| output.is_known()))
        };
        let is_encoded = on_the_way().any(|filter| filter.encodes);
        let inputs =
            on_the_way().filter(is_opaque).map(|filter| Glimpse { text: filter.input.read(world).ok(), is_encoded });
        [Glimpse { text, is_encoded: false }].into_iter().chain(inputs).collect()
    }
}

/// What `env` prints. It is an estimate, since the agent's shell may have more variables than the hook.
pub fn environment_listing(variables: impl Fn() -> Vec<(String, Value)> + 'static, end: &'static str) -> Stream {
    let mut listing = Stream::deferred(move |_| {
        let lines = variables().into_iter().map(|(name, value)| value.after(&format!("{name}=")).followed_by(end));
        Ok(Value::join(&lines.collect::<Vec<_>>(), "").estimated())
    });
    listing.mark(Marks::ENVIRONMENT);
    listing
}

pub fn inherited_variables() -> Vec<(String, Value)> {
    std::env::vars_os()
        .map(|(name, value)| (name.to_string_lossy().into_owned(), Value::from_bytes(value.as_encoded_bytes())))
        .collect()
}

/// The text of `/proc/self/environ`, which is taken for that of any other process too.
pub fn process_environment(path: &Path) -> Option<Stream> {
    (path.starts_with("/proc") && path.ends_with("environ")).then(|| environment_listing(inherited_variables, "\0"))
}
