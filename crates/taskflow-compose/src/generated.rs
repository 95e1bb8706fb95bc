//! The three sections that taskflow writes itself.

use indexmap::IndexMap;
use taskflow_resolve::{Declaration, Move, Next, Registry, Route};
use taskflow_schema::{
    Agent, BranchStage, CommandForm, Evidence, FlowId, HandoverMode, Harness, ModuleKind,
    PerHarness, quoted_list,
};

use crate::Options;
use crate::role::{BlockKind, Provenance};

pub(crate) struct Generated {
    pub(crate) kind: BlockKind,
    pub(crate) text: String,
    pub(crate) sources: Vec<Provenance>,
}

/// An agent's route in each of its flows, or its own route.
type RoutesByFlow<'a> = [(Option<&'a FlowId>, &'a Route)];

pub(crate) fn subagents(
    registry: &Registry,
    agent: &Agent,
    options: &Options<'_>,
) -> Option<Generated> {
    let prefix = options.plugin.map(|plugin| format!("{plugin}:")).unwrap_or_default();
    let parts = registry.expand(&agent.subagents, options.audience);
    let lines = parts.iter().filter_map(|part| {
        let module = part.module?;
        let ModuleKind::Subagent(subagent) = &module.kind else { return None };
        let purpose = one_line(module.description.as_ref().unwrap_or(&module.title));
        let line = format!("`{prefix}{}`: {purpose}", subagent.name);
        Some((line, Provenance::listed(module.id.clone())))
    });
    let lead = "## Subagents\n\nDelegate to these by name. They do not see this conversation, so \
                brief them fully.";
    section(BlockKind::Subagents, lead, lines.collect())
}

pub(crate) fn advance(agent: &Agent, routes: &RoutesByFlow<'_>) -> Option<Generated> {
    let line = |step: &Move| {
        let from = match step.from[..] {
            [] => "any status that is not terminal".to_owned(),
            _ => quoted_list(&step.from, "or"),
        };
        if step.needs.needs_landing() {
            // `land` runs the checks itself, and says if it needs an approval.
            let mut documents = Evidence::default();
            documents.docs.clone_from(&step.needs.docs);
            let needs = evidence(&documents);
            return format!(
                "from {from}: `taskflow land TASK`, which makes the move to `{}`{needs}",
                step.to
            );
        }
        let needs = evidence(&step.needs);
        format!("from {from}: `taskflow advance TASK --agent {} --to {}`{needs}", agent.id, step.to)
    };
    let lines = merge(routes, |_, route| {
        route.moves.iter().map(|step| (line(step), &step.declared)).collect()
    });
    let which = if lines.len() > 1 { "the one that matches your outcome" } else { "this" };
    let lead = format!(
        "## Advance the flow\n\nWhen your work is done, run {which}. `TASK` is the task's id."
    );
    section(BlockKind::Advance, &lead, lines)
}

/// The clause of a move's line that names the commands to run first. Empty if no evidence is
/// needed.
fn evidence(needs: &Evidence) -> String {
    let checks =
        needs.checks.iter().map(|check| format!("`taskflow verify TASK {check}` has passed"));
    let stored = |doc| format!("you have run `taskflow task doc TASK {doc} --set FILE`");
    let branch = needs.branch.map(|stage| match stage {
        BranchStage::Committed => {
            "the work is committed after `taskflow task start TASK --branch`"
        }
        _ => "the work is committed after `taskflow task start TASK --branch`, and pushed with `taskflow task push TASK`",
    });
    let approval = needs.approval.then_some("a person has run `taskflow approve TASK`");
    let of_code = branch.into_iter().chain(approval).map(str::to_owned);
    let conditions: Vec<_> = checks.chain(needs.docs.iter().map(stored)).chain(of_code).collect();
    match conditions[..] {
        [] => String::new(),
        _ => format!(", once {}", conditions.join(", and ")),
    }
}

pub(crate) fn handover(
    registry: &Registry,
    routes: &RoutesByFlow<'_>,
    options: &Options<'_>,
) -> Option<Generated> {
    let line = |flow: Option<&FlowId>, next: &Next| {
        let has_next = |flow: &&FlowId| {
            registry.routes(flow).is_some_and(|routes| routes.route(&next.to).is_some())
        };
        let flow = flow.filter(has_next);
        let on =
            next.on.as_ref().map_or("on any status".to_owned(), |status| format!("on `{status}`"));
        let when: String = next.when.iter().map(|it| format!(" — when {}", one_line(it))).collect();
        let command = registry.agent(&next.to).map(|it| invocation(it, flow, next.mode, options));
        let command = command.unwrap_or_default();
        let action = match next.mode {
            HandoverMode::Auto => {
                format!("invoke {command} now. That grants no permission or consent")
            }
            _ => format!("stop, and get a person's explicit go-ahead before invoking {command}"),
        };
        let limit = next.limit.map(|limit| {
            format!(
                " After {limit} such handovers it is gated: `advance` then tells you to stop, \
                 until a person runs `taskflow approve TASK`."
            )
        });
        let limit = limit.unwrap_or_default();
        format!("{on} ({}), hand over to `{}`{when}: {action}.{limit}", next.mode, next.to)
    };
    let lines = merge(routes, |flow, route| {
        route.handovers.iter().map(|next| (line(flow, next), &next.declared)).collect()
    });
    let pick =
        "## Handover\n\nPick the one that matches your outcome. If none does, stop and report.";
    section(BlockKind::Handover, if lines.len() == 1 { "## Handover" } else { pick }, lines)
}

/// The lines of all `routes`, without duplicates. A line that applies in only some of the flows
/// names those flows.
fn merge<'a>(
    routes: &RoutesByFlow<'a>,
    lines_of: impl Fn(Option<&FlowId>, &'a Route) -> Vec<(String, &'a Declaration)>,
) -> Vec<(String, Provenance)> {
    let mut merged: IndexMap<String, (Vec<Option<&FlowId>>, Provenance)> = IndexMap::new();
    for (flow, route) in routes {
        for (line, declared) in lines_of(*flow, route) {
            let (flows, _) = merged.entry(line).or_insert_with(|| (Vec::new(), declared.into()));
            if !flows.contains(flow) {
                flows.push(*flow);
            }
        }
    }
    let lines = merged.into_iter().map(|(mut line, (flows, source))| {
        if flows.len() < routes.len() {
            line = format!("in the flow {}, {line}", quoted_list(flows.iter().flatten(), "or"));
        }
        line[..1].make_ascii_uppercase();
        (line, source)
    });
    lines.collect()
}

fn section(kind: BlockKind, lead: &str, lines: Vec<(String, Provenance)>) -> Option<Generated> {
    let (lines, sources): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
    let text = || format!("{lead}\n\n- {}", lines.join("\n- "));
    (!lines.is_empty()).then(|| Generated { kind, text: text(), sources })
}

/// Joins `text` into one line. A line break in a user's text would end the list item, or start a
/// heading.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The words for invoking `agent` on a task, for every harness of the audience.
fn invocation(
    agent: &Agent,
    flow: Option<&FlowId>,
    mode: HandoverMode,
    options: &Options<'_>,
) -> String {
    let mut spellings: IndexMap<String, Vec<&str>> = IndexMap::new();
    for harness in options.audience.iter() {
        let words = invocation_in(agent, flow, harness, mode, options.plugin);
        spellings.entry(words).or_default().push(harness.title());
    }
    let mut spellings = spellings.into_iter();
    let first = spellings.next().map(|(words, _)| words).unwrap_or_default();
    let others = spellings.map(|(words, titles)| format!("in {}, {words}", titles.join(" or ")));
    let others: Vec<_> = others.collect();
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
