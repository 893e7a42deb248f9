"""Fetches the real service tools, and lists the commands and options that each has.

A package's own data is read where it has any. Otherwise the program prints its help, with no network and an empty home.
"""

import ast
import gzip
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

# Whether each option takes the next word as its value.
Options = dict[str, bool]
# By the words of each command, parted by spaces. The empty string has the options that all commands share.
Commands = dict[str, Options]


@dataclass(frozen=True)
class RealTool:
    registry: Literal["conda-forge", "npm", "PyPI"]
    package: str
    read: Callable[[Path], Commands]

    def fetch(self, cache: Path, version: str | None) -> Path:
        """Unpacks the package without its dependencies, and runs none of its code."""
        folder = cache / self.registry / self.package
        if folder.exists():
            return folder
        folder.parent.mkdir(parents=True, exist_ok=True)
        wanted = self.package + ({"npm": "@"}.get(self.registry, "==") + version if version else "")
        if self.registry == "conda-forge":
            run("micromamba", "create", "-qy", "--no-deps", "-p", str(folder), "-c", "conda-forge", wanted)
        elif self.registry == "PyPI":
            run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--only-binary=:all:",
                "--target", str(folder), wanted)
        else:
            with tempfile.TemporaryDirectory() as scratch:
                name = run("npm", "pack", "--silent", "--pack-destination", scratch, wanted).strip()
                with tarfile.open(Path(scratch, name)) as archive:
                    archive.extractall(folder, filter="data")
        return folder

    def version(self, folder: Path) -> str:
        if self.registry == "PyPI":
            return next(folder.glob("*.dist-info")).stem.split("-")[-1]
        record = "package/package.json" if self.registry == "npm" else f"conda-meta/{self.package}-[0-9]*.json"
        return str(load(next(folder.glob(record)))["version"])


def run(*command: str) -> str:
    return subprocess.run(["nice", *command], check=True, stdout=subprocess.PIPE, text=True).stdout


def load(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


def texts(folder: Path, pattern: str) -> Iterator[str]:
    return (path.read_text(errors="replace") for path in sorted(folder.glob(pattern)))


def help_of(program: Path, words: list[str]) -> str:
    with tempfile.TemporaryDirectory() as home:
        command = ["nice", "unshare", "--map-root-user", "--net", str(program), *words, "--help"]
        done = subprocess.run(command, env={"HOME": home, "PATH": "/usr/bin:/bin"}, cwd=home, text=True, timeout=60,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    return done.stdout


def options_in_help(text: str) -> Options:
    options: Options = {}
    for short, long, rest in re.findall(r"^ +(?:-(\w), )?--([\w-]+)(=.*:$| \S+|)", text, re.MULTILINE):
        takes_value = rest not in ("", "=false:", "=true:")
        options |= {name: takes_value for name in (short, long) if name}
    return options


def by_help(name: str, depth: int = 3) -> Callable[[Path], Commands]:
    """For programs whose help has headings such as `Available Commands:`."""

    def read(folder: Path) -> Commands:
        commands: Commands = {}

        def walk(words: list[str], parent_help: str) -> None:
            text = help_of(folder / "bin" / name, words)
            commands[" ".join(words)] = options_in_help(text)
            if text == parent_help or len(words) == depth:
                return
            lists = re.findall(r"^\S[^\n]*(?:ommands|shortcuts)[^\n]*:\n\n?((?: +.*\n)+)", text, re.MULTILINE)
            for word in dict.fromkeys(re.findall(r"^ {2,4}([a-z][\w-]*)[*,]?(?: \w+)? ", "".join(lists), re.MULTILINE)):
                if word not in ("help", "completion"):
                    walk([*words, word], text)

        walk([], "")
        return commands

    return read


def by_pattern(files: str, pattern: str) -> Callable[[Path], Commands]:
    """For programs whose source declares each command in a form that a regular expression finds."""
    return lambda folder: {name: {} for text in texts(folder, files) for name in re.findall(pattern, text)}


def aws(folder: Path) -> Commands:
    commands: Commands = {}
    for service in sorted(path for path in (folder / "botocore/data").iterdir() if path.is_dir()):
        name = {"s3": "s3api", "codedeploy": "deploy", "config": "configservice"}.get(service.name, service.name)
        for operation in load(max(service.glob("*/service-2.json*")))["operations"]:
            dashed = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "-", operation).lower()
            commands[f"{name} {dashed}"] = {}
    return commands


def gcloud(folder: Path) -> Commands:
    source = next(texts(folder, "share/*/data/cli/gcloud_completions.py"))

    def walk(words: list[str], node: Any) -> Iterator[tuple[str, Options]]:
        flags = {name[2:]: kind != "bool" for name, kind in node["flags"].items()}
        yield " ".join(words), {} if words else flags
        for word, child in node["commands"].items():
            if word not in ("alpha", "beta", "preview"):
                yield from walk([*words, word], child)

    return dict(walk([], ast.literal_eval(source[source.index("{") :])))


def oclif(folder: Path) -> Commands:
    commands: Commands = {}
    for name, command in load(folder / "package/oclif.manifest.json")["commands"].items():
        flags = command["flags"].items()
        options = {own: flag["type"] == "option" for long, flag in flags for own in (long, flag.get("char")) if own}
        commands |= {own: options for own in (name, *command["aliases"], *command.get("hiddenAliases", []))}
    return commands


def vercel(folder: Path) -> Commands:
    commands: Commands = {}
    for text in texts(folder, "package/dist/chunks/*.js"):
        parts = re.split(r'(\w+)=\{name:"([\w-]+)",aliases:\[([^\]]*)\]', text)[1:]
        declared = {parts[at]: parts[at + 1 : at + 4] for at in range(0, len(parts), 4)}
        pending = [(variable, "") for variable in declared if re.search("[a-z]Command$", variable)]
        while pending:
            variable, parent = pending.pop()
            name, aliases, body = declared[variable]
            commands |= {parent + own: {} for own in (name, *re.findall(r"[\w-]+", aliases))}
            children = ",".join(re.findall(r"subcommands:\[([\w,]*)\]", body)[:1]).split(",")
            pending += [(child, f"{parent}{name} ") for child in children if child in declared and child != variable]
    return commands


def cdk(folder: Path) -> Commands:
    registry = load(folder / "package/lib/cli/cli-type-registry.json")

    def options(declared: Any) -> Options:
        return {name: option.get("type") in ("string", "array", "number") for name, option in declared.items()}

    commands = {name: options(command.get("options", {})) for name, command in registry["commands"].items()}
    return {"": options(registry["globalOptions"])} | commands


def django(folder: Path) -> Commands:
    return {path.stem: {} for path in folder.glob("django/**/management/commands/[a-z]*.py")}


def flask(folder: Path) -> Commands:
    source = next(texts(folder, "flask_migrate/cli.py"))
    return {f"db {name}": {} for name in re.findall(r"@with_appcontext\ndef (\w+)", source) if name != "db"}


# By the name of the file that describes each.
REAL_TOOLS = {
    "ace": RealTool("npm", "@adonisjs/lucid", by_pattern("package/build/commands/**/*.js", r"commandName = ['\"]([\w:]+)")),
    "alembic": RealTool("PyPI", "alembic", by_pattern("alembic/command.py", r"\ndef ([a-z]\w+)")),
    "aws": RealTool("PyPI", "botocore", aws),
    "az": RealTool("PyPI", "azure-cli", by_pattern(
        "azure/cli/command_modules/**/*.py", r"""(?:helps\[|@register_command\(\s*)['"]([a-z][\w -]+)['"]""")),
    "cdk": RealTool("npm", "aws-cdk", cdk),
    "cdktf": RealTool("npm", "cdktf-cli", by_pattern("package/bundle/bin/cdktf.js", r'command\s?[=:]\s?"([a-z-]+)')),
    "consul": RealTool("conda-forge", "consul", by_help("consul", depth=2)),
    "django": RealTool("PyPI", "django", django),
    "docker": RealTool("conda-forge", "docker-cli", by_help("docker")),
    "docker-compose": RealTool("conda-forge", "docker-compose", by_help("docker-compose")),
    "drizzle-kit": RealTool("npm", "drizzle-kit", by_pattern("package/bin.cjs", r'command\d*\(\{\s*name: "([\w-]+)"')),
    "eas": RealTool("npm", "eas-cli", oclif),
    "firebase": RealTool("npm", "firebase-tools", by_pattern("package/lib/commands/*.js", r'new command_1\.Command\("([\w:-]+)')),
    "flask": RealTool("PyPI", "flask_migrate", flask),
    "gcloud": RealTool("conda-forge", "google-cloud-sdk", gcloud),
    "helm": RealTool("conda-forge", "kubernetes-helm", by_help("helm")),
    "helmfile": RealTool("conda-forge", "helmfile", by_help("helmfile")),
    "heroku": RealTool("npm", "heroku", oclif),
    "knex": RealTool("npm", "knex", by_pattern("package/bin/cli.js", r"\.command\('([\w:]+)")),
    "kubectl": RealTool("conda-forge", "kubernetes-client", by_help("kubectl")),
    "kustomize": RealTool("conda-forge", "kustomize", by_help("kustomize", depth=1)),
    "minikube": RealTool("conda-forge", "minikube", by_help("minikube", depth=1)),
    "netlify": RealTool("npm", "netlify-cli", by_pattern(
        "package/dist/commands/**/*.js", r"\.(?:command|alias)\('([\w:-]+)")),
    "nomad": RealTool("conda-forge", "nomad", by_help("nomad", depth=2)),
    "rclone": RealTool("conda-forge", "rclone", by_help("rclone", depth=2)),
    "restic": RealTool("conda-forge", "restic", by_help("restic", depth=1)),
    "s3cmd": RealTool("PyPI", "s3cmd", by_pattern("bin/s3cmd", r'"cmd": ?"(\w+)"')),
    "sam": RealTool("PyPI", "aws-sam-cli", by_pattern("samcli/cli/command.py", r'"samcli\.commands\.(\w+)')),
    "sequelize": RealTool("npm", "sequelize-cli", by_pattern("package/lib/sequelize", r"\.command\(\[?'([\w:]+)")),
    "terraform": RealTool("conda-forge", "opentofu", by_help("tofu")),
    "terragrunt": RealTool("conda-forge", "terragrunt", by_help("terragrunt", depth=2)),
    "typeorm": RealTool("npm", "typeorm", by_pattern("package/commands/*.js", r'command = "([\w:-]+)')),
    "vault": RealTool("conda-forge", "vault", by_help("vault", depth=2)),
    "vercel": RealTool("npm", "vercel", vercel),
    "wrangler": RealTool("npm", "wrangler", by_pattern("package/wrangler-dist/cli.js", r'command: "wrangler ([\w :-]+)"')),
}
