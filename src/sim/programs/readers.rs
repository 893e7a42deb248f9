//! Programs that read the files that they are given and print something of them.

use super::filters;
use super::names::plain_name;
use super::options::{Options, ParsedArgs};
use super::process::{Halt, Outcome, Process, Program, Status};
use crate::model::effect::{Effect, Filter, Writing};
use crate::model::value::Value;
use crate::sim::world::Stream;

struct Reader {
    names: &'static [&'static str],
    options: &'static str,
    /// Operands before the files, such as a query, unless one of `query_options` stands for them.
    skips: usize,
    query_options: &'static str,
    /// Options that name a file to read.
    inputs: &'static str,
    /// Options that name a file to write.
    outputs: &'static str,
    /// Options under which the files are changed.
    edits: &'static str,
    /// Options under which nothing of the content is shown.
    quiet: &'static str,
    /// A second operand is a file to write.
    writes_second: bool,
    /// Works out what is printed.
    prints: Option<filters::Filter>,
}

const PLAIN: Reader = Reader {
    names: &[],
    options: "",
    skips: 0,
    query_options: "",
    inputs: "",
    outputs: "",
    edits: "",
    quiet: "",
    writes_second: false,
    prints: None,
};

#[rustfmt::skip]
const READERS: &[Reader] = &[
    Reader { names: &["cat"], prints: Some(filters::cat), options: "u", ..PLAIN },
    Reader { names: &["head"], prints: Some(filters::head), options: "n|lines= c|bytes=", ..PLAIN },
    Reader { names: &["tail"], prints: Some(filters::tail), options: "n|lines= c|bytes= b= s|sleep-interval= pid= max-unchanged-stats=", ..PLAIN },
    Reader { names: &["sort"], prints: Some(filters::sort), outputs: "o", inputs: "files0-from", options: "o|output= k|key= t|field-separator= S|buffer-size=
        T|temporary-directory= r|reverse u|unique z|zero-terminated batch-size= compress-program= files0-from= parallel= random-source= sort=", ..PLAIN },
    Reader { names: &["uniq"], prints: Some(filters::uniq), options: "f|skip-fields= s|skip-chars= w|check-chars=", writes_second: true, ..PLAIN },
    Reader { names: &["cut"], prints: Some(filters::cut), options: "b|bytes= c|characters= d|delimiter= f|fields= output-delimiter=", ..PLAIN },
    Reader { names: &["tr"], prints: Some(filters::tr), options: "d|delete", skips: 2, ..PLAIN },
    Reader { names: &["base64", "base32"], prints: Some(filters::base64), options: "d|D|decode w|wrap= b|break= o|output=", outputs: "o", ..PLAIN },
    Reader { names: &["rev", "zcat", "bzcat", "xzcat", "zless", "more", "most", "pv", "lolcat", "cksum", "sum", "md5", "md5sum", "sha1sum", "sha256sum", "sha512sum", "b2sum"], ..PLAIN },
    Reader { names: &["shasum"], options: "a|algorithm=", ..PLAIN },
    Reader { names: &["less"], options: "b= h= j= k= p|pattern= P|prompt= t= T= x|tabs= y= z=", ..PLAIN },
    Reader { names: &["bat", "batcat"], options: "l|language= r|line-range= H|highlight-line= m|map-syntax= style= theme= paging= color= file-name=", ..PLAIN },
    Reader { names: &["tac"], options: "s|separator=", ..PLAIN },
    Reader { names: &["nl"], options: "b|body-numbering= d|section-delimiter= f|footer-numbering= h|header-numbering= i|line-increment=
        l|join-blank-lines= n|number-format= s|number-separator= v|starting-line-number= w|number-width=", ..PLAIN },
    Reader { names: &["od"], options: "A|address-radix= j|skip-bytes= N|read-bytes= S= t|format= w|width=? endian=", ..PLAIN },
    Reader { names: &["hexdump", "hd"], options: "e|format= f|format-file= n|length= s|skip=", ..PLAIN },
    Reader { names: &["xxd"], options: "c= g= l= n= o= s= R=", writes_second: true, ..PLAIN },
    Reader { names: &["strings"], options: "n|bytes= t|radix= e|encoding= T|target= s|output-separator= U|unicode=", ..PLAIN },
    Reader { names: &["paste"], options: "d|delimiters=", ..PLAIN },
    Reader { names: &["join"], options: "a= e= j= o= t= v= 1= 2=", ..PLAIN },
    Reader { names: &["comm"], options: "output-delimiter=", ..PLAIN },
    Reader { names: &["column"], options: "c|output-width= s|separator= o|output-separator= N|table-columns=", ..PLAIN },
    Reader { names: &["fold", "fmt", "pr", "expand", "unexpand"], options: "w|width= g|goal= p|prefix= h|header= l|length=", ..PLAIN },
    Reader { names: &["shuf"], options: "i|input-range= n|head-count= o|output= e|echo random-source=", outputs: "o", quiet: "e", ..PLAIN },
    Reader { names: &["iconv"], options: "f|from-code= t|to-code= o|output=", outputs: "o", ..PLAIN },
    Reader { names: &["nkf"], options: "overwrite|in-place=?", edits: "overwrite", ..PLAIN },
    Reader { names: &["diff", "colordiff", "sdiff", "diff3"], quiet: "q", options: "q|brief C= U= W|width= F|show-function-line= L|label= x|exclude=
        X|exclude-from= S|starting-file= I|ignore-matching-lines= D|ifdef= tabsize= line-format= horizon-lines= palette=
        from-file= to-file= r|recursive N|new-file", inputs: "from-file to-file", ..PLAIN },
    Reader { names: &["jq"], skips: 1, query_options: "f", inputs: "f", options: "f|from-file= indent= L= args|jsonargs", quiet: "args", ..PLAIN },
    Reader { names: &["yq"], skips: 1, query_options: "from-file", edits: "i", options: "i|inplace|in-place o|output-format= p|input-format= I|indent= from-file=", ..PLAIN },
];

pub fn find(name: &str) -> Option<Program> {
    READERS.iter().any(|reader| reader.names.contains(&name)).then_some(run)
}

fn run(process: &mut Process) -> Outcome {
    let reader = READERS.iter().find(|reader| reader.names.contains(&plain_name(process.name))).ok_or(Halt::FAILS)?;
    let words = if process.name == "jq" { without_jq_variables(process) } else { process.args.to_vec() };
    let parsed = process.parse_words(Options::new(reader.options), &words)?;
    process.print_unknown();
    if parsed.has(reader.quiet) {
        return Ok(Status::Unknown);
    }
    // A query is never the name of an existing file, and `yq file` has none.
    let is_file = |word: &Value| process.view.content(&process.target(word).path).is_some();
    let has_query =
        !parsed.has(reader.query_options) && (process.name != "yq" || !parsed.operands.first().is_some_and(is_file));
    let files = parsed.after(if has_query { reader.skips } else { 0 });
    let (files, second) = files.split_at(if reader.writes_second { files.len().min(1) } else { files.len() });
    if parsed.has(reader.edits) {
        files
            .iter()
            .filter(|word| is_file(word))
            .cloned()
            .collect::<Vec<_>>()
            .iter()
            .for_each(|word| process.write(word, Writing::Edit));
        return Ok(Status::Likely);
    }
    let may_exist = files.iter().all(|word| *word == "-" || process.view.presence(&process.target(word)).is_possible());
    search_folders(process, &parsed, files);
    parsed.values(reader.inputs).iter().for_each(|file| _ = process.read(file));
    let input = process.read_all(files)?;
    let output =
        reader.prints.and_then(|prints| prints(&parsed, &input)).unwrap_or_else(|| Stream::unknown(process.name));
    match parsed.value(reader.outputs).or(second.first()) {
        Some(file) => process.write_stream(file, Writing::Whole, &output)?,
        None => process.stdout = output,
    }
    Ok(match may_exist {
        true if reader.prints.is_some() => Status::Likely,
        true => Status::Unknown,
        false => Status::Failure,
    })
}

/// `cmp` shows bytes only when it is told to.
pub fn cmp(process: &mut Process) -> Outcome {
    let parsed = process
        .parse(Options::new("b|print-bytes l|verbose x i|ignore-initial= n|bytes= s|quiet|silent").abbreviated())?;
    if parsed.has("b l x") {
        parsed.operands.iter().take(2).for_each(|word| _ = process.read(word));
    }
    super::unmodelled::harmless(process)
}

/// `diff` shows the files of two folders that differ, and what is in only one just by its name.
fn search_folders(process: &mut Process, parsed: &ParsedArgs, files: &[Value]) {
    let ([one, other], true) = (files, process.name.contains("diff")) else { return };
    let except = parsed.values("x").iter().map(Value::to_string).collect();
    let filter = Filter { except, max_depth: (!parsed.has("r")).then_some(1), ..Filter::default() };
    if parsed.has("N") {
        return files.iter().for_each(|word| process.read_tree(word, filter.clone()));
    }
    let [one, other] = [one, other].map(|word| process.target(word));
    if process.view.is_folder(&one.path) && process.view.is_folder(&other.path) {
        let is_in_both = |file: &crate::model::effect::Target| {
            let twin = file.path.strip_prefix(&one.path).map(|rest| other.path.join(rest));
            twin.is_ok_and(|twin| process.view.kind(&twin).is_some())
        };
        for target in process.view.reach(&one, &filter, &is_in_both).files {
            process.record(Effect::Search { target, filter: Filter::default(), needle: None });
        }
    }
}

/// jq has options with two values, of which the second may be a file.
fn without_jq_variables(process: &mut Process) -> Vec<Value> {
    let (mut kept, mut words) = (Vec::new(), process.args.iter());
    while let Some(word) = words.next() {
        match &**word {
            "--arg" | "--argjson" => _ = words.nth(1),
            "--rawfile" | "--slurpfile" => words.nth(1).into_iter().for_each(|file| _ = process.read(file)),
            _ => kept.push(word.clone()),
        }
    }
    kept
}
