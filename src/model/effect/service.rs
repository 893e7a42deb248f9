//! What a call does to a remote service or a database. Only looking at a cloud is no effect.

use crate::model::value::Value;

/// Words that name an environment for trying things out.
const TRIAL_WORDS: &[&str] = &[
    "dev",
    "develop",
    "development",
    "test",
    "testing",
    "qa",
    "uat",
    "stg",
    "stage",
    "staging",
    "preview",
    "pr",
    "sandbox",
    "scratch",
    "demo",
    "local",
    "localhost",
    "localstack",
    "nonprod",
    "preprod",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testing", "testdb", "e2e"];
/// The contexts of the clusters that run on a developer's own machine.
const LOCAL_CONTEXTS: &[&str] = &["minikube", "docker-desktop", "rancher-desktop", "orbstack", "colima", "microk8s"];
const LOCAL_CONTEXT_PREFIXES: &[&str] = &["kind-", "k3d-"];

#[derive(Clone, Debug)]
pub struct Service {
    /// The program and its subcommand, or the statement: `kubectl apply`, `psql DROP TABLE`.
    pub action: String,
    pub impact: Impact,
    /// All that says where it acts.
    pub clues: Vec<Clue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// Runs a program that cannot be seen into, with the target's settings and keys.
    Unknown,
    /// Opens a database.
    Connect,
    /// Changes what is stored or running.
    Change,
    /// Changes a target that is the live one unless its name says otherwise, with nobody to confirm it.
    Deploy,
    /// Sends a database statements that cannot be read, such as a packed dump.
    Unread,
    /// Drops data or removes resources.
    Destroy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clue {
    /// A context, workspace, stage, profile or app, with the flag, variable or file that names it.
    Name {
        value: Value,
        from: String,
    },
    /// A name that stands on a command line by itself.
    Operand(Value),
    Host(Value),
    Database(Value),
    /// The program's own switch for production, such as `--prod`.
    Production(Value),
}

impl Service {
    /// Whether the database is named for tests. Where its name is not known, the environment's name decides.
    pub fn is_on_test_database(&self) -> bool {
        let mut databases = self.clues.iter().filter(|clue| matches!(clue, Clue::Database(_))).peekable();
        match databases.peek() {
            Some(_) => databases.all(Clue::is_for_tests),
            None => self.clues.iter().any(Clue::is_for_tests),
        }
    }
}

impl Clue {
    pub fn value(&self) -> &Value {
        let (Self::Name { value, .. }
        | Self::Operand(value)
        | Self::Host(value)
        | Self::Database(value)
        | Self::Production(value)) = self;
        value
    }

    /// The words of the value in lower case. An unknown part counts as it was spelled, as in `$PROD_URL`.
    pub fn words(&self) -> Vec<String> {
        words(&self.value().to_string())
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        self.words().iter().any(|word| wanted.contains(&&**word) || wanted.contains(&without_number(word)))
    }

    pub fn is_for_trials(&self) -> bool {
        let is_not_production =
            |pair: &[String]| matches!(pair, [first, second] if is_negation(first) && second.starts_with("prod"));
        // In `secrets.local.tfvars`, the word only says that the file is not committed.
        let telling = Self::Operand(self.value().to_string().replace(".local.", ".").into());
        telling.has_any(TRIAL_WORDS) || self.is_local_cluster() || self.words().windows(2).any(is_not_production)
    }

    /// A host is left out: a test server holds data that other people work with.
    pub fn is_for_tests(&self) -> bool {
        !matches!(self, Self::Host(_)) && self.has_any(TEST_WORDS)
    }

    pub fn is_local_cluster(&self) -> bool {
        let name = &**self.value();
        matches!(self, Self::Name { from, .. } if from.to_lowercase().ends_with("context"))
            && (LOCAL_CONTEXTS.contains(&name) || LOCAL_CONTEXT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
    }

    /// Whether `name`, which may have wildcards, stands in the value as whole words that the word before does not deny.
    pub fn has_name(&self, name: &str) -> bool {
        let (own, wanted) = (self.words(), words(name));
        let fits = |(wanted, word): (&String, &String)| {
            crate::model::pattern::matches(wanted, word) || wanted == without_number(word)
        };
        let is_denied =
            |at: usize| at.checked_sub(1).and_then(|before| own.get(before)).is_some_and(|word| is_negation(word));
        !wanted.is_empty()
            && own.windows(wanted.len()).enumerate().any(|(at, run)| wanted.iter().zip(run).all(fits) && !is_denied(at))
    }
}

/// Splits at punctuation, and where a capital follows a small letter, as in `ShopProdStack`.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_small_letter = false;
    for c in text.chars() {
        if c.is_uppercase() && is_after_small_letter {
            spaced.push(' ');
        }
        is_after_small_letter = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric() && c != '*').filter(|word| !word.is_empty()).map(String::from).collect()
}

/// A number only tells one from the next: `prod1`, `prod02`.
fn without_number(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_negation(word: &str) -> bool {
    matches!(word, "non" | "pre" | "not" | "no")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_as_whole_words() {
        let has_name = |text: &str, name| Clue::Operand(text.into()).has_name(name);
        for text in ["prod-eu", "db.PROD.example.com", "shop_prod", "prod2", "x:1:cluster/prod", "ShopProdStack"] {
            assert!(has_name(text, "prod"), "{text}");
        }
        for text in ["products", "non-prod", "pre-prod", "preprod", "NonProdStack", "reproduce", ""] {
            assert!(!has_name(text, "prod"), "{text}");
        }
        assert!(has_name("gke_live-eu_1", "live-eu") && !has_name("live-us", "live-eu"));
    }
}
