//! The entry points of `fuzz/`. They judge as `monban check` does, so nothing is written or run.

use crate::clients::Exchange;
use crate::guards;
use crate::hook::{self, CallReply, wording};
use crate::model::agent::CallId;
use crate::model::call::{Act, ToolCall};
use crate::model::dialect::Dialect;
use crate::model::event::{Event, Kind};
use crate::model::message::Language;
use crate::model::value::Value;
use crate::policy::Policies;
use crate::sim::programs::Options;

fn judge(call: &ToolCall) {
    let event = Event::trial(std::env::current_dir().unwrap_or_default());
    let verdict = hook::try_call(&event, call, &Policies::new(&event.cwd, guards::tables)).verdict;
    let _ = wording::of_call(&CallReply { verdict, language: Language::Ja, code: None }, event.abilities);
}

pub fn event(bytes: &[u8]) {
    let _ = crate::clients::transcript::read(bytes, drop);
    if let Ok(Some(exchange)) = Exchange::open(&String::from_utf8_lossy(bytes), None)
        && let Ok(Event { kind: Kind::Call(call), .. }) = exchange.event()
    {
        judge(&call);
    }
}

pub fn shell(text: &str) {
    judge(&ToolCall::shell(text));
}

pub fn zsh(text: &str) {
    judge(&ToolCall::shell(&shell_words::join(["zsh", "-c", text])));
}

pub fn powershell(text: &str) {
    judge(&ToolCall::trial("PowerShell", text, Act::Shell(Dialect::PowerShell)));
}

pub fn cmd(text: &str) {
    judge(&ToolCall::trial("cmd", text, Act::Shell(Dialect::Cmd)));
    // As a batch file, where labels and `%%i` count.
    judge(&ToolCall::shell(&format!("cat > a.bat <<'END'\n{text}\nEND\ncmd /c a.bat drafts")));
}

/// One word on each line, through the parser in every mode and then through the program that the first names.
pub fn options(text: &str) {
    let table = Options::new("f|force forward t|target= i|in-place=? n 設|設定=");
    let words: Vec<Value> = text.lines().map(Value::from).collect();
    for options in [table, table.abbreviated(), table.in_order(), table.single_dash()] {
        assert!(options.parse(&words).operands.len() <= words.len());
    }
    judge(&ToolCall::shell(&shell_words::join(text.lines())));
}

pub fn patch(text: &str) {
    judge(&ToolCall { id: CallId::Anonymous, tool: "apply_patch".to_owned(), input: text.to_owned(), act: Act::Patch });
    judge(&ToolCall::shell(&format!("patch -p1 <<'END'\n{text}\nEND")));
}

/// The first byte picks a reader, and the rest is its file, which the judged call itself writes.
pub fn tasks(bytes: &[u8]) {
    const READERS: [(&str, &str); 8] = [
        ("package.json", "npm run first -- word; pnpm -r first; npm install"),
        ("composer.json", "composer first word; composer install"),
        ("deno.json", "deno task first word"),
        ("Makefile", "make; make -k values text conditions a.out a.copy made-x scoped canned odd.x A=word"),
        ("justfile", "just; just values chain script one word"),
        ("Taskfile.yml", "task; task values calls loops done make-it NAME=word"),
        ("script.py", "python3 script.py word --option=value"),
        ("script.js", "node script.js word --option=value"),
    ];
    let Some((&choice, content)) = bytes.split_first() else { return };
    let (file, command) = READERS[usize::from(choice) % READERS.len()];
    let content = String::from_utf8_lossy(content);
    judge(&ToolCall::shell(&format!("cat > {file} <<'END OF FILE'\n{content}\nEND OF FILE\n{command}")));
}
