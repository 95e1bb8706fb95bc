//! Branches, landing, sync, questions and sessions, as scripts under the real git.

mod asking;
mod branches;
mod evidence;
mod finished;
mod land;
mod resuming;
mod sharing;

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const FLOW: &str = r#"{
  "id": "custom:f", "title": "F", "agents": ["custom:builder", "custom:lander"],
  "statuses": [
    {"id": "open", "title": "O"},
    {"id": "built", "title": "B", "rejectTo": "open",
     "evidence": {"allChecks": true, "branch": "committed"}},
    {"id": "merged", "title": "M", "terminal": true,
     "evidence": {"allChecks": true, "branch": "landed", "approval": true}}
  ],
  "flow": [
    {"from": "custom:builder", "to": "custom:lander", "on": "built", "handover": {"mode": "gated"}},
    {"from": "custom:lander", "to": "merged"}
  ]
}"#;

/// Shell functions for the scripts. `work ID FILE` takes a task of the flow above to its gate, and
/// `tell SESSION EVENT` runs a hook.
const HELPERS: &str = r#"
save() { git add -A && git commit -qm "${1:-Work}"; }
put() { echo "${2:-$1}" > "$1" && save; }
built() { taskflow verify $1 && taskflow advance $1 --agent builder; }
work() {
  taskflow task new $1 --flow f $4 && taskflow task start $1 --branch && put "${2:-$1}" "$3" &&
  built $1 && { git push -qu origin HEAD; git switch -q main; }
}
finish() {
  taskflow task new $1 --flow quick && taskflow task start $1 --branch && put $1 &&
  taskflow verify $1 && taskflow advance $1 --agent quick/change
}
ready() { work "$@" && taskflow approve $1; }
on_base() { git -C "$HOME/remote" ls-tree -r --name-only main | grep -v '^\.taskflow' | xargs; }
tell() {
  echo '{"hook_event_name": "'$2'", "session_id": "'$1'", "tool_name": "Bash",
         "tool_input": {"command": "login hunter2"}}' | taskflow gate
}
hook() { printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1"; }
"#;

/// A bare `remote`, and its clones `a` and `b`.
struct Team(Sandbox);

impl Team {
    /// The config has `keys`, and a check that fails if there is a file `bad`, or both `x` and `y`.
    fn new(keys: &str) -> Self {
        let team = Self(Sandbox::empty());
        let check = "echo >> ~/runs; ! test -e bad && ! test -e x -a -e y";
        let config = format!(
            r#"{{"version": 1, "install": ["flow:f"], "checks": {{"test": "{check}"}}{keys}}}"#
        );
        for (path, text) in [
            (
                ".gitconfig",
                "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n",
            ),
            ("a/.taskflow/config.json", &config),
            ("a/.taskflow/.gitignore", "/tasks/\n"),
            ("a/.taskflow/flows/f.json", FLOW),
            ("a/.taskflow/agents/builder.md", "Build.\n"),
            ("a/.taskflow/agents/lander.md", "Land.\n"),
        ] {
            team.0.write(path, text);
        }
        team.play(
            ".$ git init --bare remote && git init a
             a$ save && git remote add origin ../remote && git push -u origin main
             .$ git clone remote b",
        );
        team
    }

    fn merging() -> Self {
        Self::new(r#", "land": "merge""#)
    }

    fn syncing() -> Self {
        Self::new(r#", "land": "merge", "taskRemote": "origin""#)
    }

    /// Each line is a folder, `$` for a person or `!` for an agent, and a shell command, which must
    /// succeed. After `=>` come the facts of its last command's JSON instead: the code of an error or a warning,
    /// `path=value`, or `-path` for one that is null, false or empty. After `->` comes its output.
    #[track_caller]
    fn play(&self, script: &str) -> &Self {
        for line in script.lines().map(str::trim) {
            let (folder, rest) = line.split_at(line.find(['$', '!']).unwrap());
            let (command, facts) = rest[1..].split_once(" => ").unwrap_or((&rest[1..], ""));
            let (command, output) =
                command.split_once(" -> ").map_or((command, None), |(it, out)| (it, Some(out)));
            let (before, last) = command.rsplit_once(" && ").unwrap_or(("true", command));
            let asking = format!("{{ {before}; }} >&2 && {last} --json");
            let run = self.shell(
                folder,
                if facts.is_empty() { command } else { &asking },
                rest.starts_with('!'),
            );
            if facts.is_empty() {
                assert!(
                    run.code == 0 && output.is_none_or(|it| it == run.stdout.trim()),
                    "{line}\n{run}"
                );
                continue;
            }
            let answer: Value = run.stdout.parse().unwrap_or_else(|_| panic!("{line}\n{run}"));
            let codes = |key: &str| {
                answer[key]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|it| it["code"].clone())
                    .collect::<Vec<_>>()
            };
            let expected: Vec<_> = facts.split(' ').collect();
            let is_expected = |code: &Value| expected.contains(&code.as_str().unwrap());
            assert!(codes("errors").iter().all(is_expected), "{line}\n{run}");
            assert_eq!(
                run.code == 0,
                codes("errors").is_empty() && answer["passed"] != false,
                "{line}\n{run}"
            );
            for fact in expected {
                let at =
                    |path: &str| answer.pointer(&format!("/{path}")).cloned().unwrap_or_default();
                let holds = match (fact.split_once('='), fact.strip_prefix('-')) {
                    (Some((path, value)), _) => at(path).to_string().trim_matches('"') == value,
                    (_, Some(path)) => {
                        ["null", "false", "[]", "\"\""].contains(&&*at(path).to_string())
                    }
                    _ => [codes("errors"), codes("warnings")].concat().contains(&fact.into()),
                };
                assert!(holds, "{line}: not {fact}\n{run}");
            }
        }
        self
    }

    fn shell(&self, folder: &str, command: &str, is_agent: bool) -> Run {
        let mut shell = self.0.shell(&format!("{HELPERS}{command}"), self.0.root());
        shell.current_dir(self.0.path(folder));
        Run::of(shell.envs(is_agent.then_some(("CODEX_SESSION_ID", "s"))), "")
    }
}
