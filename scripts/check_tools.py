#!/usr/bin/env python3
"""Compares the files that describe service tools with the real tools. docs/services.md says what it looks for."""

import argparse
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
from real_tools import REAL_TOOLS, Commands

SCRIPTS = Path(__file__).resolve().parent
DESCRIPTIONS = SCRIPTS.parent / "src/sim/programs/services/tools"
RECORD = SCRIPTS / "checked_tools.toml"

DESTROYING = re.compile(r"(delete|destroy|drop|purge|terminate|rm|remove|uninstall|prune|wipe|truncate|flush)(-.*)?")
READING = re.compile(r"(list|ls|get|show|describe|inspect|info|status|logs|view|history)(-.*)?")
# A verb with one of these keys fits only some uses of its command.
CONDITIONS = {"with", "without", "last", "has_input"}

Table = dict[str, Any]


def expand(texts: list[str]) -> Iterator[str]:
    for text in texts:
        if braces := re.search(r"\{([^}]*)\}", text):
            before, after = text[: braces.start()], text[braces.end() :]
            yield from expand([before + choice.strip() + after for choice in braces[1].split(",")])
        else:
            yield text


def fits(pattern: list[str], words: list[str]) -> bool:
    match pattern:
        case []:
            return True
        case ["$", *_]:
            return not words
        case ["**", *rest]:
            return any(fits(rest, words[skipped:]) for skipped in range(len(words)))
        case _:
            return bool(words) and fnmatchcase(words[0], pattern[0]) and fits(pattern[1:], words[1:])


def missing_verbs(description: Table, commands: Commands) -> Iterator[str]:
    groups = {command.rsplit(" ", depth)[0] for command in commands for depth in (1, 2, 3) if " " in command}
    for verb in description["verbs"]:
        for pattern in expand(verb.get("words", [])):
            known = ""
            for word in pattern.split():
                # After a command that has no subcommands, a word is an operand.
                if re.search(r"[*$\[]", word) or (known and known not in groups):
                    break
                known = f"{known} {word}".strip()
                if known not in commands and known not in groups:
                    yield f"no verb `{known}`"
                    break


def wrong_options(description: Table, commands: Commands) -> Iterator[str]:
    is_staged = description.get("syntax") == "options-first"
    tables = [(description.get("options", []), [""] if is_staged else list(commands))]
    tables += [(verb["options"], list(expand(verb["words"]))) for verb in description["verbs"] if "options" in verb]
    for entries, users in tables:
        for entry in entries:
            for name in entry.rstrip("=?").split("|"):
                uses = {commands[user][name] for user in users if name in commands.get(user, {})}
                if uses and entry.endswith("=") not in uses:
                    yield f"`{name}` takes {'no' if entry.endswith('=') else 'a'} value"
        if is_staged and (users == [""] or {"run", "exec"} & set(users)):
            # The value of an option that is left out here would be taken for the verb or the image.
            listed = {name for entry in entries for name in entry.rstrip("=?").split("|")}
            valued = {name for user in users for name, takes_value in commands[user].items() if takes_value}
            yield from (f"`{name}` takes a value" for name in valued - listed)


def wrong_effects(description: Table, commands: Commands) -> Iterator[str]:
    verbs = [(verb, [words.split() for words in expand(verb.get("words", ["**"]))]) for verb in description["verbs"]]
    groups = {command.rsplit(" ", 1)[0] for command in commands if " " in command}
    for command in commands.keys() - groups - {""}:
        words = command.split()
        if len(words) > 1 and words[0] in description.get("prefixes", []):
            words = words[1:]
        name = re.split("[ :]", command)[-1]
        destroys, reads = DESTROYING.fullmatch(name), READING.fullmatch(name)
        if not destroys and not reads:
            continue
        effects = []
        for verb, patterns in verbs:
            if any(fits(pattern, words) for pattern in patterns):
                effects.append("elsewhere" if "continues_as" in verb else verb["does"])
                if not CONDITIONS & verb.keys():
                    break
        else:
            effects.append(description.get("otherwise", "change"))
        if destroys and set(effects) == {"read"}:
            yield f"`{command}` passes"
        elif reads and not {"read", "elsewhere"} & set(effects):
            yield f"`{command}` is taken for a {effects[-1]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder outside the project for the tools' packages")
    parser.add_argument("names", nargs="*", help="the files to check, without .toml; by default all that can be")
    parser.add_argument("--latest", action="store_true", help="fetch the newest versions, not the recorded ones")
    arguments = parser.parse_args()
    record = tomllib.loads(RECORD.read_text())
    if unknown := set(arguments.names) - REAL_TOOLS.keys():
        parser.error(f"no real tool is known for {', '.join(sorted(unknown))}")

    faults = []
    for name in arguments.names or REAL_TOOLS:
        tool, recorded = REAL_TOOLS[name], record.get(name, {})
        folder = tool.fetch(arguments.cache.resolve(), None if arguments.latest else recorded.get("version"))
        listing = folder / "commands.json"
        if not listing.exists():
            listing.write_text(json.dumps(tool.read(folder)))
        commands: Commands = json.loads(listing.read_text())
        description = tomllib.loads((DESCRIPTIONS / f"{name}.toml").read_text())
        found = {fault for check in (missing_verbs, wrong_options, wrong_effects) for fault in check(description, commands)}
        if tool.version(folder) != recorded.get("version"):
            found.add(f"version {tool.version(folder)} is not the recorded one")
        accepted = [f"no verb `{verb}`" for verb in recorded.get("unlisted", [])]
        accepted += [f"`{command}` passes" for command in recorded.get("local", [])]
        accepted += [f"`{command}` is taken for a change" for command in recorded.get("changing", [])]
        faults += [f"{name}: {fault}" for fault in sorted(found) if not any(fnmatchcase(fault, one) for one in accepted)]
        print(f"{name}: {tool.package} {tool.version(folder)} has {len(commands)} commands", file=sys.stderr)
    print("\n".join(faults) or "The files agree with the tools.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
