//! Tokens here are put together at run time, so that no scanner finds one in the source.

use super::shape::Kind;
use super::*;

const ALNUM: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Fills each `<a36>` (letters and digits), `<u16>` (capitals), `<h32>` (hex) or `<d10>` (digits) at random.
fn filled(template: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut parts = template.split(['<', '>']);
    let mut text = parts.next().unwrap().to_owned();
    while let (Some(hole), Some(after)) = (parts.next(), parts.next()) {
        let alphabet = match &hole[..1] {
            "a" => ALNUM,
            "u" => &ALNUM[26..],
            "d" => &ALNUM[52..],
            _ => "0123456789abcdef",
        };
        text.extend((0..hole[1..].parse().unwrap()).map(|_| random.choice(alphabet.bytes()).unwrap() as char));
        text += after;
    }
    text
}

fn key(label: &str, body: &str) -> String {
    filled(&format!("-----BEGIN {label}-----{body}-----END {label}-----"), 1)
}

fn found(text: &str) -> Vec<(Kind, usize)> {
    find(text.as_bytes()).map(|credential| (credential.kind, credential.line)).collect()
}

#[test]
fn every_format_is_found_and_masked() {
    let templates = "AKIA<u16> ASIA<u16> ghp_<a36> github_pat_<a22>_<a59> glpat-<a20> sk-ant-api03-<a93>AA
        sk-or-v1-<h64> sk-proj-<a120> sk_live_<a24> rk_live_<a99> xoxb-<d12>-<d13>-<a24> xapp-1-<u11>-<d13>-<h64>
        hooks.slack.com/services/T<u8>/B<u10>/<a24> AIza<a35> GOCSPX-<a28> ya29.<a120> AccountKey=<a86>== npm_<a36>
        pypi-AgE<a150> rubygems_<h48> dckr_pat_<a27> hf_<a34> gsk_<a52> xai-<a80> SG.<a22>.<a43> shpat_<h32>
        dop_v1_<h64> dapi<h32> sbp_<h40> sb_secret_<a31> lin_api_<a40> hvs.<a24> AGE-SECRET-KEY-1<u58>";
    assert_eq!(templates.split_whitespace().count(), tokens::FORMATS.len());
    for template in templates.split_whitespace() {
        for seed in 0..20 {
            let text = format!("設定\r\n\r\nsend(\"{}\")\r\n", filled(template, seed));
            assert!(matches!(found(&text)[..], [(Kind::Token(_), 3)]), "{text}");
            assert_eq!(redact(&text), "設定\r\n\r\nsend(\"***\")\r\n");
        }
    }
}

#[test]
fn a_token_is_found_wherever_a_word_can_start() {
    for before in ["", "\u{feff}", "${T:-", "x\\n", "?t%3D", "https://", "鍵は", "MY_"] {
        assert_eq!(found(&filled(&format!("{before}ghp_<a36>"), 1)), [(Kind::Token("GitHub"), 1)], "{before}");
    }
}

#[test]
fn a_token_is_found_across_the_pieces_of_a_large_file() {
    for lines in [(1 << 19) - (1 << 16) - 5, (1 << 19) - 5, 1 << 19] {
        let text = "a\n".repeat(lines) + &filled("ghp_<a36>\n", 1) + &"b".repeat(1 << 18);
        assert_eq!(first_in_file(text.as_bytes(), |_| true).unwrap().map(|found| found.line), Some(lines + 1));
    }
}

#[test]
fn private_keys_are_found_in_every_armour() {
    for text in [
        key("RSA PRIVATE KEY", "\n<a64>\n<a64>\n<a20>==\n"),
        key("OPENSSH PRIVATE KEY", "\r\n<a70>\r\n<a70>\r\n"),
        key("PRIVATE KEY", "\\n<a64>\\n"),
        key("EC PRIVATE KEY", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<h32>\n\n<a64>\n"),
        key("PGP PRIVATE KEY BLOCK", "\n\n<a64>\n=<a4>\n"),
    ] {
        assert_eq!(found(&format!("\n{text}")), [(Kind::PrivateKey, 2)], "{text}");
        let masked = redact(&text);
        assert_eq!(masked.lines().count(), text.lines().count());
        assert!(masked.trim_start_matches(['*', '\n']).starts_with("-----END"), "{masked}");
    }
}

#[test]
fn placeholders_samples_and_lookalikes_pass() {
    for text in [
        ["AKIA", "IOSFODNN7EXAMPLE"].concat(),
        ["ghp_", &"x".repeat(36)].concat(),
        ["ghp_", &"0".repeat(36)].concat(),
        ["ghp_", "abcdefghijklmnopqrstuvwxyz0123456789"].concat(),
        ["ghp_", "16C7e42F292c6912E7710c838347Ae178B4a"].concat(),
        ["sk-ant-api03-", "YOUR_API_KEY_GOES_HERE_AND_IS_VERY_LONG"].concat(),
        ["glpat-", "some-long-lowercase-words-in-a-row"].concat(),
        filled("sk_test_<a24> task-<a48> ghp_<a10> <h40> sha512-<a86>==", 1),
        "ghp_[A-Za-z0-9]{36} npm_config_registry_url hf_hub_download".into(),
        key("RSA PRIVATE KEY", "\n...\n"),
        key("RSA PRIVATE KEY", "\n<a64>\n...\n"),
        key("PRIVATE KEY", "\" + body + \""),
        key("PRIVATE KEY", &"X".repeat(64)),
        key("CERTIFICATE", "\n<a64>\n"),
        key("PUBLIC KEY", "\n<a64>\n"),
    ] {
        assert_eq!(found(&text), [], "{text}");
    }
}

#[test]
fn redacting_hides_secrets_by_their_place() {
    for (text, masked) in [
        ("psql postgres://app:p@ss@db/x", "psql postgres://app:***@db/x"),
        ("curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer ***' x"),
        ("curl -H \"X-Api-Key: abc\" -u me:pw x", "curl -H \"X-Api-Key: ***\" -u me:*** x"),
        ("PGPASSWORD=秘密 psql; DB_PASS='a b' x", "PGPASSWORD=*** psql; DB_PASS='***' x"),
        ("AWS_SECRET_ACCESS_KEY=a/b+c aws", "AWS_SECRET_ACCESS_KEY=*** aws"),
        (r#"{"apiKey": "abc", "n": 1}"#, r#"{"apiKey": "***", "n": 1}"#),
        (r#"-d "{\"password\":\"abc\"}""#, r#"-d "{\"password\":\"***\"}""#),
        ("password: abc\r\nuser: me", "password: ***\r\nuser: me"),
        ("x?access_token=abc&page=2", "x?access_token=***&page=2"),
        ("vercel --token abc --prod", "vercel --token *** --prod"),
        ("mysql -u root -pabc db", "mysql -u root -p*** db"),
        ("docker login -u me -p abc", "docker login -u me -p ***"),
        ("redis-cli -h x -a abc flushall", "redis-cli -h x -a *** flushall"),
    ] {
        assert_eq!(redact(text), masked);
    }
}

#[test]
fn redacting_leaves_ordinary_text() {
    for text in [
        "git push git@host:a/b.git main",
        "TOKEN=$GH_TOKEN KEY=${API_KEY} API_KEY=$(pass show x) make",
        "cat src/tokenizer.rs keys.txt && mkdir -p a",
        "git commit --author=me",
        "if token == other: pass",
        "mysql -p db",
    ] {
        assert_eq!(redact(text), text);
    }
}
