//! Route tables, from modules and edges.

use taskflow_resolve::Routes;

/// One line for each move and each handover.
pub(crate) fn table(routes: &Routes) -> String {
    let lines = routes.agents().flat_map(|(agent, route)| {
        let moves =
            route.moves.iter().map(move |step| format!("{agent}: {:?} > {}\n", step.from, step.to));
        let handovers = route.handovers.iter().map(move |next| {
            let on = next.on.as_ref().map_or("any", |status| status.as_str());
            let when = next.when.as_ref().map(|when| format!(" when {when}")).unwrap_or_default();
            format!("{agent}: {} to {} on {on}{when}\n", next.mode, next.to)
        });
        moves.chain(handovers)
    });
    lines.collect()
}

#[test]
fn edges_add_what_modules_do_not_say() {
    let flow = r#"{
  "id": "custom:f", "title": "F", "agents": ["custom:a", "custom:b", "task-git"],
  "statuses": [
    {"id": "open", "title": "Open"}, {"id": "written", "title": "Written"},
    {"id": "approved", "title": "Approved"}, {"id": "merged", "title": "Merged", "terminal": true}
  ],
  "states": [{"id": "ok", "title": "OK", "mapsTo": "approved"}],
  "flow": [
    {"from": "custom:a", "to": "custom:b", "on": "written", "handover": {"when": "it reads well"}},
    {"from": "custom:b", "to": "task-git", "on": "ok", "handover": {"mode": "auto"}},
    {"from": "custom:b", "to": "custom:a", "on": "open"},
    {"from": "task-git", "to": "merged"}
  ]
}"#;
    let files = [
        ("flows/f.json", flow),
        ("agents/a.md", "---\nmodules: [custom:to-b]\n---\n"),
        ("agents/b.md", "Text"),
        ("modules/to-b.md", "---\nkind: handover\nto: custom:b\non: written\nwhen: ' '\n---\n"),
    ];
    let registry = crate::project(&files).build().unwrap();
    insta::assert_snapshot!(table(registry.routes("custom:f").unwrap()), @r#"
    custom:a: [] > written
    custom:a: gated to custom:b on written when it reads well
    custom:b: ["written"] > approved
    custom:b: ["written"] > open
    custom:b: auto to task-git on approved
    task-git: ["approved"] > merged
    "#);
}
