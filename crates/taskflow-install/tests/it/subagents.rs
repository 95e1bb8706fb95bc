//! The limits of a subagent.

use serde_json::json;
use taskflow_schema::Harness::{Claude, Copilot, Cursor, Gemini, OpenCode};

use crate::installed::Installed;

#[test]
fn a_readonly_subagent_warns_wherever_it_gets_a_shell_that_can_write() {
    let harnesses = [Claude, Cursor, Gemini, Copilot, OpenCode];
    for (tools, readonly, warned) in [
        ("Read, Bash", true, &[Claude, Gemini, Copilot, OpenCode][..]),
        ("Read, Bash(git log:*)", true, &[Claude]),
        ("Read, Grep", true, &[]),
        ("Read, Bash", false, &[]),
    ] {
        let subagent = json!({
            "kind": "subagent", "name": "s", "content": "Do.", "tools": tools, "readonly": readonly,
        });
        let installed = Installed::new(&harnesses, subagent);
        for harness in harnesses {
            let warns = installed.warns(&[harness.title(), "`readonly` does not limit `Bash`"]);
            assert_eq!(warns, warned.contains(&harness), "{tools}, {readonly}, {harness}");
        }
    }
}
