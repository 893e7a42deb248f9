//! The formats of providers' tokens, and telling an issued token from a made-up one.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::shape::{Kind, Shape};
use super::values::{has_placeholder_word, is_predictable};

pub struct Format {
    provider: &'static str,
    pub prefix: &'static str,
    /// A regular expression for what follows the prefix.
    rest: &'static str,
}

const fn format(provider: &'static str, prefix: &'static str, rest: &'static str) -> Format {
    Format { provider, prefix, rest }
}

/// Where one prefix begins another, the longer comes first. Keys for a provider's test mode are left out.
pub const FORMATS: &[Format] = &[
    format("AWS", "AKIA", r"[A-Z0-9]{16}\b"),
    format("AWS", "ASIA", r"[A-Z0-9]{16}\b"),
    format("GitHub", "gh", r"[pousr]_[[:alnum:]]{36,}"),
    format("GitHub", "github_pat_", r"[[:alnum:]]{22}_?\w{40,}"),
    format("GitLab", "gl", r"(pat|dt|rt|ptt)-[\w-]{20,}(\.[[:alnum:]]{2}\.[[:alnum:]]{9})?"),
    format("Anthropic", "sk-ant-", r"[a-z]+\d\d-[\w-]{32,}"),
    format("OpenRouter", "sk-or-v1-", r"[[:xdigit:]]{64}"),
    format("OpenAI", "sk-", r"(proj|svcacct|admin)-[\w-]{40,}|[[:alnum:]]{48}\b"),
    format("Stripe", "sk_live_", r"[[:alnum:]]{20,}"),
    format("Stripe", "rk_live_", r"[[:alnum:]]{20,}"),
    format("Slack", "xox", r"[abeprs]-\d+-[[:alnum:]-]{16,}"),
    format("Slack", "xapp-", r"\d-[[:alnum:]-]{24,}"),
    format("Slack", "hooks.slack.com/services/", r"T\w+/B\w+/[[:alnum:]]{24}"),
    format("Google", "AIza", r"[\w-]{35}"),
    format("Google", "GOCSPX-", r"[\w-]{28}"),
    format("Google", "ya29.", r"[\w.-]{60,}"),
    format("Azure", "AccountKey=", r"[[:alnum:]+/]{86}=="),
    format("npm", "npm_", r"[[:alnum:]]{36}\b"),
    format("PyPI", "pypi-AgE", r"[\w-]{50,}"),
    format("RubyGems", "rubygems_", r"[[:xdigit:]]{48}"),
    format("Docker Hub", "dckr_pat_", r"[\w-]{27,}"),
    format("Hugging Face", "hf_", r"[[:alnum:]]{34}\b"),
    format("Groq", "gsk_", r"[[:alnum:]]{52}\b"),
    format("xAI", "xai-", r"[[:alnum:]]{80}\b"),
    format("SendGrid", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    format("Shopify", "shp", r"(at|ca|pa|ss)_[[:xdigit:]]{32}"),
    format("DigitalOcean", "dop_v1_", r"[[:xdigit:]]{64}"),
    format("Databricks", "dapi", r"[[:xdigit:]]{32}\b"),
    format("Supabase", "sbp_", r"[[:xdigit:]]{40}"),
    format("Supabase", "sb_secret_", r"[\w-]{31,}"),
    format("Linear", "lin_api_", r"[[:alnum:]]{40}"),
    format("Vault", "hvs.", r"[\w-]{90,}|[[:alnum:]]{24}\b"),
    format("age", "AGE-SECRET-KEY-1", r"[A-Z0-9]{58}"),
];

/// No token has less than this after its prefix, and none is read further than that.
const SHORTEST: usize = 16;
const LONGEST: usize = 1024;

/// Parts of the tokens that GitHub, Stripe and Google print in their documentation.
const DOCUMENTED: [&str; 4] =
    ["16C7e42F292c6912E771", "1B4a2e77838347a7E420", "4eC39HqLyjWDarjt", "DaGmWKa4JsXZ-HjGw7"];

/// The token that starts at `start`.
pub fn at(text: &[u8], start: usize) -> Option<Shape> {
    static COMPILED: [OnceLock<Option<Regex>>; FORMATS.len()] = [const { OnceLock::new() }; FORMATS.len()];
    let (before, from_start) = text.split_at_checked(start)?;
    if !ends_a_word(before) {
        return None;
    }
    FORMATS.iter().zip(&COMPILED).find_map(|(format, compiled)| {
        let rest = from_start.strip_prefix(format.prefix.as_bytes()).filter(|rest| may_be_random(rest))?;
        let compile = || RegexBuilder::new(&format!("^(?:{})", format.rest)).unicode(false).build().ok();
        let rest = compiled.get_or_init(compile).as_ref()?.find(rest.get(..LONGEST).unwrap_or(rest))?.as_bytes();
        let bytes = start..start + format.prefix.len() + rest.len();
        Some(Shape { kind: Kind::Token(format.provider), bytes, is_sample: is_made_up(rest) })
    })
}

/// An escape such as `\n` or `%3D` ends a word, though it ends in a letter.
fn ends_a_word(text: &[u8]) -> bool {
    match text {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// The cheap test that keeps names like `npm_config_registry_url` from compiling an expression.
fn may_be_random(rest: &[u8]) -> bool {
    let word =
        rest.iter().take(4 * SHORTEST).take_while(|byte| byte.is_ascii_alphanumeric() || b"_-./+".contains(byte));
    word.clone().count() >= SHORTEST && word.into_iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
}

fn is_made_up(token: &[u8]) -> bool {
    let text = String::from_utf8_lossy(token);
    is_predictable(token) || has_placeholder_word(&text) || DOCUMENTED.iter().any(|part| text.contains(part))
}
