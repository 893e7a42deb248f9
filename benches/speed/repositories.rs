//! The repositories in which calls are timed. Each is made once, and no row may leave it changed.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::harness::Bench;

/// The tracked file with this number, from the top. That with the number 1 is edited.
pub fn source_file(number: usize) -> String {
    format!("src/{}/{number}.rs", number / 100)
}

impl Bench {
    /// A mark beside the folder says that `make` came to its end.
    fn kept(&self, name: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.home.join(name);
        let (top, mark) = (folder.join("project"), folder.join("ready"));
        if !mark.exists() {
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            fs::create_dir_all(&top)?;
            make(&top)?;
            fs::write(mark, "")?;
        }
        Ok(top)
    }

    fn sh(&self, folder: &Path, script: &str) -> Result<()> {
        ensure!(self.command(&["sh", "-ec", script], folder).status()?.success(), "{script}");
        Ok(())
    }

    /// A pushed feature branch with one edited file, and a `node_modules` a fifth as large.
    pub fn checkout(&self, files: usize) -> Result<PathBuf> {
        self.checkout_after("plain", files, "")
    }

    /// The same under another name, after one more script.
    pub fn checkout_after(&self, name: &str, files: usize, script: &str) -> Result<PathBuf> {
        self.kept(&format!("{name}-{files}"), |top| {
            let modules = (0..files / 5).map(|number| format!("node_modules/{}/{number}.js", number / 100));
            for (number, path) in (0..files).map(source_file).chain(modules).enumerate() {
                let path = top.join(path);
                fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
                fs::write(path, format!("const N: u32 = {};\n", number % 1000))?;
            }
            // Git reads a file again and again if it is as new as the index.
            self.sh(
                top,
                "echo node_modules/ > .gitignore; sleep 1; git init -qb feature; git add .; git commit -qm first; git gc -q
                git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin feature
                echo // >> src/0/1.rs",
            )?;
            self.sh(top, script)
        })
    }

    /// One line of commits on `main`, and the branches `topic-N`, which start from points spread evenly along it.
    /// Every other branch has a commit of its own. There is no commit-graph.
    pub fn history(&self, commits: usize, branches: usize) -> Result<PathBuf> {
        self.kept(&format!("history-{commits}-{branches}"), |top| {
            self.sh(top, "git init -qb main")?;
            let mut git = self.command(&["git", "fast-import", "--quiet"], top).stdin(Stdio::piped()).spawn()?;
            let mut orders = BufWriter::new(git.stdin.take().context("the input is piped")?);
            let commit = |branch: &str, number: usize, from: &str, file: &str| {
                let (time, text) = (1_600_000_000 + 60 * number, format!("{branch} {number}"));
                let head = format!("commit refs/heads/{branch}\nmark :{number}\ncommitter dev <dev@example.invalid> {time} +0000\ndata 0\n");
                format!("{head}{from}M 644 inline {file}\ndata {}\n{text}\n", text.len())
            };
            for number in 1..=commits {
                orders.write_all(commit("main", number, "", &format!("src/{}/{}.rs", number % 7, number % 11)).as_bytes())?;
            }
            for number in 0..branches {
                let (name, from) = (format!("topic-{number}"), format!("from :{}\n", 1 + number * commits / branches));
                match number % 2 {
                    0 => writeln!(orders, "reset refs/heads/{name}\n{from}")?,
                    _ => orders.write_all(commit(&name, commits + 1 + number, &from, "topic.rs").as_bytes())?,
                }
            }
            drop(orders.into_inner()?);
            ensure!(git.wait()?.success());
            self.sh(top, "git reset -q --hard")
        })
    }
}
