//! Tools that act on a database or a cloud service.

use super::name::{Name, words};
use crate::clients::protocol::json::Fields;
use crate::model::call::Act;
use crate::model::effect::{Clue, Impact, Service};

#[rustfmt::skip]
const DATABASES: &[&str] = &[
    "sql", "migration", "db", "database", "postgres", "postgresql", "pg", "mysql", "mariadb", "sqlite", "mssql", "oracle", "supabase", "neon",
    "planetscale", "turso", "d1", "bigquery", "snowflake", "clickhouse", "duckdb", "redshift", "cockroachdb", "dbhub", "mongodb", "redis",
    "prisma", "psql",
];
#[rustfmt::skip]
const SQL_STARTS: &[&str] = &[
    "select", "insert", "update", "delete", "merge", "create", "alter", "drop", "truncate", "grant", "revoke", "with", "begin", "start", "do",
    "call", "use", "set", "--", "/*",
];
#[rustfmt::skip]
const PLATFORMS: &[&str] = &[
    "kubernetes", "k8s", "kubectl", "helm", "aws", "gcp", "gcloud", "azure", "vercel", "netlify", "heroku", "railway", "render", "fly",
    "cloudflare", "firebase", "terraform", "pulumi", "argocd",
];
/// Verbs that change a service whatever the server is.
const DEPLOYS: &[&str] =
    &["delete", "deploy", "apply", "scale", "restart", "rollback", "patch", "uninstall", "upgrade"];
/// Verbs that do so only on the server of a platform or a database.
const CHANGES: &[&str] =
    &["create", "update", "set", "put", "insert", "install", "promote", "start", "stop", "reboot", "sync"];
/// What holds data that no backup of monban's covers.
#[rustfmt::skip]
const RESOURCES: &[&str] = &[
    "database", "db", "table", "collection", "schema", "dataset", "bucket", "volume", "disk", "snapshot", "backup", "cluster", "namespace",
    "instance", "droplet", "stack", "project", "service", "app", "environment", "deployment", "site", "zone", "many", "resource", "resources",
    "pvc", "pv", "statefulset",
];
/// Keys that say where a tool acts.
#[rustfmt::skip]
const TARGET_KEYS: &[&str] = &[
    "project", "project_id", "projectId", "project_ref", "database", "database_name", "databaseName", "db", "connection", "connection_name",
    "environment", "env", "stage", "context", "cluster", "namespace", "profile", "app", "instance", "host", "target",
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
    // On a database's server a `command` is SQL, unless it starts a program.
    let is_sql = |text: &String| {
        let first_word = text.split([' ', '\n', '\t', ';']).find(|word| !word.is_empty()).unwrap_or_default();
        SQL_STARTS.contains(&&*first_word.to_lowercase())
    };
    let speaks_sql = name.mentions(DATABASES) && !name.mentions(&["redis", "ssh", "shell"]);
    let command = fields.text("command").filter(|text| takes_sql && speaks_sql && is_sql(text));
    let mut statements: Vec<_> = keys.iter().flat_map(|key| [fields.texts(key), nested.texts(key)].concat()).collect();
    statements.extend(command);
    (!statements.is_empty() && !name.has(&["explain", "validate", "format", "lint"])).then(|| Act::Query {
        action: name.tool.to_owned(),
        sql: statements.join(";\n"),
        clues: clues(name, fields),
    })
}

/// A tool that reads a value from a secret store.
pub fn secret(name: &Name) -> Option<Act> {
    let is_store = name.mentions(&["vault", "secretsmanager", "keyvault", "infisical", "doppler", "bitwarden"]);
    let reads = name.has(&["read", "get", "access"]) && name.has(&["secret"]) && !name.has(&["metadata", "names"]);
    (is_store && reads).then(|| Act::PrintsSecret { action: name.tool.to_owned() })
}

/// A tool whose name says that it deletes a resource, or changes one.
pub fn change(name: &Name, fields: &Fields) -> Option<Act> {
    if name.only_looks() || fields.is_true("dryRun") || fields.is_true("dry_run") {
        return None;
    }
    let is_on_platform = name.mentions(PLATFORMS) || name.mentions(DATABASES);
    let impact = if destroys(name, fields) {
        Impact::Destroy
    } else if deploys_live(name) {
        Impact::Deploy
    } else if name.has(DEPLOYS) || (is_on_platform && name.has(CHANGES)) {
        Impact::Change
    } else {
        return None;
    };
    let mut service = Service { action: name.tool.to_owned(), impact, clues: clues(name, fields) };
    if name.mentions(DATABASES) && service.is_on_test_database() {
        service.impact = Impact::Change;
    }
    Some(Act::Service(service))
}

/// These platforms have no preview by default, and a database's branch is merged into the live one.
fn deploys_live(name: &Name) -> bool {
    (name.has(&["deploy"]) && name.mentions(&["railway", "fly", "heroku", "cloudflare", "firebase"]))
        || (name.has(&["merge"]) && name.has(&["branch"]) && name.mentions(DATABASES))
}

fn destroys(name: &Name, fields: &Fields) -> bool {
    let is_part =
        name.has(&["item", "label", "tag", "member", "comment", "variable", "field", "row", "column", "update"]);
    // A tool for resources of any kind is told the kind.
    let is_resource = match ["kind", "resourceType", "resource_type"].iter().find_map(|key| fields.text(key)) {
        Some(kind) => words(&kind).iter().any(|word| RESOURCES.contains(&word.trim_end_matches('s'))),
        None => name.has(RESOURCES) || (name.has(&["branch"]) && name.mentions(DATABASES)),
    };
    let is_narrowed =
        name.has(&["many"]) && fields.object("filter").is_some_and(|filter| filter.iter().next().is_some());
    (name.has(&["delete", "destroy", "drop", "truncate", "terminate", "wipe"])
        && is_resource
        && !is_part
        && !is_narrowed)
        || name.has(&["flushall", "flushdb"])
        || (name.has(&["reset"]) && name.mentions(DATABASES) && name.has(&["branch", "database", "db", "migrate"]))
        || (name.has(&["uninstall"]) && name.mentions(&["helm"]))
        || (name.has(&["destroy"]) && name.mentions(&["terraform", "pulumi"]))
}

fn clues(name: &Name, fields: &Fields) -> Vec<Clue> {
    let given = TARGET_KEYS.iter().filter_map(|key| Some((fields.text(key)?, *key)));
    // An address may hold a password, and a clue is shown.
    let named = given.chain([(name.server.to_owned(), "MCP server")]).filter(|(value, _)| !value.contains(['@', '=']));
    named.map(|(value, from)| Clue::Name { value: value.into(), from: from.to_owned() }).collect()
}
