//! What following a task costs.

use anyhow::Result;

use crate::harness::{Bench, bash};

/// Commits a `package.json` with 40 dependencies, and a Makefile of 100 targets with five lines each.
const SETUP: &str = r#"
    {
        echo '{"name": "app", "scripts": {"pretest": "eslint src", "test": "vitest run --coverage"}, "dependencies": {'
        for n in $(seq 39); do echo "  \"package-$n\": \"^1.2.3\","; done
        echo '  "last": "^1.2.3"}}'
    } > package.json
    {
        printf 'FLAGS ?= -v\ntest: part1 part2\n\tgo vet ./...\n\tgo test $(FLAGS) ./...\n\n'
        for n in $(seq 99); do
            printf 'OUT%s := bin/part%s\n.PHONY: part%s\npart%s: ## Builds one part\n' $n $n $n $n
            printf '\tgo build $(FLAGS) -o $(OUT%s) ./cmd/$@\n\n' $n
        done
    } > Makefile
    git add package.json Makefile && git commit -qm tasks"#;

pub fn run(bench: &Bench) -> Result<()> {
    bench.title("Tasks")?;
    for (name, command) in [("npm test", "npm test"), ("make test, with 500 lines", "make test")] {
        bench.row(name, || bench.against_empty(&bench.checkout_after("tasks", 20, SETUP)?, &bash(command)))?;
    }
    Ok(())
}
