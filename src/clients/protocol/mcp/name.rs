//! The words in the name of a tool, of its server, or of an argument.

pub struct Name<'a> {
    pub server: &'a str,
    pub tool: &'a str,
    words: Vec<String>,
}

impl<'a> Name<'a> {
    pub fn of(name: &'a str) -> Self {
        let (server, tool) = name.rsplit_once("__").unwrap_or(("", name));
        Self { server, tool, words: words(tool) }
    }

    /// Whether the tool's own name has one of these words.
    pub fn has(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&&**word))
    }

    /// Whether its name or its server's has one of these words.
    pub fn mentions(&self, wanted: &[&str]) -> bool {
        self.has(wanted) || words(self.server).iter().any(|word| wanted.contains(&&**word))
    }

    /// Whether the first verb in the name says that it only looks, as in `get_merge_request`.
    pub fn only_looks(&self) -> bool {
        const LOOKS: &[&str] = &[
            "get", "list", "search", "find", "read", "view", "show", "describe", "fetch", "check", "explain",
            "validate", "lint", "docs",
        ];
        const ACTS: &[&str] =
            &["create", "update", "delete", "remove", "add", "run", "execute", "exec", "write", "set", "drop"];
        let mut verbs = self.words.iter().filter(|word| LOOKS.contains(&&***word) || ACTS.contains(&&***word));
        verbs.next().is_some_and(|verb| LOOKS.contains(&&**verb))
    }
}

/// The lower-case words of `read_file`, `readFile`, `read-file` or `READ_FILE`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        spaced.extend((follows_lower_case && c.is_ascii_uppercase()).then_some('_'));
        spaced.push(c.to_ascii_lowercase());
        follows_lower_case = c.is_ascii_lowercase();
    }
    spaced.split(['_', '-', '.', ' ', ':']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
