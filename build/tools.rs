//! Turns the TOML files that describe service tools into Rust constants, so that the hook parses nothing.
//!
//! Each table becomes the struct of the same shape in `src/sim/programs/services/tool.rs`, which says what the keys
//! mean. A key that is not listed here fails the build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::{DeTable, DeValue};

const FOLDER: &str = "src/sim/programs/services/tools";

struct Struct {
    name: &'static str,
    fields: &'static [(&'static str, Type)],
}

enum Type {
    Flag,
    Count,
    Text,
    /// Strings, in which `{a,b}` stands for each choice.
    List,
    /// One of these strings, which becomes a variant of this enum.
    Choice(&'static str, &'static [&'static str]),
    Optional(&'static Type),
    Table(&'static Struct),
    Tables(&'static Struct),
    /// Read by the tests or the checking script, and left out of the binary.
    Unused,
}

const DOES: Type = Type::Choice("Does", &["read", "connect", "change", "deploy", "destroy"]);
const OPERAND: Type = Type::Optional(&Type::Choice(
    "Operand",
    &["none", "target", "first", "last", "all", "paths", "urls", "database-file"],
));

const TOOL: Struct = Struct {
    name: "Tool",
    fields: &[
        ("programs", Type::Unused),
        ("packages", Type::Unused),
        ("options", Type::List),
        ("syntax", Type::Choice("Syntax", &["usual", "single-dash", "valued", "options-first"])),
        ("prefixes", Type::List),
        ("verb_words", Type::Count),
        ("dry_runs", Type::List),
        ("local_endpoints", Type::List),
        ("argument_variables", Type::List),
        ("production", Type::List),
        ("writes", Type::List),
        ("env_files", Type::List),
        ("env_gem", Type::Text),
        ("is_database", Type::Flag),
        ("operand", OPERAND),
        ("otherwise", DOES),
        ("targets", Type::Tables(&TARGET)),
        ("verbs", Type::Tables(&VERB)),
        ("examples", Type::Unused),
    ],
};

const TARGET: Struct = Struct {
    name: "Source",
    fields: &[
        ("is", Type::Choice("Meaning", &["name", "host", "address", "path", "manifest", "setting"])),
        ("options", Type::List),
        ("variables", Type::List),
        ("choice", Type::Text),
        ("file_option", Type::Text),
        ("files", Type::List),
        ("keys", Type::List),
        ("default", Type::Text),
        (
            "stored",
            Type::Optional(&Type::Choice(
                "Stored",
                &["kube-context", "kube-namespace", "terraform", "pulumi", "gcloud", "azure", "firebase", "heroku"],
            )),
        ),
    ],
};

const VERB: Struct = Struct {
    name: "Verb",
    fields: &[
        ("words", Type::List),
        ("last", Type::List),
        ("with", Type::List),
        ("without", Type::List),
        ("has_input", Type::Flag),
        ("options", Type::List),
        ("does", DOES),
        ("is_production", Type::Flag),
        ("prints_secret", Type::Flag),
        ("prints_env_files", Type::Flag),
        ("prints_download", Type::Flag),
        ("merges", Type::Flag),
        ("mirrors_here", Type::Flag),
        ("operand", OPERAND),
        ("continues_as", Type::Text),
        ("plan", Type::Optional(&Type::Choice("Plan", &["saves", "applies"]))),
        ("selects", Type::Optional(&Type::Table(&SELECTS))),
        ("query", Type::Optional(&Type::Table(&QUERY))),
        ("runs", Type::Optional(&Type::Table(&RUNS))),
        ("only_runs", Type::Flag),
    ],
};

const SELECTS: Struct = Struct {
    name: "Selects",
    fields: &[("choice", Type::Text), ("options", Type::List), ("prefix", Type::Text), ("default", Type::Text)],
};

const QUERY: Struct = Struct {
    name: "Query",
    fields: &[
        ("language", Type::Choice("Language", &["sql", "postgres", "mysql", "sqlite", "mongo", "redis"])),
        ("options", Type::List),
        ("files", Type::List),
        ("operands", Type::Choice("QueryOperands", &["none", "text", "files"])),
    ],
};

const RUNS: Struct = Struct {
    name: "Runs",
    fields: &[
        ("on", Type::Choice("Place", &["here", "host", "platform", "container", "image", "compose-service"])),
        ("options", Type::List),
        ("skips", Type::Count),
        ("program", Type::Text),
        ("is_shell_text", Type::Flag),
        ("has_secrets", Type::Flag),
    ],
};

pub fn compile() -> Result<(), String> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let entries = fs::read_dir(FOLDER).map_err(|error| format!("{FOLDER}: {error}"))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let mut catalog = Catalog::default();
    for file in &files {
        catalog.add(file).map_err(|problem| format!("{}: {problem}", file.display()))?;
    }
    let output = Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("tools.rs");
    fs::write(&output, catalog.code()).map_err(|error| format!("{}: {error}", output.display()))
}

#[derive(Default)]
struct Catalog {
    statics: String,
    /// Each program's name, with the expression for its tool.
    programs: BTreeMap<String, String>,
    /// Each package's name, with the expression for its program's name.
    packages: BTreeMap<String, String>,
}

impl Catalog {
    fn add(&mut self, file: &Path) -> Result<(), String> {
        let text = fs::read_to_string(file).map_err(|error| error.to_string())?;
        let table = DeTable::parse(&text).map_err(|error| error.to_string())?.into_inner();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.statics += &format!("static {name}: Tool = {};\n", literal(&TOOL, &table)?);

        let listed = |key: &str| table.get(key).map_or(Ok(Vec::new()), |value| strings(value.get_ref()));
        let programs = listed("programs")?;
        let first = format!("{:?}", programs.first().ok_or("`programs` must name a program")?);
        for program in programs {
            if self.programs.insert(program.clone(), format!("&{name}")).is_some() {
                return Err(format!("another file describes `{program}` too"));
            }
        }
        self.packages.extend(listed("packages")?.into_iter().map(|package| (package, first.clone())));
        Ok(())
    }

    fn code(&self) -> String {
        let lookup = |signature: &str, arms: &BTreeMap<String, String>| {
            let arms: String = arms.iter().map(|(name, result)| format!("{name:?} => Some({result}),\n")).collect();
            format!("pub fn {signature} {{\nmatch name {{\n{arms}_ => None,\n}}\n}}\n")
        };
        self.statics.clone()
            + &lookup("tool(name: &str) -> Option<&'static Tool>", &self.programs)
            + &lookup("program_of_package(name: &str) -> Option<&'static str>", &self.packages)
    }
}

fn literal(shape: &Struct, table: &DeTable) -> Result<String, String> {
    let mut fields = String::new();
    for (key, value) in table {
        let key = key.get_ref();
        let Some((_, kind)) = shape.fields.iter().find(|(name, _)| name == key) else {
            let known: Vec<_> = shape.fields.iter().map(|(name, _)| *name).collect();
            return Err(format!("`{key}` is not one of the keys {}", known.join(", ")));
        };
        if !matches!(kind, Type::Unused) {
            let value = expression(kind, value.get_ref()).map_err(|problem| format!("in `{key}`: {problem}"))?;
            fields += &format!("{key}: {value}, ");
        }
    }
    Ok(format!("{0} {{ {fields}..{0}::DEFAULT }}", shape.name))
}

fn expression(kind: &Type, value: &DeValue) -> Result<String, String> {
    Ok(match (kind, value) {
        (Type::Flag, DeValue::Boolean(flag)) => flag.to_string(),
        (Type::Count, DeValue::Integer(count)) => count.as_str().to_owned(),
        (Type::Text, DeValue::String(text)) => format!("{text:?}"),
        (Type::List, _) => {
            let items: String = strings(value)?.iter().map(|item| format!("{item}\n")).collect();
            format!("List({items:?})")
        }
        (Type::Choice(name, choices), DeValue::String(text)) if choices.contains(&&**text) => {
            format!("{name}::{}", text.split('-').map(capitalised).collect::<String>())
        }
        (Type::Choice(_, choices), _) => return Err(format!("the value must be one of {}", choices.join(", "))),
        (Type::Optional(inner), _) => format!("Some({})", expression(inner, value)?),
        (Type::Table(shape), DeValue::Table(table)) => format!("&{}", literal(shape, table)?),
        (Type::Tables(shape), DeValue::Array(items)) => {
            let item = |item: &DeValue| literal(shape, item.as_table().ok_or("each item must be a table")?);
            let items: Result<Vec<_>, String> = items.iter().map(|value| item(value.get_ref())).collect();
            format!("&[\n{}]", items?.join(",\n"))
        }
        _ => return Err(format!("the value must not be of the type {}", value.type_str())),
    })
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at(1);
    first.to_uppercase() + rest
}

fn strings(value: &DeValue) -> Result<Vec<String>, String> {
    const WRONG_TYPE: &str = "the value must be an array of strings";
    let mut all = Vec::new();
    for item in value.as_array().ok_or(WRONG_TYPE)?.iter() {
        all.extend(expand_braces(item.get_ref().as_str().ok_or(WRONG_TYPE)?)?);
    }
    Ok(all)
}

/// Each text that `a{b,c}` stands for. A choice may be broken over lines.
fn expand_braces(text: &str) -> Result<Vec<String>, String> {
    let Some((before, rest)) = text.split_once('{') else { return Ok(vec![text.to_owned()]) };
    let closed = rest.split_once('}').filter(|(choices, _)| !choices.contains('{'));
    let (choices, after) = closed.ok_or_else(|| format!("the braces of `{text}` are nested or not closed"))?;
    let ends = expand_braces(after)?;
    let with_each_end = |choice: &str| Vec::from_iter(ends.iter().map(|end| format!("{before}{}{end}", choice.trim())));
    Ok(choices.split(',').flat_map(with_each_end).collect())
}
