//! Overrides, and each way round a lock.

use insta::assert_snapshot;
use taskflow_resolve::{Layer, Pack, Registry};
use taskflow_schema::{Edge, EdgeHandover, Flow, HandoverMode};

use crate::{Files, definitions, errors, project};

const TWIN: &str = "---\nkind: handover\nto: task-review\nmode: auto\n---\n";

fn git_with(modules: &str) -> String {
    format!(
        "---\nid: task-git\nmodules: [task-git/sets-pushed, task-git/sets-merged, {modules}]\n---\n"
    )
}

/// The messages that an override of the default flow earns.
fn default_flow_errors(change: impl FnOnce(&mut Flow)) -> Vec<String> {
    let shipped = Registry::builder().build().unwrap();
    let mut flow = shipped.flow(&"default".parse().unwrap()).unwrap().clone();
    change(&mut flow);
    let problems = Registry::builder().define(flow).build().err().into_iter().flatten();
    problems.map(|problem| problem.message).collect()
}

/// A pack whose agent `custom:audit` lists the locked bundle `custom:policy`.
fn pack(name: &str) -> Pack {
    let files = [
        ("modules/policy.md", "---\nkind: bundle\nmodules: [custom:rule]\n---\n"),
        ("modules/rule.md", "Rule"),
        ("modules/tip.md", "Tip"),
        ("agents/audit.md", "---\nmodules: [custom:policy]\n---\n"),
    ];
    let mut pack = Pack::new(name.parse().unwrap(), definitions(&files));
    pack.manifest.locked.push("policy".parse().unwrap());
    pack
}

#[test]
fn an_override_replaces_the_layer_before_it() {
    let files = [("modules/a.md", "---\nid: minimal-diff\n---\nMine"), ("modules/tip.md", "Mine")];
    let registry = project(&files).pack(pack("org")).build().unwrap();
    for (id, replaced) in [("minimal-diff", "builtin"), ("custom:tip", "pack:org")] {
        let entry = registry.find(id).unwrap();
        assert_eq!(entry.layer, Layer::Project);
        assert_eq!(entry.replaces.as_ref().unwrap().layer.to_string(), replaced);
    }
}

#[test]
fn a_locked_module_cannot_be_overridden_as_any_kind() {
    assert_snapshot!(errors(&[
        ("modules/a.md", "---\nid: security\n---\nAnything goes.\n"),
        ("modules/b.md", "---\nid: task-git/to-review\n---\nNow a section.\n"),
    ]));
}

#[test]
fn an_override_cannot_shed_a_locked_module() {
    let narrow = "---\nkind: bundle\ntarget: claude\nmodules: [task-git/to-review]\n---\n";
    let stand_alone =
        "---\nid: task-analyze\nbaseline: false\nmodules: [task-analyze/to-taskmaster]\n---\n";
    assert_snapshot!(errors(&[
        ("agents/analyze.md", stand_alone),
        ("agents/fix.md", "---\nid: task-review-fix\n---\nJust fix it.\n"),
        ("agents/git.md", &git_with("custom:narrow")),
        ("modules/narrow.md", narrow),
    ]));
}

#[test]
fn a_locked_module_may_move_into_a_bundle() {
    let bundle = "---\nkind: bundle\nmodules: [task-git/to-review]\n---\n";
    let files = [("agents/git.md", &*git_with("custom:end")), ("modules/end.md", bundle)];
    let registry = project(&files).build().unwrap();
    let handover = &registry.own_route(registry.find_agent("task-git").unwrap()).handovers[0];
    assert_eq!(handover.declared.trail.bundles(), ["custom:end"]);
}

#[test]
fn an_override_of_a_flow_cannot_drop_an_agent_or_silence_a_status() {
    let without_agent = default_flow_errors(|flow| {
        flow.agents.retain(|agent| *agent != "task-analyze");
        flow.entry_agents.remove(0);
        flow.edges.retain(|edge| edge.from != "task-analyze");
    });
    assert_eq!(
        without_agent,
        ["the override of flow `default` drops the locked `task-analyze/to-taskmaster`"]
    );
    let without_status = default_flow_errors(|flow| _ = flow.statuses.remove(0));
    assert_eq!(
        without_status,
        ["the override of flow `default` drops the locked `taskmaster/sets-ready`"]
    );
}

#[test]
fn a_locked_gate_gets_no_auto_twin_from_extend_or_an_override() {
    let config = "{\"version\": 1, \"extend\": {\n  \"task-review-fix\": [\"custom:rush\"]\n}}";
    assert_snapshot!(errors(&[
        ("modules/rush.md", TWIN),
        ("agents/git.md", &git_with("custom:rush, task-git/to-review")),
        ("config.json", config),
    ]));
}

#[test]
fn nor_from_an_edge_of_the_default_flow() {
    let errors = default_flow_errors(|flow| {
        let mut edge = Edge::new("task-git".parse().unwrap(), "task-review", None);
        edge.handover.insert(EdgeHandover::default()).mode = HandoverMode::Auto;
        flow.edges.push(edge);
    });
    assert_eq!(
        errors,
        ["`default` has an `auto` handover that bypasses the locked gate `task-git/to-review`"]
    );
}

#[test]
fn an_auto_handover_to_another_agent_is_no_twin() {
    let config = r#"{"version": 1, "extend": {"taskmaster": ["custom:rush"]}}"#;
    let registry = project(&[("modules/rush.md", TWIN), ("config.json", config)]).build().unwrap();
    assert_eq!(registry.routes("default").unwrap().route("taskmaster").unwrap().handovers.len(), 2);
}

#[test]
fn a_pack_locks_a_bundle_with_its_members() {
    let cases: [(&Files<'_>, &str); 2] = [
        (
            &[("modules/rule.md", "Mine")],
            "module `custom:rule` is locked by the pack `org`, and cannot be overridden",
        ),
        (
            &[("agents/audit.md", "Mine")],
            "the override of agent `custom:audit` drops the locked `custom:policy` and `custom:rule`",
        ),
    ];
    for (files, message) in cases {
        let problems = project(files).pack(pack("org")).build().map(drop).unwrap_err();
        assert_eq!(problems.iter().map(|problem| &problem.message).collect::<Vec<_>>(), [message]);
    }
}

#[test]
fn two_packs_cannot_define_one_id() {
    let problems = project(&[]).pack(pack("one")).pack(pack("two")).build().map(drop).unwrap_err();
    assert_eq!(
        problems.iter().map(|problem| problem.code).collect::<Vec<_>>(),
        ["duplicate-id"; 4]
    );
}
