//! Programs that send and fetch files, or run a command on another host.

use super::{Halt, Options, Outcome, Process, Status};
use crate::model::effect::{Effect, Filter, Machine, Naming, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::{Kind, Links};

const CURL: Options = Options::new(
    "d|data|data-ascii|data-binary|json= data-urlencode|url-query|variable= data-raw|form-string= F|form= T|upload-file= H|header=
     K|config= o|output= O|remote-name output-dir= D|dump-header= c|cookie-jar= url= A|user-agent= b|cookie= C|continue-at= e|referer=
     E|cert= key= cacert= m|max-time= r|range= u|user= U|proxy-user= w|write-out= x|proxy= X|request= y= Y= z|time-cond= netrc-file=
     P= Q= t= connect-timeout= retry= resolve=",
);
const SSH: Options = Options::new("B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= P= p= Q= R= S= W= w=");

pub fn curl(process: &mut Process) -> Outcome {
    let parsed = process.parse(CURL)?;
    for (option, value) in parsed.each("d data-urlencode F T H") {
        let Some(value) = value else { continue };
        let file = match option {
            "T" => Some(&**value),
            "F" => value
                .split_once('=')
                .and_then(|(_, part)| part.strip_prefix(['@', '<'])?.split(';').next())
                .map(|file| file.trim_matches('"')),
            "data-urlencode" => value.split_once('@').filter(|(name, _)| !name.contains('=')).map(|(_, file)| file),
            _ => value.strip_prefix('@'),
        };
        file.into_iter().for_each(|file| _ = process.read(&value.derive(file)));
    }
    let urls = [parsed.operands.clone(), parsed.values("url")].concat();
    for url in &urls {
        url.strip_prefix("file://").into_iter().for_each(|file| _ = process.read(&url.derive(file)));
    }
    let remote_names = urls
        .iter()
        .filter(|_| parsed.has("O"))
        .map(|url| url.derive(url.split(['?', '#']).next().unwrap_or_default()).base_name());
    for file in parsed.values("o D c").into_iter().chain(remote_names).filter(|file| *file != "-") {
        process.write(&parsed.value("output-dir").map_or(file.clone(), |folder| folder.descend(&file)), Writing::Whole);
    }
    process.print_unknown();
    Ok(Status::Unknown)
}

pub fn wget(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new(
        "O|output-document= o|output-file= post-file|body-file= i|input-file= P= t= T= w= U= e= a= B= Q= l= A= R= D= I= X= header=",
    ))?;
    parsed.values("post-file i").iter().for_each(|file| _ = process.read(file));
    parsed.values("O o").iter().filter(|file| **file != "-").for_each(|file| process.write(file, Writing::Whole));
    process.view.world.allow_for_unseen_changes();
    process.print_unknown();
    Ok(Status::Unknown)
}

pub fn ssh(process: &mut Process) -> Outcome {
    let parsed = process.parse(SSH.in_order())?;
    let host = parsed.operands.first().ok_or(Halt::FAILS)?;
    let command = SSH.in_order().parse(parsed.after(1)).operands;
    let text = if command.is_empty() {
        process.text_of(&process.stdin).unwrap_or_default()
    } else {
        Value::join(&command, " ")
    };
    process.start_shell(text).run_on(Machine::host(host.derive(host.rsplit('@').next().unwrap_or_default())));
    process.print_unknown();
    Ok(Status::Unknown)
}

pub fn scp(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("r c= D= F= i= J= l= o= P= S= X="))?;
    let (destination, sources) = parsed.operands.split_last().ok_or(Halt::FAILS)?;
    if !parsed.operands.iter().any(|word| is_remote(word)) {
        process.start([&["cp".into(), "-r".into()], &*parsed.operands].concat());
        return Ok(Status::Success);
    }
    for source in sources {
        if !is_remote(source) {
            process.read_tree(source, Filter::default());
        } else if !is_remote(destination) {
            let name = source.derive(source.rsplit(':').next().unwrap_or_default()).base_name();
            let to = if process.is_folder(destination) {
                Value::join([destination, &name], "/")
            } else {
                destination.clone()
            };
            download(process, &to, false, true)?;
        }
    }
    Ok(Status::Unknown)
}

/// Whether a word is `host:path`.
pub fn is_remote(word: &str) -> bool {
    word.split_once(':').is_some_and(|(host, _)| !host.contains('/'))
}

/// Puts something that cannot be seen at a path. With `mirrors`, all that a folder there holds may go.
pub fn download(process: &mut Process, to: &Value, mirrors: bool, replaces: bool) -> Result<(), Limit> {
    process.view.world.allow_for_unseen_changes();
    for target in process.view.possible_targets(&process.cwd, to, Links::Follow)? {
        match process.view.kind(&target.path) {
            Some(Kind::Folder) if mirrors => {
                process.record(Effect::Delete { target: target.clone(), naming: Naming::Recursive, shred: false });
                process.record(Effect::Write { target, how: Writing::Folder, content: None });
            }
            Some(Kind::Folder) => process.record(Effect::Write { target, how: Writing::Folder, content: None }),
            Some(_) if !replaces => {}
            _ => process.record(Effect::Write {
                target,
                how: Writing::Overwrite { program: process.name.to_owned() },
                content: None,
            }),
        }
    }
    Ok(())
}

/// It shows only the public half of a key, but a new key takes the place of an old one.
pub fn ssh_keygen(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("f= t= b= C= N= P= E= F= R= a= m= O= s= I= n= V= Y= l y e i p c B L"))?;
    let is_confirmed = process.stdin != Default::default();
    if let Some(file) = parsed.value("f").filter(|_| is_confirmed && !parsed.has("l y e i p c B L F R s Y")) {
        process.write(file, Writing::Whole);
    }
    process.view.world.allow_for_unseen_changes();
    process.print_unknown();
    Ok(Status::Unknown)
}
