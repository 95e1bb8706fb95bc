//! Splices and plans.

use taskflow_compose::IncludedFiles;
use taskflow_fs::Root;
use taskflow_install::{Action, Plan, Policy, Wanted};
use taskflow_resolve::Registry;
use taskflow_schema::{Config, DefinitionKind, Definitions, Harness, Source};
use taskflow_syntax::JsonEditor;

#[test]
fn inserted_lines_are_in_order_and_leave_comments_on_their_lines() {
    for (before, after) in [
        (
            "{\"l\": [\n \"a\", // 1\n \"c\"\n]}",
            "{\"l\": [\n \"a\", // 1\n \"b\",\n \"z\",\n \"c\"\n]}",
        ),
        ("{\"l\": [\"c\"]}", "{\"l\": [\n  \"b\",\n  \"z\",\n  \"c\"\n]}"),
    ] {
        let mut editor = JsonEditor::parse(&Source::new("", before)).unwrap();
        editor.insert_lines(&["l"], vec!["z".into(), "b".into()]).unwrap();
        assert_eq!(editor.to_string(), after);
    }
}

#[test]
fn a_thousand_displaced_servers_come_back_byte_for_byte() {
    let (mut definitions, mut entries) = (Definitions::default(), Vec::new());
    for number in 0..1000 {
        let text = b"---\nkind: mcp-server\nconfig: {command: ours}\n---\n";
        definitions.read_file(DefinitionKind::Module, &format!("s{number}.md"), text);
        entries.push(format!("\"s{number}\" : {{\"command\":\"theirs\"}}"));
    }
    let registry = Registry::builder().project(definitions).build().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(folder.path().to_str().unwrap()).unwrap();
    let (path, original) =
        (root.path().join(".mcp.json"), format!("{{\"mcpServers\":{{{}}}}}", entries.join(",\n")));
    std::fs::write(&path, &original).unwrap();

    for (item, action) in [(Some("module:*"), Action::Replace), (None, Action::PutBack)] {
        let mut config = Config::default();
        config.harnesses = Harness::Claude.into();
        config.install.extend(item.map(|item| item.parse().unwrap()));
        let wanted = Wanted::new(&registry, &config, &IncludedFiles::new()).unwrap();
        let plan = Plan::new(&root, &wanted, Policy::Force).unwrap();
        assert_eq!(plan.changes().iter().filter(|change| change.action == action).count(), 1000);
        plan.apply().unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), original);
}
