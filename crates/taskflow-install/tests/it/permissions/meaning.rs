//! Calls that a rule is about in Claude Code, put to each other harness.

use serde_json::json;
use taskflow_schema::Harness::{self, Codex, Copilot, Cursor, Gemini, OpenCode};

use super::install;
use super::judges::Call::{self, Edit, Fetch, Read, Run, Server, Write};
use super::judges::{Answer, answer, git_ignores};

const OTHERS: [Harness; 5] = [Cursor, Codex, Gemini, Copilot, OpenCode];

struct Case {
    rule: &'static str,
    covers: &'static [Call<'static>],
    spares: &'static [Call<'static>],
    /// Where, without `taskflow`, a denial misses some of `covers`.
    missed_in: &'static [Harness],
}

const CASES: &[Case] = &[
    Case {
        rule: "Bash(git push *)",
        covers: &[
            Run("git push"),
            Run("git push -f origin"),
            Run("make && git push"),
            Run("make\ngit push; ls"),
        ],
        spares: &[Run("git pushed"), Run("git status"), Run("echo git push")],
        missed_in: &[],
    },
    Case {
        rule: "Bash(git pull *)",
        covers: &[
            Run("git pull"),
            Run("GIT_TRACE=1 git pull"),
            Run("A=1 B='c d' git pull -r"),
            Run("timeout 30 git pull"),
            Run("make && time git pull"),
            Run("nohup nice -n 1 git pull"),
        ],
        spares: &[Run("timeout 30 git status"), Run("A=1 git pulled")],
        missed_in: &[Codex],
    },
    Case {
        rule: "Bash(npm publish:*)",
        covers: &[Run("npm publish"), Run("npm publish --tag \"a b\"")],
        spares: &[Run("npm publisher")],
        missed_in: &[],
    },
    Case {
        rule: "Bash(make clean)",
        covers: &[Run("make clean"), Run("ls | make clean")],
        spares: &[Run("make cleaner")],
        missed_in: &[],
    },
    Case {
        rule: "Bash(git * --force*)",
        covers: &[Run("git push --force"), Run("git push a --force-with-lease")],
        spares: &[Run("git push")],
        missed_in: &[Codex],
    },
    Case {
        rule: r#"Bash(echo "it's" $HOME a.b+ [c] {env:X} \d *)"#,
        covers: &[Run(r#"echo "it's" $HOME a.b+ [c] {env:X} \d e"#)],
        spares: &[Run(r#"echo "it's" $HOME axbb c {env:X} \d e"#)],
        missed_in: &[Codex],
    },
    Case { rule: "Bash", covers: &[Run("ls")], spares: &[Read("a")], missed_in: &[Codex] },
    Case {
        rule: "Read(./.env)",
        covers: &[Read(".env"), Read("api/.env"), Run("cat .env"), Run("ls; head -n 1 ./.env")],
        spares: &[Read(".envrc"), Read("a.env"), Read("xenv"), Run("cat README.md")],
        missed_in: &[Codex],
    },
    Case {
        rule: "Read(/secrets/**)",
        covers: &[Read("secrets/a"), Read("secrets/a/b c"), Run("cat secrets/a")],
        spares: &[Read("secrets.md")],
        missed_in: &[Codex],
    },
    Case {
        rule: "Read(**/*.pem)",
        covers: &[Read("a.pem"), Read("a/b/c.pem"), Run("tail a/b.pem")],
        spares: &[Read("a.pemx")],
        missed_in: &[Codex],
    },
    Case {
        rule: "Read(config/**/prod.json)",
        covers: &[Read("config/prod.json"), Read("config/a/b/prod.json")],
        spares: &[Read("config/test.json")],
        missed_in: &[Codex],
    },
    Case {
        rule: "Read(~/.ssh/**)",
        covers: &[Read("/home/me/.ssh/key"), Run("cat ~/.ssh/key")],
        spares: &[Read("ssh.md")],
        missed_in: &[Codex, Cursor],
    },
    Case {
        rule: "Read(./.env.[a-z]*)",
        covers: &[Read(".env.local")],
        spares: &[Read("a")],
        missed_in: &OTHERS,
    },
    Case {
        rule: "Edit(/db/migrations/**)",
        covers: &[Edit("db/migrations/1.sql"), Write("db/migrations/2.sql")],
        spares: &[Read("db/migrations/1.sql"), Edit("db/schema.sql")],
        missed_in: &[Codex, Cursor],
    },
    Case {
        rule: "Edit",
        covers: &[Edit("a"), Write("a")],
        spares: &[Read("a")],
        missed_in: &[Codex],
    },
    Case {
        rule: "WebFetch(domain:*.example.com)",
        covers: &[Fetch("https://a.example.com/b"), Fetch("http://a.b.example.com:81")],
        spares: &[Fetch("https://example.org/")],
        missed_in: &[Codex, Cursor],
    },
    Case {
        rule: "mcp__db__drop",
        covers: &[Server("db", "drop")],
        spares: &[Server("db", "query")],
        missed_in: &[Codex],
    },
    Case {
        rule: "mcp__db",
        covers: &[Server("db", "drop")],
        spares: &[Server("wiki", "drop"), Run("ls")],
        missed_in: &[Codex, Cursor],
    },
    Case {
        rule: "*",
        covers: &[Read("a"), Edit("a"), Server("db", "drop"), Run("ls")],
        spares: &[],
        missed_in: &[Codex],
    },
];

fn each_case() -> impl Iterator<Item = (&'static Case, Harness)> {
    CASES.iter().flat_map(|case| OTHERS.map(|harness| (case, harness)))
}

#[test]
fn a_deny_or_ask_holds_or_is_left_to_the_gate() {
    let mut faults = Vec::new();
    for (Case { rule, covers, spares, missed_in }, harness) in each_case() {
        for (key, least) in [("deny", Answer::Deny), ("ask", Answer::Ask)] {
            let installed = install(harness, json!({key: [rule]}));
            let answer = |call: &Call<'_>| answer(harness, &installed, *call);
            let missed = covers.iter().find(|call| answer(call) < least);
            let hit = spares.iter().find(|call| answer(call) != Answer::Unsaid);
            let listed = installed.text(".agents/policies/taskflow-a.rules");
            let is_listed = listed.ends_with(&format!(" {harness} {rule}\n"));
            // The gate leaves a question about the plain spelling to the harness's own rule.
            let is_left = [Codex, Gemini, OpenCode].contains(&harness) && listed.contains("\nask ");
            if !is_listed
                || (is_left && answer(&covers[0]) < least)
                || (key == "deny" && missed.is_some() != missed_in.contains(&harness))
                || hit.is_some()
            {
                faults.push(format!("{harness} {key} {rule}: missed {missed:?}, hit {hit:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_allow_covers_no_more_than_its_rule() {
    for (Case { rule, spares, .. }, harness) in each_case() {
        let installed = install(harness, json!({"allow": [rule]}));
        assert!(installed.warnings.is_empty(), "{harness} {rule}");
        for call in spares.iter().chain(&[Read("/etc/passwd"), Edit("/etc/passwd")]) {
            let answer = answer(harness, &installed, *call);
            assert_eq!(answer, Answer::Unsaid, "{harness} {rule} {call:?}");
        }
    }
    let installed = install(Gemini, json!({"allow": ["Bash(git status *)"]}));
    assert_eq!(answer(Gemini, &installed, Run("git status -s")), Answer::Allow);
    assert_eq!(answer(Gemini, &installed, Run("git status; rm a")), Answer::Unsaid);
}

#[test]
fn an_allow_never_opens_what_a_deny_is_about() {
    let allow = ["Bash", "Bash(cat *)", "Bash(git *)", "Read", "Edit", "WebFetch", "mcp__db"];
    for (Case { rule, covers, .. }, harness) in each_case() {
        let installed = install(harness, json!({"allow": allow, "deny": [rule]}));
        for call in *covers {
            assert_ne!(answer(harness, &installed, *call), Answer::Allow, "{rule} {call:?}");
        }
    }
    let installed = install(Gemini, json!({"allow": ["Bash(grep *)"], "deny": ["Read(.env)"]}));
    assert_eq!(answer(Gemini, &installed, Run("grep . .env")), Answer::Unsaid);
}

#[test]
fn the_strictest_rule_wins_whichever_is_narrower() {
    for harness in OTHERS {
        for (deny, ask) in [("git push *", "git *"), ("git *", "git push *")] {
            let [deny, ask] = [deny, ask].map(|command| format!("Bash({command})"));
            let installed =
                install(harness, json!({"allow": [deny], "ask": [ask], "deny": [deny]}));
            assert_eq!(answer(harness, &installed, Run("git push")), Answer::Deny, "{harness}");
        }
    }
}

#[test]
fn a_denial_of_a_server_outranks_an_ask_of_its_tool() {
    for harness in [Gemini, Copilot, OpenCode] {
        let installed = install(harness, json!({"ask": ["mcp__db__query"], "deny": ["mcp__db"]}));
        assert_eq!(answer(harness, &installed, Server("db", "query")), Answer::Deny, "{harness}");
    }
}

/// The other harnesses parse a line themselves.
#[test]
fn a_hook_finds_a_command_however_the_line_is_laid_out() {
    let lines = ["git  push", "if ! git push; then :; fi", "for a in b; do\n\tgit push\ndone"];
    for harness in [Cursor, Copilot] {
        let installed = install(harness, json!({"deny": ["Bash(git push *)"]}));
        for line in lines {
            assert_eq!(answer(harness, &installed, Run(line)), Answer::Deny, "{harness} {line}");
        }
    }
    let installed = install(Copilot, json!({"deny": ["WebFetch(domain:example.com)"]}));
    assert_eq!(answer(Copilot, &installed, Fetch("https://Example.COM/")), Answer::Deny);
}

#[test]
fn a_file_that_cannot_be_read_cannot_be_replaced() {
    for harness in [Cursor, Gemini, Copilot, OpenCode] {
        let installed = install(harness, json!({"deny": ["Read(./.env)"]}));
        for call in [Edit(".env"), Write(".env")] {
            assert_eq!(answer(harness, &installed, call), Answer::Deny, "{harness} {call:?}");
        }
    }
}

#[test]
fn an_ignore_file_hides_just_the_denied_paths() {
    let lists = json!({
        "deny": ["Read(./.env)", "Read(/top)", "Read(a b/**)", "Edit(edited)"], "ask": ["Read(asked)"],
    });
    for (harness, file) in
        [(Cursor, ".cursorignore"), (Gemini, ".geminiignore"), (OpenCode, ".ignore")]
    {
        let lines = install(harness, lists.clone()).text(file);
        let paths = [".env", "x/.env", "top", "a b/c", "x/top", "edited", "asked"];
        let hidden: Vec<_> = paths.into_iter().filter(|path| git_ignores(&lines, path)).collect();
        assert_eq!(hidden, paths[..4], "{lines}");
    }
}
