//! The page's file and its model. `cargo xtask page` tests what a browser makes of them.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;

use serde_json::Value;
use taskflow_compose::IncludedFiles;
use taskflow_page::{Asset, Page};
use taskflow_resolve::Registry;
use taskflow_schema::{Agent, Config, DefinitionKind, Definitions, Flow};

/// Ends a script, a comment and a string, and names a placeholder of the template.
const HOSTILE: &str = "</script><!-- \"a\" 'b' \\ --> ]]> &amp; `y`\n\u{1b}@@scripts@@";

fn model(html: &str) -> Value {
    let (_, rest) = html.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn users_text_reaches_the_model_whole_and_the_markup_nowhere() {
    let mut agent = Agent::new("custom:a".parse().unwrap(), HOSTILE, []);
    agent.body = Some(HOSTILE.to_owned());
    let flow = Flow::new("custom:f".parse().unwrap(), HOSTILE, [agent.id.clone()]);
    let registry = Registry::builder().define(agent).define(flow).build().unwrap();
    let page = Page::new(HOSTILE, &registry, &Config::default(), &IncludedFiles::new());
    let html = page.to_html();
    assert_eq!((html.matches("</script>").count(), html.matches("<!--").count()), (3, 0));

    let model = model(&html);
    assert_eq!(model["project"], HOSTILE);
    let agent = model["agents"].as_array().unwrap().last().unwrap();
    let own_block = agent["blocks"][3]["text"].as_u64().unwrap();
    assert_eq!(model["texts"][own_block as usize], HOSTILE);
}

#[test]
fn no_secret_reaches_the_page() {
    let token = format!("ghp_{}", "SECRET01".repeat(4));
    let modules = format!(
        r#"[{{"id": "custom:db", "title": "{token}", "kind": "mcp-server", "name": "db", "config": {{
              "command": "db", "args": ["--token", "SECRET", "--api-key=SECRET", "pg://me:SECRET9@db"],
              "env": {{"ANY": "SECRET", "OPEN": "${{OPEN}}"}}, "headers": {{"X": "SECRET"}},
              "oauth": {{"clientSecret": "SECRET"}}}}}},
            {{"id": "custom:ping", "title": "Ping", "kind": "hook", "event": "Stop", "command": "notify --token SECRET"}},
            {{"id": "custom:note", "title": "Note", "kind": "section", "body": "Use {token}."}},
            {{"id": "custom:file", "title": "File", "kind": "include", "ref": "file.md"}}]"#
    );
    let mut definitions = Definitions::default();
    definitions.read_file(DefinitionKind::Module, "all.json", modules.as_bytes());
    definitions.read_file(
        DefinitionKind::Agent,
        "a.md",
        b"---\nmodules: [custom:note, custom:file]\n---\n",
    );
    let registry = Registry::builder().project(definitions).build().unwrap();
    let included = IncludedFiles::from([("file.md".parse().unwrap(), token.clone())]);
    let mut config = Config::default();
    config.inputs.insert("OPEN".parse().unwrap(), "SECRET".to_owned());

    let html = Page::new("demo", &registry, &config, &included).to_html();
    assert!(!html.contains("SECRET"));
    assert!(html.contains("Use ***.") && html.contains("${OPEN}"));
    assert!(html.contains("notify --token ***"));
}

#[test]
fn no_two_assets_share_a_file_name() {
    let names: BTreeSet<_> = Asset::ALL.iter().map(|it| it.path.rsplit('/').next()).collect();
    assert_eq!(names.len(), Asset::ALL.len(), "the file's import map knows them by name alone");
}
