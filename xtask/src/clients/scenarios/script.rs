//! A session of Claude Code in which the model may run only the commands that its prompt names.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::claude::{shell, typed};
use super::team::TASK;
use crate::clients::model::{Reply, SUBAGENT_MARK};
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

/// A placeholder of the prompts, and what it stands for.
pub(super) type Word<'a> = (&'a str, &'a str);

const USUAL_WORDS: [Word<'_>; 3] =
    [("SHORT TITLE", "Greet"), ("TASK", TASK), ("MESSAGE", "Work on the greeting")];

pub(super) struct Script<'a> {
    project: &'a Project<'a>,
    typed: String,
    /// Each agent that gets a turn, with the commands that its prompt must name.
    turns: Vec<(String, Vec<String>)>,
    replies: Vec<Reply>,
    /// Each call of the session's own model, and whether it is to fail.
    calls: Vec<(String, bool)>,
}

impl<'a> Script<'a> {
    /// A person types the command of `agent`.
    pub(super) fn typed(project: &'a Project<'a>, agent: &str, argument: &str) -> Self {
        let typed = format!("/{} {argument}", agent.replace('/', ":"));
        let turns = vec![(agent.to_owned(), Vec::new())];
        Self { project, typed, turns, replies: Vec::new(), calls: Vec::new() }
    }

    /// Runs `command`, which is spelt as in the prompt.
    pub(super) fn run(&mut self, command: &str) -> &mut Self {
        self.run_with(&[command], &[])
    }

    /// Runs the command made of `parts`, each spelt as in the prompt, with `words` filled in.
    pub(super) fn run_with(&mut self, parts: &[&str], words: &[Word<'_>]) -> &mut Self {
        let (_, named) = self.turns.last_mut().expect("a script starts with a turn");
        named.extend(parts.iter().map(ToString::to_string));
        let fill = |line: String, (word, value): &Word<'_>| line.replace(word, value);
        let line = words.iter().chain(&USUAL_WORDS).fold(parts.join(" "), fill);
        self.call(shell(&line), line)
    }

    /// The last call is to fail.
    pub(super) fn fails(&mut self) -> &mut Self {
        self.calls.last_mut().expect("there is a call").1 = true;
        self
    }

    pub(super) fn write(&mut self, path: &str, text: &str) -> &mut Self {
        let file = self.project.root.join(path);
        // Claude Code overwrites only a file that it has read.
        if file.exists() {
            self.call(Reply::call("Read", json!({"file_path": file})), format!("read {path}"));
        }
        let input = json!({"file_path": file, "content": text});
        self.call(Reply::call("Write", input), format!("write {path}"))
    }

    pub(super) fn store(&mut self, name: &str, text: &str) -> &mut Self {
        let file = format!(".taskflow/local/{TASK}-{name}.md");
        let words = [("NAME", name), ("FILE", file.as_str())];
        self.write(&file, text).run_with(&["taskflow task doc TASK NAME --set FILE"], &words)
    }

    /// The command with which the present agent moves the task to `status`.
    pub(super) fn advance_to(&self, status: &str) -> String {
        let (agent, _) = self.turns.last().expect("a script starts with a turn");
        format!("taskflow advance TASK --agent {agent} --to {status}")
    }

    /// Invokes the next agent.
    pub(super) fn hand_over(&mut self, agent: &str) -> &mut Self {
        let command = agent.replace('/', ":");
        let (_, named) = self.turns.last_mut().expect("a script starts with a turn");
        named.push(format!("/{command} TASK"));
        self.turns.push((agent.to_owned(), Vec::new()));
        self.call(Reply::call("Skill", json!({"skill": command, "args": TASK})), command)
    }

    /// Starts `subagent`, which reads the file at `path`.
    pub(super) fn delegate(&mut self, subagent: &str, path: &str) -> &mut Self {
        let (_, named) = self.turns.last_mut().expect("a script starts with a turn");
        named.push(subagent.to_owned());
        let job = json!({
            "subagent_type": subagent, "description": "Review", "run_in_background": false,
            "prompt": format!("{SUBAGENT_MARK} Review {path}."),
        });
        let read = Reply::call("Read", json!({"file_path": self.project.root.join(path)}));
        self.replies.push(read.by_subagent());
        self.call(Reply::call("Agent", job), subagent.to_owned())
    }

    /// Runs the session. Fails if a call goes otherwise, or is not in the prompt that was sent.
    pub(super) fn play(&self) -> Result<Transcript> {
        let tools = ["--allowedTools", "Bash", "Write", "Skill"];
        let run = typed(self.project, &self.typed, &tools, &self.replies)?;

        let own = run.events().filter(|event| event["parent_tool_use_id"].is_null());
        let blocks = own.filter_map(|event| event["message"]["content"].as_array().cloned());
        let results = blocks.flatten().filter(|block| block["type"] == "tool_result");
        let mut results = results.collect::<Vec<_>>().into_iter();
        for (call, is_to_fail) in &self.calls {
            let result = results.next().with_context(|| format!("`{call}` was not run"))?;
            let failed = result["is_error"] == true;
            let went = if failed { "failed" } else { "did not fail" };
            ensure!(failed == *is_to_fail, "`{call}` {went}: {}", result["content"]);
        }

        for (agent, commands) in &self.turns {
            let file = self.project.read(&format!(".claude/commands/{agent}.md"))?;
            let (_, prompt) = file.split_once("\n---\n").context("it has no frontmatter")?;
            run.sent(prompt.trim()).with_context(|| format!("the prompt of `{agent}`"))?;
            for command in commands {
                let is_named = prompt.contains(&format!("`{command}`"));
                ensure!(is_named, "the prompt of `{agent}` does not name `{command}`");
            }
        }
        Ok(run)
    }

    fn call(&mut self, reply: Reply, what: String) -> &mut Self {
        self.replies.push(reply);
        self.calls.push((what, false));
        self
    }
}
