//! Copies of flows, steps put into them, and flows in their short forms.

use taskflow_project::drafts::{DefinitionDraft, FlowChange};
use taskflow_project::schema::{AgentId, Code, DefinitionKind, Diagnostic, Value};
use taskflow_project::{Edit, Project, Workspace};

use crate::{Scratch, code, json};

const CONFIG: &str = r#"{"version": 1, "harnesses": ["claude"], "checks": {"test": "true"}}"#;

fn copy(scratch: &Scratch, name: &str, original: &str) {
    scratch.editor().copy("flow".parse().unwrap(), name, original).unwrap();
}

fn warnings(scratch: &Scratch) -> Vec<Diagnostic> {
    Project::open(scratch.root()).unwrap().check().unwrap().warnings
}

fn draft_of(workspace: &Workspace, flow: &str) -> DefinitionDraft {
    let definition = workspace.registry().find(flow).unwrap().definition.to_value();
    DefinitionDraft { definition, new_agents: Vec::new() }
}

fn save(scratch: &Scratch, draft: DefinitionDraft) {
    let agents = draft.new_agents.into_iter().map(|it| Edit::create(DefinitionKind::Agent, it));
    let flow = Edit::create(DefinitionKind::Flow, draft.definition);
    scratch.editor().edit(&Vec::from_iter(agents.chain([flow]))).unwrap();
}

#[test]
fn a_copy_of_each_shipped_flow_has_its_rules_on_edges_alone() {
    for original in ["default", "flow/autopilot", "flow/quick"] {
        let scratch = Scratch::with(&[("config.json", CONFIG)]);
        copy(&scratch, "Mine", original);
        copy(&scratch, "Again", "mine");
        let workspace = scratch.workspace();
        let old = workspace.registry().routes(original).unwrap();
        for name in ["mine", "again"] {
            let new = workspace.routes(Some(name)).unwrap();
            let renamed = |id: &AgentId| {
                format!("custom:{name}-{}", id.as_str().rsplit('/').next().unwrap())
                    .parse()
                    .unwrap()
            };
            assert!(old.has_rules_of(new, &renamed), "{original}: {new:#?}");
            assert_eq!(new.self_routing_agents().count(), 0);
            for ((_, old), (_, new)) in old.agents().zip(new.agents()) {
                assert!(
                    old.handovers
                        .iter()
                        .map(|it| &it.when)
                        .eq(new.handovers.iter().map(|it| &it.when))
                );
            }
        }
        for also in ["flow:mine", &format!("flow:{original}")] {
            scratch.editor().install(&[also]).unwrap();
            assert_eq!(warnings(&scratch), [], "{original} with {also}");
        }
        let first = workspace.routes(Some("again")).unwrap().entry_agents()[0].clone();
        let body = workspace.registry().agent(&first).unwrap().body.clone().unwrap();
        assert_eq!(body.matches("--flow").count(), 1, "{body}");
        assert!(body.contains("--flow custom:again`"), "{body}");
        assert_eq!(
            code(scratch.editor().copy("flow".parse().unwrap(), "mine", original)),
            "exists"
        );
    }
}

#[test]
fn a_copy_keeps_what_bundles_and_extend_give_and_moves_that_no_edge_had() {
    let scratch = Scratch::with(&[
        ("config.json", r#"{"version": 1, "extend": {"custom:a": ["scope-guard"]}}"#),
        ("agents/a.md", "---\nmodules: [custom:kit]\ncommand: {name: go}\n---\nWork.\n"),
        (
            "modules/kit.json",
            r#"[{"id": "custom:kit", "title": "K", "kind": "bundle", "modules": ["minimal-diff", "custom:begin"]},
            {"id": "custom:begin", "title": "B", "kind": "status-transition", "agent": "custom:a", "sets": "busy", "from": "open"}]"#,
        ),
        (
            "flows/f.json",
            r#"{"agents": ["custom:a"], "statuses": ["open", "busy", "done"], "flow": [{"from": "custom:a", "to": "done", "at": ["busy"]}]}"#,
        ),
    ]);
    copy(&scratch, "g", "f");
    assert_eq!(warnings(&scratch), []);
    let workspace = scratch.workspace();
    let agent = draft_of(&workspace, "g-a").definition;
    assert_eq!(agent.get("modules"), Some(&json(r#"["minimal-diff", "scope-guard"]"#)));
    assert_eq!(agent.get("command"), None);
    let busy = "busy".parse().unwrap();
    let starts = workspace.routes(Some("g")).unwrap().starts(&"custom:g-a".parse().unwrap(), &busy);
    assert_eq!(starts, ["open"]);
}

/// Whether a task that the first agents start can reach `merged` with no move of `avoided`.
fn merges_without(workspace: &Workspace, avoided: &str) -> bool {
    let routes = workspace.routes(Some("mine")).unwrap();
    let start = &routes.first_status().id;
    let mut seen = vec![(start.clone(), routes.standing_turns(start))];
    let mut index = 0;
    while let Some((status, turns)) = seen.get(index).cloned() {
        index += 1;
        let mut next = Vec::new();
        for (agent, _) in routes.agents().filter(|(agent, _)| **agent != avoided) {
            let has_turn = turns.iter().any(|turn| turn.agent == *agent);
            // A landing is made in any turn.
            let moves = routes.moves_from(agent, &status);
            let moves = moves.filter(|step| has_turn || step.needs.needs_landing());
            next.extend(moves.map(|step| (step.to.clone(), routes.turns_after(agent, &step.to))));
        }
        let back = routes.status(&status).unwrap().reject_to.clone();
        next.extend(back.map(|back| (back.clone(), routes.turns_at(&back))));
        next.retain(|situation| !seen.contains(situation));
        seen.extend(next);
    }
    seen.iter().any(|(status, _)| *status == "merged")
}

#[test]
fn a_step_on_any_edge_leaves_the_flow_sound_and_one_on_the_way_to_merged_is_not_skipped() {
    for (original, on_the_way) in [("default", &[1, 3, 5, 7, 10][..]), ("autopilot", &[0, 1, 4])] {
        let workspace = Scratch::with(&[]).workspace();
        let registry = workspace.registry();
        let draft = draft_of(&workspace, original).copy_flow("mine", registry).unwrap();
        let edges = draft.definition.get("flow").and_then(Value::as_array).unwrap();
        for (edge, keys) in edges.iter().enumerate() {
            let change = FlowChange::InsertStep { name: "Audit".into(), edge };
            let changed = draft.clone().change_flow(&change, registry);
            if keys.get("to") == Some(&"merged".into()) {
                assert_eq!(changed.unwrap_err().code, Code::InvalidFlow);
                continue;
            }
            let scratch = Scratch::with(&[("config.json", CONFIG)]);
            save(&scratch, changed.unwrap());
            assert_eq!(warnings(&scratch), [], "{keys}");
            let saved = scratch.workspace();
            assert!(merges_without(&saved, "nobody"), "{keys}");
            assert!(
                !on_the_way.contains(&edge) || !merges_without(&saved, "custom:audit"),
                "{keys}"
            );
        }
    }
}

#[test]
fn a_copy_of_a_draft_has_its_unsaved_agent() {
    let scratch = Scratch::with(&[]);
    let workspace = scratch.workspace();
    let add = FlowChange::AddAgent { name: "Audit".into() };
    let mut draft = draft_of(&workspace, "quick").change_flow(&add, workspace.registry()).unwrap();
    draft.new_agents[0] = json(r#"{"id": "custom:audit", "title": "Audit", "body": "Look hard."}"#);
    save(&scratch, draft.copy_flow("mine", workspace.registry()).unwrap());
    assert!(scratch.read("agents/mine-audit.md").ends_with("Look hard.\n"));
}

#[test]
fn a_clash_with_an_agents_own_routing_names_the_flow_and_offers_a_copy() {
    let flow = r#"{"agents": ["task-implement", "task-git"], "statuses": ["ready", "implemented", "pushed", "out"],
        "flow": [{"from": "task-implement", "to": "task-git", "on": "implemented"}, {"from": "task-git", "to": "out"}]}"#;
    let scratch = Scratch::with(&[("flows/f.json", flow)]);
    let [clash] = &warnings(&scratch)[..] else { panic!("{:?}", warnings(&scratch)) };
    assert_eq!(clash.code, Code::MissingAgent);
    assert_eq!(clash.location.as_ref().unwrap().file, ".taskflow/flows/f.json");
    assert!(clash.to_string().contains("taskflow new agent NAME --from task-git"), "{clash}");

    let workspace = scratch.workspace();
    let change = |draft: DefinitionDraft, change| draft.change_flow(&change, workspace.registry());
    let step = || FlowChange::InsertStep { name: "Audit".into(), edge: 0 };
    assert_eq!(change(draft_of(&workspace, "f"), step()).unwrap_err().code, Code::InvalidFlow);
    let own = change(draft_of(&workspace, "f"), FlowChange::OwnAgents).unwrap();
    let agents = json(r#"["custom:f-task-implement", "custom:f-task-git", "custom:audit"]"#);
    assert_eq!(change(own, step()).unwrap().definition.get("agents"), Some(&agents));

    scratch.editor().copy("agent".parse().unwrap(), "git", "task-git").unwrap();
    let workspace = scratch.workspace();
    let route = workspace.registry().own_route(workspace.registry().find_agent("git").unwrap());
    assert!(route.moves.is_empty() && route.handovers.is_empty());
}

#[test]
fn an_at_that_cannot_take_effect_is_an_error() {
    for (edge, message) in [
        (r#""on": "done", "at": ["redy"]"#, "`redy` is not a status"),
        (r#""at": ["ready"]"#, "gives no move"),
        (r#""on": "pushed", "at": ["ready"]"#, "that `task-git/sets-pushed` gives"),
    ] {
        let edge = format!(r#"{{"from": "task-git", "to": "task-review", {edge}}}"#);
        let flow = format!(r#"{{"agents": ["task-git", "task-review"], "flow": [{edge}]}}"#);
        let workspace = Scratch::with(&[("flows/f.json", &flow)]).workspace();
        assert!(workspace.problems().iter().any(|it| it.message.contains(message)), "{edge}");
    }
}

#[test]
fn short_forms_mean_the_long_ones_and_outlast_edits() {
    const SHORT: &str = r#"{"agents": ["custom:a", "custom:b"], "statuses": ["open", {"id": "built"}, "done"],
  "flow": [{"from": "custom:a", "to": "custom:b", "on": "built", "handover": "auto"}, {"from": "custom:b", "to": "done"}]}"#;
    let files = [("agents/a.md", "A"), ("agents/b.md", "B"), ("flows/My Flow.json", SHORT)];
    let scratch = Scratch::with(&files);
    let long = r#"{"id": "custom:my-flow", "title": "my-flow", "agents": ["custom:a", "custom:b"],
        "statuses": [{"id": "open", "title": "open"}, {"id": "built", "title": "built"}, {"id": "done", "title": "done", "terminal": true}],
        "flow": [{"from": "custom:a", "to": "custom:b", "on": "built", "handover": {"mode": "auto"}}, {"from": "custom:b", "to": "done"}]}"#;
    assert_eq!(draft_of(&scratch.workspace(), "my-flow").definition, json(long));

    let patch = |operation: &str| scratch.patch("my-flow", &format!("[{operation}]")).unwrap();
    patch(r#"{"op": "replace", "path": "/flow/0/handover/mode", "value": "gated"}"#);
    assert_eq!(scratch.read("flows/My Flow.json"), SHORT.replace("auto", "gated"));
    patch(r#"{"op": "remove", "path": "/flow/1"}"#);
    let statuses =
        r#"["open", {"id": "built"}, {"id": "done", "title": "done", "terminal": true}]"#;
    assert_eq!(json(&scratch.read("flows/My Flow.json")).get("statuses"), Some(&json(statuses)));
    scratch.editor().edit(&[Edit::rename("my-flow", "other")]).unwrap();
    assert_eq!(json(&scratch.read("flows/other.json")).get("id"), None);
    assert!(scratch.workspace().routes(Some("other")).is_ok());
}

#[test]
fn an_ejected_agent_is_stale_once_the_text_of_its_role_has_changed() {
    let scratch = Scratch::with(&[]);
    scratch.editor().eject("task-git").unwrap();
    assert_eq!(warnings(&scratch), []);
    let record = "originals/agents/task-git.json";
    scratch.write(record, scratch.read(record).replace("# Git steward", "# Old steward"));
    let stale = warnings(&scratch).remove(0);
    assert!(stale.message.contains("-# Old steward\n+# Git steward"), "{stale}");
    scratch.write(record, "<<<<<<<");
    assert_eq!(warnings(&scratch)[0].code, Code::StaleOverride);
    scratch.editor().mark_original_seen("task-git").unwrap();
    assert_eq!(warnings(&scratch), []);
    scratch.editor().edit(&[Edit::remove("task-git")]).unwrap();
    assert!(!scratch.root().join(".taskflow/originals").exists());
}

#[test]
fn a_step_drawn_by_hand_is_warned_of_if_it_can_be_skipped_or_strands_a_task() {
    for (edge, next, expected, help) in [
        (7, "human-review", Code::SkippableStep, "a status of its own"),
        (10, "git", Code::DeadEnd, "`at` of an edge from `custom:mine-task-git`"),
    ] {
        let scratch = Scratch::with(&[("config.json", CONFIG), ("agents/audit.md", "Look.")]);
        copy(&scratch, "mine", "default");
        let operations = format!(
            r#"[{{"op": "add", "path": "/agents/-", "value": "custom:audit"}},
            {{"op": "add", "path": "/statuses/-", "value": "audited"}},
            {{"op": "replace", "path": "/flow/{edge}/to", "value": "custom:audit"}},
            {{"op": "add", "path": "/flow/-", "value":
              {{"from": "custom:audit", "to": "custom:mine-task-{next}", "on": "audited", "handover": "gated"}}}}]"#
        );
        let found = scratch.patch("flow:mine", &operations).unwrap().warnings;
        let is_it = |it: &Diagnostic| it.code == expected && it.to_string().contains(help);
        assert!(found.iter().any(is_it), "{found:#?}");
    }
}

#[test]
fn a_step_that_keeps_the_status_before_a_landing_is_warned_of() {
    // It stands in the place of the recorder of a person's review, or after that.
    for edge in [7, 10] {
        let scratch = Scratch::with(&[("config.json", CONFIG), ("agents/audit.md", "Look.")]);
        copy(&scratch, "mine", "default");
        let operations = format!(
            r#"[{{"op": "add", "path": "/agents/-", "value": "custom:audit"}},
            {{"op": "replace", "path": "/flow/{edge}/to", "value": "custom:audit"}},
            {{"op": "add", "path": "/flow/-", "value":
              {{"from": "custom:audit", "to": "custom:mine-task-git", "on": "approved", "handover": "gated"}}}}]"#
        );
        let mut found = scratch.patch("flow:mine", &operations).unwrap().warnings;
        found.retain(|it| it.code == Code::SkippableStep);
        assert_eq!(found.len(), 1, "{found:#?}");
        assert!(found[0].message.contains("`custom:audit` can be skipped"), "{found:#?}");
    }
}
