//! The value of `--since`, and times as people read them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::commands::help;

pub fn help() -> &'static str {
    help::text(
        "Only since then: an age such as 30m, 12h or 7d, a time such as 22:00, a date, today or yesterday",
        "この時点以降だけを対象にします。30m、12h、7d などの期間、22:00 などの時刻、日付、today、yesterday を指定できます",
    )
}

/// A clock time means the latest moment at which the clock showed it, and a day means its start.
pub fn parse(text: &str) -> Result<Timestamp, String> {
    start(text.trim(), &ZonedDateTime::now()).ok_or_else(|| m::not_a_time().to_string())
}

fn start(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let at = |moment: DateTime| Some(moment.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let midnight = |day: Date| at(day.to_datetime(Time::midnight()));
    let clock = Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:%S", text));
    match text.to_lowercase().as_str() {
        "today" | "今日" => midnight(now.date()),
        "yesterday" | "昨日" => midnight(now.date().yesterday().ok()?),
        _ if let Ok(clock) = clock => {
            let day = if clock <= now.time() { now.date() } else { now.date().yesterday().ok()? };
            at(day.to_datetime(clock))
        }
        _ if let Ok(age) = text.parse::<Span>() => Some(now.checked_sub(age.abs()).ok()?.timestamp()),
        _ => text.parse().ok().or_else(|| at(text.parse().ok()?)),
    }
}

/// A moment in the user's time zone.
pub fn clock(time: Timestamp, format: &str) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

mod m {
    crate::messages! {
        not_a_time() {
            en: "write an age such as 12h, a time such as 22:00, a date such as 2026-01-31, today or yesterday",
            ja: "12h のような経過時間、22:00 のような時刻、2026-01-31 のような日付、today、yesterday のいずれかを指定してください",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_names_a_moment_in_the_past() {
        let now = jiff::civil::date(2026, 3, 10)
            .at(8, 30, 0, 0)
            .to_zoned_datetime(TimeZone::fixed(jiff::tz::offset(9)))
            .unwrap();
        for (text, expected) in [
            ("12h", "2026-03-09T20:30:00+09:00"),
            ("2d", "2026-03-08T08:30:00+09:00"),
            ("22:00", "2026-03-09T22:00:00+09:00"),
            ("7:15", "2026-03-10T07:15:00+09:00"),
            ("yesterday", "2026-03-09T00:00:00+09:00"),
            ("2026-03-01", "2026-03-01T00:00:00+09:00"),
            ("2026-03-01 21:00", "2026-03-01T21:00:00+09:00"),
        ] {
            assert_eq!(start(text, &now), expected.parse().ok(), "{text}");
        }
        assert_eq!(["25:00", "soon", ""].map(|text| start(text, &now)), [None; 3]);
    }
}
