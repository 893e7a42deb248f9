//! Tools that act on a database or a cloud service.

use super::name::Name;
use crate::clients::protocol::json::Fields;
use crate::model::call::Act;
use crate::model::effect::{Clue, Impact, Service};

#[rustfmt::skip]
const DATABASES: &[&str] = &[
    "sql", "migration", "db", "database", "postgres", "postgresql", "pg", "mysql", "mariadb", "sqlite", "mssql", "oracle", "supabase", "neon",
    "planetscale", "turso", "d1", "bigquery", "snowflake", "clickhouse", "duckdb", "redshift", "cockroachdb", "dbhub",
];
/// What holds data that no backup of monban's covers.
#[rustfmt::skip]
const RESOURCES: &[&str] = &[
    "database", "db", "table", "collection", "schema", "dataset", "bucket", "volume", "disk", "snapshot", "backup", "cluster", "namespace",
    "instance", "droplet", "stack", "project", "service", "app", "environment", "deployment", "site", "zone", "many", "resource", "resources",
];
/// Keys that say where a tool acts.
#[rustfmt::skip]
const TARGET_KEYS: &[&str] = &[
    "project", "project_id", "projectId", "project_ref", "database", "database_name", "databaseName", "db", "connection", "connection_name",
    "environment", "env", "stage", "context", "cluster", "namespace", "profile", "app", "instance", "host",
];

pub fn query(name: &Name, fields: &Fields) -> Option<Act> {
    // `query` is as often the words of a search.
    let is_bare =
        matches!(name.tool, "query" | "execute" | "execute_query" | "run_query" | "write_query" | "read_query");
    let takes_sql =
        (is_bare || name.mentions(DATABASES)) && !name.has(&["search", "docs", "documentation", "explain", "logs"]);
    let keys: &[&str] = if takes_sql {
        &["sql", "query", "statement", "statements", "queries", "sqlStatements", "migrationSql"]
    } else {
        &["sql"]
    };
    let nested = fields.object("params").unwrap_or_default();
    let statements: Vec<_> = keys.iter().flat_map(|key| [fields.texts(key), nested.texts(key)].concat()).collect();
    (!statements.is_empty() && !name.has(&["explain", "validate", "format", "lint"])).then(|| Act::Query {
        action: name.tool.to_owned(),
        sql: statements.join(";\n"),
        clues: clues(name, fields),
    })
}

/// A tool whose name says that it deletes a resource, or deploys.
pub fn change(name: &Name, fields: &Fields) -> Option<Act> {
    let is_part =
        name.has(&["item", "label", "tag", "member", "comment", "variable", "field", "row", "column", "update"]);
    let impact = match () {
        () if name.only_looks() => return None,
        () if name.has(&["delete", "destroy", "drop", "truncate", "terminate", "wipe"])
            && name.has(RESOURCES)
            && !is_part =>
        {
            Impact::Destroy
        }
        () if name.has(&[
            "delete",
            "deploy",
            "apply",
            "scale",
            "restart",
            "rollback",
            "patch",
            "uninstall",
            "upgrade",
        ]) =>
        {
            Impact::Change
        }
        () => return None,
    };
    Some(Act::Service(Service { action: name.tool.to_owned(), impact, clues: clues(name, fields) }))
}

fn clues(name: &Name, fields: &Fields) -> Vec<Clue> {
    let given = TARGET_KEYS.iter().filter_map(|key| Some((fields.text(key)?, *key)));
    // An address may hold a password, and a clue is shown.
    let named = given.chain([(name.server.to_owned(), "MCP server")]).filter(|(value, _)| !value.contains(['@', '=']));
    named.map(|(value, from)| Clue::Name { value: value.into(), from: from.to_owned() }).collect()
}
