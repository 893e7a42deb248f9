//! Where a package would go, by options, variables and each ecosystem's settings files.

use super::table::Registry;
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::Process;

/// The registry's address, or `None` for the program's usual one.
pub fn registry_of(process: &Process, registry: Registry, parsed: &ParsedArgs) -> Option<Value> {
    let given = parsed.value("registry").cloned();
    match registry {
        Registry::Usual => given,
        Registry::Variable(name) => given.or_else(|| process.variable(name)),
        Registry::Operand => parsed.operands.last().filter(|word| word.contains("://")).cloned(),
        Registry::Npm => given.or_else(|| npm(process, parsed)),
        Registry::Cargo => {
            given.or_else(|| process.variable("CARGO_REGISTRY_DEFAULT")).map(|name| cargo(process, name))
        }
        Registry::Python => given.or_else(|| python(process, parsed)),
        Registry::Maven => {
            let setting =
                maven_property(parsed, "altDeploymentRepository").or_else(|| maven_property(parsed, "url"))?;
            Some(setting.derive(setting.rsplit("::").next()?))
        }
        Registry::Gradle => None,
    }
}

/// The ways to ask for a trial that are more than one option.
pub fn is_trial(process: &Process, registry: Registry, parsed: &ParsedArgs, operands: &[&str]) -> bool {
    let is_true = |value: Option<Value>| value.is_some_and(|value| value.is_empty() || value == "true");
    match registry {
        Registry::Npm => is_true(npm_variable(process, "dry_run")),
        Registry::Cargo => {
            let executes = process.args.iter().any(|word| *word == "--execute" || *word == "-x");
            matches!(operands.first(), Some(&("release" | "smart-release"))) && !executes
        }
        Registry::Maven => {
            ["dryRun", "maven.deploy.skip"].into_iter().any(|name| is_true(maven_property(parsed, name)))
        }
        Registry::Gradle => {
            operands
                .iter()
                .filter(|task| task.contains("publish"))
                .map(|task| task.contains("Local"))
                .reduce(|all, one| all && one)
                == Some(true)
        }
        // goreleaser's `--skip=publish` and ko's `--push=false`.
        _ => {
            parsed.values("skip").iter().any(|steps| steps.split(',').any(|step| step == "publish"))
                || parsed.value("push").is_some_and(|push| *push == "false")
                || (process.name == "ko"
                    && process.variable("KO_DOCKER_REPO").is_some_and(|repo| repo.ends_with(".local")))
        }
    }
}

fn text_of(process: &Process, file: &Value) -> Option<Value> {
    let text = process.view.read(&process.target(file).path)?;
    Some(text.derive(text.trim_start_matches('\u{feff}')))
}

fn in_home(process: &Process, path: &str) -> Option<Value> {
    text_of(process, &process.variable("HOME")?.descend(&path.into()))
}

/// The value of `key = value` among some lines.
fn setting<'a>(lines: impl Iterator<Item = &'a str>, key: &str) -> Option<Value> {
    let values = lines.filter_map(|line| line.trim().strip_prefix(key)?.trim_start().strip_prefix(['=', ':']));
    values.last().map(|value| value.trim().trim_matches(['"', '\'']).into())
}

fn npm_variable(process: &Process, name: &str) -> Option<Value> {
    let name = format!("npm_config_{name}");
    process.variable(&name).or_else(|| process.variable(&name.to_uppercase()))
}

fn npm(process: &Process, parsed: &ParsedArgs) -> Option<Value> {
    let in_package =
        |name: &str| text_of(process, &parsed.value("C").map_or(name.into(), |folder| folder.descend(&name.into())));
    let manifest: serde_json::Value =
        in_package("package.json").and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let files = [in_package(".npmrc"), in_home(process, ".npmrc")];
    let from_files = |key: &str| files.iter().flatten().find_map(|text| setting(text.lines(), key));
    let scope = manifest["name"].as_str().and_then(|name| name.split_once('/')).map(|(scope, _)| scope);
    (scope.and_then(|scope| from_files(&format!("{scope}:registry"))))
        .or_else(|| manifest["publishConfig"]["registry"].as_str().map(Value::from))
        .or_else(|| npm_variable(process, "registry"))
        .or_else(|| from_files("registry"))
}

/// The index of the registry with this name. A name that no file explains stands for itself.
fn cargo(process: &Process, name: Value) -> Value {
    let index = |text: Value| {
        Some(text.parse::<toml::Table>().ok()?.get("registries")?.get(&*name)?.get("index")?.as_str()?.into())
    };
    (process.variable(&format!("CARGO_REGISTRIES_{}_INDEX", name.to_uppercase().replace('-', "_"))))
        .or_else(|| text_of(process, &".cargo/config.toml".into()).and_then(index))
        .or_else(|| in_home(process, ".cargo/config.toml").and_then(index))
        .unwrap_or_else(|| name.clone())
}

fn python(process: &Process, parsed: &ParsedArgs) -> Option<Value> {
    const ADDRESSES: [&str; 4] = ["TWINE_REPOSITORY_URL", "UV_PUBLISH_URL", "FLIT_INDEX_URL", "PDM_PUBLISH_REPO"];
    let Some(name) = parsed.value("repository").cloned().or_else(|| process.variable("TWINE_REPOSITORY")) else {
        return ADDRESSES.into_iter().find_map(|name| process.variable(name));
    };
    let from_pypirc = || {
        let (text, heading) = (in_home(process, ".pypirc")?, format!("[{name}]"));
        let section =
            text.lines().skip_while(|line| line.trim() != heading).skip(1).take_while(|line| !line.starts_with('['));
        setting(section, "repository")
    };
    let from_poetry = process.variable(&format!("POETRY_REPOSITORIES_{}_URL", name.to_uppercase().replace('-', "_")));
    Some(from_poetry.or_else(from_pypirc).unwrap_or_else(|| name.clone()))
}

/// The value of `-Dname=value`, which is empty for `-Dname`.
fn maven_property(parsed: &ParsedArgs, name: &str) -> Option<Value> {
    parsed.values("D").iter().find_map(|word| {
        let (own, value) = word.split_once('=').unwrap_or((word, ""));
        (own == name).then(|| word.derive(value))
    })
}
