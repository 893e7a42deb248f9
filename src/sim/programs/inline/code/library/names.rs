//! The functions that are modelled, by their full names. Node's `Sync` at the end of a name is left out.

use crate::sim::programs::inline::language::Language;

#[derive(Clone, Copy)]
pub enum Act {
    File(FileAct),
    Path(PathAct),
    List(Listing),
    Start(Starting),
    Builtin(Builtin),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileAct {
    /// Reads or writes, as its second argument says.
    Open,
    Read,
    Write,
    Append,
    /// Python's `fileinput`, which may edit in place.
    Lines,
    Delete,
    DeleteTree,
    /// Deletes a tree if its options say `recursive`.
    Remove,
    /// Deletes the trees that globs name.
    DeleteMatches,
    Empty,
    /// These two put the file inside a target that is a folder.
    CopyInto,
    MoveInto,
    Copy,
    Move,
    MakeFolder,
    MakeTemporary,
    ChangeFolder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathAct {
    New,
    /// An absolute part starts the path anew.
    Join,
    /// Node's `join`, in which it does not.
    Concatenate,
    Absolute,
    ExpandHome,
    Folder,
    Name,
    Extension,
    Here,
    HereAsPath,
    Home,
    HomeAsPath,
    Temporary,
    Exists,
    IsFile,
    IsFolder,
    Url,
    FromUrl,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Names,
    Entries,
    Glob,
    Walk,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Starting {
    /// Takes a command line or a list of words, and gives an object.
    Run,
    /// Gives the exit status.
    Call,
    /// Gives the output, and raises on failure.
    Output,
    /// Gives the output, whatever the status.
    Capture,
    /// Takes a program and a list of its arguments, and gives an object.
    Spawn,
    /// The same, but gives the output and raises on failure.
    SpawnForOutput,
    /// Takes a program and all its words, the first of which is its name.
    Replace,
    /// The function is named after a program, as in ShellJS.
    Named,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    /// Gives its first argument.
    Same,
    ToText,
    ToList,
    ToBool,
    Length,
    Range,
    Enumerate,
    Map,
    Any,
    Dictionary,
    Keys,
    Values,
    Entries,
    Print,
    Exit,
    Import,
    Globals,
    Member,
    /// Reads a line of the standard input.
    Ask,
    Variable,
    LoadEnvFile,
    Split,
    Quote,
    ArgumentParser,
}

use Act::{Builtin as B, File as F, List as L, Path as P, Start as S};

#[rustfmt::skip]
const PYTHON: &[(Act, &str)] = &[
    (F(FileAct::Open), "open io.open codecs.open gzip.open"), (F(FileAct::Read), "dotenv.dotenv_values pandas.read_csv"),
    (F(FileAct::Lines), "fileinput.input fileinput.FileInput"), (F(FileAct::Delete), "os.remove os.unlink"),
    (F(FileAct::DeleteTree), "shutil.rmtree distutils.dir_util.remove_tree"), (F(FileAct::Write), "os.truncate"),
    (F(FileAct::CopyInto), "shutil.copy shutil.copy2"), (F(FileAct::Copy), "shutil.copyfile shutil.copytree"),
    (F(FileAct::MoveInto), "shutil.move"), (F(FileAct::Move), "os.rename os.replace"), (F(FileAct::MakeFolder), "os.mkdir os.makedirs"),
    (F(FileAct::MakeTemporary), "tempfile.mkdtemp tempfile.TemporaryDirectory tempfile.mktemp"), (F(FileAct::ChangeFolder), "os.chdir"),
    (P(PathAct::New), "pathlib.Path pathlib.PurePath pathlib.PosixPath"), (P(PathAct::Join), "os.path.join os.path.normpath os.path.relpath"),
    (P(PathAct::Absolute), "os.path.abspath os.path.realpath"), (P(PathAct::ExpandHome), "os.path.expanduser"),
    (P(PathAct::Folder), "os.path.dirname"), (P(PathAct::Name), "os.path.basename"), (P(PathAct::Here), "os.getcwd"),
    (P(PathAct::HereAsPath), "pathlib.Path.cwd Path.cwd"), (P(PathAct::HomeAsPath), "pathlib.Path.home Path.home"),
    (P(PathAct::Temporary), "tempfile.gettempdir"), (P(PathAct::Exists), "os.path.exists os.path.lexists"),
    (P(PathAct::IsFile), "os.path.isfile"), (P(PathAct::IsFolder), "os.path.isdir"),
    (L(Listing::Names), "os.listdir"), (L(Listing::Entries), "os.scandir"), (L(Listing::Glob), "glob.glob glob.iglob"), (L(Listing::Walk), "os.walk"),
    (S(Starting::Run), "subprocess.run subprocess.Popen asyncio.create_subprocess_shell"), (S(Starting::Call), "os.system subprocess.call"),
    (S(Starting::Output), "subprocess.check_output subprocess.check_call"),
    (S(Starting::Capture), "os.popen subprocess.getoutput subprocess.getstatusoutput"),
    (B(Builtin::Same), "os.fspath textwrap.dedent"), (B(Builtin::ToText), "str"), (B(Builtin::ToList), "list tuple sorted set frozenset iter"),
    (B(Builtin::ToBool), "bool"), (B(Builtin::Length), "len"), (B(Builtin::Range), "range"), (B(Builtin::Enumerate), "enumerate"),
    (B(Builtin::Map), "map"), (B(Builtin::Any), "any"), (B(Builtin::Dictionary), "dict"), (B(Builtin::Print), "print sys.stdout.write"),
    (B(Builtin::Exit), "sys.exit quit os._exit"), (B(Builtin::Import), "__import__ importlib.import_module"), (B(Builtin::Variable), "os.getenv"),
    (B(Builtin::LoadEnvFile), "dotenv.load_dotenv"), (B(Builtin::Split), "shlex.split"), (B(Builtin::Quote), "shlex.quote shlex.join"),
    (B(Builtin::ArgumentParser), "argparse.ArgumentParser"), (B(Builtin::Globals), "globals"), (B(Builtin::Member), "getattr"), (B(Builtin::Ask), "input"),
    (S(Starting::Replace), "os.execv os.execvp"),
];

#[rustfmt::skip]
const NODE: &[(Act, &str)] = &[
    (F(FileAct::Open), "fs.open"), (F(FileAct::Read), "fs.readFile fs.createReadStream Deno.readTextFile"),
    (F(FileAct::Write), "fs.writeFile fs.createWriteStream fs.truncate fs.outputFile Bun.write Deno.writeTextFile"), (F(FileAct::Append), "fs.appendFile"),
    (F(FileAct::Delete), "fs.unlink"), (F(FileAct::Remove), "fs.rm fs.rmdir Deno.remove"), (F(FileAct::DeleteTree), "fs.remove"),
    (F(FileAct::DeleteMatches), "rimraf rimraf.rimraf rimraf.sync rimraf.rimraf.sync del del.sync del.delete del.deleteAsync"), (F(FileAct::Empty), "fs.emptyDir"),
    (F(FileAct::Copy), "fs.copyFile fs.cp fs.copy Deno.copyFile"), (F(FileAct::Move), "fs.rename fs.move Deno.rename"),
    (F(FileAct::MakeFolder), "fs.mkdir fs.ensureDir fs.mkdirp"), (F(FileAct::MakeTemporary), "fs.mkdtemp"),
    (F(FileAct::ChangeFolder), "process.chdir shelljs.cd zx.cd Deno.chdir"),
    (P(PathAct::New), "fs.stat fs.lstat"), (P(PathAct::Concatenate), "path.join path.normalize"), (P(PathAct::Absolute), "path.resolve fs.realpath"),
    (P(PathAct::Folder), "path.dirname"), (P(PathAct::Name), "path.basename"), (P(PathAct::Extension), "path.extname"),
    (P(PathAct::Here), "process.cwd Deno.cwd"), (P(PathAct::Home), "os.homedir"), (P(PathAct::Temporary), "os.tmpdir"),
    (P(PathAct::Exists), "fs.exists fs.pathExists"), (P(PathAct::Url), "url.URL"), (P(PathAct::FromUrl), "url.fileURLToPath"),
    (L(Listing::Names), "fs.readdir"), (L(Listing::Glob), "fs.glob glob.glob glob.sync glob.glob.sync fast-glob fast-glob.sync globby.globby"),
    (S(Starting::Output), "child_process.exec shelljs.exec zx.$ bun.$ Bun.$ execa.$ execa.execaCommand"),
    (S(Starting::Spawn), "child_process.spawn cross-spawn cross-spawn.sync Bun.spawn"),
    (S(Starting::SpawnForOutput), "child_process.execFile execa execa.execa execa.sync"),
    (S(Starting::Named), "shelljs.rm shelljs.cp shelljs.mv"),
    (B(Builtin::Same), "util.promisify Object.freeze Promise.resolve Promise.all"), (B(Builtin::ToText), "String"), (B(Builtin::ToList), "Array.from Set"),
    (B(Builtin::ToBool), "Boolean"), (B(Builtin::Keys), "Object.keys"), (B(Builtin::Values), "Object.values"), (B(Builtin::Entries), "Object.entries"),
    (B(Builtin::Print), "console.log process.stdout.write"), (B(Builtin::Exit), "process.exit Deno.exit"), (B(Builtin::Import), "require import"),
    (B(Builtin::LoadEnvFile), "dotenv.config process.loadEnvFile"), (B(Builtin::Variable), "Deno.env.get"),
];

/// A name with no module before it may have come from `import *`, or be given to a one-liner.
pub fn act(language: Language, name: &str) -> Option<Act> {
    let name = name.strip_suffix("Sync").unwrap_or(name);
    let table = if language == Language::Python { PYTHON } else { NODE };
    let find =
        |fits: &dyn Fn(&str) -> bool| table.iter().find(|(_, names)| names.split(' ').any(fits)).map(|(act, _)| *act);
    let is_last_part = |full: &str| full.strip_suffix(name).is_some_and(|module| module.ends_with('.'));
    find(&|full| full == name).or_else(|| if name.contains('.') { None } else { find(&is_last_part) })
}
