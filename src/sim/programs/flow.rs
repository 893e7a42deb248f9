//! Follows marked text through one run of a program: into its output, a file, or the program's own hands.

use super::names::plain_name;
use super::process::Process;
use super::{awk_patterns, environment, first_fields, stores};
use crate::model::credentials;
use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::sim::world::{Sink, Step, Stream, View};

/// What a program does with the text that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Prints its arguments.
    Repeats,
    /// Prints its input, or parts of it.
    Filters,
    /// Prints its input in a form in which a value is no longer recognised.
    Encodes,
    /// Prints only a count, a checksum or the names in it.
    Summarises,
    /// Starts other commands here, and they are followed in turn.
    Starts,
    Uses,
}

/// More files than this are not told apart.
const MOST_FILES: usize = 16;
const SHORTEST_CREDENTIAL: usize = 20;

/// `first_step` is the position in the trace of the first effect of the run.
pub fn follow(process: &mut Process, first_step: usize) -> Result<(), Limit> {
    stores::note(process);
    environment::note_repeated_secret(process);
    mark_stored_secret(process, first_step);
    environment::note_printing_code(process);

    let role = role(process);
    let arguments = || Stream::from(Value::join(process.args.iter().filter(|word| !word.marks().is_empty()), " "));
    match role {
        Role::Starts => {}
        Role::Repeats => {
            process.stdout.mark(process.args.iter().fold(Marks::default(), |all, word| all | word.marks()))
        }
        Role::Uses => {
            let arguments = arguments();
            process.trace.arrive(&process.stdin, Sink::Program);
            process.trace.arrive(&arguments, Sink::Program);
        }
        Role::Filters | Role::Encodes | Role::Summarises => follow_filter(process, first_step, role)?,
    }
    Ok(())
}

/// Marks the output of a run that prints from a secret store.
pub fn mark_stored_secret(process: &mut Process, first_step: usize) {
    let prints_secret = |step: &&mut Step| matches!(step.effect, Effect::PrintsSecret { .. }) && step.mark.is_empty();
    if let Some(step) = process.trace.steps.iter_mut().skip(first_step).find(prints_secret) {
        step.mark = process.trace.flows.mark_for_store();
        process.stdout = Stream::unknown(process.name);
        process.stdout.mark(step.mark);
    }
}

fn follow_filter(process: &mut Process, first_step: usize, role: Role) -> Result<(), Limit> {
    let (world, mut input) = (process.view.world, Stream::default());
    // A file that is taken for a list of names has its lines quoted in the errors about them.
    let may_quote_in_errors = process.args.iter().any(|word| word.starts_with("--files0"));
    let (mut reads, mut written) = (Vec::new(), Vec::new());
    for (position, step) in process.trace.steps.iter().enumerate().skip(first_step) {
        match &step.effect {
            Effect::Read { target, .. } => {
                let content = View::new(world, step.before.clone()).content(&target.path);
                let is_followed = reads.len() < MOST_FILES;
                if let Some(content) = content.filter(|content| is_followed || !content.marks().is_empty()) {
                    input.append(world, &content)?;
                    reads.extend((target.is_certain() && !may_quote_in_errors).then_some(position));
                }
            }
            Effect::Write { target, .. } => written.push(target.path.clone()),
            _ => {}
        }
    }
    if reads.is_empty() || process.args.iter().any(|word| *word == "-" || *word == "/dev/stdin") {
        input.append(world, &process.stdin)?;
    }
    if takes_text_as_argument(process.name) {
        for word in process.args.iter().filter(|word| !word.marks().is_empty()) {
            input.append(world, &word.clone().into())?;
        }
    }
    let is_unchanged = process.stdout.is(&input);
    let spelled =
        if is_unchanged { None } else { input.spelled_out(world).filter(|text| text.len() >= SHORTEST_CREDENTIAL) };
    let needs_own_mark = !reads.is_empty()
        || input.marks().has_any_but(Marks::FILTERED)
        || spelled.as_ref().is_some_and(|text| credentials::find(text.as_bytes()).next().is_some());
    if spelled.is_some() {
        input.mark(Marks::FILTERED);
    }

    let mut output = if role == Role::Summarises { Stream::default() } else { process.stdout.clone() };
    if needs_own_mark {
        let matched = awk_patterns::matched_lines(process, &input).unwrap_or_else(|| input.clone());
        let shown = first_fields::shown_by_awk(process, &matched).unwrap_or(matched);
        let mark = process.trace.flows.filter(shown, &mut output, role == Role::Encodes).unwrap_or_default();
        reads
            .into_iter()
            .for_each(|read| process.trace.steps.get_mut(read).into_iter().for_each(|step| step.mark = mark));
    }
    output.mark(input.marks());
    input.mark(output.marks());
    if role == Role::Summarises {
        process.trace.arrive(&output, Sink::Nowhere);
        return Ok(());
    }
    process.stdout = output;
    for path in written {
        process.trace.arrive(&input, Sink::File(path.clone()));
        if let Some(mut content) = process.view.content(&path) {
            content.mark(input.marks());
            process.view.refill(&path, content);
        }
    }
    Ok(())
}

fn takes_text_as_argument(name: &str) -> bool {
    matches!(plain_name(name), "sed" | "awk" | "gawk" | "mawk" | "nawk" | "jq" | "yq")
}

fn role(process: &Process) -> Role {
    let words = || process.args.iter().map(|word| &**word);
    let has = |wanted: &[&str]| words().any(|word| wanted.contains(&word));
    let has_letter = |letters: &[char]| {
        let clusters = words().filter_map(|word| word.strip_prefix('-'));
        clusters
            .filter(|cluster| cluster.chars().all(|c| c.is_ascii_alphabetic()))
            .any(|cluster| cluster.contains(letters))
    };
    if !process.nested.is_empty() {
        let is_here = process.nested.iter().all(|nested| nested.elsewhere.is_none());
        return if is_here && !takes_text_as_argument(process.name) { Role::Starts } else { Role::Uses };
    }
    match plain_name(process.name) {
        "echo" | "printf" | "basename" | "dirname" | "yes" => Role::Repeats,
        "wc" | "cksum" | "sum" | "md5" | "md5sum" | "shasum" | "sha1sum" | "sha224sum" | "sha256sum" | "sha384sum"
        | "sha512sum" | "sha256" | "b2sum" | "b3sum" => Role::Summarises,
        "grep" | "egrep" | "fgrep" | "rg"
            if has_letter(&['q', 'c', 'l']) || has(&["--quiet", "--silent", "--count"]) =>
        {
            Role::Summarises
        }
        "diff" if has(&["-q", "--brief"]) => Role::Summarises,
        "jq" | "yq" if words().any(shows_only_names) => Role::Summarises,
        "openssl" if has(&["base64", "-base64"]) && !has(&["dgst"]) => Role::Encodes,
        "base64" | "base32" | "basenc" | "xxd" | "od" | "hexdump" | "hd" | "rev" | "fold" => Role::Encodes,
        "tr" if words().any(changes_letters) => Role::Encodes,
        "cut" if has_letter(&['c', 'b']) || words().any(|word| word.starts_with("-c") || word.starts_with("-b")) => {
            Role::Encodes
        }
        "python" if has(&["json.tool"]) || words().any(|word| word.contains("stdin") && word.contains("print")) => {
            Role::Filters
        }
        "cat" | "tac" | "head" | "tail" | "sort" | "uniq" | "cut" | "tr" | "nl" | "paste" | "join" | "comm"
        | "column" | "fmt" | "pr" | "expand" | "shuf" | "iconv" | "strings" | "less" | "more" | "bat" | "batcat"
        | "pv" | "tee" | "sponge" | "dd" | "diff" | "colordiff" | "sdiff" | "grep" | "egrep" | "fgrep" | "rg"
        | "sed" | "awk" | "gawk" | "mawk" | "nawk" | "jq" | "yq" | "gron" | "xargs" | "envsubst" | "zcat" => {
            Role::Filters
        }
        _ => Role::Uses,
    }
}

/// A query such as `.data | keys`.
fn shows_only_names(query: &str) -> bool {
    let last = query.rsplit('|').next().unwrap_or_default().trim().trim_end_matches("[]");
    let is_about_names = matches!(last, "keys" | "keys_unsorted" | "length" | "type") || last.starts_with("has(");
    !query.contains(',') && (is_about_names || last.ends_with(".metadata.name"))
}

/// A set for `tr` such as `a-z`, as against `\n` or a quote.
fn changes_letters(set: &str) -> bool {
    let mut chars = set.chars().peekable();
    if set.starts_with('-') || matches!(set, "[:space:]" | "[:blank:]") {
        return false;
    }
    while let Some(c) = chars.next() {
        if c == '\\' {
            chars.next();
            while chars.next_if(char::is_ascii_digit).is_some() {}
        } else if c.is_ascii_alphanumeric() {
            return true;
        }
    }
    false
}
