//! Install, then uninstall, gives back every byte of a shared file, whatever its style.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use taskflow_project::schema::Level;

use crate::levels::LEVELS;
use crate::scratch::{IGNORE, MARKDOWN, SETTINGS, Scratch, TOML, seeded};
use crate::things::{HARNESSES, THINGS, define_permissions};

const JSON_FILES: [&str; 3] = [SETTINGS, ".mcp.json", ".cursor/hooks.json"];

fn project(level: Level) -> Scratch {
    let scratch = Scratch::at(level, HARNESSES);
    THINGS.iter().for_each(|thing| thing.define(&scratch, "first"));
    define_permissions(&scratch, "first");
    let hook = r#""kind": "hook", "target": ["cursor"], "event": "Stop", "command": "flat""#;
    scratch.module("flat", hook);
    scratch.module("server", r#""kind": "mcp-server", "name": "z", "config": {"command": "z"}"#);
    scratch.write(".taskflow/agents/z.md", "---\ncommand: {as: rule}\n---\nOne.\n\nTwo.\n");
    scratch.module(
        "edit",
        r#""kind": "hook", "event": "PreToolUse", "matcher": "Edit", "command": "e""#,
    );
    scratch
}

/// Installs into `files`, updates, and uninstalls.
#[track_caller]
fn assert_restored(files: &[(&str, &str)]) {
    for level in LEVELS {
        assert_restored_in(&project(level), files);
    }
}

#[track_caller]
fn assert_restored_in(scratch: &Scratch, files: &[(&str, &str)]) {
    files.iter().for_each(|(path, text)| scratch.write(path, text));
    let before = scratch.outer_tree();
    scratch.install();
    // No harness has an ignore file at user level.
    let shared = files.iter().filter(|(path, _)| *path != IGNORE || scratch.level != Level::Global);
    for (path, text) in shared {
        let installed = scratch.text(path);
        let mut rest = installed.chars();
        assert!(text.chars().all(|c| rest.any(|next| next == c)), "{text:?} became {installed:?}");
        assert_ne!(installed, *text);
        if text.contains("\r\n") {
            assert!(!installed.replace("\r\n", "").contains('\n'), "{installed:?}");
        }
    }
    THINGS.iter().for_each(|thing| thing.define(scratch, "second"));
    define_permissions(scratch, "second");
    scratch.install();
    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), before);
}

#[test]
fn each_named_json_style_is_restored() {
    for text in [
        "",
        "\n",
        "{}",
        "{ }",
        "{\n}\n",
        "\u{feff}{}",
        "{\n  \"a\": 1\n}\n",
        "{\n    \"a\": 1\n}",
        "{\r\n\t\"a\": 1\r\n}\r\n",
        r#"{"hooks": {"Stop": [], "stop": []}, "mcpServers": {}}"#,
        r#"{"h\u006foks":{},"a":"\u00e9\/\n","n":1.50e+3}"#,
        "// top\n{ /* a */ \"a\": 1, // b\n} // end",
        "{\"hooks\": {\"stop\": [{\"command\": \"mine, in a file with no version\"}]}}",
        "{\n\"a\": 1, /* not // a line comment */}",
        "{\"a\": 1 // a lone CR ends this\r, \"b\": 2 // and this\r}",
        "{\n\r\"hooks\": {\"a\": [], /* a lone CR is no indentation\n */}}",
    ] {
        assert_restored(&JSON_FILES.map(|path| (path, text)));
    }
}

#[test]
fn each_named_style_of_a_file_of_lines_is_restored() {
    for text in ["", "\n", "\n\n\n", " ", "\u{feff}", "# a", "# a\r\n", "# a\n\n", "# a  \n\t"] {
        assert_restored(&[(TOML, text), (MARKDOWN, text), (IGNORE, text)]);
    }
    assert_restored(&[(MARKDOWN, "Old\rline ends\r")]);
}

#[test]
fn edits_made_in_between_survive() {
    let scratch = project(Level::Team);
    let original = "{\n\t\"model\": \"a\",\n\t\"hooks\": {\n\t\t\"Stop\": []\n\t}\n}";
    let edit = |text: &str| {
        text.replacen("\"a\",", "\"b\", // why\n\t\"env\": {},", 1)
            .replace("\n\t}\n}", "\n\t},\n\t\"last\": 1\n}")
    };
    scratch.write(SETTINGS, original);
    scratch.install();
    scratch.write(SETTINGS, edit(&scratch.text(SETTINGS)));
    assert!(scratch.is_clean());
    scratch.uninstall();
    assert_eq!(scratch.text(SETTINGS), edit(original));
}

#[test]
fn a_file_that_taskflow_made_goes_even_after_an_editor_added_a_bom() {
    let scratch = project(Level::Team);
    scratch.install();
    for path in [SETTINGS, TOML, MARKDOWN, IGNORE] {
        scratch.write(path, format!("\u{feff}{}", scratch.text(path).replace('\n', "\r\n")));
    }
    assert!(scratch.is_clean());
    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), [].into());
}

/// Members of a user's file. `~` is a place for spaces and comments, and `^` for a trailing comma.
const MEMBERS: [&[&str]; 5] = [
    &[r#""permissions":~{~}"#, r#""permissions"~:~{~"deny":~[~"Read(mine)"^~]^~}"#],
    &[r#""a\/b"~:~"\u00e9 // \"é\"""#, r#""n"~:~[~1.50~,~null^~]"#],
    &[
        r#""hooks"~:~{~}"#,
        r#""hooks":~{~"Stop"~:~[~]~,~"stop":[~]^~}"#,
        r#""hooks":~{~"Stop":~[~{~"hooks":~[~{"type": "command", "command": "mine"}^~]~}^~]^~}"#,
        r#""hooks":~{~"PreToolUse":~[~{"matcher": "Edit",~"hooks":~[~]}~],"stop":[~{"command":"m"}~]~}"#,
    ],
    &[r#""mcpServers"~:~{~}"#, r#""mcpServers":~{~"mine"~:~{"command": "m"}^~}"#],
    &[r#""version"~:~1"#],
];

const GAPS: [&str; 12] = [
    "",
    "",
    " ",
    "  ",
    "\n",
    "\n  ",
    "\n    ",
    "\n\t",
    " \n\n  ",
    " /* a, } */ ",
    " // b\n  ",
    "\n/*\n*/",
];

fn json_file() -> impl Strategy<Value = String> {
    let members = subsequence(&MEMBERS[..], 0..=MEMBERS.len())
        .prop_shuffle()
        .prop_flat_map(|chosen| chosen.into_iter().map(select).collect::<Vec<_>>());
    let body = (members, vec(select(&GAPS[..]), 1..12), any::<bool>()).prop_map(
        |(members, gaps, commas)| {
            let last = if members.is_empty() { "" } else { "^" };
            let outline = format!("~{{~{}{last}~}}~", members.join("~,~"));
            let outline = outline.replace('^', if commas { "," } else { "" });
            outline.split('~').zip(gaps.iter().cycle()).flat_map(|(a, b)| [a, b]).collect()
        },
    );
    as_saved(body)
}

/// The parts of a user's TOML file, in order, each with its ways of being written.
const TOML_PARTS: [&[&str]; 4] = [
    &["model='a' # why", "\"a.b\" . c = [\n  1_000, # one\n  1979-05-27,\n]"],
    &["notes = \"\"\"\n[mcp_servers.table]\n# text\n\"\"\"", "# [mcp_servers.table]"],
    &[
        "mcp_servers.mine.command = \"m\"",
        "[mcp_servers]",
        "[mcp_servers]\nmine = { command = \"m\" }",
        "[ \"mcp_servers\" . 'mine' ] # mine\n\tcommand = \"m\"\n[mcp_servers.mine.env]",
    ],
    &["[[profiles]]\nname = \"\\u00e9\"", "[features]\n# nothing yet", "[permissions.mine]"],
];

const MARKDOWN_PARTS: [&[&str]; 3] = [
    &["# Title", "---\ntitle: A\n---"],
    &["A hard  \nbreak, and `<!-- taskflow:end block -->`.", "<!-- mine -->", "- a\n\t- é"],
    &["```\nnever closed", "<!-- taskflow:begin other -->\nMine.\n<!-- taskflow:end other -->"],
];

const IGNORE_PARTS: [&[&str]; 2] = [
    &["# Mine.", "*.log\n!keep.log"],
    &["space\\ ", "# taskflow:begin other\na\n# taskflow:end other"],
];

fn file_of_lines(parts: &'static [&[&str]]) -> impl Strategy<Value = String> {
    const ENDS: [&str; 5] = ["", " ", "\n", "\n\n", "\n \n\n"];
    let parts = subsequence(parts, 0..=parts.len()).prop_flat_map(|chosen| {
        chosen.into_iter().map(|ways| (select(&ENDS[..]), select(ways))).collect::<Vec<_>>()
    });
    as_saved((parts, select(&ENDS[..])).prop_map(|(parts, end)| {
        parts.into_iter().map(|(gap, part)| [gap, part].concat()).collect::<Vec<_>>().join("\n")
            + end
    }))
}

/// With either line end, and with or without a BOM.
fn as_saved(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (select(&["", "\u{feff}"][..]), text, select(&["\n", "\r\n"][..]))
        .prop_map(|(bom, text, newline)| bom.to_owned() + &text.replace('\n', newline))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_shared_file_is_restored(
        json in vec(json_file(), JSON_FILES.len()),
        toml in file_of_lines(&TOML_PARTS),
        markdown in file_of_lines(&MARKDOWN_PARTS),
        ignore in file_of_lines(&IGNORE_PARTS),
    ) {
        let mut files = vec![(TOML, toml.as_str()), (MARKDOWN, &markdown), (IGNORE, &ignore)];
        files.extend(JSON_FILES.into_iter().zip(json.iter().map(String::as_str)));
        assert_restored(&files);
    }
}
