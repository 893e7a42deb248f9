//! Patches and archives. Git's own are recognised when they come back, from a pipe or from a file.

use super::invocation::Git;
use crate::model::effect::{Pathspec, Repo, Writing};
use crate::model::value::Value;
use crate::sim::programs::diffs;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::world::{GitOutput, Printed, Saving, Stream};

/// Only the latest outputs are recognised, so that a loop cannot make the search long.
const REMEMBERED: usize = 32;

fn latest<'a>(process: &'a Process) -> impl Iterator<Item = &'a (Stream, GitOutput)> {
    process.trace.git_outputs.iter().rev().take(REMEMBERED)
}

fn recognised(process: &Process, stream: &Stream) -> Option<GitOutput> {
    latest(process).find(|(printed, _)| stream.contains(printed)).map(|(_, output)| output.clone())
}

/// Applying `git diff` in reverse discards the edits. Says whether `diff` is such a patch.
pub fn reverse_patch(process: &mut Process, diff: &Stream) -> bool {
    let Some(GitOutput { repo, paths, content: Printed::Edits { .. } }) = recognised(process, diff) else {
        return false;
    };
    Git::new(process, ParsedArgs::default(), &[]).discard_in(repo, paths, false, None);
    true
}

/// Unpacking `git archive` at the top of its own checkout puts the files back as the archive has them.
pub fn unpack_archive(process: &mut Process, archive: &Stream, folder: &Value) {
    if let Some(GitOutput { repo, paths, content: Printed::Archive(revision) }) = recognised(process, archive)
        && process.target(folder).path == repo.top
    {
        Git::new(process, ParsedArgs::default(), &[]).discard_in(repo, paths, false, Some(revision));
    }
}

impl Git<'_, '_, '_> {
    /// Prints `output`, or writes it to `file`.
    pub(super) fn print_output(&mut self, output: GitOutput, file: Option<&Value>) {
        let stream = Stream::deferred(|_| Ok(Value::unknown("$(git …)")));
        self.process.trace.git_outputs.push((stream.clone(), output));
        match file {
            Some(file) => self.process.view.refill(&self.process.target(file).path, stream),
            None => self.process.stdout = stream,
        }
    }

    /// Lets the patches that the call has saved count as copies of the edits in them.
    pub(super) fn count_saved_patches(&mut self, repo: &Repo) {
        let view = &self.process.view;
        let mut held = Vec::new();
        for (stream, output) in latest(self.process) {
            if let (Printed::Edits { staged, binary }, true) =
                (&output.content, output.repo == *repo && view.has_saved(stream))
            {
                let is_text = |relative: &std::path::PathBuf| {
                    view.read(&repo.top.join(relative)).is_none_or(|text| !text.contains('\0'))
                };
                let files = view.changed_files(repo, &output.paths, *staged).unwrap_or_default();
                held.extend(files.into_iter().filter(|relative| *binary || is_text(relative)));
            }
        }
        if !held.is_empty() {
            self.process.view.note_saving(repo, Saving::Patch(Pathspec::of_paths(&held)));
        }
    }

    pub(super) fn archive(&mut self) -> Outcome {
        let parsed =
            self.parse_some("format= prefix= o|output= remote= exec= add-file= add-virtual-file= mtime= l|list")?;
        let file = parsed.value("o");
        file.into_iter().for_each(|file| self.process.write(file, Writing::Whole));
        if let (Some(repo), Some((revision, words)), false) =
            (self.repo(), parsed.operands.split_first(), parsed.has("prefix remote"))
        {
            let paths = self.pathspec(&repo, words);
            self.print_output(GitOutput { repo, paths, content: Printed::Archive(revision.clone()) }, file);
        }
        Ok(Status::Likely)
    }

    pub(super) fn apply(&mut self) -> Outcome {
        let parsed = self.parse_some(
            "R|reverse p= C= check|stat|numstat|summary cached apply directory= exclude= include= whitespace=",
        )?;
        let stream = self.process.read_all(&parsed.operands)?;
        if (parsed.has("check cached") && !parsed.has("apply"))
            || (parsed.has("R") && reverse_patch(self.process, &stream))
        {
            return Ok(Status::Likely);
        }
        let diff = self.process.text_of(&stream).unwrap_or_default();
        if !diff.is_known() {
            self.process.note_unseen_work();
        }
        if diff.contains("diff --git ")
            && let Some(repo) = self.repo()
        {
            self.process.cwd = Value::from_path(repo.top);
        }
        parsed.value("directory").into_iter().for_each(|folder| self.process.change_folder(folder));
        diffs::apply(self.process, &diff, Some(parsed.value("p").and_then(|count| count.parse().ok()).unwrap_or(1)))?;
        Ok(Status::Likely)
    }
}
