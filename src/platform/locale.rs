//! The language that the user has chosen.

/// Such as `ja_JP.UTF-8`, or `ja-JP` on Windows, where only some shells set these variables.
pub fn name() -> Option<String> {
    let set = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
    let named = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
    #[cfg(windows)]
    let named = named.or_else(sys_locale::get_locale);
    named
}
