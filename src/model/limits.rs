//! The main bounds on the work that judging one call may take, which `docs/limits.md` lists. A local one stands beside its use.
//!
//! Limits count bytes, steps and entries, never time, so that a verdict does not depend on load.

use crate::model::message::Message;

const MB: usize = 1 << 20;

pub const EVENT_BYTES: usize = 64 * MB;
pub const COMMAND_BYTES: usize = 16 * MB;
/// A script, or any other file whose text is needed.
pub const FILE_BYTES: usize = 8 * MB;
/// A larger Python or Node script on disk is a bundle, and counts as a compiled program.
pub const SCRIPT_BYTES: usize = MB / 2;
/// Constructs inside one another: substitutions, groups, functions, scripts and wrappers.
pub const NESTING: usize = 64;
/// Commands and words in all the shell text of one call.
pub const SYNTAX_NODES: usize = 500_000;
/// Names, strings and marks in one piece of inline Python, Node, Ruby or Perl.
pub const CODE_TOKENS: usize = 3_000_000;
/// Expansions, statements and expressions in one run of make, just, Task, Python or Node.
pub const SCRIPT_STEPS: usize = 300_000;
/// Blocks, calls, expansions and prerequisites inside one another, in all the scripts that have started each other.
pub const SCRIPT_DEPTH: usize = 128;
/// Commands followed, counting each turn of a loop.
pub const STEPS: usize = 100_000;
/// Changes to files. A read counts as an eighth of one, and a change to a repository as ten.
pub const EFFECTS: usize = 25_000;
/// Words that all expansions together produce.
pub const WORDS: usize = 250_000;
/// Bytes that all expansions together produce.
pub const EXPANSION_BYTES: usize = 96 * MB;
/// What each word and each part of one takes from those bytes besides its text, so that empty ones are bounded too.
pub const PART_BYTES: usize = 64;
/// What following one symlink takes from those bytes.
pub const LINK_BYTES: usize = 256;
/// Ways through undecided conditions that are followed apart. More are merged, not dropped.
pub const PATHS: usize = 16;
/// Folder entries that globs, `find`, copies and deletes may list.
pub const ENTRIES: usize = 200_000;
/// What going into a folder takes from those entries, in `**` and in the recursive listings of PowerShell and cmd.
pub const FOLDER_ENTRIES: usize = 4;
/// Folder entries that one recursive search is followed through, nearest first.
pub const SEARCH_ENTRIES: usize = 20_000;
/// Folder entries that one `find` is followed through, and that all recursive deletes together may hold.
pub const TREE_ENTRIES: usize = 40_000;
/// Folder entries after which a listing in PowerShell or cmd passes over build output and temporary files.
pub const LISTED_IN_FULL: usize = 5000;
/// Turns after which a counting loop, or one that has changed no file, is finished with unknown values.
pub const LOOP_TURNS: usize = 1000;
/// Files that are saved before a call whose targets could not all be listed.
pub const PARTIAL_BACKUP_FILES: usize = 1000;
/// Files of statements that one run of a database client is followed through, counting those that they include.
pub const QUERY_FILES: usize = 1000;
/// Keys and values in one YAML file of a tool's settings, counting an alias as all that it stands for.
pub const SETTINGS_NODES: usize = 200_000;
/// Entries of indexes, folders and trees, and refs, that all questions to git together may go through.
pub const GIT_ENTRIES: usize = 20_000_000;
/// Commits that all walks of the history together may read.
pub const GIT_COMMITS: usize = 300_000;
/// Bytes of files that may be read to compare them with what git holds, or to check a commit.
pub const HASHED_BYTES: usize = 2000 * MB;

/// A limit that a call ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    EventBytes,
    CommandBytes,
    FileBytes,
    Nesting,
    SyntaxNodes,
    CodeTokens,
    ScriptSteps,
    /// Not a count: the tasks of a file are run after an edit whose result is not known.
    EditedTasks,
    Steps,
    Effects,
    Words,
    ExpansionBytes,
    Entries,
    TreeEntries,
    QueryFiles,
    GitEntries,
    GitCommits,
    HashedBytes,
}

impl Limit {
    pub fn describe(self) -> Message {
        match self {
            Self::EventBytes => m::limit_event(EVENT_BYTES / MB),
            Self::CommandBytes => m::limit_command(COMMAND_BYTES / MB),
            Self::FileBytes => m::limit_file(FILE_BYTES / MB),
            Self::Nesting => m::limit_nesting(NESTING),
            Self::SyntaxNodes => m::limit_syntax(SYNTAX_NODES),
            Self::CodeTokens => m::limit_tokens(CODE_TOKENS),
            Self::QueryFiles => m::limit_query_files(QUERY_FILES, NESTING),
            Self::ScriptSteps => m::limit_script(SCRIPT_STEPS, SCRIPT_DEPTH),
            Self::EditedTasks => m::limit_edited_tasks(),
            Self::Steps => m::limit_steps(STEPS),
            Self::Effects => m::limit_effects(EFFECTS),
            Self::Words => m::limit_words(WORDS),
            Self::ExpansionBytes => m::limit_expansion(EXPANSION_BYTES / MB),
            Self::Entries => m::limit_entries(ENTRIES),
            Self::GitEntries => m::limit_git_entries(GIT_ENTRIES),
            Self::GitCommits => m::limit_commits(GIT_COMMITS),
            Self::HashedBytes => m::limit_hashed(HASHED_BYTES / MB),
            Self::TreeEntries => m::limit_entries(TREE_ENTRIES),
        }
    }
}

mod m {
    crate::messages! {
        limit_event(n) { en: "{n} MB in one event", ja: "イベント 1 件あたり {n} MB" }
        limit_command(n) { en: "{n} MB of shell text", ja: "シェルのテキスト {n} MB" }
        limit_file(n) { en: "{n} MB in one script", ja: "スクリプト 1 本あたり {n} MB" }
        limit_nesting(n) { en: "{n} levels of nesting", ja: "入れ子 {n} 段" }
        limit_syntax(n) { en: "{n} commands and words", ja: "コマンドと単語 {n} 個" }
        limit_tokens(n) { en: "{n} tokens of inline code", ja: "インラインコードの字句 {n} 個" }
        limit_query_files(n, depth) {
            en: "{n} files of SQL, included at most {depth} deep",
            ja: "SQL ファイル {n} 個（読み込みの入れ子は {depth} 段まで）",
        }
        limit_script(n, depth) {
            en: "{n} steps in one script or task file, at most {depth} deep",
            ja: "スクリプトまたはタスク定義 1 本あたり {n} ステップ（入れ子は {depth} 段まで）",
        }
        limit_edited_tasks() {
            en: "This call edits a task file and then runs it, so what would run cannot be told.",
            ja: "この呼び出しはタスク定義を編集してから実行するため、何が実行されるか判断できません。",
        }
        limit_steps(n) { en: "{n} steps", ja: "{n} ステップ" }
        limit_effects(n) { en: "{n} operations on files", ja: "ファイル操作 {n} 件" }
        limit_words(n) { en: "{n} expanded words", ja: "展開後の単語 {n} 個" }
        limit_expansion(n) { en: "{n} MB of expanded text", ja: "展開後のテキスト {n} MB" }
        limit_git_entries(n) { en: "{n} files and refs in git", ja: "git のファイルと ref {n} 件" }
        limit_commits(n) { en: "{n} commits", ja: "コミット {n} 件" }
        limit_hashed(n) { en: "{n} MB of files to read for git", ja: "git のために読み取るファイル {n} MB" }
        limit_entries(n) { en: "{n} folder entries", ja: "フォルダー内の項目 {n} 件" }
    }
}
