//! The words with which a prompt tells its reader to start the next agent.

use indexmap::IndexMap;
use taskflow_schema::{Agent, CommandForm, FlowId, HandoverMode, Harness, PerHarness};

use crate::Options;

/// The words for invoking `agent` on a task, for every harness of the audience.
pub(crate) fn invocation(
    agent: &Agent,
    flow: Option<&FlowId>,
    mode: HandoverMode,
    options: &Options<'_>,
) -> String {
    let mut spellings: IndexMap<String, Vec<&str>> = IndexMap::new();
    for harness in options.audience.iter() {
        spellings
            .entry(invocation_in(agent, flow, harness, mode, options.plugin))
            .or_default()
            .push(harness.title());
    }
    let mut spellings = spellings.into_iter();
    let first = spellings.next().map(|(words, _)| words).unwrap_or_default();
    let others: Vec<_> = spellings
        .map(|(words, harnesses)| format!("in {}, {words}", harnesses.join(" or ")))
        .collect();
    if others.is_empty() { first } else { format!("{first} ({})", others.join("; ")) }
}

fn invocation_in(
    agent: &Agent,
    flow: Option<&FlowId>,
    harness: Harness,
    mode: HandoverMode,
    plugin: Option<&str>,
) -> String {
    let flow = flow.map(|flow| format!(" --flow {flow}")).unwrap_or_default();
    let printed =
        format!("the prompt that `taskflow compose {}{flow} --harness {harness}` prints", agent.id);
    let Some(mut command) = agent.invocation(harness) else {
        let is_skill = agent.command.form == CommandForm::Skill && agent.command.install;
        return match agent.command_name() {
            Ok(name) if is_skill && agent.command.target.contains(harness) => {
                format!("the skill `{}` for `TASK`", name.flat())
            }
            _ => format!("{printed}, for `TASK`"),
        };
    };
    if let Some(plugin) = plugin {
        command.insert_str(1, &format!("{plugin}:"));
    }
    // In Gemini CLI and OpenCode only a person can type a command, so the model is told to read the
    // command's file.
    let file = agent.command_name().ok().and_then(|name| {
        let files = PerHarness {
            claude: None,
            cursor: None,
            codex: None,
            gemini: Some(format!(".gemini/commands/{}.toml", name.nested())),
            copilot: None,
            opencode: Some(format!(".opencode/commands/{}.md", name.flat())),
        };
        files.of(harness)
    });
    match file.filter(|_| mode == HandoverMode::Auto) {
        Some(file) => format!("`{command} TASK` (read `{file}` and follow its prompt)"),
        None => format!("`{command} TASK`"),
    }
}
