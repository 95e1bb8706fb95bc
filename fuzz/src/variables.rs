//! Any text in an MCP server's config renders for every harness, and invents no input.

#![no_main]

use taskflow_compose::IncludedFiles;
use taskflow_install::Wanted;
use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionKind, Definitions, Source, Value};

const CONFIG: &str = r#"{"version": 1, "install": ["module:*"],
    "harnesses": ["claude", "cursor", "codex", "gemini", "copilot", "opencode"]}"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let quoted = Value::from(text);
    let modules = format!(
        r#"[{{"id": "custom:a", "title": "A", "kind": "mcp-server", "name": "a",
             "config": {{"command": "a", "args": [{quoted}], "env": {{"A": {quoted}}}}}}},
            {{"id": "custom:b", "title": "B", "kind": "mcp-server", "name": "b",
             "config": {{"type": "http", "url": {quoted}, "headers": {{"B": {quoted}}}}}}}]"#
    );
    let mut definitions = Definitions::default();
    definitions.read_file(DefinitionKind::Module, "a.json", modules.as_bytes());
    let Ok(registry) = Registry::builder().project(definitions).build() else { return };
    let config = Config::read(&Source::new("config.json", CONFIG)).unwrap();
    let wanted = Wanted::new(&registry, &config, &IncludedFiles::new()).unwrap();
    for input in wanted.inputs() {
        let name = &input.name;
        assert!(text.contains(&format!("${{{name}")) || text.contains(&format!("${{env:{name}")));
    }
});
