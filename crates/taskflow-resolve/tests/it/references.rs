//! What a person reads when definitions do not fit together.

use insta::assert_snapshot;

use crate::{errors, project};

#[test]
fn misspelt_ids() {
    let config = r#"{
  "version": 1,
  "install": ["flow:defualt", "twice"],
  "extend": {"task-gti": ["testing"], "task-git": ["custom:absent"]}
}"#;
    assert_snapshot!(errors(&[
        ("agents/twice.md", "---\nmodules: [minimal-dif, twice]\n---\n"),
        ("modules/twice.md", "Text"),
        ("modules/next.md", "---\nkind: handover\nto: task-reveiw\n---\n"),
        ("modules/own.md", "---\nid: house-style\n---\nText"),
        ("modules/scope.md", "---\nid: scope-gaurd\n---\nText"),
        ("config.json", config),
    ]));
}

#[test]
fn cycles_show_their_whole_path() {
    assert_snapshot!(errors(&[
        ("modules/a.md", "---\nkind: bundle\nmodules: [testing, custom:b]\n---\n"),
        ("modules/b.md", "---\nkind: bundle\nmodules: [custom:c]\n---\n"),
        ("modules/c.md", "---\nkind: bundle\nmodules: [custom:a]\n---\n"),
        ("modules/d.md", "---\nkind: bundle\nmodules: [custom:d]\n---\n"),
    ]));
}

#[test]
fn several_faults_in_one_run_and_none_that_merely_follows() {
    let agent = "---\nmodules: [custom:broken, task-git/sets-pushed]\nsubagents: [testing]\n---\n";
    assert_snapshot!(errors(&[
        ("agents/a.md", agent),
        ("modules/broken.md", "---\nheadng: '# A'\n---\nText"),
        ("modules/one/same.md", "Text"),
        ("modules/two/same.md", "Text"),
        ("modules/scout.md", "---\nkind: subagent\nmodules: [testing/skill]\n---\nText"),
    ]));
}

#[test]
fn a_flow_that_names_what_it_lacks() {
    let flow = r#"{
  "id": "custom:f", "title": "F", "agents": ["task-git", "custom:alone"],
  "entryAgents": ["taskmaster"],
  "states": [{"id": "live", "title": "Live", "mapsTo": "shipped"}],
  "flow": [
    {"from": "task-git", "to": "merge", "on": "pushd"},
    {"from": "task-git", "to": "ready"},
    {"from": "task-git", "to": "done", "handover": {}}
  ]
}"#;
    let alone = "---\nbaseline: false\n---\nText";
    assert_snapshot!(errors(&[("flows/f.json", flow), ("agents/alone.md", alone)]));
}

#[test]
fn a_status_that_no_flow_has_is_a_warning() {
    let step =
        "---\nkind: status-transition\nagent: task-git\nsets: redy\nfrom: [draft, new]\n---\n";
    let handover = "---\nkind: handover\nto: task-git\non: aproved\n---\n";
    let registry = project(&[("modules/a.md", step), ("modules/b.md", handover)]).build().unwrap();
    let warnings: Vec<_> = registry.warnings().iter().map(ToString::to_string).collect();
    assert_snapshot!(warnings.join("\n\n"));
}

#[test]
fn a_name_may_leave_off_what_is_not_needed_to_tell_it_apart() {
    let files = [("agents/a.md", "Text"), ("modules/a.md", "Text"), ("modules/testing.md", "Text")];
    let registry = project(&files).build().unwrap();
    for (name, found) in [
        ("default", "flow:default"),
        ("agent:a", "agent:custom:a"),
        ("module:testing", "module:testing"),
        ("custom:testing", "module:custom:testing"),
        ("a", "`a` could mean `module:custom:a` or `agent:custom:a`"),
        ("flow:a", "there is no flow `a`"),
    ] {
        let result = registry.find(name).map(|entry| entry.definition.id().to_string());
        assert_eq!(result.unwrap_or_else(|error| error.to_string()), found);
    }
}
