//! Checks of one definition that involve several of its keys. The registry makes the checks between
//! definitions.

use std::collections::HashSet;
use std::num::NonZeroU32;

use crate::{
    Agent, AgentPart, Code, Command, CommandForm, Definition, Diagnostic, Flow, HandoverMode,
    Harness, HarnessKeys, HarnessSet, Hook, Include, Location, McpServer, Module, ModuleKind,
    Object, Origin, Permissions, ProjectPath, Value, near_miss, secrets,
};

/// The tools of Claude Code that permission rules commonly name. The list is incomplete, so it is
/// used only to catch misspellings.
const COMMON_TOOLS: [&str; 17] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "LS",
    "LSP",
    "MultiEdit",
    "NotebookEdit",
    "PowerShell",
    "Read",
    "Skill",
    "Task",
    "WebFetch",
    "WebSearch",
    "Write",
];

impl Definition {
    /// What is wrong with this definition, taken alone.
    pub fn problems(&self, origin: &Origin) -> Vec<Diagnostic> {
        let mut rules = Rules { definition: self, origin, problems: Vec::new() };
        match self {
            Self::Module(module) => rules.module(module),
            Self::Agent(agent) => rules.agent(agent),
            Self::Flow(flow) => rules.flow(flow),
        }
        rules.problems
    }
}

struct Rules<'a> {
    definition: &'a Definition,
    origin: &'a Origin,
    problems: Vec<Diagnostic>,
}

impl Rules<'_> {
    fn module(&mut self, module: &Module) {
        self.target("target", module.target);
        if let ModuleKind::Handover(handover) = &module.kind {
            self.limit("limit", handover.mode, handover.limit);
        }
        match &module.kind {
            ModuleKind::Section(section) => {
                let has =
                    |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
                if !has(&section.heading) && !has(&section.body) {
                    let help = "Write its text, or delete it.";
                    self.refuse("", "has neither a heading nor a body", help);
                }
                if section.heading.as_ref().is_some_and(|heading| heading.contains('\n')) {
                    let help = "Move the rest to `body`.";
                    self.refuse("heading", "has a heading of several lines", help);
                }
                self.warn_of_token("body", section.body.as_deref());
            }
            ModuleKind::Include(include) => self.include(include),
            ModuleKind::McpServer(server) => {
                self.server(server);
                self.harness_keys("for", &server.harness_keys, module.target);
            }
            ModuleKind::Hook(hook) => {
                self.hook(hook);
                self.harness_keys("for", &hook.harness_keys, module.target);
            }
            ModuleKind::Permissions(permissions) => {
                self.permissions(permissions);
                self.harness_keys("for", &permissions.harness_keys, module.target);
            }
            ModuleKind::Skill(skill) => self.warn_of_token("content", Some(&skill.content)),
            ModuleKind::Subagent(subagent) => {
                let own_keys = ["name", "description", "tools", "model", "readonly", "background"];
                self.extra("extra", &subagent.extra, &own_keys);
                self.harness_keys("for", &subagent.harness_keys, module.target);
                let extension = subagent.file.as_ref().map(|file| file.as_path().extension());
                if extension.is_some_and(|extension| extension != Some("md")) {
                    self.refuse("file", "has a `file` that is not Markdown", "End it with `.md`.");
                }
                self.warn_of_token("content", Some(&subagent.content));
            }
            ModuleKind::Bundle(bundle) if bundle.modules.is_empty() => {
                self.refuse("modules", "is an empty bundle", "List at least one module.");
            }
            ModuleKind::Transition(_) | ModuleKind::Handover(_)
                if module.target & HarnessSet::BOTH != HarnessSet::BOTH =>
            {
                let message =
                    format!("`target` has no effect on the {} `{}`", module.kind.name(), module.id);
                let help = "Remove it: moves and handovers are the same in every harness.";
                self.warn(Code::IgnoredTarget, self.origin.locate("target"), message, help);
            }
            _ => {}
        }
    }

    fn include(&mut self, include: &Include) {
        // Claude Code reads `#` as the start of a range of lines, even between quotes.
        if include.path.as_str().contains(['#', '"']) {
            let help = "Rename the file, without `#` or `\"`.";
            self.refuse("ref", "has a `ref` that an `@path` line cannot refer to", help);
        }
        self.warn_of_token("content", include.content.as_deref());
    }

    fn server(&mut self, server: &McpServer) {
        if server.name.trim().is_empty() || server.name.contains(char::is_control) {
            self.refuse("name", "has no usable server name", "Use letters, digits, `-` and `_`.");
        }
        self.warn_of_token("config", Some(&Value::from(server.config.clone()).to_string()));
    }

    fn hook(&mut self, hook: &Hook) {
        if hook.event.is_empty() || !hook.event.chars().all(|c| c.is_ascii_alphanumeric()) {
            let help = "Use Claude Code's name, such as `PreToolUse`.";
            self.refuse("event", "has no valid event", help);
        }
        let has_command = hook.command.as_ref().map(|command| !command.trim().is_empty());
        if hook.runs_command() && !has_command.unwrap_or(hook.script.is_some()) {
            self.refuse("command", "has nothing to run", "Give it a `command` or a `script`.");
        }
        if let Some(script) = &hook.script {
            if script.content.is_none() || script.file.is_some() {
                let help = "Give either `content`, or a `file` that lies beside the definition.";
                self.refuse("script", "needs exactly one source for its script", help);
            }
            self.warn_of_token("script", script.content.as_deref());
        }
        self.extra("extra", &hook.extra, &["command", "timeout"]);
        self.warn_of_token("command", hook.command.as_deref());
        if hook.windows.as_ref().is_some_and(|command| command.trim().is_empty()) {
            let help = "Write the command, or remove the key.";
            self.refuse("windows", "has a blank `windows`", help);
        }
        self.warn_of_token("windows", hook.windows.as_deref());
    }

    fn permissions(&mut self, permissions: &Permissions) {
        if *permissions == Permissions::default()
            && self.definition.id().as_str() != Permissions::GUARD
        {
            self.refuse("", "has no rule", "List one under `allow`, `ask` or `deny`.");
        }
        for (harness, keys) in permissions.harness_keys.iter() {
            if harness != Harness::Codex || !keys.contains_key("extends") {
                let help = r#"Permissions take only a Codex profile: `"codex": {"extends": ":workspace"}`."#;
                let problem = "has settings under `for` that no harness would read";
                self.refuse(&format!("for/{harness}"), problem, help);
            }
        }
        for (key, rules) in permissions.lists() {
            for (index, rule) in rules.iter().enumerate() {
                let (pointer, tool) = (format!("{key}/{index}"), rule.tool());
                let meant = near_miss(tool, COMMON_TOOLS).filter(|meant| *meant != tool);
                if let Some(meant) = meant.filter(|_| !tool.contains('*')) {
                    let problem = format!("names `{tool}`, which is not a tool of Claude Code");
                    self.refuse(&pointer, &problem, &format!("Did you mean `{meant}`?"));
                }
                self.warn_of_token(&pointer, Some(rule.as_str()));
            }
        }
    }

    fn harness_keys(&mut self, pointer: &str, keys: &HarnessKeys, target: HarnessSet) {
        for (harness, keys) in keys.iter() {
            let pointer = format!("{pointer}/{harness}");
            if !target.contains(harness) {
                let problem = format!("has keys for {}, which it does not target", harness.title());
                self.refuse(&pointer, &problem, "Remove them, or add the harness to `target`.");
            }
            self.warn_of_token(&pointer, Some(&Value::from(keys.clone()).to_string()));
        }
    }

    fn agent(&mut self, agent: &Agent) {
        let command = &agent.command;
        if agent.modules.is_empty() && agent.body.is_none() {
            self.refuse("modules", "has neither modules nor a body", "List its `modules`.");
        }
        if agent.body.is_none() && agent.modules.contains(&AgentPart::Body) {
            let help = "Write the body, or remove `self`.";
            self.refuse("modules", "lists `self` but has no body", help);
        }
        if command.form != CommandForm::Rule && !command.globs.is_empty() {
            self.refuse("command/globs", "has `globs` but is not a rule", "Set `as` to `rule`.");
        }
        let is_broken = |glob: &String| glob.trim().is_empty() || glob.contains(char::is_control);
        if command.globs.iter().any(is_broken) {
            let help = "Write each like `src/**/*.rs`.";
            self.refuse("command/globs", "has a blank or broken glob", help);
        }
        if let Some(folder) = &command.folder {
            self.folder(command, folder);
        }
        if agent.command_name().is_err() {
            let help = "Set a shorter `command.name`.";
            self.refuse("id", "has an id too long for a file name", help);
        }
        self.target("command/target", command.target);
        self.extra("command/extra", &command.extra, &[]);
        self.harness_keys("command/for", &command.harness_keys, command.target);
        self.warn_of_token("body", agent.body.as_deref());
    }

    fn folder(&mut self, command: &Command, folder: &ProjectPath) {
        if command.form != CommandForm::Rule {
            let help = "Set `as` to `rule`.";
            self.refuse("command/folder", "has a `folder` but is not a rule", help);
        }
        // A rule's `AGENTS.md` in `.taskflow` would be read as a definition, or as an edit to a
        // pack.
        if folder.as_str().split('/').any(|name| name.eq_ignore_ascii_case(".taskflow")) {
            let help = "Remove `folder`, and use `globs` instead.";
            self.refuse("command/folder", "has a `folder` inside `.taskflow`", help);
        }
        for glob in &command.globs {
            if glob.split(['/', '{', ',', '}']).any(|name| name == "..") {
                let help = "Write it without `..`, or remove `folder`.";
                self.refuse("command/globs", "has a glob that leaves its `folder`", help);
            } else if split_globs(glob).nth(1).is_some() {
                // Harnesses split a glob at such a comma, so the second half would apply in every
                // folder.
                let help = "Write them as a list.";
                self.refuse("command/globs", "has several globs in one string", help);
            } else if glob.strip_prefix(folder.as_str()).is_some_and(|rest| rest.starts_with('/')) {
                let rule = self.definition.id().subject();
                let message = format!("{rule} has a glob that means `{folder}/{glob}`");
                let help = "Globs start in the rule's `folder`, so leave that out of them.";
                self.warn(Code::RepeatedFolder, self.origin.locate("command/globs"), message, help);
            }
        }
    }

    fn flow(&mut self, flow: &Flow) {
        self.unique("agents", flow.agents.iter().map(|agent| agent.as_str()));
        self.unique("statuses", flow.statuses.iter().map(|status| status.id.as_str()));
        self.unique("states", flow.states.iter().map(|state| state.id.as_str()));
        for (index, edge) in flow.edges.iter().enumerate() {
            if let Some(handover) = &edge.handover {
                self.limit(&format!("flow/{index}/handover/limit"), handover.mode, handover.limit);
            }
        }
    }

    fn limit(&mut self, pointer: &str, mode: HandoverMode, limit: Option<NonZeroU32>) {
        if limit.is_some() && mode != HandoverMode::Auto {
            let help = "Set `mode` to `auto`, or remove `limit`: a gated handover always waits.";
            self.refuse(pointer, "has a `limit` on a gated handover", help);
        }
    }

    fn target(&mut self, pointer: &str, target: HarnessSet) {
        if target == HarnessSet::NONE {
            self.refuse(pointer, "targets no harness", "Name one, or remove `target` to mean all.");
        }
    }

    fn unique<'a>(&mut self, pointer: &str, names: impl Iterator<Item = &'a str>) {
        let mut seen = HashSet::new();
        for (index, name) in names.enumerate().filter(|(_, name)| !seen.insert(*name)) {
            let problem = format!("lists `{name}` twice");
            self.refuse(&format!("{pointer}/{index}"), &problem, "Keep one.");
        }
    }

    /// Refuses each of `own_keys` under `extra`, since the definition has a key of its own for it.
    fn extra(&mut self, pointer: &str, extra: &Object, own_keys: &[&str]) {
        for key in own_keys.iter().filter(|key| extra.contains_key(**key)) {
            let problem = format!("has `{key}` under `extra`");
            self.refuse(&format!("{pointer}/{key}"), &problem, "Move it up, beside `extra`.");
        }
        self.warn_of_token(pointer, Some(&Value::Object(extra.clone()).to_string()));
    }

    /// Warns if `text` holds what looks like an access token.
    fn warn_of_token(&mut self, pointer: &str, text: Option<&str>) {
        let Some(token) = text.and_then(|text| Some(&text[secrets::find_token(text)?])) else {
            return;
        };
        let message =
            format!("{} holds what looks like a literal token", self.definition.id().subject());
        let help =
            "Take it out. In an MCP config or a hook, `${NAME}` reads it from the environment.";
        self.warn(Code::LiteralSecret, self.origin.locate_token(pointer, token), message, help);
    }

    fn warn(&mut self, code: Code, at: Option<Location>, message: String, help: &str) {
        let warning = Diagnostic::warning(code, message).about(self.definition.id());
        self.problems.push(warning.at(at).help(help));
    }

    fn refuse(&mut self, pointer: &str, problem: &str, help: &str) {
        let message = format!("{} {problem}", self.definition.id().subject());
        let error = Diagnostic::error(Code::InvalidDefinition, message);
        self.problems.push(error.at(self.origin.locate(pointer)).help(help));
    }
}

/// Splits `text` at its commas. A comma inside braces, as in `*.{ts,tsx}`, is part of its glob.
pub fn split_globs(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    })
}
