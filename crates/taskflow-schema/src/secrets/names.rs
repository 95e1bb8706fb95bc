//! What the name of a variable, header, flag or key says about its value.

/// Whether something called `name` is all but sure to hold a credential.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let endings = ["token", "secret", "password", "passwd", "passphrase", "authorization"];
    let keys = ["apikey", "accesskey", "secretkey", "privatekey"];
    let name = name.to_ascii_lowercase();
    let name = unqualified(&name);
    endings.iter().chain(&keys).any(|ending| name.ends_with(ending))
        || matches!(last_word(name), "key" | "pat" | "pass" | "cookie")
}

/// Whether something called `name` may hold a credential. That is enough to mask it.
pub(super) fn hints_at_secret(name: &str) -> bool {
    let hints =
        ["auth", "bearer", "credential", "credentials", "pw", "pwd", "sig", "signature", "webhook"];
    is_name(name)
        && !name.starts_with("--no-")
        && (is_secret_name(name) || hints.contains(&last_word(&name.to_ascii_lowercase())))
}

/// Whether the variable `name` decides which code runs. Whoever reviews a server must see those.
pub(super) fn steers_programs(name: &str) -> bool {
    let last_words = ["preload", "options", "opts", "libraries", "registry"];
    let name = name.to_ascii_lowercase();
    last_words.contains(&last_word(&name))
        || ["path", "pythonpath", "node_path", "classpath", "ld_library_path", "bash_env"]
            .contains(&name.as_str())
}

/// Whether `text` could be the name of a variable, a header or a flag.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.$:/".contains(c))
}

/// Whether `value`, which has a secret's name, is the secret itself and not a variable, a
/// placeholder, a switch or a path.
pub(crate) fn is_literal(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.contains(char::is_alphanumeric)
        && !["${", "<", "your", "xxx"].iter().any(|mark| lower.contains(mark))
        && !["$", "~/", "./", "../"].iter().any(|start| value.starts_with(start))
        && !matches!(lower.as_str(), "true" | "false" | "0" | "1")
}

/// `name` without an ending that only tells one secret from another, as in `api_key_prod`.
fn unqualified(name: &str) -> &str {
    let qualifiers = [
        "prod",
        "production",
        "dev",
        "development",
        "staging",
        "stage",
        "test",
        "live",
        "ci",
        "old",
        "new",
        "backup",
        "ro",
        "rw",
        "base64",
        "b64",
        "value",
    ];
    let is_qualifier = |word: &str| qualifiers.contains(&word) || word.parse::<u8>().is_ok();
    name.rsplit_once(['_', '-']).filter(|(_, last)| is_qualifier(last)).map_or(name, |it| it.0)
}

fn last_word(name: &str) -> &str {
    name.rsplit(['_', '-', '.', ':', '/', '$']).next().unwrap_or_default()
}
