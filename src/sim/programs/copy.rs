//! `cp`, `mv`, `install` and `ln`.

use std::path::Path;

use super::options::{Options, ParsedArgs};
use super::process::{Halt, Outcome, Process, Status};
use crate::model::effect::{Copy, Copying, Effect, Filter, Target, Writing};
use crate::model::limits::Limit;
use crate::model::truth::Truth;
use crate::model::value::Value;
use crate::sim::world::{Kind, Links};

const CP: Options = Options::new(
    "a|archive attributes-only b backup=? copy-contents d debug f|force i|interactive H L|dereference l|link n|no-clobber
     P|no-dereference p preserve=? no-preserve= parents R|r|recursive reflink=? remove-destination sparse= strip-trailing-slashes
     s|symbolic-link S|suffix= t|target-directory= T|no-target-directory u update=? v|verbose keep-directory-symlink
     x|one-file-system Z context=? c X",
);
const MV: Options = Options::new(
    "b backup=? debug exchange f|force i|interactive n|no-clobber no-copy strip-trailing-slashes S|suffix= t|target-directory=
     T|no-target-directory u update=? v|verbose Z|context h",
);
const INSTALL: Options = Options::new(
    "b backup=? B= c C|compare D d|directory debug f= g|group= m|mode= o|owner= p|preserve-timestamps s|strip strip-program=
     S|suffix= t|target-directory= T|no-target-directory v|verbose preserve-context Z context=?",
);
const LN: Options = Options::new(
    "b backup=? d|F|directory f|force i|interactive L|logical n|h|no-dereference P|physical r|relative s|symbolic S|suffix=
     t|target-directory= T|no-target-directory v|verbose",
);

/// When an existing file is replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replaces {
    Always,
    Never,
    IfOlder,
    /// Unless size and time are the same, as `rsync` decides.
    IfDifferent,
}

#[derive(Clone)]
pub struct Transfer {
    pub how: Copying,
    pub replaces: Replaces,
    /// What is added to the name of a file that is put aside.
    pub backup: Option<Value>,
    /// Whether a link at the destination is written through.
    pub destination_links: Links,
    pub filter: Filter,
}

impl Transfer {
    pub fn new(how: Copying) -> Self {
        let destination_links = if how == Copying::Move { Links::Keep } else { Links::Follow };
        Self { how, replaces: Replaces::Always, backup: None, destination_links, filter: Filter::default() }
    }

    /// `precedence` lists the options about existing files, of which the last one given holds.
    fn from_options(process: &Process, parsed: &ParsedArgs, how: Copying, precedence: &str) -> Self {
        let says_yes = || {
            process.text_of(&process.stdin).map_or(true, |answer| !answer.is_known() || answer.starts_with(['y', 'Y']))
        };
        let replaces = match (parsed.last_of(precedence), parsed.value("update").map(|mode| &**mode)) {
            (Some("n"), _) | (_, Some("none" | "none-fail")) => Replaces::Never,
            (Some("i"), _) if !says_yes() => Replaces::Never,
            (_, Some("all")) => Replaces::Always,
            _ if parsed.has("u update") => Replaces::IfOlder,
            _ => Replaces::Always,
        };
        let control = parsed.value("backup").cloned().or_else(|| process.variable("VERSION_CONTROL"));
        let backup = match control.as_deref() {
            _ if !parsed.has("b backup suffix") => None,
            Some("none" | "off") => None,
            Some("numbered" | "t") => Some(Value::fresh().after(".~").followed_by("~")),
            _ => Some(parsed.value("S B").cloned().unwrap_or_else(|| "~".into())),
        };
        Self { replaces, backup, ..Self::new(how) }
    }

    /// Puts `from` at exactly the path `to`.
    pub fn carry_out(&self, process: &mut Process, from: &Target, to: &Value) -> Result<(), Limit> {
        for to in process.view.possible_targets(&process.cwd, to, self.destination_links)? {
            if !to.is_guess()
                || (process.view.kind(&to.path) == Some(Kind::File) && !process.view.world.is_disposable(&to.path))
            {
                self.merge(process, from, &to)?;
            }
        }
        Ok(())
    }

    fn merge(&self, process: &mut Process, from: &Target, to: &Target) -> Result<(), Limit> {
        let admits = self.filter.by_name();
        let mut pending = vec![std::path::PathBuf::new()];
        while let Some(relative) = pending.pop() {
            let (from, mut to) = (from.join(&relative), to.join(&relative));
            to.path = process.view.resolve(&to.path, self.destination_links);
            match (process.view.kind(&from.path), process.view.kind(&to.path)) {
                _ if from.path == to.path || process.trace.is_full() => {}
                (Some(Kind::Folder), Some(Kind::Folder)) if self.how == Copying::Move => {
                    if self.backup.is_some() || process.view.children(&to.path)?.is_empty() {
                        self.place(process, from, to);
                    }
                }
                (Some(Kind::Folder), Some(Kind::Folder)) if !process.view.world.is_build_output(&to.path) => {
                    let children =
                        process.view.children(&from.path)?.into_iter().map(|(name, kind)| (relative.join(name), kind));
                    pending.extend(
                        children.filter(|(path, kind)| admits(path, *kind == Kind::Folder)).map(|(path, _)| path).rev(),
                    );
                }
                (Some(Kind::Folder), Some(Kind::File)) | (Some(Kind::File), Some(Kind::Folder))
                    if self.backup.is_none() => {}
                (_, Some(_)) if !self.would_replace(process, &from.path, &to.path) => {}
                _ => self.place(process, from, to),
            }
        }
        Ok(())
    }

    fn would_replace(&self, process: &Process, from: &Path, to: &Path) -> bool {
        let stamp =
            |path| process.view.metadata(path).and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
        match (self.replaces, stamp(from).zip(stamp(to))) {
            (Replaces::Never, _) => false,
            (Replaces::IfOlder, Some(((new, _), (old, _)))) => new > old,
            (Replaces::IfDifferent, Some((new, old))) => new != old,
            _ => true,
        }
    }

    fn place(&self, process: &mut Process, from: Target, to: Target) {
        self.put_aside(process, &to);
        let (how, filter, program) = (self.how, self.filter.clone(), process.name.to_owned());
        process.record(Effect::Copy(Copy { from, to, how, filter, program }));
    }

    fn put_aside(&self, process: &mut Process, existing: &Target) {
        if let Some(suffix) = &self.backup
            && process.view.kind(&existing.path).is_some()
        {
            back_up(process, existing, &Value::join([&Value::from_path(&existing.path), suffix], ""));
        }
    }
}

/// Records the copy that a program itself makes of a file before it changes it.
pub fn back_up(process: &mut Process, file: &Target, copy: &Value) {
    let (to, program) = (Target { doubt: file.doubt.clone(), ..process.entry(copy) }, process.name.to_owned());
    process.record(Effect::Copy(Copy {
        from: file.clone(),
        to,
        how: Copying::Backup,
        filter: Filter::default(),
        program,
    }));
}

/// Each source with the very path that it goes to.
pub fn pairs(process: &Process, parsed: &ParsedArgs) -> Result<Vec<(Value, Value)>, Halt> {
    let (destination, sources) = match parsed.value("t") {
        Some(folder) => (folder, &*parsed.operands),
        None => parsed.operands.split_last().ok_or(Halt::FAILS)?,
    };
    let target = if parsed.has("h") { process.entry(destination) } else { process.target(destination) };
    let is_renamed_folder = matches!(sources, [only] if process.is_folder(only));
    let must_be_folder =
        parsed.has("t parents") || sources.len() > 1 || (destination.ends_with('/') && !is_renamed_folder);
    let is_into = match process.view.presence(&target) {
        _ if parsed.has("T") => false,
        Truth::Yes if process.view.is_folder(&target.path) => true,
        Truth::Yes if must_be_folder && !parsed.has("D") => return Err(Halt::FAILS),
        _ => must_be_folder,
    };
    let inside = |source: &Value| match parsed.has("parents") {
        true => source.derive(source.trim_start_matches('/')),
        // BSD's `cp -R folder/ there` copies what is in the folder.
        false if process.name == "cp" && is_bsd_cp(process, parsed) && source.ends_with('/') => ".".into(),
        false => source.base_name(),
    };
    let place =
        |source: &Value| if is_into { Value::join([destination, &inside(source)], "/") } else { destination.clone() };
    Ok(sources.iter().map(|source| (source.clone(), place(source))).collect())
}

/// Fails for each source that is missing, or is a folder where the program takes none.
pub fn transfer_all(
    process: &mut Process,
    transfer: &Transfer,
    pairs: &[(Value, Value)],
    links: Links,
    takes_folders: bool,
) -> Outcome {
    let mut succeeds = !pairs.is_empty();
    for (source, destination) in pairs {
        let from = process.view.target(&process.cwd, source, links);
        if process.view.presence(&from).is_no() {
            // A secret goes by its name, so the attempt still counts.
            process.read(source);
            succeeds = false;
        } else if process.view.is_folder(&from.path) && !takes_folders {
            succeeds = false;
        } else {
            transfer.carry_out(process, &from, destination)?;
        }
    }
    Ok(succeeds.into())
}

/// Only BSD's has `-c` and `-X`.
fn is_bsd_cp(process: &Process, parsed: &ParsedArgs) -> bool {
    process.is_bsd() || parsed.has("c X")
}

pub fn cp(process: &mut Process) -> Outcome {
    let parsed = process.parse(CP.abbreviated().on_bsd("S"))?;
    // BSD's `-f` takes back an earlier `-n` or `-i`, and GNU's does not.
    let precedence = if is_bsd_cp(process, &parsed) { "n i f" } else { "n i" };
    let mut transfer = Transfer::from_options(process, &parsed, Copying::Copy, precedence);
    let (pairs, is_recursive) = (pairs(process, &parsed)?, parsed.has("R a"));
    if parsed.has("s l") && !parsed.has("f remove-destination b backup") {
        transfer.replaces = Replaces::Never;
    }
    if parsed.has("s") {
        return symbolic_links(process, &transfer, &pairs, false);
    } else if parsed.has("attributes-only") {
        return Ok(Status::Likely);
    } else if parsed.has("remove-destination") {
        transfer.destination_links = Links::Keep;
    }
    transfer.filter.follows_links = parsed.has("L");
    let keeps_links = parsed.last_of("L H P d a").map_or(is_recursive, |option| !matches!(option, "L" | "H"));
    transfer_all(process, &transfer, &pairs, if keeps_links { Links::Keep } else { Links::Follow }, is_recursive)
}

pub fn mv(process: &mut Process) -> Outcome {
    let parsed = process.parse(MV.abbreviated())?;
    if parsed.has("exchange") {
        parsed.operands.iter().for_each(|word| process.write(word, Writing::Edit));
        return Ok(Status::Likely);
    }
    let transfer = Transfer::from_options(process, &parsed, Copying::Move, "f n i");
    transfer_all(process, &transfer, &pairs(process, &parsed)?, Links::Keep, true)
}

pub fn install(process: &mut Process) -> Outcome {
    let parsed = process.parse(INSTALL.abbreviated().on_bsd("S"))?;
    if parsed.has("d") {
        parsed.operands.iter().for_each(|word| super::create::make_folders(process, word));
        return Ok(Status::Success);
    }
    let transfer =
        Transfer { destination_links: Links::Keep, ..Transfer::from_options(process, &parsed, Copying::Copy, "") };
    transfer_all(process, &transfer, &pairs(process, &parsed)?, Links::Follow, false)
}

pub fn ln(process: &mut Process) -> Outcome {
    let mut parsed = process.parse(LN.abbreviated())?;
    if parsed.operands.len() == 1 && !parsed.has("t") {
        parsed.operands.push(".".into());
    }
    let mut transfer =
        Transfer { destination_links: Links::Keep, ..Transfer::from_options(process, &parsed, Copying::Copy, "f i") };
    // With `-s`, BSD's `-F` implies `-f`.
    let is_forced = parsed.has("f i") || (parsed.has("s") && parsed.has("F"));
    if !is_forced && transfer.backup.is_none() {
        transfer.replaces = Replaces::Never;
    }
    let pairs = pairs(process, &parsed)?;
    match parsed.has("s") {
        true => symbolic_links(process, &transfer, &pairs, parsed.has("r")),
        false => transfer_all(process, &transfer, &pairs, Links::Keep, false),
    }
}

/// `from_here` is for sources that are named from the working folder, not from the link's.
fn symbolic_links(process: &mut Process, transfer: &Transfer, pairs: &[(Value, Value)], from_here: bool) -> Outcome {
    let mut succeeds = true;
    for (source, destination) in pairs {
        for target in process.view.possible_targets(&process.cwd, destination, Links::Keep)? {
            let existing = process.view.kind(&target.path);
            if existing == Some(Kind::Folder) || (existing.is_some() && transfer.replaces == Replaces::Never) {
                succeeds &= target.is_guess();
                continue;
            }
            transfer.put_aside(process, &target);
            if existing == Some(Kind::File) {
                let how = Writing::Overwrite { program: process.name.to_owned() };
                process.record(Effect::Write { target: target.clone(), how, content: None });
            }
            let points_to = if from_here { process.target(source).path } else { source.to_path() };
            process.record(Effect::Link { target, points_to });
        }
    }
    Ok(succeeds.into())
}
