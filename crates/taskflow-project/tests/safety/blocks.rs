//! A block in an instructions file is held by two markers, which people move, copy and delete.

use crate::scratch::{MARKDOWN, Scratch, messages, warns};
use crate::things::BLOCK;

const BEGIN: &str = "<!-- taskflow:begin block -->\n";
const END: &str = "<!-- taskflow:end block -->\n";

/// Two blocks, on lines 3 to 7 and 9 to 13.
fn installed() -> Scratch {
    let scratch = BLOCK.project("first");
    scratch.write(".taskflow/agents/other.md", "---\ncommand: {as: rule}\n---\nOther.\n");
    scratch.write(MARKDOWN, "# Mine\n");
    scratch.install();
    scratch
}

#[test]
fn a_lost_or_doubled_marker_is_refused_with_its_position() {
    for (from, to, line, cause) in [
        (BEGIN, "", 6, "lost its `begin` marker"),
        (END, "", 3, "lost its `end` marker"),
        ("<!-- taskflow:end other -->", "", 9, "lost its `end` marker"),
        (END, &format!("Mine. {END}"), 3, "lost its `end` marker"),
        (END, &[END, END].concat(), 8, "lost its `begin` marker"),
        (END, &[END, BEGIN, END].concat(), 8, "a second time"),
    ] {
        let scratch = installed();
        scratch.edit(MARKDOWN, from, to);
        let editor = scratch.editor().force(true);
        for outcome in scratch.untouched(|| [editor.install(&[]), editor.uninstall_all()]) {
            let message = messages(&outcome.unwrap_err());
            let position = format!("{MARKDOWN}:{line}:1");
            assert!(message.contains(&position) && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_block_that_the_user_moved_is_updated_where_it_stands() {
    let scratch = installed();
    let block = format!("{BEGIN}\nfirst\n\n{END}");
    scratch.edit(MARKDOWN, &block, "Between.\n");
    scratch.write(MARKDOWN, format!("{block}\n{}\nAfter.", scratch.text(MARKDOWN)));
    assert!(scratch.is_clean());
    BLOCK.define(&scratch, "second");
    scratch.install();
    assert!(scratch.text(MARKDOWN).starts_with(&block.replace("first", "second")));
    scratch.uninstall();
    assert_eq!(scratch.text(MARKDOWN), "# Mine\n\nBetween.\n\nAfter.");
}

#[test]
fn removing_a_block_does_not_join_two_paragraphs() {
    let scratch = BLOCK.project("first");
    scratch.install();
    scratch.write(MARKDOWN, format!("Above.\n\n{}\nBelow.\n", scratch.text(MARKDOWN)));
    scratch.uninstall();
    assert_eq!(scratch.text(MARKDOWN), "Above.\n\nBelow.\n");
}

#[test]
fn a_rule_cannot_end_its_own_block() {
    let in_a_glob =
        format!("---\ncommand: {{as: rule, globs: [{:?}]}}\n---\nA\n", ["\n", END].concat());
    let scratch = BLOCK.project(END);
    assert!(scratch.refused().contains("marker"));
    scratch.write(&BLOCK.source(), in_a_glob);
    scratch.refused();
}

#[test]
fn a_byte_order_mark_is_a_warning_only_where_it_does_harm() {
    for (path, text, is_harmful) in
        [("GEMINI.md", "", false), (".gemini/settings.json", "{}", true)]
    {
        let scratch = Scratch::with_harnesses(&["gemini"]);
        scratch.write(".taskflow/agents/rule.md", "---\ncommand: {as: rule}\n---\nRule.\n");
        scratch.module("s", r#""kind": "mcp-server", "name": "s", "config": {"command": "s"}"#);
        scratch.write(path, format!("\u{feff}{text}"));
        assert_eq!(warns(&scratch.install(), "ignored-by-harness"), is_harmful, "{path}");
    }
}
