//! Literal credentials earn a warning and never reach a message. Placeholders earn none.

use taskflow_schema::secrets::{find_token, mask};

/// Random enough to pass for a credential. Joined to its prefix at run time, so that scanners
/// find none in this file.
const NOISE: &str = "a1B2c3D4e5F6g7H8i9J0";

#[test]
fn credentials_are_found_and_masked() {
    for (before, prefix, after) in [
        ("key ", "ghp_", "."),
        ("https://", "glpat-", "@example.com/a"),
        ("Authorization: Bearer ", "", "\n"),
        ("https://example.com/?api_key=", "", "&a=b"),
        ("postgres://ann.lee:", "p@ss$", "@db:5432/app"),
        ("redis://:", "", "@cache"),
        ("API_KEY=\"", "", "\""),
        ("authorization: bearer ", "", ""),
        ("api_key: ", "", ""),
        ("notify --token ", "", ""),
        ("\x1b[31m", "ghp_", ""),
        ("a%3D", "ghp_", ""),
        ("_", "ghp_", ""),
        ("", "ASIA", ""),
        ("https://hooks.slack.com/services/T01/B01/", "", "."),
    ] {
        let text = format!("{before}{prefix}{NOISE}{after}");
        assert_eq!(find_token(&text), Some(before.len()..text.len() - after.len()), "{text}");
        assert_eq!(mask(&text), format!("{before}***{after}"));
    }
}

#[test]
fn placeholders_are_not_credentials() {
    for text in [
        "postgres://user:pass@localhost/db",
        "postgres://user:password@localhost/db",
        "postgres://postgres:postgres@localhost",
        "mysql://USER:DB_PASSWORD@host",
        "https://<user>:<password>@host",
        "https://me:***@host and https://me:xxx@host",
        "https://${USER}:${PASS}@host and https://${USER:-me}:$PASS@host",
        "https://host:8080/@scope and ssh://git@host:22",
        "http://localhost:3000,ann@example.com",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxx",
        "cache key=build20240101abcdef",
        "branch hf_transformers2024_upgrade",
        "sk-ant-api03-your-key-here",
        "task-review-fix-2-of-the-last-round",
    ] {
        assert_eq!(find_token(text), None, "{text}");
    }
}

#[test]
fn the_warning_points_at_the_token() {
    let markdown = format!("---\ntitle: A\n---\nFirst line.\nUse ghp_{NOISE} here.\n");
    let json = format!(
        "[{{\"id\": \"custom:b\", \"title\": \"B\", \"kind\": \"mcp-server\", \"name\": \"b\",\n\
         \"config\": {{\n\"args\": [\"--key=ghp_{NOISE}\"]}}}}]"
    );
    let problems = crate::problems(&[("modules/a.md", markdown), ("modules/b.json", json)]);
    let shown: Vec<_> = problems.iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(shown.join("\n\n"));
}

#[test]
fn a_broken_file_is_quoted_without_its_secret_values() {
    for file in [
        ("modules/a.json", r#"{"config": {"env": {"A": "plain-words" "B": 1}}}"#),
        ("modules/a.md", "---\nconfig:\n  headers:\n    A: plain-words: b\n---\n"),
    ] {
        let shown = crate::problems(&[file])[0].to_string();
        assert!(shown.contains("***") && !shown.contains("plain-words"), "{shown}");
    }
}

#[test]
fn a_url_with_any_password_holds_a_secret() {
    use taskflow_schema::secrets::url_holds_secret;
    assert!(url_holds_secret("https://me:password@example.com/a"));
    assert!(url_holds_secret(&format!("https://ghp_{NOISE}@example.com/a")));
    assert!(!url_holds_secret("ssh://git@example.com:22/a"));
}

#[test]
fn the_warning_points_at_a_password_and_not_at_the_same_word_above() {
    let text = "Ask the walrus.\n\nUse pg://ann:walrus@db here.\n";
    let json = r#"{"id": "custom:a", "title": "A", "kind": "mcp-server", "name": "a", "config": {
        "command": "walrus",
        "args": ["pg://ann:walrus@db"]}}"#;
    for file in [("modules/a.md", text), ("modules/a.json", json)] {
        let shown = crate::problems(&[file])[0].to_string();
        assert!(shown.contains(":3:") && shown.contains("ann:***@"), "{shown}");
    }
}

#[test]
fn a_token_of_several_parts_is_masked_whole() {
    let key =
        |body: &str| format!("-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----");
    assert_eq!(mask(&key(&NOISE.repeat(3))), key("***"));
    assert_eq!(mask(&key(&format!(r"{NOISE}{NOISE}\nab=="))), key(r"***\n***"));
    assert_eq!(mask(&format!("Use eyJ{NOISE}.eyJ{NOISE}.{NOISE}.")), "Use ***.");
    assert_eq!(mask(&format!(r#""a\nghp_{NOISE}""#)), r#""a\n***""#);
}
