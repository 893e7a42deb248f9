//! Programs whose output can be worked out.

use super::options::Options;
use super::process::{Halt, Outcome, Process, Status};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::world::{Kind, Links, World};

pub fn echo(process: &mut Process) -> Outcome {
    let is_flag = |word: &&Value| {
        word.strip_prefix('-').is_some_and(|flags| !flags.is_empty() && flags.chars().all(|c| "neE".contains(c)))
    };
    let flags: Vec<_> = process.args.iter().take_while(is_flag).collect();
    let has = |letter| flags.iter().any(|flag| flag.contains(letter));
    let text = Value::join(process.args.iter().skip(flags.len()), " ");
    let text = if has('e') { text.derive(unescape(&text)) } else { text };
    process.print(text.followed_by(if has('n') { "" } else { "\n" }));
    Ok(Status::Success)
}

pub fn printf(process: &mut Process) -> Outcome {
    let words =
        process.args.get(usize::from(process.args.first().is_some_and(|word| *word == "--"))..).unwrap_or_default();
    let text = format(process.view.world, words)?;
    process.print(text);
    Ok(Status::Success)
}

/// What `printf` prints for a format and its arguments. Only zeros are padded with.
pub fn format(world: &World, words: &[Value]) -> Result<Value, Limit> {
    let Some((template, mut arguments)) = words.split_first() else { return Ok(Value::default()) };
    let mut output = Value::default();
    loop {
        world.spend_bytes(template.len())?;
        let (mut rest, unused) = (&**template, arguments.len());
        while let Some((literal, directive)) = rest.split_once('%') {
            output.push(&template.derive(unescape(literal)));
            let mut tail = directive.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c)).chars();
            let width = &directive[..directive.len() - tail.as_str().len()];
            let mut argument = || arguments.split_off_first().cloned().unwrap_or_default();
            output.push(&match tail.next() {
                Some('%') | None => "%".into(),
                Some('s') => argument(),
                Some('b') => Some(argument()).map(|text| text.derive(unescape(&text))).unwrap_or_default(),
                Some('q') => Some(argument()).map(|text| text.derive(shell_words::quote(&text))).unwrap_or_default(),
                Some('d' | 'i' | 'u' | 'g') => padded(argument(), width),
                Some('(') => {
                    tail = tail.as_str().split_once(")T").map_or("", |(_, after)| after).chars();
                    argument();
                    Value::unknown_number("$(printf …)").dated()
                }
                Some(_) => {
                    argument();
                    Value::unknown("$(printf …)")
                }
            });
            rest = tail.as_str();
        }
        output.push(&template.derive(unescape(rest)));
        if arguments.is_empty() || arguments.len() == unused {
            return Ok(output);
        }
    }
}

fn padded(number: Value, width: &str) -> Value {
    const WIDEST: usize = 32;
    match width.strip_prefix('0').and_then(|digits| digits.parse::<usize>().ok()) {
        Some(width) if number.is_known() => number.derive(format!("{:0>1$}", &*number, width.min(WIDEST))),
        _ => number,
    }
}

/// Reads backslash escapes as `printf` and `$'…'` do.
pub fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some((before, escaped)) = rest.split_once('\\') {
        plain.extend(before.bytes());
        let mut chars = escaped.chars();
        let letter = chars.next().unwrap_or('\\');
        rest = chars.as_str();
        let mut number = |digits: &'_ str, radix, most| {
            let count = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
            rest = escaped.get(escaped.len() - digits.len() + count..).unwrap_or_default();
            u32::from_str_radix(digits.get(..count).unwrap_or_default(), radix).unwrap_or_default()
        };
        match letter {
            '0'..='7' => plain.push(number(escaped, 8, if letter == '0' { 4 } else { 3 }) as u8),
            'x' => plain.push(number(chars.as_str(), 16, 2) as u8),
            'u' | 'U' => {
                let code = char::from_u32(number(chars.as_str(), 16, if letter == 'u' { 4 } else { 8 }));
                plain.extend(String::from_iter(code).bytes());
            }
            'n' => plain.push(b'\n'),
            't' => plain.push(b'\t'),
            'r' => plain.push(b'\r'),
            'e' | 'E' => plain.push(0x1b),
            '\\' | '\'' | '"' => plain.push(letter as u8),
            other => plain.extend(format!("\\{other}").bytes()),
        }
    }
    plain.extend(rest.bytes());
    Value::from_bytes(&plain).into_string()
}

pub fn pwd(process: &mut Process) -> Outcome {
    let is_physical = process.args.iter().any(|word| *word == "-P") && process.cwd.is_known();
    let folder = if is_physical { Value::from_path(process.target(&".".into()).path) } else { process.cwd.clone() };
    process.print_lines(&[folder]);
    Ok(Status::Success)
}

pub fn basename(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("a|multiple s|suffix= z|zero").abbreviated().in_order())?;
    let (paths, suffix) = match parsed.has("a s") {
        true => (&*parsed.operands, parsed.value("s")),
        false => (parsed.operands.get(..1).ok_or(Halt::FAILS)?, parsed.operands.get(1)),
    };
    let stem = |name: Value| {
        name.derive(
            suffix.and_then(|suffix| name.strip_suffix(&**suffix)).filter(|stem| !stem.is_empty()).unwrap_or(&name),
        )
    };
    process.print_lines(&paths.iter().map(Value::base_name).map(stem).collect::<Vec<_>>());
    Ok(Status::Success)
}

pub fn dirname(process: &mut Process) -> Outcome {
    let folder = |path: &Value| match path.trim_end_matches('/').rsplit_once('/') {
        Some((folder, _)) if !folder.trim_end_matches('/').is_empty() => path.derive(folder.trim_end_matches('/')),
        _ if path.starts_with('/') => "/".into(),
        _ => path.unknown_spelling().map_or_else(|| ".".into(), Value::unknown),
    };
    let parsed = process.parse(Options::new("z|zero"))?;
    process.print_lines(&parsed.operands.iter().map(folder).collect::<Vec<_>>());
    Ok(Status::Success)
}

/// `cygpath` and `wslpath` print another spelling of the same file, for which the normal one stands.
pub fn respell_path(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("u|unix w|windows m|mixed a|absolute p|path t|type= f|file="))?;
    if parsed.operands.is_empty() || parsed.has("p") {
        process.print_lines(&[Value::unknown(&format!("$({} …)", process.name))]);
        return Ok(Status::Success);
    }
    let respell = |word: &Value| {
        let path = word.normal_path(Notation::GitBash, &process.cwd);
        if parsed.has("a") { process.cwd.descend(&path) } else { path }
    };
    process.print_lines(&parsed.operands.iter().map(respell).collect::<Vec<_>>());
    Ok(Status::Success)
}

pub fn realpath(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new(
        "f|e|m|canonicalize|canonicalize-existing|canonicalize-missing relative-to|relative-base=",
    ))?;
    let resolve = |word: &Value| match process.target(word) {
        target if !target.is_certain() || parsed.has("relative-to") => Some(Value::unknown("$(realpath …)")),
        target if process.name == "realpath" || parsed.has("f") => Some(Value::from_path(target.path)),
        _ => process.view.link_text(&process.entry(word).path).map(Value::from_path),
    };
    let paths: Vec<_> = parsed.operands.iter().filter_map(resolve).collect();
    process.print_lines(&paths);
    Ok((paths.len() == parsed.operands.len()).into())
}

pub fn ls(process: &mut Process) -> Outcome {
    const OPTIONS: Options =
        Options::new("a|all A|almost-all d|directory 1 t r|reverse color=? I|ignore= hide= w|width= T|tabsize=");
    let parsed = process.parse(OPTIONS)?;
    let words = if parsed.operands.is_empty() { vec![".".into()] } else { parsed.operands.clone() };
    let found: Vec<_> =
        parsed.operands.iter().map(|word| process.view.presence(&process.entry(word)).known().ok()).collect();
    process.print_unknown();
    if parsed.unknown.is_empty() && !parsed.has("I hide") && !found.contains(&None) {
        process.print_later("\n", move |view, cwd| {
            let mut names = Vec::new();
            for word in &words {
                let path = view.target(cwd, word, Links::Follow).path;
                match view.kind(&path) {
                    Some(Kind::Folder) if !parsed.has("d") => {
                        let children = view
                            .children(&path)?
                            .into_iter()
                            .map(|(name, _)| (Value::from_path(&name), path.join(name)));
                        names.extend(children.filter(|(name, _)| parsed.has("a A") || !name.starts_with('.')));
                        if view.obstacle(&path).is_some() {
                            names.push((Value::unknown("$(ls …)"), path));
                        }
                    }
                    Some(_) => names.push((word.clone(), path)),
                    None => {}
                }
            }
            if parsed.has("t") {
                names.sort_by_cached_key(|(_, path)| {
                    view.metadata(path).and_then(|metadata| metadata.modified().ok()).map(std::cmp::Reverse)
                });
            }
            if parsed.has("r") {
                names.reverse();
            }
            Ok(names.into_iter().map(|(name, _)| name).collect())
        });
    }
    Ok(if found.contains(&Some(false)) {
        Status::Failure
    } else {
        found.iter().all(Option::is_some).then_some(true).into()
    })
}

pub fn seq(process: &mut Process) -> Outcome {
    let is_number = |word: &Value| word.parse::<i64>().is_ok();
    let options_end = process.args.iter().position(is_number).unwrap_or(process.args.len());
    let (options, bounds) = process.args.split_at(options_end);
    let parsed = process.parse_words(Options::new("w|equal-width f|format= s|separator="), options)?;
    let bounds = [&parsed.operands, bounds].concat();
    let numbers: Option<Vec<i64>> = bounds.iter().map(|word| word.exact()?.parse().ok()).collect();
    let mut lines = match numbers.as_deref() {
        Some(&[last]) => sequence(1, last, 1),
        Some(&[first, last]) => sequence(first, last, 1),
        Some(&[first, step, last]) => sequence(first, last, step),
        _ => vec![Value::unknown_number("$(seq …)")],
    };
    let width = bounds.iter().map(|bound| bound.len()).max().unwrap_or(0);
    let template = parsed.value("f").cloned().or_else(|| parsed.has("w").then(|| format!("%0{width}d").into()));
    if let Some(template) = template {
        for line in &mut lines {
            *line = format(process.view.world, &[template.clone(), line.clone()])?;
        }
    }
    process.print(Value::join(&lines, parsed.value("s").map_or("\n", |separator| separator)).followed_by("\n"));
    Ok(Status::Success)
}

/// The numbers from `first` to `last`. Of a long sequence, the rest is one that is not known.
pub fn sequence(first: i64, last: i64, step: i64) -> Vec<Value> {
    let numbers = std::iter::successors(Some(first), |number| if step == 0 { None } else { number.checked_add(step) });
    let mut numbers = numbers.take_while(|&number| if step < 0 { number >= last } else { number <= last });
    let mut texts: Vec<Value> =
        numbers.by_ref().take(limits::LOOP_TURNS).map(|number| number.to_string().into()).collect();
    texts.extend(numbers.next().map(|next| Value::unknown_number(&format!("{{{next}..{last}}}"))));
    texts
}

pub fn yes(process: &mut Process) -> Outcome {
    process.print_lines(&[process.args.first().cloned().unwrap_or_else(|| "y".into())]);
    Ok(Status::Success)
}

/// Where a program is does not matter, only that the path still names it.
pub fn which(process: &mut Process) -> Outcome {
    let names = process.parse(Options::new(""))?.operands;
    let path = |name: &Value| {
        if name.contains('/') {
            name.clone()
        } else {
            Value::unknown("$(which …)").followed_by("/bin/").followed_by(name)
        }
    };
    process.print_lines(&names.iter().map(path).collect::<Vec<_>>());
    Ok(Status::Unknown)
}

/// Prints a name that no existing file has.
pub fn fresh(process: &mut Process) -> Outcome {
    process.print_lines(&[Value::fresh()]);
    Ok(Status::Success)
}
