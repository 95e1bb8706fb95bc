//! `init` and `install` say what to do next.

use crate::sandbox::Sandbox;

#[test]
fn a_definition_that_no_item_installs_gets_a_hint_and_no_warning() {
    let project = Sandbox::empty();
    project.ok("init");
    project.ok("new agent scout");
    assert!(project.ok("install").contains("`taskflow install agent:custom:scout`"));
    project.ok("check --strict");
}

#[test]
fn init_spells_the_first_command_for_the_harness() {
    assert!(Sandbox::empty().ok("init --harness codex").contains("give `$taskmaster` some work"));
}

#[test]
fn a_bare_init_installs_nothing_in_an_existing_project() {
    let project = Sandbox::empty();
    project.ok("init --harness claude");
    let before = project.names();
    assert!(project.ok("init --bare --harness codex").contains("Run `taskflow install`"));
    assert_eq!(project.names(), before);
}

#[test]
fn init_after_import_says_how_to_get_the_default_flow() {
    let project = Sandbox::empty();
    project.write(".claude/commands/a.md", "A\n");
    project.ok("import");
    assert!(project.ok("init").contains("`taskflow install flow:default`"));
}
