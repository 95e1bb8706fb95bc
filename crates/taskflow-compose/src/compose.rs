//! Lays out an agent's parts and its generated sections.

use std::collections::BTreeMap;

use taskflow_resolve::{Part, Registry, Route};
use taskflow_schema::{
    Agent, AgentId, Definition, DefinitionId, Diagnostic, FlowId, Harness, HarnessSet, KindRef,
    Module, ModuleId, ModuleKind, ProjectPath,
};

use crate::generated;
use crate::role::{PromptWriter, Provenance, Role};

/// The text of each project file that an include refers to without having its own `content`.
pub type IncludedFiles = BTreeMap<ProjectPath, String>;

/// How to compose a prompt. The default is for Claude Code, outside any flow, with `@` lines
/// intact.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The flows that give the agent its moves and handovers. Empty means those of its own modules.
    pub flows: &'a [FlowId],
    /// The harnesses that will read the prompt.
    pub audience: HarnessSet,
    /// When set, each included file's text takes the place of its `@` line.
    pub inline: Option<&'a IncludedFiles>,
    /// Whether an include that has its own `content` is inlined even without `inline`.
    pub inline_shipped: bool,
    /// The Claude Code plugin whose name goes before each command and subagent.
    pub plugin: Option<&'a str>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            flows: &[],
            audience: Harness::Claude.into(),
            inline: None,
            inline_shipped: false,
            plugin: None,
        }
    }
}

impl<'a> Options<'a> {
    /// The same, with moves and handovers from `flows`.
    #[must_use]
    pub fn in_flows(self, flows: &'a [FlowId]) -> Self {
        Self { flows, ..self }
    }

    /// The same, for `audience`.
    #[must_use]
    pub fn read_by(self, audience: impl Into<HarnessSet>) -> Self {
        Self { audience: audience.into(), ..self }
    }

    /// The same, with includes inlined.
    #[must_use]
    pub fn inlining(self, files: &'a IncludedFiles) -> Self {
        Self { inline: Some(files), ..self }
    }
}

/// Why a prompt could not be composed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ComposeError {
    /// The agent does not belong to a flow that was asked for.
    #[error("agent `{agent}` is not in the flow `{flow}`")]
    #[non_exhaustive]
    NotInFlow {
        /// The agent.
        agent: AgentId,
        /// The flow.
        flow: FlowId,
    },
    /// An included file must be inlined, but its text is not available.
    #[error("module `{module}` includes `{path}`, which does not exist")]
    #[non_exhaustive]
    MissingInclude {
        /// The include.
        module: ModuleId,
        /// The file.
        path: ProjectPath,
    },
    /// A template cannot be rendered for the prompt's harness, for example because a variable has
    /// no value.
    #[error("{}", .0.message)]
    Template(Box<Diagnostic>),
}

/// Composes the prompt of `agent`.
pub fn compose(
    registry: &Registry,
    agent: &Agent,
    options: &Options<'_>,
) -> Result<Role, ComposeError> {
    let agent = match rendered(registry, agent.template.then(|| agent.id.clone()), options)? {
        Some(Definition::Agent(rendered)) => rendered,
        _ => agent,
    };
    let own_route;
    let routes: Vec<(Option<&FlowId>, &Route)> = if options.flows.is_empty() {
        own_route = registry.own_route(agent);
        vec![(None, &own_route)]
    } else {
        let routes = options.flows.iter().map(|flow| {
            let route = registry.routes(flow).and_then(|routes| routes.route(&agent.id));
            let absent = || ComposeError::NotInFlow { agent: agent.id.clone(), flow: flow.clone() };
            Ok((Some(flow), route.ok_or_else(absent)?))
        });
        routes.collect::<Result<_, _>>()?
    };

    let parts = registry.parts(agent, options.audience);
    let first =
        |test: fn(&ModuleKind) -> bool| parts.iter().position(|part| part.kind().is_some_and(test));
    let handover_at = first(|kind| matches!(kind, ModuleKind::Handover(_))).unwrap_or(parts.len());
    let advance_at = first(|kind| matches!(kind, ModuleKind::Transition(_))).unwrap_or(handover_at);
    let routing = [
        generated::advance(agent, &routes).map(|section| (advance_at, section)),
        generated::handover(registry, &routes, options).map(|section| (handover_at, section)),
    ];
    let subagents_at = routing.iter().flatten().map(|(at, _)| *at).min().unwrap_or(parts.len());
    let subagents =
        generated::subagents(registry, agent, options).map(|section| (subagents_at, section));
    let mut sections: Vec<_> = std::iter::once(subagents).chain(routing).flatten().collect();

    let mut writer = PromptWriter::default();
    for at in 0..=parts.len() {
        for (_, section) in sections.extract_if(.., |(place, _)| *place == at) {
            writer.generated(section.kind, &section.text, section.sources);
        }
        match parts.get(at) {
            Some(part) if part.module.is_none() => {
                writer.section(
                    None,
                    agent.body.as_deref(),
                    false,
                    Provenance::listed(agent.id.clone()),
                );
            }
            Some(part) => write_part(&mut writer, registry, part, options)?,
            None => {}
        }
    }
    Ok(writer.finish())
}

/// Composes the prompt of a subagent: its `content`, then its `modules`. Any other kind of module
/// gives an empty prompt.
pub fn compose_subagent(
    registry: &Registry,
    module: &Module,
    options: &Options<'_>,
) -> Result<Role, ComposeError> {
    let module = match rendered(registry, module.template.then(|| module.id.clone()), options)? {
        Some(Definition::Module(rendered)) => rendered,
        _ => module,
    };
    let mut writer = PromptWriter::default();
    if let ModuleKind::Subagent(subagent) = &module.kind {
        writer.section(None, Some(&subagent.content), false, Provenance::listed(module.id.clone()));
        for part in registry.subagent_parts(module, options.audience) {
            write_part(&mut writer, registry, &part, options)?;
        }
    }
    Ok(writer.finish())
}

/// The definition `template` as it is rendered for the prompt's harnesses, if `template` is given.
fn rendered<'r>(
    registry: &'r Registry,
    template: Option<impl Into<DefinitionId>>,
    options: &Options<'_>,
) -> Result<Option<&'r Definition>, ComposeError> {
    let entry = template.and_then(|id| registry.entry(&id.into()));
    let rendered = entry.map(|entry| entry.read_by(options.audience)).transpose();
    rendered.map_err(|error| ComposeError::Template(Box::new(error.clone())))
}

fn write_part(
    writer: &mut PromptWriter,
    registry: &Registry,
    part: &Part<'_>,
    options: &Options<'_>,
) -> Result<(), ComposeError> {
    let Some(module) = part.module else { return Ok(()) };
    // The part is rendered already. This call only returns the error if its template failed.
    rendered(registry, module.template.then(|| module.id.clone()), options)?;
    let source = || Provenance {
        definition: module.id.clone().into(),
        reason: part.reason,
        trail: part.trail.clone(),
    };
    match (module.kind.exhaustive(), options.inline) {
        (KindRef::Section(section), _) => {
            writer.section(
                section.heading.as_deref(),
                section.body.as_deref(),
                section.continues,
                source(),
            );
        }
        (KindRef::Include(include), None) => {
            match include.content.as_ref().filter(|_| options.inline_shipped) {
                Some(text) => writer.inlined(&include.path, text, source()),
                None => writer.reference(&include.path, source()),
            }
        }
        (KindRef::Include(include), Some(files)) => {
            let missing = || ComposeError::MissingInclude {
                module: module.id.clone(),
                path: include.path.clone(),
            };
            let text = include
                .content
                .as_ref()
                .or_else(|| files.get(&include.path))
                .ok_or_else(missing)?;
            writer.inlined(&include.path, text, source());
        }
        (
            KindRef::Bundle(_)
            | KindRef::Transition(_)
            | KindRef::Handover(_)
            | KindRef::McpServer(_)
            | KindRef::Permissions(_)
            | KindRef::Hook(_)
            | KindRef::Skill(_)
            | KindRef::Subagent(_),
            _,
        ) => {}
    }
    Ok(())
}
