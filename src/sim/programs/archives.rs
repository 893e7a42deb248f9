//! Programs that pack and unpack files. What an archive holds is not looked at.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::copy::Transfer;
use super::options::Options;
use super::process::{Halt, Outcome, Process, Status};
use super::{remove, unmodelled};
use crate::model::effect::{Copying, Filter, Writing};
use crate::model::value::Value;
use crate::sim::world::Stream;

const TAR: Options = Options::new(
    "c|create r|append u|update x|extract|get k|keep-old-files|skip-old-files t|list f|file= C|directory|cd= exclude= X|exclude-from= T|files-from= h|dereference
     no-recursion exclude-vcs-ignores remove-files O|to-stdout b|blocking-factor= F|info-script|new-volume-script= g|listed-incremental= H|format=
     I|use-compress-program= K|starting-file= L|tape-length= N|newer|after-date= V|label= owner= group= mode= mtime= sort= transform|xform=
     strip-components= warning= add-file= exclude-ignore= exclude-ignore-recursive= exclude-tag= exclude-tag-all= exclude-tag-under=
     hole-detection= level= to-command= group-map= owner-map= xattrs-exclude= xattrs-include= rmt-command= rsh-command= volno-file=
     record-size= newer-mtime= suffix= checkpoint-action= index-file= quote-chars= no-quote-chars= quoting-style=",
);

pub fn tar(process: &mut Process) -> Outcome {
    let words = with_dashes(process.args);
    let parsed = process.parse_words(TAR, &words)?;
    process.print_unknown();
    if !parsed.has("c r u") {
        if let Some(folder) = parsed.value("C")
            && parsed.has("x")
            && !parsed.has("O")
        {
            process.write(folder, Writing::Folder);
        }
        if parsed.has("x") && !parsed.has("O k strip-components") {
            let file = parsed.value("f").filter(|file| **file != "-");
            let archive = file
                .map_or_else(|| Some(process.stdin.clone()), |file| process.view.content(&process.target(file).path));
            let folder = parsed.value("C").cloned().unwrap_or_else(|| ".".into());
            super::git::unpack_archive(process, &archive.unwrap_or_default(), &folder);
        }
        if !parsed.has("t") {
            process.note_unseen_work();
        }
        return Ok(Status::Likely);
    }
    if parsed.has("I F checkpoint-action remove-files") {
        process.note_unseen_work();
    }
    let lines = |file: &Value| process.view.read(&process.target(file).path).unwrap_or_default();
    let excluded = Value::join(
        parsed.values("exclude").iter().chain(&parsed.values("X").iter().map(lines).collect::<Vec<_>>()),
        "\n",
    );
    let filter = Filter {
        except: excluded.lines().map(|rule| format!("**/{}", rule.trim_start_matches("./"))).collect(),
        follows_links: parsed.has("h"),
        skips_ignored: parsed.has("exclude-vcs-ignores"),
        max_depth: parsed.has("no-recursion").then_some(0),
        ..Filter::default()
    };
    let mut members = [parsed.operands.clone(), parsed.values("add-file")].concat();
    for list in &parsed.values("T") {
        let list = process.read(list);
        let list = process.text_of(&list)?;
        members.extend(list.split_terminator(['\n', '\0']).map(|line| list.derive(line)));
    }
    // `-C` holds for the members after it.
    let (start, mut packed) = (process.cwd.clone(), BTreeSet::new());
    for member in &members {
        const MOST_MEMBERS: usize = 1000;
        let place = if members.len() < MOST_MEMBERS { words.iter().position(|word| word == member) } else { None };
        let folders = place.map_or_else(|| parsed.values("C"), |end| TAR.parse(&words[..end]).values("C"));
        process.cwd = folders.iter().fold(start.clone(), |cwd, folder| cwd.descend(folder));
        packed.extend(pack(process, member, &filter));
    }
    process.cwd = start;
    match parsed.value("f").filter(|archive| **archive != "-") {
        Some(archive) => process.write_stream(
            archive,
            if parsed.has("c") { Writing::Whole } else { Writing::Append },
            &Stream::archive_of(packed),
        )?,
        None => process.stdout = Stream::archive_of(packed),
    }
    Ok(Status::Likely)
}

/// Rewrites `tar cfz a.tgz …`, whose first word is options that take their values from the next ones.
fn with_dashes(words: &[Value]) -> Vec<Value> {
    let Some((letters, mut rest)) = words.split_first().filter(|(first, _)| !first.starts_with('-')) else {
        return words.to_vec();
    };
    let mut spelled = Vec::new();
    for letter in letters.chars().take(64) {
        spelled.push(format!("-{letter}").into());
        spelled.extend("fCXTbIHg".contains(letter).then(|| rest.split_off_first().cloned()).flatten());
    }
    [&spelled, rest].concat()
}

/// Gives the files on disk that the archive now holds.
fn pack(process: &mut Process, member: &Value, filter: &Filter) -> Vec<PathBuf> {
    if !filter.by_name()(&member.base_name().to_path(), process.is_folder(member)) && filter.max_depth.is_none() {
        return Vec::new();
    }
    process.read_tree(member, filter.clone());
    let view = &process.view;
    view.reach(&process.entry(member), filter, &|_| true)
        .files
        .iter()
        .flat_map(|file| view.originals(&file.path))
        .collect()
}

pub fn zip(process: &mut Process) -> Outcome {
    // `-x` takes all the words after it.
    let mut parts = process.args.splitn(2, |word| *word == "-x" || *word == "--exclude");
    let (words, excluded) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let parsed = process.parse_words(
        Options::new("r|R|recurse-paths m|move d|delete b|temp-path= n|suffixes= t= P|password= Z= s= O|out="),
        words,
    )?;

    let except = excluded
        .iter()
        .filter(|word| *word != "-x")
        .map(|rule| format!("**/{}", rule.trim_start_matches("./").trim_start_matches("*/")));
    let filter = Filter {
        except: except.collect(),
        follows_links: true,
        max_depth: (!parsed.has("r")).then_some(0),
        ..Filter::default()
    };
    let members = if parsed.has("d") { &[] } else { parsed.after(1) };
    let packed = members.iter().flat_map(|member| pack(process, member, &filter)).collect();
    if parsed.has("m") {
        process.note_unseen_work();
    }
    if let Some(archive) = parsed.operands.first().filter(|archive| **archive != "-") {
        process.write_stream(
            archive,
            if parsed.has("d") { Writing::Edit } else { Writing::Append },
            &Stream::archive_of(packed),
        )?;
    }
    process.print_unknown();
    Ok(Status::Likely)
}

pub fn unzip(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("d= P= l t Z"))?;
    if parsed.has("l t Z") {
        return unmodelled::harmless(process);
    } else if let Some(folder) = parsed.value("d") {
        process.write(folder, Writing::Folder);
    }
    unmodelled::run(process)
}

/// A file gives way to its compressed form, which holds all of it.
pub fn compress(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new(
        "c|stdout|to-stdout d|decompress|uncompress k|keep l|list t|test S|suffix= o= T|threads= rm",
    ))?;
    if parsed.has("l t") {
        return unmodelled::harmless(process);
    } else if parsed.has("d") {
        return unmodelled::run(process);
    } else if parsed.has("c o") || parsed.operands.is_empty() {
        process.read_all(&parsed.operands)?;
        parsed.value("o").into_iter().for_each(|file| process.write(file, Writing::Whole));
        return unmodelled::harmless(process);
    }
    let suffix = [("gzip", ".gz"), ("bzip2", ".bz2"), ("xz", ".xz"), ("zstd", ".zst")]
        .into_iter()
        .find(|(name, _)| *name == process.name);
    let (_, suffix) = suffix.ok_or(Halt::FAILS)?;
    for file in &parsed.operands {
        let from = process.target(file);
        if !process.view.is_folder(&from.path) {
            Transfer::new(Copying::Copy).carry_out(process, &from, &file.clone().followed_by(suffix))?;
            if parsed.has("rm") || !(parsed.has("k") || process.name == "zstd") {
                remove::delete(process, file, false)?;
            }
        }
    }
    Ok(Status::Likely)
}
