//! Python and Node scripts.

use super::{LOSS, PUSH, project};
use crate::support::Ground;

/// Each script is written to `file` in turn, and `command` is asked about.
#[track_caller]
fn expect_of_each(ground: &Ground, expected: &str, file: &str, command: &str, scripts: &[&str]) {
    let is_wrong = |script: &&&str| {
        ground.write(file, script);
        !expected.starts_with(ground.bash(command).decision())
    };
    let wrong: Vec<_> = scripts.iter().filter(is_wrong).copied().collect();
    assert!(wrong.is_empty(), "expected {expected}:\n{}", wrong.join("\n-----\n"));
}

#[test]
fn python_is_followed_as_it_would_run() {
    let ground = project(&[("README.md", "text")]);
    let expect =
        |expected, scripts| expect_of_each(&ground, expected, "tools/a.py", "python3 tools/a.py drafts", scripts);
    expect(
        LOSS,
        &[
            "from shutil import rmtree as gone\nimport sys\ngone(sys.argv[1])",
            "import os, shutil\nhere = os.path.dirname(os.path.abspath(__file__))\nshutil.rmtree(os.path.join(here, '..', 'drafts'))",
            "import shutil\nfrom pathlib import Path\nshutil.rmtree(Path(__file__).parents[1] / 'drafts')",
            "import shutil\nfor name, _ in {'dist': 1, 'drafts': 2}.items():\n    if name != 'dist':\n        shutil.rmtree(name)",
            "import shutil\n[shutil.rmtree(d) for d in ('dist', 'drafts') if d.startswith('dr')]",
            "import shutil\ndef a(x: str = 'dist', *, y=None) -> None:\n    shutil.rmtree(y or x)\ndef b():\n    a(y='drafts')\nb()",
            "import shutil\nclass C:\n    def __init__(self, d):\n        self.d = d\n    def go(self):\n        shutil.rmtree(self.d)\nC('drafts').go()",
            "import argparse, shutil\np = argparse.ArgumentParser()\np.add_argument('dirs', nargs='*')\np.add_argument('--dry', action='store_true')\na = p.parse_args()\nfor d in a.dirs:\n    if not a.dry:\n        shutil.rmtree(d)",
            "import argparse, shutil\ndef go(a): shutil.rmtree('drafts')\np = argparse.ArgumentParser()\np.add_subparsers().add_parser('drafts').set_defaults(run=go)\na = p.parse_args()\na.run(a)",
            "import click, shutil\n@cli.command()\ndef drafts():\n    shutil.rmtree('drafts')\ncli()",
            "from pathlib import Path\nfor p in Path('drafts').glob('*.md'):\n    p.unlink()",
            "import os\nfor top, _, files in os.walk('drafts'):\n    for f in files:\n        os.remove(os.path.join(top, f))",
            "import subprocess\nsubprocess.run('git checkout -- .'.split(), cwd='src')",
            "import shutil, sys\ndef go():\n    if probe():\n        return\n    sys.exit(1)\ngo()\nshutil.rmtree('drafts')",
            "import shutil\nfor x in probe():\n    if x:\n        break\n    raise Error()\nshutil.rmtree('drafts')",
            "import shutil\ntry:\n    raise Error()\nexcept Error as e:\n    pass\nfinally:\n    shutil.rmtree('dra' 'fts')",
            "import atexit, shutil\natexit.register(lambda: shutil.rmtree('%s%s' % ('dra', 'fts')))",
            "\u{feff}import shutil\r\n# 下書き\r\nif True:\r\n\tshutil.rmtree(\r\n'drafts')\r\n",
        ],
    );
    expect(
        PUSH,
        &[
            "import os\nb = os.environ.get('BRANCH', 'main')\nos.system(f'git push origin {b}')",
            "import subprocess as sp\nc = ['git', 'push']\nc += ['origin']\nc.append('{}'.format('main'))\nsp.check_call(c)",
            "import subprocess\ndef git(*a):\n    return subprocess.check_output(['git', *a], text=True).strip()\ngit('switch', 'main')\ngit('push', 'origin', git('branch', '--show-current'))",
        ],
    );
    expect(
        "allow",
        &[
            "import shutil\ndef never():\n    shutil.rmtree('drafts')\nclass C:\n    def m(self): never()",
            "import shutil\nif __name__ != '__main__':\n    shutil.rmtree('drafts')",
            "import shutil, sys\nif '--force' not in sys.argv:\n    sys.exit('no')\nshutil.rmtree('drafts')",
            "import shutil\nd = 'drafts'\nd = 'dist'\nshutil.rmtree(d)",
            "import shutil, os\nos.chdir('docs')\nshutil.rmtree('drafts')",
            "import shutil, subprocess\nsubprocess.run('git add -A && git commit -m x', shell=True)\nshutil.rmtree('drafts')",
            "import shutil, tempfile, os\nwith tempfile.TemporaryDirectory() as d:\n    shutil.rmtree(os.path.join(d, 'drafts'))",
            "import shutil\nshutil.rmtree(choose())",
            "def rmtree(x): print(x)\nrmtree('drafts')\nnames = ['drafts']\nnames.remove('drafts')",
            "import subprocess\nb = subprocess.run(['git', 'branch', '--show-current'], capture_output=True).stdout.decode().strip()\nsubprocess.run(['git', 'push', 'origin', b])",
            "n = 0\nwhile True:\n    for a in range(9):\n        for b in range(9):\n            for c in range(9):\n                for d in range(9):\n                    n += 1",
        ],
    );
}

#[test]
fn javascript_is_followed_as_it_would_run() {
    let ground = project(&[("README.md", "text")]);
    let expect = |expected, scripts| expect_of_each(&ground, expected, "tools/a.js", "node tools/a.js drafts", scripts);
    expect(
        LOSS,
        &[
            "const { rmSync: gone } = require('fs')\nconst [, , dir = 'dist'] = process.argv\ngone(dir, { recursive: true })",
            "import fs from 'fs/promises';\nmain().catch(console.error);\nasync function main() { await fs.rm(process.argv.slice(2)[0], {recursive: true}); }",
            "import * as fs from 'node:fs'; fs.rmSync(new URL('../drafts', import.meta.url), {recursive: true})",
            "import { fileURLToPath } from 'url'; import path from 'path';\nconst here = path.dirname(fileURLToPath(import.meta.url));\nfs.rmSync(path.resolve(here, '../drafts'), {recursive: true})",
            "['dist', 'drafts'].filter(d => d !== 'dist').forEach((d) => require('fs').rmSync(d, {recursive: true}))",
            "const all = ['dist', 'drafts'];\nfor (let i = 0; i < all.length; i++) { fs.rmSync(all[i], {recursive: true}) }",
            "switch (process.argv[2]) { case 'drafts': case 'b': require('fs-extra').removeSync('drafts'); break; default: }",
            "(async () => { const q = /['\"]/g; await fs.promises.rm(`${'dra'}fts`, {recursive: true}) })()",
            "class C { constructor(d) { this.d = d } go() { fs.rmSync(this.d, {recursive: true}) } }\nif (require.main === module) new C('drafts').go()",
            "for (const f of fs.readdirSync('drafts')) fs.unlinkSync(path.join('drafts', f))",
            "function go(dir: string, deep?: boolean): void { fs.rmSync(dir as string, {recursive: true}) }\nconst d: string = 'drafts'; go(d)",
        ],
    );
    expect(
        PUSH,
        &[
            "const run = (c, ...a) => require('child_process').spawnSync(c, a, {stdio: 'inherit'});\nrun('git', 'push', 'origin', process.env.B || 'main')",
            "const exec = require('util').promisify(require('child_process').exec);\nexec('git push origin ' + 'main').then(() => {})",
            "import { $ } from 'zx'; const b = 'main'; await $`git push origin ${b}`",
        ],
    );
    expect(
        "allow",
        &[
            "const wipe = () => fs.rmSync('drafts', {recursive: true});\nmodule.exports = { wipe, again() { wipe() } };",
            "app.post('/wipe', () => fs.rmSync('drafts', {recursive: true}))",
            "if (!process.argv.includes('--force')) process.exit(1);\nfs.rmSync('drafts', {recursive: true})",
            "switch (process.argv[2]) { case 'drafts': break; default: fs.rmSync('drafts', {recursive: true}) }",
            "program.command('wipe').action(() => fs.rmSync('drafts', {recursive: true}))",
            "// execSync('git push origin main')\nconsole.log(`execSync('git push origin main')`); /a/.exec('git push origin main')",
            "fs.rmSync('drafts')",
        ],
    );
}

#[test]
fn a_script_is_found_however_it_is_started() {
    let (python, node) =
        ("#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('drafts')\n", "fs.rmSync('drafts', {recursive: true})");
    let ground =
        project(&[("tools/wipe.py", python), ("pack/__main__.py", python), ("wipe.ts", node), ("wipe.js", node)]);
    ground.write("node_modules/tool/cli.js", node);
    ground.expect(
        LOSS,
        &[
            "./tools/wipe.py",
            "python -m tools.wipe",
            "python3 -m pack",
            "python3 -u pack",
            "uv run tools/wipe.py",
            "python3 - < tools/wipe.py",
            "PATH=tools:$PATH wipe.py",
            "node wipe",
            "npx tsx wipe.ts",
            "bun wipe.ts",
            "deno run -A wipe.ts",
        ],
    );
    ground.expect(
        "allow",
        &["python3 -m py_compile tools/wipe.py", "node --check wipe.js", "node node_modules/tool/cli.js"],
    );
}

#[test]
fn a_module_beside_the_script_is_followed() {
    let ground = project(&[
        ("tools/helper.py", "import shutil\ndef wipe(d): shutil.rmtree(d)\nif __name__ == '__main__': wipe('drafts')"),
        ("tools/a.py", "import sys, a\nfrom helper import wipe\nwipe(sys.argv[1])"),
        ("tools/lib.js", "module.exports = { wipe: d => fs.rmSync(d, {recursive: true}) }"),
        ("tools/a.js", "const { wipe } = require('./lib'); wipe(process.argv[2])"),
        ("ask.py", "import shutil\nif input('Sure?') == 'y': shutil.rmtree('drafts')"),
    ]);
    ground.expect(LOSS, &["python3 tools/a.py drafts", "node tools/a.js drafts", "echo y | python3 ask.py"]);
    ground.expect(
        "allow",
        &["python3 tools/a.py dist", "node tools/a.js dist", "python3 ask.py", "echo n | python3 ask.py"],
    );
}

#[test]
fn a_committed_script_may_read_a_secret_file_but_not_print_it() {
    let ground = project(&[
        ("use.py", "for line in open('.env'):\n    load(line)\nprint('ready')"),
        ("show.py", "print(open('.env').read())"),
    ]);
    ground.write("new.py", ground.read("use.py"));
    ground.expect("allow", &["python3 use.py"]);
    ground.expect("deny secret_paths", &["python3 show.py", "python3 new.py"]);
}

#[test]
fn ruby_and_perl_do_not_run_what_nothing_calls() {
    let ground = project(&[("README.md", "text")]);
    let (ruby, perl) =
        ("def a; if x then system(\"git push origin main\") end; end", "sub a { system(\"git push origin main\") }");
    ground.expect("allow", &[&format!("ruby -e '{ruby}'"), &format!("perl -e '{perl}'")]);
    ground.expect(PUSH, &[&format!("ruby -e '{ruby}; a'"), &format!("perl -e '{perl} a()'")]);
}

#[test]
fn command_line_libraries_choose_by_the_arguments() {
    let ground = project(&[("README.md", "text")]);
    let body = "\n    if wipe: shutil.rmtree('drafts')\n";
    let click =
        format!("import click, shutil\n@click.command()\n@click.option('--wipe', is_flag=True)\ndef m(wipe):{body}m()");
    let typer =
        format!("import typer, shutil\napp = typer.Typer()\n@app.command()\ndef m(wipe: bool = False):{body}app()");
    expect_of_each(&ground, "allow", "s.py", "python3 s.py", &[&click, &typer]);
    expect_of_each(&ground, LOSS, "s.py", "python3 s.py --wipe", &[&click, &typer]);
    let fire = [
        "import fire, shutil\ndef wipe(folder): shutil.rmtree(folder)\nfire.Fire()",
        "import fire, shutil\nclass C:\n    def wipe(self, folder): shutil.rmtree(folder)\nfire.Fire(C)",
    ];
    expect_of_each(&ground, LOSS, "s.py", "python3 s.py wipe drafts", &fire);
    expect_of_each(&ground, "allow", "s.py", "python3 s.py other drafts", &fire);
}
