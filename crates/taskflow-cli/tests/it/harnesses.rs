//! What is said when a harness cannot express a definition.

use crate::sandbox::Sandbox;

const HARNESSES: [&str; 6] = ["claude", "cursor", "codex", "gemini", "copilot", "opencode"];

#[test]
fn a_pristine_install_is_strictly_clean_for_every_set_of_harnesses() {
    for bits in 1..1 << HARNESSES.len() {
        let chosen = HARNESSES.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
        let chosen: Vec<_> = chosen.map(|(_, name)| *name).collect();
        let project = Sandbox::empty();
        for line in [&format!("init --harness {}", chosen.join(",")), "check --strict"] {
            let run = project.run(line);
            assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{chosen:?}: {line}");
        }
    }
}

#[test]
fn a_loss_is_a_warning_once_the_module_is_the_users() {
    let project = Sandbox::with_config(&format!("\"harnesses\": {HARNESSES:?}"));
    project.ok("install flow:default module:testing");
    project.ok("check --strict");
    project.ok("eject review/security");
    let run = project.run("check --strict");
    let loss = "`review/security` loses something in Codex: `readonly` is not enforced";
    assert!(run.code == 1 && run.stderr.contains(loss), "{run}");
    assert!(!run.stderr.contains("review/correctness"), "{run}");
}
