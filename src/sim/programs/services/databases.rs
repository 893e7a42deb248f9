//! Database clients: where they connect, and whether their statements destroy data.

use crate::model::effect::{Clue, Effect, Impact, Service, Writing};
use crate::model::value::Value;
use crate::sim::programs::{Halt, Options, Outcome, Process, Program, Status, lists};

struct Client {
    names: &'static str,
    /// `h` is the host, `d` the database, `run` a statement, `script` a file of them, and `to` a file to write.
    options: &'static str,
    /// The variables that stand in for `h` and `d`.
    variables: [&'static str; 2],
    /// The first operand is a database, and any others are statements.
    takes_database: bool,
}

#[rustfmt::skip]
const CLIENTS: &[Client] = &[
    Client {
        names: "psql pgcli", variables: ["PGHOST", "PGDATABASE"], takes_database: true,
        options: "h|host= d|dbname= run|c|command= script|f|file= to|o|output= p|port= U|username= v|set|variable= F|field-separator= L|log-file= P|pset= R= T=",
    },
    Client {
        names: "pg_dump pg_dumpall dropdb createdb", variables: ["PGHOST", "PGDATABASE"], takes_database: true,
        options: "h|host= d|dbname= to|f|file= p|port= U|username= F|format= t|table= T= n|schema= N= j|jobs= E= O|owner= Z= maintenance-db=",
    },
    Client {
        names: "pg_restore", variables: ["PGHOST", "PGDATABASE"], takes_database: false,
        options: "h|host= d|dbname= drops|c|clean p|port= U|username= F|format= t|table= n|schema= j|jobs=",
    },
    Client {
        names: "mysql mariadb mycli mysqldump mariadb-dump", variables: ["MYSQL_HOST", ""], takes_database: true,
        options: "h|host= d|D|database|login-path= run|e|execute= P|port= u|user= p|password=? S|socket=",
    },
    Client { names: "mysqladmin", variables: ["MYSQL_HOST", ""], takes_database: false, options: "h|host= P|port= u|user= p|password=? S|socket=" },
    Client {
        names: "mongosh mongo mongodump mongorestore mongoexport mongoimport", variables: ["", ""], takes_database: true,
        options: "h|host= d|db|uri= run|eval= script|f|file= drops|drop port= u|username= p|password= authenticationDatabase= c|collection= o|out=",
    },
    Client { names: "redis-cli valkey-cli", variables: ["", ""], takes_database: false, options: "h= d|u= p= a|pass= user= n= s= r= i= pattern=" },
    Client { names: "sqlite3", variables: ["", ""], takes_database: true, options: "run|cmd= script|init= separator=" },
];

pub fn find(name: &str) -> Option<Program> {
    CLIENTS.iter().any(|client| lists(client.names, name)).then_some(run)
}

fn run(process: &mut Process) -> Outcome {
    let client = CLIENTS.iter().find(|client| lists(client.names, process.name)).ok_or(Halt::FAILS)?;
    let (options, is_file) = (Options::new(client.options), process.name == "sqlite3");
    let parsed = process.parse(if is_file { options.single_dash() } else { options })?;
    process.print_unknown();
    process.view.world.allow_for_unseen_changes();
    let [host, database] = client.variables.map(|name| process.variable(name));
    let named = parsed.value("d").or(parsed.operands.first().filter(|_| client.takes_database)).cloned();
    if is_file
        && !named.as_ref().map(|file| process.target(file).path).is_some_and(|path| {
            process.view.original(&path).is_some() && path.is_file() && !process.view.world.is_disposable(&path)
        })
    {
        return Ok(Status::Unknown);
    }
    let mut clues = named.or(database).filter(|_| !is_file).map(|name| address(&name, "database")).unwrap_or_default();
    let has_host = clues.iter().any(|clue| matches!(clue, Clue::Host(_)));
    clues.extend(parsed.value("h").cloned().or(host.filter(|_| !has_host)).map(Clue::Host));
    clues.extend(
        process
            .variable("PGSERVICE")
            .filter(|_| process.name.starts_with('p'))
            .map(|value| Clue::Name { value, from: "PGSERVICE".to_owned() }),
    );
    parsed.values("to").iter().for_each(|file| process.write(file, Writing::Whole));

    let mut statements = parsed.values("run");
    statements.push(Value::join(parsed.after(usize::from(client.takes_database)), " "));
    let scripts = process.read_all(&parsed.values("script"))?;
    statements.extend(process.text_of(&scripts).ok());
    let destroys = match process.name {
        "dropdb" => Some(String::new()),
        _ if parsed.has("drops") => Some(if process.name == "pg_restore" { "--clean" } else { "--drop" }.to_owned()),
        "mysqladmin" => parsed.operands.iter().any(|word| *word == "drop").then(|| "drop".to_owned()),
        _ => statements.iter().find_map(|text| destroying(text)),
    };
    let impact = if destroys.is_some() { Impact::Destroy } else { Impact::Connect };
    let action = format!("{} {}", process.name, destroys.unwrap_or_default()).trim_end().to_owned();
    process.record(Effect::Service(Service { action, impact, clues }));
    Ok(Status::Unknown)
}

/// The host and the database in a URL, in `host=… dbname=…`, or in a bare name. Never the password.
pub fn address(text: &Value, from: &str) -> Vec<Clue> {
    let name = |value: &str| Clue::Name { value: text.derive(value), from: from.to_owned() };
    let hosts = |list: &str| {
        list.split(',')
            .map(|host| Clue::Host(text.derive(host.split(':').next().unwrap_or_default())))
            .collect::<Vec<_>>()
    };
    let pairs = |pairs: &str| {
        let clue = |(key, value): (&str, &str)| match key {
            "host" | "hostaddr" => hosts(value.trim_matches('\'')),
            "dbname" | "service" => vec![name(value)],
            _ => Vec::new(),
        };
        pairs.split([' ', '&']).filter_map(|pair| pair.split_once('=')).flat_map(clue).collect::<Vec<_>>()
    };
    match text.split_once("://").map(|(_, rest)| rest).or(text.contains('/').then_some(text)) {
        Some(rest) => {
            let place = rest.rsplit('@').next().unwrap_or_default();
            let (place, query) = place.split_once('?').unwrap_or((place, ""));
            let (host, database) = place.split_once('/').unwrap_or((place, ""));
            [hosts(host), vec![name(database)], pairs(query)].concat()
        }
        None if text.contains('=') => pairs(text),
        // `psql "$PROD_DATABASE_URL"` says where it goes, though the value is not known.
        None => vec![name(text)],
    }
}

/// The start of the first statement that destroys data: SQL, MongoDB's or Redis's.
fn destroying(text: &str) -> Option<String> {
    without_literals(text).split(';').find_map(|statement| {
        let words: Vec<_> = statement
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .map(str::to_uppercase)
            .collect();
        let (words, packed): (Vec<&str>, String) =
            (words.iter().map(|word| &**word).collect(), statement.split_whitespace().collect());
        let call = [".dropDatabase(", ".drop(", ".deleteMany({})", ".remove({})"]
            .into_iter()
            .find(|call| packed.contains(call));
        match &*words {
            ["DROP", what @ ("TABLE" | "DATABASE" | "SCHEMA" | "OWNED"), ..] => Some(format!("DROP {what}")),
            ["TRUNCATE", ..] => Some("TRUNCATE".to_owned()),
            ["DELETE", "FROM", ..] if !words.contains(&"WHERE") && !words.contains(&"LIMIT") => {
                Some("DELETE FROM".to_owned())
            }
            ["ALTER", "TABLE", ..] if words.windows(2).any(|pair| pair == ["DROP", "COLUMN"]) => {
                Some("DROP COLUMN".to_owned())
            }
            _ => {
                let flush = statement
                    .lines()
                    .filter_map(|line| line.split_whitespace().next())
                    .find(|word| lists("flushall flushdb", &word.to_lowercase()));
                call.map(|call| call.trim_matches(['.', '(']).to_owned()).or(flush.map(str::to_uppercase))
            }
        }
    })
}

/// Without quoted strings and comments. A line of psql's own, such as `\c shop`, ends a statement.
fn without_literals(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['\'', '-', '/', '\\']) {
        let (before, from) = rest.split_at(start);
        plain.push_str(before);
        let skipped = [("'", "'", ""), ("-- ", "\n", " "), ("/*", "*/", " "), ("\\", "\n", ";")].into_iter().find_map(
            |(open, close, gap)| Some((from.strip_prefix(open)?.split_once(close).map_or("", |(_, after)| after), gap)),
        );
        let (after, gap) = skipped.unwrap_or((from.get(1..).unwrap_or_default(), " "));
        plain.push_str(gap);
        rest = after;
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_statements_destroy() {
        for (text, expected) in [
            ("select 1; drop table a", Some("DROP TABLE")),
            ("\\c shop\nTRUNCATE orders", Some("TRUNCATE")),
            ("delete from a", Some("DELETE FROM")),
            ("db.users.deleteMany({ })", Some("deleteMany({})")),
            ("SELECT 1\nflushall", Some("FLUSHALL")),
            ("delete from a where id = 1", None),
            ("select '; drop table a'", None),
            ("-- don't; drop table a\nselect 1 /* ; truncate b */", None),
            ("drop index a", None),
        ] {
            assert_eq!(destroying(text).as_deref(), expected, "{text}");
        }
    }
}
