//! Scripts are run by the real PowerShell that `PWSH_BIN` names, and followed by monban.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::pick;
use crate::support::{Ground, text};

/// Runs all the scripts in one PowerShell, which is slow to start, and gives what each has printed.
/// No program is called `mark…`, so such a command only prints its words.
fn run_all(ground: &Ground, scripts: &[String]) -> Vec<String> {
    const DRIVER: &str = r#"
        $ExecutionContext.InvokeCommand.PreCommandLookupAction = { param($name, $lookup)
            if ($name -like 'mark*') { $lookup.CommandScriptBlock = { [Console]::WriteLine($name) }.GetNewClosure() } }
        $top = $PWD
        foreach ($number in 0..($args[0] - 1)) {
            Set-Location $top; [Console]::WriteLine('---')
            if (Test-Path "../work$number") { Set-Location "../work$number" }
            Get-Command "$top/../$number.ps1" | ForEach-Object { $null = & $_ 2>$null }
            trap { continue }
        }"#;
    scripts.iter().enumerate().for_each(|(number, script)| ground.write(format!("../{number}.ps1"), script));
    ground.write("../driver.ps1", DRIVER);
    let mut pwsh = ground.command(std::env::var_os("PWSH_BIN").expect("PWSH_BIN names the program"));
    pwsh.args(["-NoProfile", "-NonInteractive", "-File", "../driver.ps1", &scripts.len().to_string()]);
    let output = pwsh.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off").output().unwrap();
    let printed: Vec<_> = text(&output.stdout).split("---\n").skip(1).map(str::to_owned).collect();
    assert_eq!(printed.len(), scripts.len(), "{}", text(&output.stderr));
    printed
}

fn markers(ground: &Ground, script: &str) -> BTreeSet<String> {
    let effects = ground.predict(&shell_words::join(["pwsh", "-Command", script]));
    effects.into_iter().filter(|(kind, name)| kind == "run" && name.starts_with("mark")).map(|(_, name)| name).collect()
}

#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "$true", "$false", "Test-Path a", "Test-Path b", "-not (Test-Path a)", "$v -eq 1", "$v -gt 1", "$v % 2", "'A' -ceq 'a'",
    "@()", "@(0)", "''", "'0'", "1, 2 -eq 3", "'ab' -match '^A'", "(Get-Random) -ge 0", "$v -eq 1 -or (Test-Path b)", "$null -eq $v",
];

struct Generator<'r> {
    rng: &'r mut Rng,
    markers: usize,
}

impl Generator<'_> {
    fn block(&mut self, depth: usize) -> String {
        (0..self.rng.usize(1..4)).map(|_| self.statement(depth)).collect::<Vec<_>>().join(pick(self.rng, &["; ", "\n"]))
    }

    fn statement(&mut self, depth: usize) -> String {
        self.markers += 1;
        let (id, condition) = (self.markers, pick(self.rng, CONDITIONS));
        if depth == 0 || self.rng.usize(..3) == 0 {
            return match self.rng.usize(..10) {
                0..5 => format!("& \"mark_{id}_$v\""),
                5 => format!("if ({condition}) {{ {} }}", pick(self.rng, &["return", "throw 'x'", "exit"])),
                6 => format!("Get-Item {} {} mark_{id}_", pick(self.rng, &["a", "b"]), pick(self.rng, &["&&", "||"])),
                _ => pick(self.rng, &["$v++", "$v = 1", "$script:v = 5", "$v += 2", "Get-Item b -ErrorAction Stop"])
                    .to_owned(),
            };
        }
        let (one, other) = (self.block(depth - 1), self.block(depth - 1));
        let jump = format!("if ({condition}) {{ {} }}", pick(self.rng, &["break", "continue"]));
        match self.rng.usize(..12) {
            0 | 1 => format!("if ({condition}) {{ {one} }} else {{ {other} }}"),
            2 => format!("foreach ($i in 1..2) {{ {one}; {jump}; {other} }}"),
            3 => format!("for ($i{id} = 0; $i{id} -lt 2; $i{id}++) {{ {one}; {jump}; {other} }}"),
            4 => format!("do {{ {one}; {jump}; {other} }} while ($false)"),
            5 => format!("try {{ {one} }} catch {{ {other} }}"),
            6 => format!("try {{ {one} }} finally {{ mark_{id}_ }}"),
            7 => format!("function f{id} {{ {one} }}; if ({condition}) {{ f{id} }}"),
            8 => format!("{} {{ {one} }}", pick(self.rng, &["&", "."])),
            9 => format!("1..2 | ForEach-Object {{ {one} }}"),
            10 => format!("switch ($v) {{ 1 {{ {one}; {jump} }} default {{ {other} }} }}"),
            _ => format!("$null = $({one})"),
        }
    }
}

#[test]
#[ignore = "needs PowerShell"]
fn every_command_that_powershell_runs_is_foreseen() {
    let rounds = std::env::var("MONBAN_TEST_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (ground, mut rng) = (Ground::empty(), Rng::with_seed(3));
    ground.write("a/file", "");
    let scripts: Vec<_> =
        (0..rounds).map(|_| format!("$v = 1; {}", Generator { rng: &mut rng, markers: 0 }.block(2))).collect();
    let (mut ran_in_all, mut exact, mut missed) = (0, 0, Vec::new());
    for (script, ran) in scripts.iter().zip(run_all(&ground, &scripts)) {
        let (predicted, ran) = (markers(&ground, script), BTreeSet::from_iter(ran.lines().map(str::to_owned)));
        let covers = |name: &String, marker: &str| {
            name.split_once(['$', '…']).map_or(name == marker, |(known, _)| marker.starts_with(known))
        };
        if let Some(marker) = ran.iter().find(|marker| !predicted.iter().any(|name| covers(name, marker))) {
            missed.push(format!("{marker} in: {script}"));
        }
        (ran_in_all, exact) = (ran_in_all + ran.len(), exact + usize::from(ran == predicted));
    }
    assert!(missed.is_empty(), "{}", missed.join("\n\n"));
    // Neither side may pass by doing nothing: PowerShell runs markers, and monban rules the others out.
    assert!(ran_in_all > rounds && exact > rounds / 2, "{ran_in_all} ran, {exact} scripts were foreseen exactly");
}

#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    r#""$s.x$($n + 1)""#, "'a''b'", r#""a`$s""""#, "$a[-1]", "$a[0..1] -join '+'", "$a.Count", r#""$a""#, "$h.k + $h['k']", "$n * 3 - 1",
    "'2' + $n", "$n + '2'", "'{1}-{0}' -f $n, $s", "$s -replace '(a)', '$1$1'", "$s -creplace 'A'", "('x,y' -split ',')[1]",
    "$s.ToUpper().Substring(1, 2)", "$s.Split('a')[0]", "$s.TrimEnd('e')", "$a -like 't*'", "$a -notcontains 'one'", "$null ?? $s",
    "$(if ($s -match '(?<m>m.)') { $Matches.m })", "Split-Path d/sub/y.md -Leaf", "[IO.Path]::GetFileNameWithoutExtension('d/y.tar.gz')",
    "$a | Select-Object -Skip 1 -First 1", "$a | Sort-Object -Descending", "$a | Where-Object Length -gt 3", "$a.ForEach({ $_ + 1 })",
    "& { param($x, [switch]$y) \"$x$y\" } -y 4", "& { $args.Count } a, b c", "Write-Output a'b c'$s", "1KB", "@\"\n$s\n\"@",
    "(Get-ChildItem d).Name", "(Get-ChildItem *.md -Recurse).Name", "(Get-ChildItem d -Force -File).BaseName", "(Get-ChildItem d*).Name",
    "(Get-ChildItem d -Recurse -Exclude sub).Name", "@(Get-ChildItem d -Include *.md).Count", "Get-Content a.txt",
    "(Get-ChildItem d -Depth 0 -Include *.md).Name", 
    "& { param([Parameter(Position = 1)]$x, [Parameter(Mandatory, Position=0)]$y, $z) \"$x-$y-$z\" } 1 2",
    "& { param($x, [Parameter(ValueFromRemainingArguments)]$y) \"$x-$y\" } 1 2 3", "(ConvertFrom-StringData 'k = v').k",
];
const LAYOUT: &str = "mkdir -p d/sub e/d empty
    for f in a.txt b.md d/a.txt d/x.md d/sub/y.md d/.h e/a.txt e/d/a.txt; do echo \"text of $f\" | tr / - > $f; done";

#[test]
#[ignore = "needs PowerShell"]
fn expressions_have_the_values_that_powershell_gives_them() {
    const VARIABLES: &str = "$s = 'name'; $n = 2; $a = 'one', 'two', 'three'; $h = @{ k = 'v' }";
    let ground = Ground::empty();
    ground.sh(LAYOUT);
    let script = |expression| format!("{VARIABLES}; $r = {expression}\n& (\"mark_$r\" -replace ' ', '_')");
    let scripts: Vec<_> = EXPRESSIONS.iter().map(script).collect();
    let differs = |(script, real): (&String, String)| {
        let predicted = markers(&ground, script);
        (!predicted.iter().eq(real.lines())).then(|| format!("{script}\ngave {real:?}, predicted {predicted:?}"))
    };
    let wrong: Vec<_> = scripts.iter().zip(run_all(&ground, &scripts)).filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs PowerShell"]
fn every_file_that_a_cmdlet_destroys_is_foreseen() {
    const PATHS: &[&str] = &["a.txt", "b.md", "d", r"d\*", "d/*.md", "*.md", "e", "e/d", "empty", "new", "a.txt, d"];
    const OPTIONS: &[&str] = &[
        "",
        "-Force",
        "-Recurse",
        "-r -fo",
        "-Recurse -Include *.md",
        "-Exclude *.md",
        "-WhatIf",
        "-Recurse -Exclude d, sub",
        "-Recurse -Filter *.md",
        "-Filter *.md",
    ];
    let (ground, mut rng) = (Ground::empty(), Rng::with_seed(4));
    let command = |_| {
        let [path, to, options] =
            [PATHS, &["a.txt", "d", "e", "empty", "new"], OPTIONS].map(|choices| pick(&mut rng, choices));
        match rng.usize(..4) {
            0 => format!("Remove-Item {path} {options}"),
            1 => format!("Get-ChildItem {path} {options} | Remove-Item -Recurse"),
            2 => format!("Copy-Item {path} {to} {options}"),
            _ => format!("Move-Item {path} {to} {options}"),
        }
    };
    let choices = OPTIONS.iter().filter(|options| options.len() > "-Recurse".len());
    let removals =
        choices.flat_map(|options| ["*", "d", "d/*", "a.txt"].map(|path| format!("Remove-Item {path} {options}")));
    let scripts: Vec<_> = (0..120).map(command).chain(removals).collect();
    ground.sh(&format!("{LAYOUT}; for n in $(seq 0 {}); do cp -R . ../work$n; done", scripts.len()));
    run_all(&ground, &scripts);
    let (before, mut destroyed, mut missed) = (ground.snapshot(), 0, Vec::new());
    for (number, script) in scripts.iter().enumerate() {
        let folder = ground.project.join(format!("../work{number}"));
        let now = |path: &std::path::Path| std::fs::read(folder.join(path)).ok();
        let report = ground.json(&["check", "--json", &shell_words::join(["pwsh", "-Command", script])]);
        let changes = report["effects"].as_array().unwrap().iter().filter(|effect| effect["kind"] != "run");
        let named: Vec<_> =
            changes.flat_map(|effect| ["target", "source"].map(|key| effect[key].as_str())).flatten().collect();
        for (path, _) in before.iter().filter(|(path, (old, _))| !old.is_empty() && now(path).as_ref() != Some(old)) {
            destroyed += 1;
            missed.extend(
                (!named.iter().any(|name| path.starts_with(name))).then(|| format!("{script}: {}", path.display())),
            );
        }
    }
    assert!(missed.is_empty() && destroyed > 40, "of {destroyed}:\n{}", missed.join("\n"));
}
