//! The cmdlets that run other code, those that change the session, and those that only look at the system.

use super::call::{Call, Cmdlet, Outcome};
use crate::model::effect::{Machine, Writing};
use crate::model::value::Value;
use crate::sim::programs::{Status, program_at, split_command_line};
use crate::sim::shell::powershell::binding::ArgumentValue;
use crate::sim::shell::powershell::dates;
use crate::sim::shell::powershell::object::Object;
use crate::sim::shell::powershell::state::Flow;
use crate::sim::shell::powershell::syntax::{Variable, full_type_name};
use crate::sim::world::{Sink, Stream};

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Invoke-Expression", &["iex"], invoke_expression).taking(&["command"], &[], &[]),
    Cmdlet::new("Invoke-Command", &["icm", "Measure-Command"], invoke_command).taking(
        &["scriptblock"],
        &[
            "expression",
            "argumentlist",
            "filepath",
            "computername",
            "hostname",
            "session",
            "credential",
            "name",
            "username",
        ],
        &["nonewscope", "asjob"],
    ),
    Cmdlet::new("Start-Job", &["sajb", "Start-ThreadJob"], start_job).taking(
        &["scriptblock"],
        &["argumentlist", "filepath", "name", "workingdirectory"],
        &[],
    ),
    Cmdlet::new("Start-Process", &["saps", "start"], start_process)
        .taking(
            &["filepath", "argumentlist"],
            &[
                "workingdirectory",
                "redirectstandardoutput",
                "redirectstandarderror",
                "redirectstandardinput",
                "verb",
                "windowstyle",
            ],
            &["wait", "nonewwindow", "passthru"],
        )
        .changing(),
    Cmdlet::new("Import-Module", &["ipmo"], import_module).taking(&["name"], &[], &["force"]),
    Cmdlet::new("Set-Variable", &["set", "sv", "New-Variable", "nv"], set_variable).taking(
        &["name", "value"],
        &["scope", "option"],
        &["force"],
    ),
    Cmdlet::new("Remove-Variable", &["rv", "Clear-Variable", "clv"], set_variable).taking(
        &["name"],
        &["scope"],
        &["force"],
    ),
    Cmdlet::new("Set-Alias", &["sal", "New-Alias", "nal"], set_alias).taking(
        &["name", "value"],
        &["scope", "option"],
        &["force"],
    ),
    Cmdlet::new("New-Object", &[], new_object).taking(&["typename", "argumentlist"], &["property", "comobject"], &[]),
    Cmdlet::new("Get-Date", &[], get_date).taking(&["date"], &["format", "uformat"], &["asutc"]),
    Cmdlet::new("New-Guid", &[], |call| call.emit(call.shell.fresh_name())),
    Cmdlet::new("Get-Command", &["gcm"], get_command).taking(&["name"], &["commandtype"], &[]),
    Cmdlet::new("ConvertFrom-Json", &[], from_json).taking(
        &["inputobject"],
        &["depth"],
        &["ashashtable", "noenumerate"],
    ),
    Cmdlet::new("ConvertFrom-StringData", &[], from_string_data).taking(&["stringdata", "delimiter"], &[], &[]),
    // A call sleeps to wait for something else to happen, such as a build that writes a file.
    Cmdlet::new("Start-Sleep", &["sleep"], |call| {
        call.shell.world.allow_for_unseen_changes();
        Ok(Status::Success)
    })
    .taking(&["seconds"], &["milliseconds"], &[]),
    Cmdlet::new(
        "Set-StrictMode",
        &["Set-ExecutionPolicy", "Set-PSDebug", "Clear-Host", "cls", "Export-ModuleMember"],
        |_| Ok(Status::Success),
    ),
];

static ONLY_LOOKS: Cmdlet = Cmdlet::new("Get", &[], only_look);

/// PowerShell's own convention is that a cmdlet with one of these verbs changes nothing.
pub fn by_verb(name: &str) -> Option<&'static Cmdlet> {
    const VERBS: [&str; 10] =
        ["get", "test", "convertto", "convertfrom", "compare", "group", "select", "join", "wait", "receive"];
    let (verb, noun) = name.split_once('-')?;
    // Programs such as `test-runner` are in lower case.
    (noun.starts_with(char::is_uppercase) && !noun.contains('.') && VERBS.contains(&&*verb.to_ascii_lowercase()))
        .then_some(&ONLY_LOOKS)
}

fn only_look(call: &mut Call) -> Outcome {
    let sources = [call.input_or(""), call.bound.rest.clone()].concat();
    let mut result = Stream::from(Object::made_of(&sources, "$(…)").text());
    if !result.marks().is_empty() {
        let input = call.shell.stream_of(&sources)?;
        call.shell.context.trace.flows.filter(input, &mut result, false);
    }
    call.emit(result.read(call.shell.world)?).map(|_| Status::Unknown)
}

/// Scripts take the names of folders and branches from files of settings.
fn from_json(call: &mut Call) -> Outcome {
    const LONGEST: usize = 1 << 16;
    let input = call.input_or("inputobject");
    let text = call.shell.stream_of(&input)?.read(call.shell.world).ok().filter(|text| text.len() <= LONGEST);
    let json = text.as_ref().and_then(|text| serde_json::from_str(text.exact()?.trim_start_matches('\u{feff}')).ok());
    let Some((text, json)) = text.zip(json) else {
        call.input = Some(input);
        return only_look(call);
    };
    let is_stale = call.shell.world.has_unseen_changes();
    call.emit(json_object(&if is_stale { text.estimated() } else { text }, json))
}

/// Each text of `name=value` lines becomes a table.
fn from_string_data(call: &mut Call) -> Outcome {
    let input = call.input_or("stringdata");
    let delimiter = call.text("delimiter").unwrap_or_else(|| "=".into());
    let table = |object: &Object| {
        let text = object.text();
        // A backslash starts an escape.
        let lines = text.known().filter(|text| !text.contains('\\'))?.lines().map(str::trim);
        let entries = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
            let (name, value) = line.split_once(delimiter.known()?)?;
            Some((text.derive(name.trim_end()), text.derive(value.trim_start()).into()))
        });
        entries.collect::<Option<Vec<_>>>().map(Object::table)
    };
    let objects = call.shell.spread(input.clone())?;
    let tables = objects.iter().map(|object| if object.is_doubt() { Some(Object::Doubt) } else { table(object) });
    let Some(tables) = tables.collect::<Option<Vec<_>>>() else {
        call.input = Some(input);
        return only_look(call);
    };
    call.emit_all(tables)
}

fn json_object(text: &Value, json: serde_json::Value) -> Object {
    use serde_json::Value as Json;
    match json {
        Json::String(string) => text.derive(string).into(),
        Json::Array(items) => Object::list(items.into_iter().map(|item| json_object(text, item)).collect()),
        Json::Object(entries) => {
            Object::table(entries.into_iter().map(|(key, item)| (text.derive(key), json_object(text, item))))
        }
        // Any other value is left unknown, so that it still says where it came from.
        _ => Object::made_of([&text.derive("").into()], "(ConvertFrom-Json)"),
    }
}

fn invoke_expression(call: &mut Call) -> Outcome {
    let input = call.input_or("command");
    for text in call.shell.spread(input)?.iter().flat_map(Object::texts) {
        call.shell.context.trace.arrive(&text.clone().into(), Sink::Program);
        let script = call.shell.parsed(call.state, &text)?;
        call.shell.call(call.state, &script, &[], None, true)?;
    }
    Ok(Status::Likely)
}

fn invoke_command(call: &mut Call) -> Outcome {
    let given: Vec<_> = call
        .bound
        .get("argumentlist")
        .iter()
        .flat_map(|list| list.items())
        .cloned()
        .map(ArgumentValue::Plain)
        .collect();
    let candidates =
        ["scriptblock", "expression"].iter().filter_map(|name| call.bound.get(name)).chain(&call.bound.rest);
    let block = candidates
        .into_iter()
        .find_map(|value| if let Object::Block(block) = value { Some(block.clone()) } else { None });
    let by_position =
        call.text("scriptblock").filter(|_| !matches!(call.bound.get("scriptblock"), Some(Object::Block(_))));
    let host = ["computername", "hostname", "session"].into_iter().find_map(|name| call.text(name)).or(by_position);
    match (block, host.filter(|host| !["localhost", "."].contains(&&**host)), call.path("filepath")) {
        (Some(block), Some(host), _) => call.shell.run_on(call.state, Machine::host(host), &block.text)?,
        (Some(block), None, _) => call.shell.call(call.state, &block, &given, call.input.take(), false)?,
        (None, None, Some(file)) => call.shell.file_or_program(call.state, &file, &given, None, false)?,
        _ => call.shell.note_unseen_work(call.state, call.name),
    }
    Ok(Status::Likely)
}

/// A job's folder, and its errors and its `exit`, are its own.
fn start_job(call: &mut Call) -> Outcome {
    let outer = call.state.cwd.clone();
    if let Some(folder) = call.path("workingdirectory") {
        call.state.cwd = call.shell.absolute(call.state, &folder);
    }
    let outcome = invoke_command(call);
    (call.state.cwd, call.state.flow) = (outer, Flow::Normal);
    outcome
}

/// The words that a program reads from `-ArgumentList`, whose members are joined with no quotes.
pub fn command_line(arguments: Option<&Object>) -> Vec<Value> {
    let line = Value::join(&arguments.map(Object::texts).unwrap_or_default(), " ");
    split_command_line(&line).into_iter().map(|word| line.derive(word)).collect()
}

fn start_process(call: &mut Call) -> Outcome {
    let Some(program) = call.path("filepath") else { return Ok(Status::Failure) };
    let words = [
        vec![program_at(&call.shell.view(call.state), &call.state.cwd, &program)],
        command_line(call.bound.get("argumentlist")),
    ]
    .concat();
    let (outer, file) = (call.state.cwd.clone(), call.path("redirectstandardoutput"));
    let stdin = call.path("redirectstandardinput").map(|file| call.shell.read_file(call.state, call.name, &file));
    if let Some(folder) = call.path("workingdirectory") {
        call.state.cwd = call.shell.absolute(call.state, &folder);
    }
    let output = call.shell.capture(call.state, |shell, state| shell.program(state, &words, stdin));
    call.state.cwd = outer;
    let output = output?;
    match file {
        Some(file) => {
            call.shell.write_file(call.state, call.name, &file, Writing::Whole, &call.shell.stream_of(&output)?)?
        }
        None => call.shell.show(call.state, &output)?,
    }
    call.emit_all(call.has("passthru").then(|| Object::unknown(call.name))).map(|_| Status::Likely)
}

fn import_module(call: &mut Call) -> Outcome {
    match call.path("name").filter(|file| file.to_lowercase().ends_with(".psm1") && call.kind(file).is_some()) {
        Some(file) => call.shell.script_file(call.state, &file, &[], None, true).map(|()| Status::Likely),
        None => Ok(Status::Unknown),
    }
}

fn set_variable(call: &mut Call) -> Outcome {
    let input = call.input_or("value");
    let value = Object::of_output(call.shell.spread(input)?);
    let scope =
        call.text("scope").filter(|scope| scope.starts_with(char::is_alphabetic)).unwrap_or_else(|| "local".into());
    for name in call.texts("name") {
        call.shell.set_variable(call.state, &Variable::named(&format!("{scope}:{name}")), value.clone());
    }
    Ok(Status::Success)
}

fn set_alias(call: &mut Call) -> Outcome {
    let Some((name, meaning)) = call.text("name").zip(call.text("value")) else { return Ok(Status::Failure) };
    call.shell.define(call.state, &Variable::named(&name), "alias", meaning.into());
    Ok(Status::Success)
}

fn new_object(call: &mut Call) -> Outcome {
    let kind = full_type_name(&call.text("typename").unwrap_or_default());
    let arguments = call.bound.get("argumentlist").map(Object::leaves).unwrap_or_default();
    let made = match call.bound.get("property") {
        Some(table) => table.clone(),
        None => call.shell.static_method(call.state, &kind, "new", &arguments)?,
    };
    call.emit(Object::list(vec![made]))
}

fn get_date(call: &mut Call) -> Outcome {
    let is_now = call.bound.rest.is_empty() && call.bound.named.iter().all(|(name, _)| *name == "format");
    match (dates::now(), call.text("format")) {
        _ if !is_now => call.emit(Value::unknown_number("(Get-Date …)")),
        (Object::Date(now), Some(style)) if !call.is_only_shown => call.emit(dates::format(now, &style)),
        (now, _) => call.emit(now),
    }
}

/// What it gives is mostly used to run the command, so that is followed as its name.
fn get_command(call: &mut Call) -> Outcome {
    let entry = |name: Value| {
        Object::table(["Source", "Path", "Name"].map(|key| (key.into(), name.clone().estimated().into())))
    };
    call.emit_all(call.texts("name").into_iter().map(entry).chain([Object::Doubt])).map(|_| Status::Unknown)
}
