//! The cmdlets that choose, sort, change and show the objects of a pipeline.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::call::{Call, Cmdlet, Outcome};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::powershell::object::Object;
use crate::sim::shell::powershell::operators::order;
use crate::sim::shell::powershell::syntax::Operator;
use crate::sim::world::Sink;

#[rustfmt::skip]
const COMPARISONS: &[&str] = &[
    "eq", "ne", "lt", "le", "gt", "ge", "like", "notlike", "match", "notmatch", "contains", "notcontains", "in", "notin", "is", "isnot",
    "ceq", "cne", "clike", "cnotlike", "cmatch", "cnotmatch", "not",
];
const INPUT: &[&str] = &["inputobject"];

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("ForEach-Object", &["%", "foreach"], for_each).taking(
        &["process"],
        &["begin", "end", "parallel", "membername", "argumentlist", "inputobject", "throttlelimit", "timeoutseconds"],
        &["asjob"],
    ),
    Cmdlet::new("Where-Object", &["?", "where"], where_object).taking(
        &["property", "value"],
        &["filterscript", "inputobject"],
        COMPARISONS,
    ),
    Cmdlet::new("Select-Object", &["select"], select_object).taking(
        &["property"],
        &["first", "last", "skip", "skiplast", "index", "expandproperty", "excludeproperty", "inputobject"],
        &["unique", "wait"],
    ),
    Cmdlet::new("Format-Table", &["ft", "Format-List", "fl", "Format-Wide", "fw"], select_object).taking(
        &["property"],
        &["groupby", "column", "inputobject"],
        &["autosize", "wrap", "hidetableheaders", "force"],
    ),
    Cmdlet::new("Sort-Object", &["sort"], sort_object).taking(
        &["property"],
        &["top", "bottom", "inputobject"],
        &["descending", "unique"],
    ),
    Cmdlet::new("Group-Object", &["group"], group_object).taking(
        &["property"],
        &["inputobject", "culture"],
        &["noelement", "ashashtable", "asstring", "casesensitive"],
    ),
    Cmdlet::new("Get-Random", &["Get-SecureRandom"], get_random).taking(
        &["maximum"],
        &["inputobject", "minimum", "count", "setseed"],
        &["shuffle"],
    ),
    Cmdlet::new("Measure-Object", &["measure"], measure_object).taking(
        &["property"],
        &[],
        &["maximum", "minimum", "allstats"],
    ),
    Cmdlet::new("Write-Output", &["echo", "write"], write_output).taking(INPUT, &[], &["noenumerate"]),
    Cmdlet::new(
        "Write-Host",
        &["Write-Warning", "Write-Verbose", "Write-Debug", "Write-Information", "Write-Progress"],
        show,
    )
    .taking(&[], &["foregroundcolor", "backgroundcolor", "separator"], &["nonewline"]),
    Cmdlet::new("Write-Error", &[], |call| show(call).map(|_| Status::Failure)),
    Cmdlet::new("Out-Host", &["oh", "Out-Default"], show),
    Cmdlet::new("Out-Null", &[], out_null),
    Cmdlet::new("Out-String", &[], out_string).taking(&[], &["inputobject", "width"], &["stream", "nonewline"]),
];

fn for_each(call: &mut Call) -> Outcome {
    let is_piped = call.input.is_some() || call.bound.get("inputobject").is_some();
    let items = if is_piped { call.objects()? } else { vec![Object::Null] };
    let main = ["process", "parallel", "membername"].iter().filter_map(|name| call.bound.get(name));
    let given: Vec<_> = main.chain(&call.bound.rest).flat_map(Object::leaves).collect();
    let (mut first, mut each, mut last) = (call.bound.get("begin").cloned(), &*given, call.bound.get("end").cloned());
    if let [Object::Text(member), arguments @ ..] = each {
        let arguments = call.bound.get("argumentlist").map_or_else(|| arguments.to_vec(), Object::leaves);
        return for_each_member(call, &items, member, &arguments);
    }
    // Of several blocks, the first begins and the last of three or more ends.
    if let ([begin, rest @ ..], None) = (each, &first)
        && !rest.is_empty()
    {
        (first, each) = (Some(begin.clone()), rest);
    }
    if let ([rest @ .., end], None) = (each, &last)
        && !rest.is_empty()
    {
        (last, each) = (Some(end.clone()), rest);
    }
    for (blocks, items) in [(first.as_slice(), &[Object::Null][..]), (each, &items), (last.as_slice(), &[Object::Null])]
    {
        for block in blocks {
            if let Object::Block(block) = block {
                call.shell.run_for_each(call.state, block, items)?;
            }
        }
    }
    Ok(Status::Likely)
}

/// `ForEach-Object Name`, where the member may also be a method.
fn for_each_member(call: &mut Call, items: &[Object], member: &Value, arguments: &[Object]) -> Outcome {
    let name = member.to_lowercase();
    let is_method = !arguments.is_empty()
        || !member.is_known()
        || name == "delete"
        || name.starts_with("trim")
        || name.starts_with("to");
    for item in items {
        let result = match is_method {
            true => call.shell.method(call.state, item, &name, arguments)?,
            false => call.shell.property(call.state, item, &name)?,
        };
        call.emit(result)?;
    }
    Ok(Status::Success)
}

/// What a property's name or a script block gives for one object.
fn value_for(call: &mut Call, item: &Object, key: &Object) -> Result<Object, Limit> {
    match key.entry("Expression").or(key.entry("e")).unwrap_or(key) {
        Object::Block(block) => call.shell.result_for(call.state, block, item),
        name => call.shell.property(call.state, item, &name.text().to_lowercase()),
    }
}

fn where_object(call: &mut Call) -> Outcome {
    let items = call.objects()?;
    let test = call.bound.get("filterscript").or(call.bound.get("property")).cloned().unwrap_or(Object::Null);
    let operator = COMPARISONS.iter().find(|name| call.has(name)).and_then(|name| Operator::named(name));
    let (wanted, is_negated) = (call.bound.get("value").cloned().unwrap_or(Object::Null), call.has("not"));
    let is_inert = !matches!(&test, Object::Block(block) if !block.is_inert);
    let kept = call.shell.filter(call.state, &items, is_inert, |shell, state, item| {
        let value = match &test {
            Object::Block(block) => return shell.result_for(state, block, item),
            name => shell.property(state, item, &name.text().to_lowercase())?,
        };
        match operator {
            Some(operator) => shell.operate(state, operator, &value, &wanted),
            None => Ok(value.truth().map(|holds| holds != is_negated).into()),
        }
    })?;
    call.emit_all(kept)
}

fn select_object(call: &mut Call) -> Outcome {
    if call.is_only_shown
        && call
            .input
            .iter()
            .flatten()
            .all(|object| object.text().marks().is_empty() && !matches!(object, Object::Table(_)))
    {
        return Ok(Status::Success);
    }
    let mut items = call.objects()?;
    let count = |name| call.bound.get(name).map(|count| count.number().and_then(|count| usize::try_from(count).ok()));
    let counts = ["skip", "skiplast", "first", "last"].map(count);
    // In a list that is in doubt, any member may be the first.
    if items.iter().any(Object::is_doubt)
        || counts.contains(&Some(None))
        || call.has("unique")
        || call.bound.get("index").is_some()
    {
        items.push(Object::Doubt);
    } else {
        let [skip, skip_last, first, last] = counts.map(Option::flatten);
        items.drain(..skip.unwrap_or(0).min(items.len()));
        items.truncate(items.len().saturating_sub(skip_last.unwrap_or(0)));
        if first.or(last).is_some() {
            let start = first.unwrap_or(0).min(items.len());
            items.drain(start..items.len().saturating_sub(last.unwrap_or(0)).max(start));
        }
    }
    let expanded = call.bound.get("expandproperty").cloned();
    let mut keys = call.bound.get("property").map(Object::leaves).unwrap_or_default();
    // What a table is grouped by is shown in its headings.
    if !keys.is_empty() {
        keys.extend(call.bound.get("groupby").into_iter().flat_map(Object::leaves));
    }
    for item in items {
        let chosen = match &expanded {
            _ if item.is_doubt() => item,
            Some(key) => value_for(call, &item, key)?,
            None if keys.is_empty()
                || keys.iter().any(|key| matches!(key, Object::Text(name) if name.contains('*'))) =>
            {
                item
            }
            None => {
                let label = |key: &Object| {
                    ["Name", "n", "Label", "l"].iter().find_map(|name| key.entry(name)).unwrap_or(key).text()
                };
                let entries = keys.iter().map(|key| Ok((label(key), value_for(call, &item, key)?)));
                Object::table(entries.collect::<Result<Vec<_>, Limit>>()?)
            }
        };
        call.emit(chosen)?;
    }
    Ok(Status::Success)
}

fn sort_object(call: &mut Call) -> Outcome {
    let (items, key) = (call.objects()?, call.bound.get("property").cloned());
    let mut keyed = Vec::new();
    for item in items {
        let own = match &key {
            Some(key) if !item.is_doubt() => value_for(call, &item, key)?,
            _ => item.clone(),
        };
        keyed.push((own, item));
    }
    let is_number = |(key, _): &(Object, Object)| matches!(key, Object::Number(_));
    let is_date = |(key, _): &(Object, Object)| matches!(key, Object::Date(_));
    let is_text = |(key, _): &(Object, Object)| matches!(key, Object::Text(text) | Object::Item(text, _) if text.certain().is_some());
    let is_sure = if keyed.iter().all(is_number) || keyed.iter().all(is_date) {
        keyed.sort_by(|(a, _), (b, _)| order(a, b).unwrap_or(Ordering::Equal));
        keyed.windows(2).all(|pair| pair[0].0 != pair[1].0)
    } else {
        keyed.sort_by_cached_key(|(key, _)| key.text().to_lowercase());
        keyed.iter().all(is_text)
    };
    if call.has("descending") {
        keyed.reverse();
    }
    let is_vague = !is_sure || ["unique", "top", "bottom"].iter().any(|name| call.has(name));
    call.emit_all(keyed.into_iter().map(|(_, item)| item).chain(is_vague.then_some(Object::Doubt)))
}

/// Where the keys cannot be told, any of the objects may be in one group.
fn group_object(call: &mut Call) -> Outcome {
    let (items, keys) = (call.objects()?, call.bound.get("property").map(Object::leaves).unwrap_or_default());
    let (mut groups, mut is_sure) =
        (BTreeMap::<String, (Value, Vec<Object>)>::new(), !items.iter().any(Object::is_doubt));
    for item in items.iter().filter(|item| !item.is_doubt()) {
        let values = keys.iter().map(|key| value_for(call, item, key)).collect::<Result<Vec<_>, Limit>>()?;
        let name = if keys.is_empty() { item.text() } else { Object::list(values).joined(", ") };
        is_sure &= name.certain().is_some();
        let id = if call.has("casesensitive") { String::from(&*name) } else { name.to_lowercase() };
        groups.entry(id).or_insert_with(|| (name, Vec::new())).1.push(item.clone());
    }
    let groups: Vec<_> = if is_sure {
        groups.into_values().map(|(name, members)| (name, Object::list(members))).collect()
    } else {
        let names: Vec<Object> = groups.into_values().map(|(name, _)| name.into()).collect();
        vec![(Object::made_of(&names, call.name).text(), Object::list(items).estimated())]
    };
    if call.has("ashashtable") {
        return call.emit(if is_sure {
            Object::table(groups)
        } else {
            Object::made_of(groups.iter().map(|(_, members)| members), call.name)
        });
    }
    let group = |(name, members): (Value, Object)| {
        let count = if is_sure { i64::try_from(members.items().len()).ok() } else { None };
        Object::table([("Name".into(), name.into()), ("Count".into(), count.into()), ("Group".into(), members)])
    };
    call.emit_all(groups.into_iter().map(group).chain((!is_sure).then_some(Object::Doubt)))
}

/// Any of the objects may be chosen. With none to choose from, it gives a number.
fn get_random(call: &mut Call) -> Outcome {
    let choices = match call.bound.get("maximum") {
        Some(Object::List(list)) => list.items.clone(),
        _ if call.input.is_some() || call.bound.get("inputobject").is_some() => call.objects()?,
        _ => return call.emit(call.shell.fresh_name()),
    };
    call.emit_all(choices.into_iter().chain([Object::Doubt]))
}

fn measure_object(call: &mut Call) -> Outcome {
    let items = call.input.clone().unwrap_or_default();
    let is_countable = items.iter().all(|item| !matches!(item, Object::Lines(_) | Object::Doubt) && !item.is_unknown());
    let count = if is_countable && !call.is_only_shown { i64::try_from(items.len()).ok() } else { None };
    // The greatest or least of several lines is one of them.
    let gives_a_member = ["maximum", "minimum", "allstats"].iter().any(|switch| call.has(switch))
        && call.text("property").is_none_or(|name| name.eq_ignore_ascii_case("line"));
    let names: &[&str] = if gives_a_member { &["Maximum", "Minimum"] } else { &[] };
    let members = names.iter().map(|&name| (name.into(), Object::made_of(&items, name)));
    let measures = Object::table([("Count".into(), count.into())].into_iter().chain(members));
    out_null(call)?;
    call.emit(measures)
}

fn write_output(call: &mut Call) -> Outcome {
    let objects = [call.input_or("inputobject"), call.bound.rest.clone()].concat();
    call.emit_all(objects)
}

fn show(call: &mut Call) -> Outcome {
    let objects = [call.input_or(""), call.bound.rest.clone()].concat();
    call.shell.show(call.state, &objects).map(|()| Status::Success)
}

fn out_null(call: &mut Call) -> Outcome {
    let objects = call.input_or("");
    let text = call.shell.stream_of(&objects)?;
    call.shell.context.trace.arrive(&text, Sink::Nowhere);
    Ok(Status::Success)
}

fn out_string(call: &mut Call) -> Outcome {
    let objects = call.input_or("inputobject");
    let text = call.shell.stream_of(&objects)?;
    if call.has("stream") || call.is_only_shown {
        return call.emit(Object::Lines(text));
    }
    call.emit(text.read(call.shell.world).unwrap_or_else(|_| Object::Lines(text).text()))
}
