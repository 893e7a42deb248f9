//! The usual calls of each language, and what each does.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Node,
    Ruby,
    Perl,
    Awk,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    /// Reads or writes, as its second argument says.
    Open,
    Read,
    Write,
    Append,
    /// Writes to the file that was last opened.
    WriteMore,
    Delete,
    DeleteTree,
    Copy,
    Move,
    /// Takes a command line, or a list of words.
    Run,
    /// Takes a program, then a list of its arguments.
    Spawn,
    ChangeFolder,
    /// Gives its arguments, joined as a path.
    Path,
    Home,
    Variable,
    /// Gives the words of a command line.
    Split,
    Glob,
    /// Python's `fileinput`, which may edit in place.
    Lines,
}

/// `owner.name` for a call that has this meaning only there, `:name` for one that has no owner, and `.name`
/// for a method of a path.
#[rustfmt::skip]
pub fn calls(language: Language) -> &'static [(Act, &'static str)] {
    match language {
        Language::Python => &[
            (Act::Open, "open .open"), (Act::Read, ".read_text .read_bytes dotenv_values read_csv"), (Act::Write, ".write_text .write_bytes"),
            (Act::WriteMore, "write"), (Act::Delete, "os.remove unlink .unlink"), (Act::DeleteTree, "rmtree"),
            (Act::Copy, "shutil.copy copy2 copyfile copytree"), (Act::Move, "shutil.move os.rename os.replace .rename .replace"),
            (Act::Run, "system popen subprocess.run sp.run :run :call subprocess.call check_call check_output Popen getoutput getstatusoutput"),
            (Act::ChangeFolder, "chdir"), (Act::Path, "Path path.join expanduser abspath realpath .expanduser .resolve .joinpath"), (Act::Home, "Path.home"),
            (Act::Variable, "getenv environ.get"), (Act::Split, "shlex.split"), (Act::Glob, "glob iglob .glob"), (Act::Lines, "fileinput.input FileInput"),
        ],
        Language::Node => &[
            (Act::Open, "openSync"), (Act::Read, "readFile readFileSync createReadStream"), (Act::Write, "writeFile writeFileSync createWriteStream truncateSync"),
            (Act::Append, "appendFile appendFileSync"), (Act::Delete, "unlink unlinkSync"), (Act::DeleteTree, "rm rmSync rmdirSync removeSync"),
            (Act::Copy, "copyFile copyFileSync cpSync"), (Act::Move, "rename renameSync"), (Act::Run, "execSync :exec child_process.exec cp.exec"),
            (Act::Spawn, "spawn spawnSync execFile execFileSync"), (Act::ChangeFolder, "chdir"), (Act::Path, "path.join path.resolve"), (Act::Home, "homedir"),
        ],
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
