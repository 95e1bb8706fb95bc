//! What each harness would answer to a call, from the files that were installed for it and
//! without `taskflow` on the path.
//!
//! These follow each harness's own way of matching. The `permissions-` scenarios of
//! `cargo xtask clients` try the same in the real clients.

use std::io::Write;
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::{Value, json};
use taskflow_schema::Harness;

use crate::installed::Installed;

/// A path is from the project's root, unless it starts with `/`.
#[derive(Debug, Clone, Copy)]
pub(super) enum Call<'a> {
    Run(&'a str),
    Read(&'a str),
    Edit(&'a str),
    Write(&'a str),
    Fetch(&'a str),
    /// A server, and its tool.
    Server(&'a str, &'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Answer {
    Allow,
    /// No rule matches, so the user's own settings decide.
    Unsaid,
    Ask,
    Deny,
}

pub(super) fn answer(harness: Harness, installed: &Installed, call: Call<'_>) -> Answer {
    let answer = match harness.as_str() {
        "codex" => codex(installed, call),
        "copilot" => copilot(installed, call),
        "cursor" => cursor(installed, call),
        "gemini" => gemini(installed, call),
        "opencode" => opencode(installed, call),
        other => panic!("{other} has no judge"),
    };
    answer.unwrap_or(Answer::Unsaid)
}

fn parse(word: &Value) -> Answer {
    match word.as_str().unwrap() {
        "allow" => Answer::Allow,
        "ask" | "ask_user" | "prompt" => Answer::Ask,
        "deny" | "forbidden" => Answer::Deny,
        other => panic!("`{other}` is no answer"),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn is_native(hook: &&Value) -> bool {
    !hook.to_string().contains("taskflow gate")
}

fn finds(regex: &str, text: &str) -> bool {
    Regex::new(regex).unwrap().is_match(text)
}

fn matches_wildcard(pattern: &str, text: &str) -> bool {
    let regex = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    let regex = regex.strip_suffix(" .*").map_or(regex.clone(), |start| format!("{start}( .*)?"));
    finds(&format!("(?s)^{regex}$"), text)
}

fn whole(path: &str) -> String {
    if path.starts_with('/') { path.to_owned() } else { format!("/home/me/project/{path}") }
}

/// The commands of a line, for a harness that parses it.
fn commands(line: &str) -> impl Iterator<Item = &str> {
    line.split(['&', ';', '|', '\n']).map(str::trim).filter(|command| !command.is_empty())
}

fn codex(installed: &Installed, call: Call<'_>) -> Option<Answer> {
    let Call::Run(line) = call else { return None };
    let rule = Regex::new(r"^prefix_rule\(pattern = (\[.*\]), decision = (.*)\)$").unwrap();
    let text = installed.text(".codex/rules/taskflow-a.rules");
    let answers = text.lines().filter_map(|text| {
        let [words, decision] = rule.captures(text).unwrap().extract().1;
        let words: Vec<String> = serde_json::from_str(words).unwrap();
        let mut commands = commands(line).map(|command| shlex::split(command).unwrap());
        commands.any(|one| one.starts_with(&words)).then(|| parse(&decision.parse().unwrap()))
    });
    answers.max()
}

fn copilot(installed: &Installed, call: Call<'_>) -> Option<Answer> {
    let (tool, input) = match call {
        Call::Run(line) => ("Bash".into(), json!({"command": line})),
        Call::Read(path) => ("Read".into(), json!({"path": whole(path)})),
        Call::Edit(path) => ("Edit".into(), json!({"path": whole(path)})),
        Call::Write(path) => ("Write".into(), json!({"path": whole(path)})),
        Call::Fetch(url) => ("WebFetch".into(), json!({"url": url})),
        Call::Server(server, tool) => (format!("{server}-{tool}"), json!({})),
    };
    let payload = json!({"cwd": "/home/me/project", "tool_name": tool, "tool_input": input});
    let hooks = installed.value(".github/hooks/taskflow.json");
    let hooks = list(&hooks["hooks"]["PreToolUse"]).iter().filter(is_native);
    let hooks =
        hooks.filter(|hook| finds(&format!("^({})$", hook["matcher"].as_str().unwrap()), &tool));
    let answers = hooks.filter_map(|hook| shell(&hook["bash"], &payload));
    answers.map(|answer| parse(&answer["permissionDecision"])).max()
}

/// The JSON that a hook prints, if any.
fn shell(command: &Value, payload: &Value) -> Option<Value> {
    let mut shell = Command::new("sh");
    shell.args(["-c", command.as_str().unwrap()]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = shell.stderr(Stdio::piped()).spawn().unwrap();
    // A hook need not read its input.
    let _ = child.stdin.take().unwrap().write_all(payload.to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    (!output.stdout.is_empty()).then(|| serde_json::from_slice(&output.stdout).unwrap())
}

fn cursor(installed: &Installed, call: Call<'_>) -> Option<Answer> {
    let (tool, line) = match call {
        Call::Run(line) => ("Shell".into(), Some(line)),
        Call::Read(_) => ("Read".into(), None),
        Call::Edit(_) | Call::Write(_) => ("Write".into(), None),
        Call::Fetch(_) => ("WebFetch".into(), None),
        Call::Server(_, tool) => (format!("MCP:{tool}"), None),
    };
    if let Call::Read(path) | Call::Edit(path) | Call::Write(path) = call
        && git_ignores(&installed.text(".cursorignore"), path)
    {
        return Some(Answer::Deny);
    }
    let hooks = installed.value(".cursor/hooks.json");
    let events = [("preToolUse", Some(tool.as_str())), ("beforeShellExecution", line)];
    let hooks = events.into_iter().flat_map(|(event, subject)| {
        list(&hooks["hooks"][event]).iter().filter(is_native).filter(move |hook| {
            subject.is_some_and(|text| hook["matcher"].as_str().is_none_or(|it| finds(it, text)))
        })
    });
    hooks.map(|hook| parse(&shell(&hook["command"], &json!({})).unwrap()["permission"])).max()
}

/// Ignore files have git's syntax, so git is the judge.
pub(super) fn git_ignores(lines: &str, path: &str) -> bool {
    if lines.is_empty() {
        return false;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(".gitignore"), lines).unwrap();
    [&["init"][..], &["check-ignore", path]].iter().all(|args| {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.args(*args).current_dir(folder.path()).output().unwrap().status.success()
    })
}

fn gemini(installed: &Installed, call: Call<'_>) -> Option<Answer> {
    let policies = installed.value(".gemini/policies/taskflow-a.toml");
    let one = |tool: &str, key: &str, value: &str| {
        let arguments = format!("{{\0\"{key}\":{}\0}}", json!(value));
        let matching = list(&policies["rule"]).iter().filter(|rule| {
            list(&rule["toolName"]).iter().any(|it| matches_wildcard(it.as_str().unwrap(), tool))
                && rule["argsPattern"].as_str().is_none_or(|regex| finds(regex, &arguments))
        });
        let first = matching.max_by_key(|rule| rule["priority"].as_u64());
        first.map_or(Answer::Unsaid, |rule| parse(&rule["decision"]))
    };
    match call {
        Call::Run(line) => commands(line).map(|it| one("run_shell_command", "command", it)).max(),
        Call::Read(path) => Some(one("read_file", "file_path", path)),
        Call::Edit(path) => Some(one("replace", "file_path", &whole(path))),
        Call::Write(path) => Some(one("write_file", "file_path", path)),
        Call::Fetch(url) => Some(one("web_fetch", "prompt", &format!("Read {url} for me."))),
        Call::Server(server, tool) => Some(one(&format!("mcp_{server}_{tool}"), "a", "")),
    }
}

fn opencode(installed: &Installed, call: Call<'_>) -> Option<Answer> {
    let (config, asks) =
        (installed.value("opencode.json"), installed.value(".opencode/taskflow.json"));
    let one = |tool: &str, input: &str| {
        let has = |tools: &Value| {
            let tools = tools.as_object().into_iter().flatten();
            tools.filter(|(pattern, _)| matches_wildcard(pattern, tool)).any(|(_, patterns)| {
                let listed = list(patterns).iter().filter_map(Value::as_str);
                let keys = patterns.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
                listed.chain(keys).any(|pattern| matches_wildcard(pattern, input))
            })
        };
        has(&config["permission"])
            .then_some(Answer::Deny)
            .or(has(&asks["ask"]).then_some(Answer::Ask))
    };
    match call {
        Call::Run(line) => commands(line).filter_map(|command| one("bash", command)).max(),
        Call::Read(path) => one("read", path),
        Call::Edit(path) | Call::Write(path) => one("edit", path),
        Call::Fetch(url) => one("webfetch", url),
        Call::Server(server, tool) => one(&format!("{server}_{tool}"), "*"),
    }
}
