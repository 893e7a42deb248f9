#!/usr/bin/env python3
"""Writes build/hot_code.ld, which makes the linker put the functions of everyday calls side by side.

The hook is a new process for every call, and most of its time goes to mapping the pages that it touches. Run this on Linux
with valgrind after a large change, a new version or a new toolchain. A stale list costs only speed.

    cargo rustc --release --bin monban -- -C strip=none && scripts/order_hot_code.py target/release/monban
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from os import environ
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent.parent / "build" / "hot_code.ld"
HASH = re.compile(r"17h[0-9a-f]{16}E.*")
PROJECT = """
    git init -qb feature; git init -q --bare ../origin.git; git remote add origin ../origin.git
    mkdir -p src node_modules/a; echo N > src/a.rs; echo N > src/b.rs; echo a > node_modules/a/a.js
    printf 'node_modules/\\n.env\\n' > .gitignore; echo API_TOKEN=k9Qv2xLm7Rt4Zp > .env
    echo '{"scripts": {"pretest": "eslint src", "test": "vitest run"}}' > package.json
    printf 'FLAGS ?= -v\\n.PHONY: test\\ntest: part\\n\\tgo test $(FLAGS)\\npart:\\n\\tgo build -o bin/$@\\n' > Makefile
    git add .; git -c user.name=dev -c user.email=dev@example.invalid commit -qm first; git gc -q
    git push -qu origin feature; echo M >> src/b.rs
"""
POLICY = """
[[protect]]
paths = ["config/**"]
reason = "A reason."
[[command]]
match = ["tool deploy"]
[[remind]]
paths = ["docs/*.md"]
message = "A reminder."
"""

Event = dict[str, object]


def call(tool: str, **arguments: str) -> Event:
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}


def after(event: Event) -> Event:
    return event | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": "12 passed\n", "stderr": ""}}


HARMLESS = call("Bash", command="cd src && cargo test --quiet 2>&1 | tail -20 && git status --short")
# The commonest come first. A text stands for a policy file, which holds from there on.
EVENTS: list[Event | str] = [
    call("Read", file_path="src/a.rs"),
    call("Bash", command="ls src"),
    HARMLESS,
    after(HARMLESS),
    call("Edit", file_path="src/a.rs", old_string="N", new_string="M"),
    POLICY,
    HARMLESS,
    call("PowerShell", command="Set-Location src; cargo test 2>&1 | Select-Object -Last 20; git status --short"),
    call("Bash", command="grep -n N src/a.rs | head -5; cat src/b.rs; rm -rf node_modules"),
    call("Bash", command="git add -A && git commit -m x && git push"),
    call("Bash", command="npm test"),
    call("Bash", command="make test"),
    call("Bash", command="rm src/a.rs"),
    call("Bash", command="sed -i s/N/M/ src/a.rs"),
]


def functions_run(binary: Path, home: Path) -> list[str]:
    project, profile = home / "project", home / "profile"
    project.mkdir()
    environment = {"HOME": str(home), "PATH": environ["PATH"]}
    subprocess.run(["sh", "-ec", PROJECT], cwd=project, env=environment, check=True)

    def send(event: Event, number: int, before: list[str]) -> None:
        whole = event | {"session_id": "s", "transcript_path": "/none", "cwd": str(project), "tool_use_id": str(number)}
        command = [*before, str(binary), "hook"]
        subprocess.run(command, input=json.dumps(whole), text=True, env=environment, check=True, capture_output=True)

    callgrind = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
    found: list[str] = []
    for number, event in enumerate(EVENTS):
        if isinstance(event, str):
            (project / ".monban.toml").write_text(event)
            continue
        # What only a session's first call does is not everyday work.
        send({"hook_event_name": "UserPromptSubmit"}, number, [])
        send(call("Bash", command="true"), number, [])
        send(event, number, callgrind)
        found += sorted(set(re.findall(r"^fn=([\w.$]+)", profile.read_text(), re.MULTILINE)))
    return found


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    symbols = subprocess.run(["nm", "-j", binary], text=True, capture_output=True, check=True).stdout.split()
    if not symbols:
        sys.exit(f"{binary} is stripped. Build it with `-C strip=none`.")
    namesakes = Counter(HASH.sub("", symbol) for symbol in symbols)
    # monban takes /tmp for a place of no value, and would skip work there.
    with tempfile.TemporaryDirectory(dir=binary.parent) as home:
        found = functions_run(binary, Path(home))

    def pattern(symbol: str) -> str:
        """A hash changes with the toolchain and the version, so it is kept only where many functions share a name."""
        return HASH.sub("17h*", symbol) if namesakes[HASH.sub("", symbol)] <= 2 else symbol

    patterns = dict.fromkeys(pattern(symbol) for symbol in found if HASH.sub("", symbol) in namesakes)
    lines = [f"*(.text.{name})\n" for name in patterns]
    head = "/* Generated by scripts/order_hot_code.py. */\nSECTIONS { .text.hot : {\n*libc.a:*(.text .text.*)\n"
    SCRIPT.write_text(head + "".join(lines) + "} } INSERT BEFORE .text;\n")


if __name__ == "__main__":
    main()
