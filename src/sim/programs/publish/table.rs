//! The programs that publish packages and releases. Nothing here is read unless that program is called.

/// A subcommand, word by word. A word may have wildcards, and no word at all fits every call.
type Verb = &'static [&'static str];

pub struct Publisher {
    /// At least the options that take a value. Three extra names give an option a meaning: under `trial` nothing
    /// is published, `registry` says where to publish, and `really` is for [`Self::needs_switch`].
    pub options: &'static str,
    pub publishes: &'static [Verb],
    pub withdraws: &'static [Verb],
    /// Where a verb publishes with no further subcommand, those under which it does not.
    pub other_verbs: &'static [&'static str],
    /// It only makes a trial unless it is given the option `really`.
    pub needs_switch: bool,
    /// The verb may be any operand, as in `mvn clean deploy`.
    pub takes_many_tasks: bool,
    pub registry: Registry,
}

/// Where else than in the option `registry` the registry may be chosen.
#[derive(Clone, Copy)]
pub enum Registry {
    Usual,
    Variable(&'static str),
    /// The last operand, if it is an address.
    Operand,
    Npm,
    Cargo,
    Python,
    Maven,
    Gradle,
}

/// Tools that pnpm, yarn and bun run by their bare names.
pub const NODE_TOOLS: &[&str] =
    &["lerna", "changeset", "semantic-release", "release-it", "np", "vsce", "ovsx", "jsr", "nx", "clean-publish"];

const PLAIN: Publisher = Publisher {
    options: "dry-run|trial=?",
    publishes: &[&["publish"]],
    withdraws: &[],
    other_verbs: &[],
    needs_switch: false,
    takes_many_tasks: false,
    registry: Registry::Usual,
};

#[rustfmt::skip]
pub fn publisher(name: &str) -> Option<Publisher> {
    Some(match name {
        "npm" | "pnpm" | "bun" | "yarn" => Publisher {
            options: "dry-run|trial=? registry= tag= access= otp= workspace= w F|filter= C|dir|cwd|prefix= userconfig= loglevel= publish-branch= new-version=",
            publishes: &[&["publish"], &["pub"], &["npm", "publish"], &["recursive", "publish"], &["workspace", "*", "publish"], &["workspace", "*", "npm", "publish"],
                &["workspaces", "foreach", "npm", "publish"], &["dist-tag", "add"], &["access", "set", "status=public"]],
            withdraws: &[&["unpublish"], &["deprecate"], &["dist-tag", "rm"]],
            registry: Registry::Npm, ..PLAIN
        },
        "lerna" | "changeset" => Publisher { options: "dry-run|trial=? registry= loglevel=", registry: Registry::Npm, ..PLAIN },
        "nx" => Publisher {
            options: "d|dry-run|dryRun|skip-publish|trial=? registry=", publishes: &[&["release", "publish"], &["release"]],
            other_verbs: &["version", "v", "changelog", "c", "plan", "plan:check"], registry: Registry::Npm, ..PLAIN
        },
        "semantic-release" => Publisher {
            options: "d|dry-run|noop|print|version|trial=? b|branches= c|config=", publishes: &[&[]], other_verbs: &["changelog", "generate-config"], ..PLAIN
        },
        "release-it" => Publisher { options: "d|dry-run|release-version|changelog|v|version|trial=? c|config=", publishes: &[&[]], ..PLAIN },
        "np" | "clean-publish" => Publisher { options: "preview|dry-run|no-publish|without-publish|version|trial", publishes: &[&[]], registry: Registry::Npm, ..PLAIN },
        "vsce" | "ovsx" => Publisher { withdraws: &[&["unpublish"]], ..PLAIN },
        "deno" | "jsr" | "wasm-pack" | "elm" | "spago" | "shards" | "nimble" | "opam" | "wally" => PLAIN,

        "cargo" => Publisher {
            options: "n|dry-run|trial registry|index= p|package= C= Z= config= color= manifest-path= token= F|features= target= j|jobs= version|vers= undo|trial",
            publishes: &[&["publish"], &["workspaces", "publish"], &["ws", "publish"], &["release"], &["smart-release"]], withdraws: &[&["yank"]],
            registry: Registry::Cargo, ..PLAIN
        },
        "release-plz" => Publisher { publishes: &[&["release"]], ..PLAIN },

        "twine" => Publisher { options: "repository-url|registry= r|repository= u|username= p|password= config-file=", publishes: &[&["upload"]], registry: Registry::Python, ..PLAIN },
        "setup.py" => Publisher { options: "n|dry-run|trial r|repository=", publishes: &[&["upload"]], takes_many_tasks: true, registry: Registry::Python, ..PLAIN },
        "uv" => Publisher { options: "dry-run|trial publish-url|registry= index|repository= directory= project= t|token= u|username= p|password=", registry: Registry::Python, ..PLAIN },
        "poetry" | "pdm" | "hatch" | "flit" | "rye" | "maturin" => Publisher {
            options: "dry-run|trial repository-url|registry= r|repo|repository= C|directory= P|project= u|username|user= p|password=",
            publishes: &[&["publish"], &["upload"]], registry: Registry::Python, ..PLAIN
        },
        "anaconda" => Publisher { options: "t|token= u|user=", publishes: &[&["upload"]], withdraws: &[&["remove"]], ..PLAIN },

        "gem" => Publisher { options: "host|registry= k|key= otp= v|version=", publishes: &[&["push"]], withdraws: &[&["yank"]], registry: Registry::Variable("RUBYGEMS_HOST"), ..PLAIN },
        "rake" => Publisher { options: "n|dry-run|T|tasks|D|describe|trial", publishes: &[&["release"], &["release:rubygem_push"]], takes_many_tasks: true, ..PLAIN },
        "pod" => Publisher { publishes: &[&["trunk", "push"], &["repo", "push"]], withdraws: &[&["trunk", "delete"], &["trunk", "deprecate"]], ..PLAIN },
        "swift" => Publisher { options: "dry-run|trial url|registry=", publishes: &[&["package-registry", "publish"]], ..PLAIN },

        "mvn" | "mvnw" => Publisher {
            options: "D|define= P|activate-profiles= f|file= s|settings= pl|projects=", takes_many_tasks: true, registry: Registry::Maven,
            publishes: &[&["deploy"], &["deploy:deploy*"], &["release:perform"], &["nexus-staging:release"], &["jib:build"], &["gpg:sign-and-deploy-file"]], ..PLAIN
        },
        "gradle" | "gradlew" => Publisher {
            options: "m|dry-run|trial x|exclude-task= p|project-dir= P= D= task=", takes_many_tasks: true, registry: Registry::Gradle,
            publishes: &[&["publish*"], &["*:publish*"], &["uploadArchives"], &["closeAndRelease*"], &["jib"], &["*:jib"]], ..PLAIN
        },
        "sbt" => Publisher { publishes: &[&["publish"], &["publishSigned"], &["*/publish"], &["ci-release"], &["sonatype*Release"], &["sonaRelease"]], takes_many_tasks: true, ..PLAIN },
        "lein" => Publisher { publishes: &[&["deploy"], &["release"]], ..PLAIN },
        "jreleaser" => Publisher { publishes: &[&["release"], &["full-release"], &["publish"], &["deploy"]], ..PLAIN },

        "dotnet" => Publisher { options: "s|source|registry= k|api-key=", publishes: &[&["nuget", "push"]], withdraws: &[&["nuget", "delete"]], ..PLAIN },
        "nuget" | "nuget.exe" | "choco" => Publisher { options: "s|source|registry= noop|trial", publishes: &[&["push"]], withdraws: &[&["delete"]], ..PLAIN },
        "dart" | "flutter" => Publisher { options: "n|dry-run|trial server|registry= C|directory=", publishes: &[&["pub", "publish"]], registry: Registry::Variable("PUB_HOSTED_URL"), ..PLAIN },
        "melos" => Publisher { options: "no-dry-run|really", needs_switch: true, ..PLAIN },
        "mix" => Publisher { publishes: &[&["hex.publish"]], withdraws: &[&["hex.retire"]], registry: Registry::Variable("HEX_API_URL"), ..PLAIN },
        "rebar3" => Publisher { publishes: &[&["hex", "publish"]], withdraws: &[&["hex", "retire"]], ..PLAIN },
        "gleam" => Publisher { withdraws: &[&["hex", "retire"], &["hex", "revert"]], ..PLAIN },
        "cabal" => Publisher { options: "publish|really", publishes: &[&["upload"]], needs_switch: true, ..PLAIN },
        "stack" | "luarocks" | "conan" => Publisher { options: "dry-run|candidate|trial r|remote=", publishes: &[&["upload"]], ..PLAIN },
        "cpan-upload" => Publisher { publishes: &[&["*"]], ..PLAIN },
        "ansible-galaxy" => Publisher { options: "s|server|registry=", publishes: &[&["collection", "publish"]], ..PLAIN },
        "snapcraft" => Publisher { publishes: &[&["upload"], &["release"]], ..PLAIN },
        "dput" => Publisher { options: "s|simulate|o|check-only|trial", publishes: &[&["*"]], ..PLAIN },
        "pack" => Publisher { options: "publish|really B|builder= p|path=", publishes: &[&["build"]], needs_switch: true, ..PLAIN },
        "fastlane" => Publisher { options: "verify_only|validate_only|trial", publishes: &[&["deliver"], &["supply"], &["pilot", "upload"]], ..PLAIN },
        "hf" | "huggingface-cli" => Publisher { options: "create-pr|private|trial", publishes: &[&["upload"], &["upload-large-folder"]], withdraws: &[&["repo", "delete"]], ..PLAIN },
        "buf" => Publisher { publishes: &[&["push"]], ..PLAIN },

        "helm" => Publisher { options: "username= password=", publishes: &[&["push"], &["cm-push"]], registry: Registry::Operand, ..PLAIN },
        "ko" => Publisher { options: "L|local|trial push=? t|tags=", publishes: &[&["build"], &["publish"]], registry: Registry::Variable("KO_DOCKER_REPO"), ..PLAIN },
        "goreleaser" => Publisher {
            options: "snapshot|skip-publish|draft|v|version|trial=? skip= f|config= release-notes= p|parallelism= timeout=", publishes: &[&[]],
            other_verbs: &["build", "b", "check", "c", "init", "i", "healthcheck", "jsonschema", "schema", "completion", "changelog", "help", "man"], ..PLAIN
        },
        _ => return None,
    })
}
