//! What the name of a variable or setting says about its value.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `DB_PASSWORD`, `clientSecret`, `API_KEY`
    Credential,
    /// `CACHE_KEY`, `AUTH`: a credential if the value looks like one.
    Perhaps,
    /// `NEXT_PUBLIC_API_KEY`, `STRIPE_PUBLISHABLE_KEY`: made to be shipped to browsers.
    Public,
    /// `TOKEN_TTL`, `KEY_FILE`, `CLIENT_ID`, `HOST`: about something, and not the secret itself.
    Descriptive,
    Neutral,
}

/// A word that ends in one of these names a credential, as `PGPASSWORD` and `authtoken` do.
const CREDENTIAL_ENDINGS: &[&str] =
    &["secret", "token", "password", "passwd", "passphrase", "apikey", "accesskey", "secretkey", "privatekey"];
const CREDENTIAL_WORDS: &[&str] =
    &["pass", "pwd", "pw", "passcode", "credential", "credentials", "secrets", "tokens", "passwords", "pepper"];
/// `KEY` after one of these is a credential.
const KINDS_OF_KEY: &[&str] = &[
    "api",
    "access",
    "private",
    "signing",
    "encryption",
    "master",
    "license",
    "app",
    "auth",
    "account",
    "admin",
    "role",
    "service",
    "client",
    "deploy",
    "ssh",
    "hmac",
    "jwt",
    "session",
    "subscription",
];
const PERHAPS_WORDS: &[&str] =
    &["key", "keys", "auth", "authorization", "bearer", "pat", "salt", "jwt", "cookie", "webhook", "seed", "mnemonic"];
/// Frameworks put variables that start so into the code that browsers load.
const PUBLIC_STARTS: &[&str] = &["vite_", "react_app_", "gatsby_", "vue_app_", "ng_app_", "storybook_"];
const PUBLIC_WORDS: &[&str] = &["public", "publishable", "pub", "pubkey", "anon", "sitekey", "site"];
/// A name that ends in one of these describes a credential, or something else altogether.
const DESCRIPTIVE_ENDS: &[&str] = &[
    "id",
    "ids",
    "uuid",
    "sha",
    "commit",
    "revision",
    "ref",
    "version",
    "tag",
    "name",
    "names",
    "user",
    "username",
    "email",
    "file",
    "path",
    "dir",
    "folder",
    "sock",
    "socket",
    "host",
    "hostname",
    "port",
    "domain",
    "region",
    "bucket",
    "endpoint",
    "ttl",
    "expiry",
    "expires",
    "expiration",
    "lifetime",
    "timeout",
    "in",
    "at",
    "seconds",
    "minutes",
    "days",
    "length",
    "size",
    "limit",
    "count",
    "type",
    "method",
    "mode",
    "algorithm",
    "alg",
    "provider",
    "backend",
    "driver",
    "store",
    "helper",
    "command",
    "cmd",
    "header",
    "prefix",
    "issuer",
    "audience",
    "scope",
    "scopes",
    "enabled",
    "required",
    "arn",
    "fingerprint",
    "checksum",
    "digest",
    "model",
    "project",
    "certificate",
    "cert",
    "lineage",
];

pub fn naming(name: &str) -> Naming {
    let words = words(name);
    let has = |listed: &[&str]| words.clone().any(|word| is_one_of(word, listed));
    let ends_with = |word: &str, ending: &&str| {
        word.len()
            .checked_sub(ending.len())
            .and_then(|at| word.get(at..))
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    let follows = |first: &[&str], second: &str| {
        words.clone().zip(words.clone().skip(1)).any(|(a, b)| b.eq_ignore_ascii_case(second) && is_one_of(a, first))
    };
    let is_credential = has(CREDENTIAL_WORDS)
        || words.clone().any(|word| CREDENTIAL_ENDINGS.iter().any(|ending| ends_with(word, ending)))
        || follows(KINDS_OF_KEY, "key");
    let is_public = || {
        let starts = |start: &&str| name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
        // A secret that was given a public name by mistake is still one.
        (PUBLIC_STARTS.iter().any(starts) || has(PUBLIC_WORDS))
            && !has(&["secret", "password", "pass", "private", "role"])
    };
    // Vault's `SECRET_ID` is the password of a role.
    let is_descriptive = words.clone().last().is_some_and(|last| is_one_of(last, DESCRIPTIVE_ENDS));
    if (is_descriptive && !(follows(&["secret"], "id") && has(&["vault", "role"]))) || matches!(name, "PWD" | "OLDPWD")
    {
        Naming::Descriptive
    } else if is_public() {
        Naming::Public
    } else if is_credential {
        Naming::Credential
    } else if has(PERHAPS_WORDS) {
        Naming::Perhaps
    } else {
        Naming::Neutral
    }
}

/// `WALLET_MNEMONIC`, `SEED_PHRASE`, `recoveryPhrase`
pub fn names_a_phrase(name: &str) -> bool {
    words(name).any(|word| is_one_of(word, &["mnemonic", "seed", "seedphrase", "phrase"]))
}

fn is_one_of(word: &str, listed: &[&str]) -> bool {
    listed.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words of `SNAKE_CASE`, `kebab-case` and `camelCase`, without digits.
fn words(name: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let ends_word = |&[last, next]: &[u8; 2]| {
            !next.is_ascii_alphabetic() || (last.is_ascii_lowercase() && next.is_ascii_uppercase())
        };
        let length = rest.as_bytes().array_windows().position(ends_word).map_or(rest.len(), |last| last + 1);
        let word;
        (word, rest) = rest.split_at_checked(length)?;
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_words() {
        for (expected, names) in [
            (Naming::Credential, &["PGPASSWORD", "clientSecret", "_authToken", "API_KEY_2", "VITE_APP_SECRET"][..]),
            (Naming::Perhaps, &["STRIPE_KEY", "auth", "GITHUB_PAT"]),
            (Naming::Public, &["NEXT_PUBLIC_API_KEY", "SUPABASE_ANON_KEY", "VITE_MAP_TOKEN"]),
            (Naming::Descriptive, &["TOKEN_TTL", "SSH_AUTH_SOCK", "PWD", "PASSWORD_STORE_DIR", "client_id"]),
            (Naming::Neutral, &["TOKENIZERS_PARALLELISM", "GIT_AUTHOR_DATE", "KEYBOARD", "BYPASS", "設定"]),
        ] {
            names.iter().for_each(|name| assert_eq!(naming(name), expected, "{name}"));
        }
    }
}
