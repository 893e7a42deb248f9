//! Which script a command such as `bash -e deploy.sh` runs.

/// Options are listed by their whole word, in any case, or by their letter where they can be bundled.
struct Interpreter {
    programs: &'static [&'static str],
    /// With one of these, no script is run: the code is given in another way, or it is only checked.
    no_script_letters: &'static str,
    no_script_words: &'static [&'static str],
    value_letters: &'static str,
    value_words: &'static [&'static str],
}

const PLAIN: Interpreter =
    Interpreter { programs: &[], no_script_letters: "", no_script_words: &[], value_letters: "", value_words: &[] };

#[rustfmt::skip]
static INTERPRETERS: &[Interpreter] = &[
    Interpreter { programs: &["bash", "sh", "zsh", "dash", "ksh"], no_script_letters: "cns", value_letters: "oO", value_words: &["--rcfile", "--init-file"], ..PLAIN },
    Interpreter { programs: &["source"], ..PLAIN },
    Interpreter { programs: &["python"], no_script_letters: "cmV", value_letters: "WX", ..PLAIN },
    Interpreter { programs: &["node", "tsx", "ts-node"], no_script_letters: "cep", no_script_words: &["--check", "--eval", "--print"], value_letters: "r",
        value_words: &["--require", "--import", "--loader", "--env-file"] },
    Interpreter { programs: &["ruby"], no_script_letters: "ce", value_letters: "CIr", ..PLAIN },
    Interpreter { programs: &["perl"], no_script_letters: "ceE", value_letters: "IM", ..PLAIN },
    Interpreter { programs: &["php"], no_script_letters: "lrS", value_letters: "cd", ..PLAIN },
    Interpreter { programs: &["pwsh", "powershell"], no_script_words: &["-c", "-Command", "-EncodedCommand"],
        value_words: &["-ExecutionPolicy", "-ep", "-WorkingDirectory"], ..PLAIN },
];

pub fn is_interpreter(program: &str) -> bool {
    INTERPRETERS.iter().any(|row| row.programs.contains(&program))
}

/// The script, and the arguments that it is given.
pub fn started_by<'w, 'a>(program: &str, arguments: &'w [&'a str]) -> Option<(&'a str, &'w [&'a str])> {
    let row = INTERPRETERS.iter().find(|row| row.programs.contains(&program))?;
    let mut words = arguments.iter();
    while let Some(&word) = words.next() {
        let Some(option) = word.strip_prefix(['-', '+']) else { return Some((word, words.as_slice())) };
        let is_among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(word));
        let letters = if option.starts_with('-') { "" } else { option };
        // What follows a letter that takes a value is that value.
        let (flags, attached) = letters
            .split_once(|c| row.value_letters.contains(c))
            .map_or((letters, None), |(flags, rest)| (flags, Some(rest)));
        if is_among(row.no_script_words)
            || is_among(&["--help", "--version"])
            || flags.contains(|c| row.no_script_letters.contains(c))
        {
            return None;
        }
        if is_among(row.value_words) || attached == Some("") {
            words.next();
        }
    }
    None
}
