//! TOML can spell one table in many ways, and has no brace to say where it ends.

use crate::scratch::{TOML, actions, warns};
use crate::things::TABLE;

/// The user's own server of the same name, whose command is `@`.
const SPELLINGS: [&str; 7] = [
    "[mcp_servers.table]\ncommand = '@'",
    "# Above.\n  [ mcp_servers . \"table\" ] # Beside.\n# Within.\n  command = '''\n@'''\n# Below.\n",
    "a = 1\r\n\r\n[mcp_servers.table]\r\ncommand = '@'\r\n[b]\r\nmine = 1\r\n",
    "mcp_servers.table.command = '@'\nmine = 1\n",
    "mcp_servers.table = { command = '@' } # Beside.\nmine = 1\n",
    "[mcp_servers]\ntable = { command = '@' }\nmine = { command = 'm' }\n",
    "[mcp_servers]\nmine.command = 'm'\ntable.command = '@'\n[b]\n",
];

#[test]
fn each_spelling_is_adopted_as_it_is_and_can_be_updated() {
    for spelling in SPELLINGS {
        let (scratch, text) = (TABLE.project("first"), spelling.replace('@', "first"));
        scratch.write(TOML, &text);
        scratch.install();
        assert_eq!(scratch.text(TOML), text);

        TABLE.define(&scratch, "second");
        scratch.install();
        let updated = scratch.text(TOML);
        assert!(!updated.contains("first") && scratch.is_clean(), "{updated}");
        for word in ["mine", "Above", "Below"] {
            assert_eq!(updated.contains(word), text.contains(word), "{updated}");
        }
    }
}

#[test]
fn each_spelling_is_put_back_exactly() {
    let more = [
        "[mcp_servers.table]\ncommand = '@'\n\n# Why.\n[mcp_servers.table.env]\nA = 'b'\n\n[b]\n",
        "[[mcp_servers.table]]\nwhen = 1979-05-27\n[[mcp_servers.table]]\n",
    ];
    for spelling in SPELLINGS.into_iter().chain(more) {
        let (scratch, text) = (TABLE.project("first"), spelling.replace('@', "users"));
        scratch.write(TOML, &text);
        scratch.force();
        assert!(scratch.text(TOML).contains("first") && scratch.is_clean());
        scratch.uninstall();
        assert_eq!(scratch.text(TOML), text);
    }
}

#[test]
fn a_scattered_table_is_put_back_in_one_piece() {
    for (before, after) in [
        (
            "[mcp_servers.table]\na = 1\n\n[b]\n\n[mcp_servers.table.env]\nA = 'b' # Why.\n",
            "[mcp_servers.table]\na = 1\n\n[mcp_servers.table.env]\nA = 'b' # Why.\n\n[b]\n",
        ),
        (
            "[mcp_servers]\ntable.a = 1 # Why.\nmine.a = 1\ntable.b = 1979-05-27\n",
            "[mcp_servers]\ntable.a = 1 # Why.\ntable.b = 1979-05-27\nmine.a = 1\n",
        ),
    ] {
        for newline in ["\n", "\r\n"] {
            let scratch = TABLE.project("first");
            scratch.write(TOML, before.replace('\n', newline));
            scratch.force();
            scratch.uninstall();
            assert_eq!(scratch.text(TOML), after.replace('\n', newline));
        }
    }
}

#[test]
fn whatever_the_user_adds_to_our_table_is_a_hand_edit() {
    for (from, to) in [
        ("\"first\"", "\"first\" # mine"),
        ("table]", "table] # mine"),
        ("command", "# mine\ncommand"),
        ("\"first\"", "\"first\"\n\nmine = 1"),
        ("\"first\"", "\"first\"\n[other]\n[mcp_servers.table.tools.mine]"),
    ] {
        let scratch = TABLE.project("first");
        scratch.install();
        scratch.edit(TOML, from, to);
        let edited = scratch.text(TOML);
        TABLE.define(&scratch, "second");
        assert!(scratch.refused().contains("edited by hand"));
        assert!(warns(&scratch.uninstall(), "released"));
        assert_eq!(scratch.text(TOML), edited);
    }
}

#[test]
fn what_the_user_adds_around_our_table_survives() {
    let scratch = TABLE.project("first");
    scratch.install();
    let ours = scratch.text(TOML).replace('"', "'");
    scratch.write(TOML, format!("a = 1\n# Above.\n{ours}# Below.\n[b]\n"));
    assert_eq!(actions(&scratch.install()), []);
    scratch.uninstall();
    assert_eq!(scratch.text(TOML), "a = 1\n# Above.\n# Below.\n[b]\n");
}
