//! The three sections that taskflow writes.

use insta::assert_snapshot;
use taskflow_compose::{Options, compose};
use taskflow_resolve::Registry;
use taskflow_schema::Harness;

use crate::{registry, role};

const MODULES: &str = r###"[
  {"id": "custom:step", "title": "T", "kind": "status-transition", "agent": "custom:a",
   "sets": "ready", "from": ["draft", "fixed"]},
  {"id": "custom:to-b", "title": "T", "kind": "handover", "to": "custom:b", "on": "ready"},
  {"id": "custom:again", "title": "T", "kind": "handover", "to": "custom:b", "on": "ready",
   "when": "it is\n## sound", "label": "Never in a prompt"},
  {"id": "custom:end", "title": "T", "kind": "section", "body": "The end."}
]"###;

const FLOWS: &str = r#"[
  {"id": "custom:plain", "title": "T", "agents": ["custom:a", "custom:b"],
   "flow": [{"from": "custom:a", "to": "custom:b", "on": "ready", "handover": {}}]},
  {"id": "custom:fast", "title": "T", "agents": ["custom:a", "custom:b", "task-git"],
   "flow": [{"from": "custom:a", "to": "task-git", "on": "implemented",
             "handover": {"mode": "auto", "when": "it is small"}}]}
]"#;

fn project() -> Registry {
    let agent = "---\nmodules: [custom:step, custom:to-b, custom:end, custom:again]\n\
                 subagents: [review/security]\n---\nThe start.\n";
    registry(&[
        ("modules/all.json", MODULES),
        ("flows/all.json", FLOWS),
        ("agents/a.md", agent),
        ("agents/b.md", "---\ncommand: {name: 'docs:edit'}\n---\nText\n"),
    ])
}

#[test]
fn without_a_flow_they_come_from_the_agents_own_modules() {
    assert_snapshot!(role(&project(), Options::default()).text());
}

#[test]
fn a_line_that_does_not_hold_in_both_flows_names_its_own() {
    let flows = ["custom:fast", "custom:plain"].map(|id| id.parse().unwrap());
    assert_snapshot!(role(&project(), Options::default().in_flows(&flows)).text());
}

#[test]
fn the_next_command_is_spelt_as_the_harness_invokes_it() {
    let registry = project();
    for (harness, command) in [
        (Harness::Claude, "`/docs:edit TASK`"),
        (Harness::Cursor, "`/docs-edit TASK`"),
        (Harness::Codex, "`$docs-edit TASK`"),
    ] {
        let role = role(&registry, Options::default().read_by(harness));
        assert_eq!(role.text().matches(command).count(), 1, "{}", role.text());
    }
}

#[test]
fn a_flow_that_lacks_the_agent_is_refused() {
    let (registry, flows) = (project(), ["default".parse().unwrap()]);
    let options = Options::default().in_flows(&flows);
    let error = compose(&registry, registry.find_agent("a").unwrap(), &options).unwrap_err();
    assert_eq!(error.to_string(), "agent `custom:a` is not in the flow `default`");
}
