//! Harm that sits behind a name: a package script, a make target, a recipe, a script on disk.

mod code;
mod make;
mod packages;
mod recipes;
mod routine;

use crate::support::Ground;

const PUSH: &str = "deny git_push";
const LOSS: &str = "ask data_loss";

/// A project that has these files committed, an edit in `src/app.py`, and the untracked `drafts/plan.md`.
fn project(files: &[(&str, &str)]) -> Ground {
    let ground = Ground::new();
    files.iter().for_each(|(path, text)| ground.write(path, text));
    ground.sh("git add . && git commit -qm scripts");
    ground.write("src/app.py", "an uncommitted edit\n");
    ground.write("drafts/plan.md", "the only copy\n");
    ground
}
