//! The cmdlets that read, search and write what is in files.

use super::call::{Call, Cmdlet, Outcome};
use super::listing::on_other_drive;
use crate::model::effect::{Effect, Filter, Needle, Syntax, Writing};
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::powershell::object::{OWN_TEXT, Object};
use crate::sim::shell::powershell::paths::other_drive;
use crate::sim::world::{Kind, Links, Sink, Stream};

const CHOICES: &[&str] = &["literalpath", "filter", "include", "exclude", "encoding", "stream"];
const WRITING: &[&str] = &["force", "nonewline", "passthru", "asbytestream"];

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Get-Content", &["gc", "cat", "type"], get_content).taking(
        &["path"],
        &[
            "literalpath",
            "totalcount",
            "tail",
            "readcount",
            "filter",
            "include",
            "exclude",
            "encoding",
            "delimiter",
            "stream",
        ],
        &["raw", "force", "wait", "asbytestream"],
    ),
    Cmdlet::new("Import-Csv", &["ipcsv", "Import-Clixml", "Import-PowerShellDataFile", "Format-Hex", "fhx"], import)
        .taking(&["path", "delimiter"], &["literalpath", "header", "encoding", "count", "offset", "inputobject"], &[]),
    Cmdlet::new("Select-Xml", &[], import).taking(
        &["xpath", "path"],
        &["literalpath", "content", "xml", "namespace"],
        &[],
    ),
    Cmdlet::new("Select-String", &["sls"], select_string).taking(
        &["pattern", "path"],
        &["literalpath", "inputobject", "include", "exclude", "context", "encoding"],
        &["simplematch", "casesensitive", "quiet", "list", "notmatch", "allmatches", "raw", "noemphasis"],
    ),
    Cmdlet::new("Get-FileHash", &[], file_hash).taking(&["path", "algorithm"], &["literalpath", "inputstream"], &[]),
    Cmdlet::new("Set-Content", &["sc"], write_content).taking(&["path", "value"], CHOICES, WRITING).changing(),
    Cmdlet::new("Add-Content", &["ac"], write_content).taking(&["path", "value"], CHOICES, WRITING).changing(),
    Cmdlet::new("Clear-Content", &["clc"], write_content).taking(&["path"], CHOICES, &["force"]).changing(),
    Cmdlet::new("Out-File", &[], out_file)
        .taking(
            &["filepath", "encoding"],
            &["literalpath", "inputobject", "width"],
            &["append", "force", "noclobber", "nonewline"],
        )
        .changing(),
    Cmdlet::new("Tee-Object", &["tee"], out_file)
        .taking(&["filepath"], &["literalpath", "inputobject", "variable", "encoding"], &["append"])
        .changing(),
    Cmdlet::new("Export-Csv", &["epcsv", "Export-Clixml"], out_file)
        .taking(
            &["filepath", "delimiter"],
            &["literalpath", "inputobject", "encoding", "depth", "usequotes"],
            &["append", "force", "noclobber", "notypeinformation"],
        )
        .changing(),
];

fn get_content(call: &mut Call) -> Outcome {
    let mut succeeds = true;
    for path in call.paths()? {
        if let Some(entries) = on_other_drive(call, &path) {
            call.emit_all(entries.iter().map(|entry| entry.entry("Value").unwrap_or(entry).clone()))?;
            continue;
        }
        succeeds &= call.may_exist(&path);
        if call.kind(&path) == Some(Kind::Folder) {
            continue;
        }
        let content = call.shell.read_file(call.state, call.name, &path);
        let count = |parameter| call.bound.get(parameter).and_then(|count| usize::try_from(count.number()?).ok());
        let (first, last) = (count("totalcount"), count("tail"));
        if call.has("raw") && !call.is_only_shown {
            call.emit(content.read(call.shell.world).unwrap_or_else(|_| Object::Lines(content).text()))?;
        } else if first.or(last).is_some() {
            call.emit(Object::Lines(content.filtered(call.name, move |text| {
                let lines: Vec<_> = text.known()?.split_inclusive('\n').take(first.unwrap_or(usize::MAX)).collect();
                Some(text.derive(lines[last.map_or(0, |last| lines.len().saturating_sub(last))..].concat()))
            })))?;
        } else {
            call.emit(Object::Lines(content))?;
        }
    }
    Ok(succeeds.into())
}

fn import(call: &mut Call) -> Outcome {
    let (files, mut sources): (Vec<_>, Vec<_>) =
        call.input_or("inputobject").into_iter().partition(|object| matches!(object, Object::Item(..)));
    sources.extend(["content", "xml"].iter().filter_map(|name| call.bound.get(name)).cloned());
    call.input = Some(files);
    for path in call.paths()? {
        sources.push(Object::Lines(call.shell.read_file(call.state, call.name, &path)));
    }
    call.emit_all([Object::made_of(&sources, call.name), Object::Doubt]).map(|_| Status::Unknown)
}

fn file_hash(call: &mut Call) -> Outcome {
    let paths = if call.is_only_shown { Vec::new() } else { call.paths()? };
    if paths.is_empty() {
        return call.emit(Object::unknown(call.name));
    }
    for path in paths {
        if call.kind(&path) != Some(Kind::Folder) {
            let path = call.shell.absolute(call.state, &path);
            call.emit(Object::table([("Hash".into(), Object::unknown(call.name)), ("Path".into(), path.into())]))?;
        }
    }
    call.emit(Object::Doubt)
}

fn select_string(call: &mut Call) -> Outcome {
    let syntax = if call.has("simplematch") { Syntax::Fixed } else { Syntax::Perl };
    let patterns = if call.has("context") { vec![Value::default()] } else { call.texts("pattern") };
    let needle = Needle {
        ignores_case: !call.has("casesensitive"),
        inverted: call.has("notmatch"),
        ..Needle::new(patterns, syntax)
    };
    let (items, texts): (Vec<_>, Vec<_>) =
        call.input_or("inputobject").into_iter().partition(|object| matches!(object, Object::Item(..)));
    call.input = Some(items);
    let (files, mut input) = (call.paths()?, call.shell.stream_of(&texts)?);
    if call.has("quiet") {
        call.shell.context.trace.arrive(&input, Sink::Nowhere);
        return call.emit(None::<bool>);
    }
    let keeps_files = !call.is_only_shown && !call.has("raw");
    let view = call.shell.view(call.state);
    let finds = (keeps_files && files.iter().any(Value::is_listed)).then(|| view.finder(&needle));
    let mark = if files.iter().any(Value::is_listed) { search_mark(call) } else { Marks::default() };
    let unknown = || Value::unknown("(Select-String …)").listed();
    let unknown_line = || Object::from(unknown().marked(mark));
    for file in &files {
        if file.is_listed() {
            call.act(|process| {
                let target = process.target(file);
                if !process.view.is_folder(&target.path) {
                    let first = process.trace.steps.len();
                    process.record(Effect::Search { target, filter: Filter::default(), needle: Some(needle.clone()) });
                    let searches = process.trace.steps.iter_mut().skip(first);
                    searches
                        .filter(|step| matches!(step.effect, Effect::Search { .. }))
                        .for_each(|step| step.mark = mark);
                }
            });
            let path = view.target(&call.state.cwd, file, Links::Follow).path;
            if finds.as_ref().is_some_and(|finds| !view.is_folder(&path) && finds(&path)) {
                call.emit(found_in(call, file, unknown_line()))?;
            }
            continue;
        }
        let content = call.shell.read_file(call.state, call.name, file);
        if keeps_files || (call.has("list") && !call.has("raw")) {
            let found = selected(call, content, needle.clone());
            // Only the file's name may be taken from a match, so the lines need not arrive anywhere else.
            call.shell.only_examine(&found)?;
            for line in call.shell.spread(vec![found])? {
                call.emit(if line.is_doubt() { line } else { found_in(call, file, line) })?;
            }
        } else {
            input.append(call.shell.world, &content)?;
        }
    }
    let found = selected(call, input, needle.clone());
    call.emit(found)?;
    if files.iter().any(Value::is_listed) {
        let any = || if call.has("raw") { unknown_line() } else { match_of(unknown(), unknown_line()) };
        let any = (!keeps_files).then(any);
        call.emit_all(any.into_iter().chain([Object::Doubt]))?;
    }
    Ok(Status::Likely)
}

fn selected(call: &mut Call, input: Stream, needle: Needle) -> Object {
    let mut found = input.filtered(call.name, move |text| {
        let selects = needle.compile(text.len())?;
        Some(text.derive(
            text.known()?.split_inclusive('\n').filter(|line| selects(line.trim_end().as_bytes())).collect::<String>(),
        ))
    });
    if !input.marks().is_empty() {
        call.shell.context.trace.flows.filter(input, &mut found, false);
    }
    Object::Lines(found)
}

/// A line that `Select-String` has found, which knows its file.
fn found_in(call: &Call, file: &Value, line: Object) -> Object {
    match_of(call.shell.absolute(call.state, file), line)
}

fn match_of(path: Value, line: Object) -> Object {
    Object::table([
        ("Filename".into(), path.base_name().into()),
        ("Path".into(), path.into()),
        ("LineNumber".into(), None::<i64>.into()),
        (OWN_TEXT.into(), line),
    ])
}

/// Marks are few and a loop may search once for each file, so all such searches share one.
fn search_mark(call: &mut Call) -> Marks {
    if call.shell.search_mark.is_none() {
        let lines = Stream::unknown(call.name);
        call.shell.search_mark = call.shell.context.trace.flows.filter(lines.clone(), &mut lines.clone(), false);
    }
    call.shell.search_mark.unwrap_or_default()
}

fn write_content(call: &mut Call) -> Outcome {
    // What is piped in is the content, unless that is given, and then it is the files.
    let is_given = call.name == "Clear-Content" || call.bound.get("value").is_some();
    let objects =
        if is_given { call.bound.get("value").cloned().into_iter().collect() } else { call.input_or("value") };
    let content = call.shell.stream_of(&objects)?;
    for path in call.paths()? {
        match other_drive(&path) {
            Some((drive, name)) if drive == "env" => {
                call.shell.set_environment_variable(call.state, &name, &Object::of_output(objects.clone()))
            }
            Some(_) => {}
            None if call.name == "Clear-Content" && !call.may_exist(&path) => {}
            None => {
                let how = if call.name == "Add-Content" { Writing::Append } else { Writing::Whole };
                call.shell.write_file(call.state, call.name, &path, how, &content)?;
            }
        }
    }
    if call.has("passthru") { call.emit_all(objects) } else { Ok(Status::Success) }
}

fn out_file(call: &mut Call) -> Outcome {
    let objects = call.input_or("inputobject");
    let content = match call.name {
        "Export-Csv" => Stream::from(Object::made_of(&objects, call.name).text()),
        _ => call.shell.stream_of(&objects)?,
    };
    if let Some(path) = call.path("filepath").or_else(|| call.path("literalpath")) {
        if call.has("noclobber") && !call.has("append") && call.kind(&path).is_some() {
            return Ok(Status::Failure);
        }
        let how = if call.has("append") { Writing::Append } else { Writing::Whole };
        call.shell.write_file(call.state, call.name, &path, how, &content)?;
    }
    if let Some(name) = call.text("variable") {
        let value = Object::of_output(call.shell.spread(objects.clone())?);
        call.state.set(&name.to_lowercase(), value);
    }
    if call.name == "Tee-Object" { call.emit_all(objects) } else { Ok(Status::Success) }
}
