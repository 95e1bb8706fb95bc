//! What is masked by its place, in values and in files, and how an edit gets it back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use taskflow_schema::secrets::{Comparison, FileKind};
use taskflow_schema::{Markdown, Source, Value};

const MODULE: &str = ".taskflow/modules/a.json";

fn json(text: &str) -> Value {
    Source::new("", text).json().unwrap()
}

fn shown(path: &str, text: &str) -> String {
    FileKind::of(path).read(text).shown()
}

/// In `marked`, `§` stands for a secret that no shape gives away.
fn check(kind: FileKind, marked: &str) {
    assert_eq!(kind.read(&marked.replace('§', "4f9c-horse")).shown(), marked.replace('§', "***"));
}

#[test]
fn a_command_line_loses_its_secrets_and_nothing_else() {
    for line in [
        "notify --token § --to ops",
        "notify --api-key=§ && echo done",
        "notify --token '§ §' now",
        "notify \\\n  --password \\\n  \"§\"\n",
        "API_TOKEN=§ notify all",
        "sh -c 'API_TOKEN=§ notify all'",
        r#"sh .agents/hooks/taskflow.sh codex Stop '' 'TOKEN=§ notify --token '\''§'\'' all' || exit 1"#,
        r#"export 'DB=§'"${HOST}"; exec serve '--token=§' --port 80"#,
        r#"curl -H "Authorization: Bearer §" -H 'X-Team: §' -H 'Accept: text/plain' -u me:§ a.test"#,
        r#"curl -d '{"token": "§", "text": "hi"}' 'https://me:§@a.test/x?key=§&page=2'"#,
        "docker run -e DB=§ -u 1000:1000 -p 80:80 image",
        "mysql -u root -p§ app; mkdir -p out",
        "$env:API_KEY = '§'; notify -Token §",
        "# don't run notify --token §\nPASSWORD=\"§\"\necho 'it is done'\n",
        r#"TOKEN="$(get --password §)""#,
        r#"a --token "$TOKEN" --key=${KEY} --password $pw --secret {env:S} --pat %PAT% --pass $1"#,
        r#"curl -H "Authorization: Bearer ${T}" https://${U:-me}:${P}@a.test?token=${T}"#,
        "a --token ${TOKEN:-§} --key ./id.pem --auth --verbose",
        "TOKEN=$(cat token.txt) git fetch --quiet",
        "curl -su me:§ -ume:§ -sH 'X-Team: §' a.test; docker run -eDB=§ image",
        "API_KEY_PROD=§ GITHUB_TOKEN_2=§ TOKEN_LIMIT=5 notify",
        r#": "${API_TOKEN:=§}"; git -c http.extraHeader="Authorization: Basic §" push"#,
        "aws configure set aws_secret_access_key §; aws configure set region eu",
        r#"irm -Headers @{Authorization="Basic §"}"#,
        "API_KEY: str = '§'\nenv['API_KEY'] = '§'\ngetenv('API_KEY', '§')\nPASSWORD   = '§'",
        "db 'root:§@tcp(h:3306)/db' https://h:80/@scope",
        "cat <<E\nuse --token \"§\nE\ntouch x\necho \"done\"",
        r#"TOKEN="§`touch y`"; const KEY=require("child_process")"#,
        "post(sorted(rows, key=len), token=os.environ[NAME])",
    ] {
        let masked = FileKind::SCRIPT.read(&line.replace('§', "4f9c-horse")).shown();
        assert_eq!(masked, line.replace("§ §", "§").replace('§', "***"));
    }
    assert_eq!(FileKind::SCRIPT.read("db pg://u:a/b@h/db").shown(), "db pg://u:***@h/db");
    let webhook = "curl https://chat.test/hooks/T01/q8Zr41LmXw92Kd73Hs50Vb16";
    assert_eq!(FileKind::SCRIPT.read(webhook).shown(), "curl https://chat.test/hooks/T01/***");
}

const SERVER: &str = r#"{"id": "custom:postgres", "title": "env: --token x", "kind": "mcp-server",
  "name": "postgres", "config": {"command": "postgres",
  "args": ["--token", "§", "--key=§", "-e", "A=§", "--header", "X-A: §", "-c", "a --pass § b"],
  "env": {"PGUSER": "§", "A": "${A}", "B": "${B}§", "C": "${C:-§}", "NODE_OPTIONS": "-r ./a.js"},
  "headers": {"Authorization": "Bearer §", "X": "Bearer ${X}"}, "oauth": {"clientSecret": "§"}},
  "for": {"codex": {"http_headers": {"Y": "§"}, "env_http_headers": {"X-Key": "NAME"}}}}"#;

#[test]
fn a_server_is_masked_by_place_and_keeps_its_ids() {
    for secret in ["postgres", "it's \\\"q\\\" \\\\ é"] {
        let server = SERVER.replace("a --pass § b", "a --pass ${P} b");
        let (real, masked) = (server.replace('§', secret), server.replace('§', "***"));
        assert_eq!(json(&real).masked(), json(&masked));
        assert_eq!(shown(MODULE, &real), masked);
    }
    check(FileKind::of(MODULE), SERVER);
    let pin = json(r#"{"kind": "mcp-server", "config": {"env": {"PIN": 4711, "ON": true}}}"#);
    assert_eq!(pin.masked().to_string().replace("\"***\"", "4711"), pin.to_string());
    assert_ne!(pin.masked(), pin);
}

#[test]
fn each_syntax_is_masked_whether_it_parses_or_not() {
    for (path, text) in [
        (
            ".codex/config.toml",
            "[mcp_servers.a]\nargs = [\n \"--token\",\n '§',\n]\nenv.A = \"§\"\n",
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.a.env]\nA = '''\n§\n'''\n# B = \"§\"\n[other]\nkey = 'x'",
        ),
        (".codex/agents/a.toml", "mcp_servers = { env = { command = 'a', env = { A = '§' } } }"),
        (
            ".mcp.json",
            "\u{feff}{\"mcpServers\": {\"a\": {\"env\": {\r\n// \"B\": \"§\",\r\n\"A\": \"§\"}}}}",
        ),
        (".mcp.json", r#"{"mcpServers": {"a": {}}}, "b": {"env": {"A": "§"}}}}"#),
        (".claude/settings.json", r#"{"hooks": {"Stop": [{"hooks": [{"headers": {"A": "§"}}]}]}}"#),
        (".mcp.json", r#"{"mcpServers": {"auth": {"command": "a", "env": "§"}}}"#),
        (".mcp.json", r#"{"mcpServers": {"a": {"Env": {"A": "§"}}}}"#),
        (".vscode/mcp.json", r#"{"servers": {"a": {"env": {"A": "§"}}}}"#),
        (".opencode/taskflow.json", r#"{"hooks": {"Stop": [{"command": "a --token §"}]}}"#),
        ("opencode.json", r#"{"mcp": {"a": {"command": ["a", "--token", "§"]}}, "key": "x"}"#),
        (MODULE, r#"{"config": {"env": {"A": "§" "B": §, "C": "${C}" "D": "§"#),
        (MODULE, r#"{"config": {"env": "A": "§"}}}"#),
        (MODULE, r#"{"kind": "hook", "command": "a --token "§" b"}"#),
        (
            MODULE,
            r#"[{"kind": "section", "body": "a --token b"}, {"kind": "hook", "command": "a --token §"}]"#,
        ),
        (".taskflow/config.json", r#"{"inputs": {"A": "§"}, "install": ["a"]}"#),
        (
            ".taskflow/modules/a.md",
            "---\nkind: hook\ncommand: >\n  a --token\n  § b\n---\nenv:\n  A: b\n",
        ),
        (
            ".taskflow/modules/a.md",
            "---\nconfig:\n  args:\n  - --token\n  - §\n  env: {A: §, B: '§'}\n  headers:\n    X: § # why\n  type: http\n",
        ),
        (
            ".claude/agents/a.md",
            "---\nmcpServers:\n  - a:\n      env:\n        A: |\n          §\n          §\nkey: x\n---\n",
        ),
        (".claude/hooks/a.sh", "notify --token §\n"),
        ("api/.env", "# The database\nDB=§\nA=${A}\n"),
    ] {
        check(FileKind::of(path), text);
    }
}

#[test]
fn ordinary_text_is_never_masked() {
    let prompt =
        "Write this:\n\nenv:\n  NODE_ENV: test\n\nRun `a --token abc` on pg://me:password@db.\n";
    for (path, text) in [
        (".taskflow/modules/a.md", prompt),
        (".github/workflows/ci.yml", "env:\n  SKIP_TESTS: 1\nwith:\n  key: cache-1\n"),
        ("package.json", r#"{"config": {"env": {"A": "b"}, "key": "c"}}"#),
        ("src/hooks/useAuth.ts", "const token = 'abc'; run({env: {A: 'b'}})"),
        (".env.example", "A=b\n"),
        (".vscode/settings.json", r#"{"env": {"A": "b"}}"#),
        ("modules/app/main.tf", "auth = \"NONE\""),
        ("modules/app/config.json", r#"{"env": {"SKIP_TESTS": "1"}}"#),
        ("config.json", r#"{"inputs": {"a": "b"}}"#),
        ("a.js", "url = 'ssh://git:'+steal(secret)+'@host'; token = parse2TokenStream_v2"),
        (
            "a.js",
            "a = 'BEGIN PRIVATE KEY-----'\nsendToSomewhereElse(process.env.SIGNING_KEY,b)\n'-----END",
        ),
        (
            "a.txt",
            "sk-1234-fix-the-login-page hf_hub_download_v2_model cache_key=2024-01-01-users-list",
        ),
    ] {
        assert_eq!(FileKind::in_repository(path).read(text).shown(), text);
    }
    let section = Value::object([("kind", "section".into()), ("body", prompt.into())]);
    assert_eq!(section.masked(), section);
}

#[test]
fn an_edit_gets_the_right_secret_back_or_none() {
    let text = "one --token first\ntwo --token second --key third\n";
    let restored = |edited: &str| {
        let restored = FileKind::SCRIPT.read(text).restore(edited)?;
        let is_masked = restored.is_masked_in(&FileKind::SCRIPT.read(restored.text()));
        is_masked.then(|| restored.text().to_owned())
    };
    for (edited, expected) in [
        ("two --token *** -v\none --token ***", Some("two --token second -v\none --token first")),
        ("two --key ***", Some("two --key third")),
        ("three --token ***", None),
        ("two --key *** --key ***", None),
        ("echo ***", None),
        ("echo '--key' + ***", None),
    ] {
        assert_eq!(restored(edited).as_deref(), expected, "{edited}");
    }
}

#[test]
fn a_line_says_which_of_its_masked_values_has_changed() {
    let [old, new] = ["a --token one --key same\n", "b --token two --key same\n"];
    let comparison = Comparison::new(FileKind::SCRIPT.read(old), FileKind::SCRIPT.read(new));
    assert_eq!(comparison.shown_line(Some(0), None), "a --token *** --key ***\n");
    assert_eq!(comparison.shown_line(None, Some(0)), "b --token ***(changed) --key ***\n");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_secret_is_masked_in_json_and_yaml(tail in r#"[a-z "'\\#:,=&;|é\[\]}-]{0,12}"#) {
        let secret = Value::from(format!("Q{tail}Z")).to_string();
        let server = json(&format!(
            r#"{{"kind": "mcp-server", "config": {{"args": ["--token", {secret}], "env": {{"A": {secret}}}}}}}"#
        ));
        let markdown = Markdown { frontmatter: server.clone().into_object(), body: String::new() };
        prop_assert_eq!(json(&shown(MODULE, &format!("{server:#}"))), server.masked());
        for text in [server.masked().to_string(), shown("modules/a.md", &markdown.to_string())] {
            prop_assert!(!text.contains(['Q', 'Z']) && text.matches("***").count() == 2, "{text}");
        }
    }

    #[test]
    fn any_text_keeps_its_lines_and_comes_back_whole(
        pieces in prop::collection::vec(prop::sample::select(&[
            "{", "}", "[", "]", "\"", "'", "\\", "\\u", ":", ": ", "=", ",", "\n", "\r\n", " ", "  ", "- ",
            "#", "//", "/*", "|", "&", "${", "$", "%", "é", "a", "env", "hooks", "--token", "://", "@",
        ][..]), 0..60),
    ) {
        for path in ["modules/a.json", "modules/a.toml", "modules/a.md", "modules/a.sh", ".env"] {
            let text = format!("---\n{}", pieces.concat());
            let read = FileKind::of(path).read(&text);
            prop_assert_eq!(read.shown().matches('\n').count(), text.matches('\n').count());
            let restored = read.restore(&read.shown()).map(|it| it.text().to_owned());
            prop_assert_eq!(restored, Some(text));
        }
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opener in ["[", "{\"a\":", "- ", "a.", "--a="] {
        for path in ["modules/a.json", "modules/a.toml", "modules/a.md", "modules/a.sh"] {
            let text = format!("---\n{}", opener.repeat(5000));
            assert!(shown(path, &text).starts_with("---\n"));
        }
    }
}

#[test]
fn a_command_line_is_sure_to_hold_only_a_real_secret() {
    for (line, holds) in [
        ("notify --token horse42", true),
        ("curl -su admin:horse42 a.test", true),
        ("Server=h;Password=horse42", true),
        ("notify --token $TOKEN --key name -e LEVEL=debug2", false),
        ("docker run -u 1000:100000 image", false),
    ] {
        assert_eq!(Value::from(line).holds_secret(), holds, "{line}");
    }
}
