//! The usual calls of each language, and what each does.

pub use crate::sim::programs::inline::language::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    /// Reads or writes, as its second argument says.
    Open,
    Read,
    Write,
    Delete,
    DeleteTree,
    Copy,
    Move,
    /// Takes a command line, or a list of words.
    Run,
    ChangeFolder,
    /// Gives its arguments, joined as a path.
    Path,
    Home,
    Glob,
}

/// `owner.name` is a call that has this meaning only there.
#[rustfmt::skip]
pub fn calls(language: Language) -> &'static [(Act, &'static str)] {
    match language {
        Language::Python | Language::Node => &[],
        Language::Ruby => &[
            (Act::Open, "open File.new"), (Act::Read, "File.read IO.read binread readlines foreach"), (Act::Write, "File.write IO.write binwrite"),
            (Act::Delete, "File.delete unlink FileUtils.rm rm_f"), (Act::DeleteTree, "rm_rf rm_r remove_dir remove_entry rmtree"),
            (Act::Copy, "FileUtils.cp cp_r FileUtils.copy"), (Act::Move, "File.rename FileUtils.mv FileUtils.move"),
            (Act::Run, "system exec spawn popen capture2 capture3"), (Act::ChangeFolder, "chdir"), (Act::Path, "File.join expand_path"), (Act::Home, "Dir.home"),
            (Act::Glob, "glob"),
        ],
        Language::Perl => &[
            (Act::Open, "open"), (Act::Read, "read_file"), (Act::Write, "write_file"), (Act::Delete, "unlink"), (Act::DeleteTree, "rmtree remove_tree"),
            (Act::Copy, "copy"), (Act::Move, "rename move"), (Act::Run, "system exec"), (Act::ChangeFolder, "chdir"), (Act::Glob, "glob"),
        ],
        Language::Awk => &[(Act::Run, "system")],
    }
}
