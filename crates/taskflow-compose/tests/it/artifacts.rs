//! Which artifacts a selection wants, and for whom.

use taskflow_compose::artifacts;
use taskflow_schema::HarnessSet;

#[test]
fn each_artifact_comes_once_with_the_harnesses_that_its_targets_allow() {
    let agent = "---\nbaseline: false\nmodules: [testing]\nsubagents: [custom:scout]\n---\n";
    let narrow = "---\nkind: bundle\ntarget: cursor\nmodules: [custom:db, testing/skill]\n---\n";
    let registry = crate::registry(&[
        ("agents/a.md", agent),
        ("modules/narrow.md", narrow),
        ("modules/db.md", "---\nkind: mcp-server\nconfig: {command: db}\n---\n"),
        ("modules/scout.md", "---\nkind: subagent\nmodules: [security]\n---\nLook.\n"),
        ("modules/unused.md", "---\nkind: hook\nevent: Stop\ncommand: 'true'\n---\n"),
    ]);
    let selection = registry.select(&["a", "narrow"].map(|item| item.parse().unwrap())).unwrap();
    let found = artifacts(&registry, &selection, HarnessSet::BOTH);
    let lines = found.iter().map(|each| format!("{} {:?}\n", each.module.id, each.reach));
    insta::assert_snapshot!(lines.collect::<String>(), @r"
    testing/reminder {Claude}
    testing/skill {Claude, Cursor}
    custom:scout {Claude, Cursor}
    security {Claude, Cursor}
    custom:db {Cursor}
    ");
}
