//! Database addresses: URLs, connection strings and bare names. Only the host and the database are kept.

use crate::model::effect::Clue;
use crate::model::url::Url;
use crate::model::value::Value;

const DATABASE_SCHEMES: &[&str] = &[
    "postgres",
    "postgresql",
    "postgis",
    "cockroachdb",
    "mysql",
    "mysql2",
    "mariadb",
    "mongodb",
    "redis",
    "rediss",
    "valkey",
    "sqlserver",
    "mssql",
    "oracle",
    "clickhouse",
    "cassandra",
    "neo4j",
    "bolt",
    "libsql",
    "prisma",
    "ecto",
    "snowflake",
    "redshift",
];

/// Whether a text is the URL of a database server, as in `postgres://`, `mongodb+srv://` or `jdbc:mysql://`.
pub fn is_database_url(text: &str) -> bool {
    const LONGEST_SCHEME: usize = 40;
    let start = &text[..text.floor_char_boundary(LONGEST_SCHEME)];
    start.split_once("://").is_some_and(|(scheme, _)| {
        let scheme = scheme.strip_prefix("jdbc:").unwrap_or(scheme);
        DATABASE_SCHEMES.contains(&scheme.split('+').next().unwrap_or_default())
    })
}

/// What an address says of where it leads.
pub fn clues(text: &Value) -> Vec<Clue> {
    let rest = match text.split_once("://") {
        Some((scheme, _)) if scheme.starts_with("sqlite") || scheme == "file" => return vec![database_file(text)],
        Some((_, rest)) => rest,
        None if text.starts_with("file:") || text.starts_with("sqlite:") => return vec![database_file(text)],
        None if text.split(['/', '@']).next().is_some_and(|start| start.contains('=')) => return pairs(text, text),
        None if text.contains('/') => text,
        // `psql "$PROD_DATABASE_URL"` says where it goes, though the value is not known.
        None => return vec![Clue::Database(text.clone())],
    };
    // The last `@` ends the password, unless it stands among the parameters, after the path.
    let parameters = rest.match_indices(['?', ';']).map(|(at, _)| at).find(|&at| {
        let (before, after) = rest.split_at(at);
        after.split('@').next().is_some_and(|start| start.contains('=') || !after.contains('@') || before.contains('/'))
    });
    let (place, parameters) = rest.split_at(parameters.unwrap_or(rest.len()));
    let place = place.rsplit('@').next().unwrap_or_default();
    let (host, database) = place.split_once('/').unwrap_or((place, ""));
    let mut clues = hosts(text, host.trim_start_matches("tcp("));
    if !database.is_empty() {
        clues.push(Clue::Database(text.derive(database)));
    }
    clues.extend(pairs(text, parameters));
    clues
}

/// The host of a URL of any kind, such as a bucket or an API.
pub fn host_of_url(url: &Value) -> Vec<Clue> {
    clues(url).into_iter().filter(|clue| matches!(clue, Clue::Host(_))).collect()
}

fn database_file(text: &Value) -> Clue {
    Clue::Database(
        text.derive(text.split('?').next().and_then(|path| path.rsplit(['/', ':']).next()).unwrap_or_default()),
    )
}

fn hosts(origin: &Value, list: &str) -> Vec<Clue> {
    let clue = |address: &str| {
        let mut parts = address.split([':', ')']);
        let name = parts.next().filter(|name| !name.is_empty())?;
        Some(host(&origin.derive(name), parts.next()))
    };
    list.split(',').filter_map(clue).collect()
}

/// A port on this machine is kept, since it may be a tunnel to production.
pub fn host(name: &Value, port: Option<&str>) -> Clue {
    let is_tunnel =
        |port: &&str| port.parse::<u16>().is_ok() && !name.contains([':', '/']) && Url::parse(name).is_local();
    Clue::Host(port.filter(is_tunnel).map_or_else(|| name.clone(), |port| name.derive(format!("{}:{port}", &**name))))
}

/// Reads libpq's `host=a dbname=b`, .NET's `Server=a;Database=b` and a URL's `?host=a`.
fn pairs(origin: &Value, text: &str) -> Vec<Clue> {
    let clues = |(key, value): (&str, &str)| {
        let value = value.trim_matches(['\'', '"']);
        match &*key.to_lowercase() {
            "host" | "hostaddr" | "server" | "source" | "address" => hosts(origin, value.trim_start_matches("tcp:")),
            "dbname" | "service" | "database" | "databasename" | "catalog" => {
                vec![Clue::Database(origin.derive(value))]
            }
            _ => Vec::new(),
        }
    };
    text.split([' ', '&', ';', '?']).filter_map(|pair| pair.split_once('=')).flat_map(clues).collect()
}
