//! `ssh` and the other programs that run a command on another host.

use super::config;
use crate::model::effect::Writing;
use crate::model::url::Url;
use crate::model::value::Value;
use crate::sim::programs::options::Options;
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::programs::unmodelled;
use crate::sim::world::Stream;

pub const SSH: Options =
    Options::new("B= b= c= D= E= e= F= I= i= J= L= l= m= O= o= P= p= Q= R= S= W= w= G N n V").in_order();
/// `-M` takes a port here, and nothing for ssh.
const AUTOSSH: Options = Options::new("M= B= b= c= D= E= e= F= I= i= J= L= l= m= o= p= R= S= w= N n V").in_order();
const MOSH: Options = Options::new("ssh= p|port= server= client= predict= family= bind-server=").in_order();

pub fn ssh(process: &mut Process) -> Outcome {
    let table = match process.name {
        "autossh" => AUTOSSH,
        "mosh" => MOSH,
        _ => SSH,
    };
    let before = process.parse(table)?;
    // Options may also stand between the host and the command.
    let after = table.parse(before.after(1));
    let own_words = process.args.len() - after.operands.len();
    let options = table.parse(&without_first(&process.args[..own_words], before.operands.first()));
    process.print_unknown();
    let Some(destination) = before.operands.first() else { return Ok(Status::Unknown) };
    if options.has("G N O Q V W") {
        return Ok(Status::Unknown);
    }
    let destination = if destination.starts_with("ssh://") {
        destination.derive(Url::parse(destination).host)
    } else {
        destination.clone()
    };
    let machine = config::machine(process, &destination, &options);
    let stdin = if options.has("n") { Stream::default() } else { process.stdin.clone() };
    let text = match config::option(&options, "remotecommand") {
        _ if !after.operands.is_empty() => Value::join(&after.operands, " "),
        Some(command) => command,
        None => process.text_of(&stdin)?,
    };
    process.start_shell(text).run_on(machine).stdin = stdin;
    Ok(Status::Unknown)
}

fn without_first(words: &[Value], unwanted: Option<&Value>) -> Vec<Value> {
    let position = words.iter().rposition(|word| Some(word) == unwanted);
    words.iter().enumerate().filter(|(index, _)| Some(*index) != position).map(|(_, word)| word.clone()).collect()
}

/// `tailscale ssh` and Teleport's `tsh ssh`, which take what ssh takes.
pub fn subcommand(process: &mut Process) -> Outcome {
    match process.args.first() {
        Some(verb) if *verb == "ssh" || (*verb == "scp" && process.name == "tsh") => {
            process.start(process.args);
            Ok(Status::Success)
        }
        _ => unmodelled::run(process),
    }
}

/// `pssh` and `pdsh`, which run one command on many hosts. A file of hosts stands for them by its name, too.
pub fn on_many(process: &mut Process) -> Outcome {
    const OPTIONS: Options = Options::new(
        "H|w|host= h|hosts= g|host-glob= l|user= p|par= o|outdir= e|errdir= t|timeout= O|option= x|extra-args= X= f= u= R=",
    );
    let parsed = process.parse(OPTIONS.in_order())?;
    let mut lists = parsed.values("H g");
    for file in parsed.values("h") {
        lists.extend(process.view.read(&process.target(&file).path));
        lists.push(file.base_name());
    }
    for list in &lists {
        for host in list.split([' ', ',', '\n', '\r']).filter(|host| !host.is_empty() && !host.starts_with('#')) {
            let machine = config::machine(process, &list.derive(host), &Default::default());
            process.view.world.budget.steps.spend(1)?;
            process.start_shell(Value::join(&parsed.operands, " ")).run_on(machine);
        }
    }
    process.print_unknown();
    Ok(Status::Unknown)
}

/// It sends only the public half of a key, and adds that to a file on the host.
pub fn copy_id(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("i= p= o= F= t= n"))?;
    if let Some(destination) = parsed.operands.last()
        && !parsed.has("n")
    {
        let machine = config::machine(process, destination, &parsed);
        process.start_shell("echo key >> ~/.ssh/authorized_keys".into()).run_on(machine);
    }
    unmodelled::harmless(process)
}

/// It shows only the public half of a key, but a new key takes the place of an old one.
pub fn keygen(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("f= t= b= C= N= P= E= F= R= a= m= O= s= I= n= V= Y= l y e i p c B L"))?;
    let is_confirmed = process.stdin != Stream::default();
    if let Some(file) = parsed.value("f")
        && is_confirmed
        && !parsed.has("l y e i p c B L F R s Y")
    {
        process.write(file, Writing::Whole);
    }
    process.view.world.allow_for_unseen_changes();
    process.print_unknown();
    Ok(Status::Unknown)
}
