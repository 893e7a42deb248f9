//! `date`, whose output often ends up in the name of a file.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::options::Options;
use super::process::{Outcome, Process, Status};
use crate::model::value::Value;
use crate::sim::context::inherited_variable;
use crate::sim::world::Stream;

const OPTIONS: Options =
    Options::new("f|file= d|date= r|reference= s|set= v= u|utc|universal I|iso-8601=? rfc-3339= R|rfc-email j n");
/// The conversions that hold the second, so that no earlier run has printed the same.
const WITH_SECONDS: [char; 7] = ['S', 's', 'N', 'T', 'X', 'r', 'c'];

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS)?;
    parsed.values("f").iter().for_each(|file| _ = process.read(file));
    let format = match parsed.operands.iter().find_map(|word| word.strip_prefix('+').map(|rest| word.derive(rest))) {
        Some(format) => format,
        None if parsed.has("I") && parsed.value("I").is_none_or(|precision| *precision == "date") => "%F".into(),
        None if parsed.value("rfc-3339").is_some_and(|precision| *precision == "date") => "%F".into(),
        None => "%c".into(),
    };
    let has_own_zone = process.variable("TZ").as_deref() != inherited_variable("TZ").as_deref();
    let is_now = !parsed.has("f d r s v") && process.elsewhere.is_none();
    let mut conversions = format.split('%').skip(1).map(|rest| rest.trim_start_matches(|c: char| !c.is_alphabetic()));
    let is_utc = parsed.has("u");
    process.stdout = if is_now && conversions.any(|conversion| conversion.starts_with(WITH_SECONDS)) {
        Value::fresh().followed_by("\n").into()
    } else {
        // Finding the time zone is slow, so it waits until something reads the date.
        Stream::deferred(move |_| {
            let today = if is_now && !has_own_zone { formatted_now(&format, is_utc) } else { None };
            Ok(today.unwrap_or_else(|| some_date(&format)).followed_by("\n"))
        })
    };
    Ok(Status::Likely)
}

fn formatted_now(format: &Value, is_utc: bool) -> Option<Value> {
    const LONGEST: usize = 128;
    let format = format.exact().filter(|format| format.len() <= LONGEST)?;
    let now = Timestamp::now().to_zoned_datetime(if is_utc { TimeZone::UTC } else { TimeZone::system() });
    jiff::fmt::strtime::format(format, &now).ok().map(|text| Value::from(text).dated())
}

/// A date that is not worked out. The text before the first conversion is still known.
fn some_date(format: &Value) -> Value {
    let start = format.split('%').next().unwrap_or_default();
    Value::join([&format.derive(start), &Value::unknown_number("$(date …)").dated()], "")
}
