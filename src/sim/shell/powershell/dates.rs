//! Dates, which choose old files and end up in the names of new ones.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::object::Object;
use crate::model::value::Value;

pub fn now() -> Object {
    Object::Date(Timestamp::now().as_second())
}

pub fn method(date: i64, name: &str, arguments: &[Object]) -> Object {
    let later = |unit: i64| Some(Object::Date(date.checked_add(arguments.first()?.number()?.checked_mul(unit)?)?));
    let result = match (name, arguments) {
        ("addseconds", _) => later(1),
        ("addminutes", _) => later(60),
        ("addhours", _) => later(3600),
        ("adddays", _) => later(86_400),
        ("tostring", [style, ..]) => Some(format(date, &style.text()).into()),
        _ => None,
    };
    result.unwrap_or_else(|| Object::unknown("(Get-Date)"))
}

/// A date in a .NET format such as `yyyy-MM-dd`. One with seconds is a name that no earlier run has made.
pub fn format(date: i64, style: &Value) -> Value {
    const FIELDS: [(&str, &str); 6] =
        [("yyyy", "%Y"), ("yy", "%y"), ("MM", "%m"), ("dd", "%d"), ("HH", "%H"), ("mm", "%M")];
    if style.contains('s') || *style == "o" || style.eq_ignore_ascii_case("FileDateTime") {
        return Value::fresh();
    }
    let formatted = || {
        let without_fields = FIELDS.iter().fold(style.exact()?.to_owned(), |rest, (field, _)| rest.replace(field, ""));
        if !without_fields.chars().all(|c| "-_.:/ T".contains(c)) {
            return None;
        }
        let conversions = FIELDS.iter().fold(style.to_string(), |rest, (field, same)| rest.replace(field, same));
        let time = Timestamp::from_second(date).ok()?.to_zoned_datetime(TimeZone::system());
        jiff::fmt::strtime::format(conversions, &time).ok()
    };
    formatted().map_or_else(|| Value::unknown_number("(Get-Date)"), |text| Value::from(text).dated())
}
