//! Lays out an agent's parts and its generated sections.

use taskflow_resolve::{Part, Registry, Route, Selection};
use taskflow_schema::{
    Agent, AgentId, Definition, DefinitionId, Diagnostic, FlowId, Include, KindRef, Module,
    ModuleId, ModuleKind, ProjectPath, Section,
};

use crate::role::{PromptWriter, Provenance, Role};
use crate::{Options, generated};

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
                let source = Provenance::listed(agent.id.clone());
                writer.section(None, agent.body.as_deref(), false, source);
            }
            Some(part) => write_part(&mut writer, registry, part, options)?,
            None => {}
        }
    }
    Ok(writer.finish())
}

/// The prompt of `agent` in a project that installs `selection`, and the flows that it serves.
///
/// An agent that is not installed is shown with every flow that has it. `options` gives the reader
/// and the form of includes; its `flows` are ignored.
pub fn project_prompt(
    registry: &Registry,
    selection: &Selection,
    agent: &Agent,
    options: &Options<'_>,
) -> Result<(Role, Vec<FlowId>), ComposeError> {
    let flows = selection.agents.get(&agent.id).cloned().unwrap_or_else(|| {
        let routes = registry.all_routes().filter(|routes| routes.route(&agent.id).is_some());
        routes.map(|routes| routes.flow().clone()).collect()
    });
    Ok((compose(registry, agent, &options.in_flows(&flows))?, flows))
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
    let (id, reason) = (&module.id, part.reason);
    let source = || Provenance { definition: id.clone().into(), reason, trail: part.trail.clone() };
    match module.kind.exhaustive() {
        KindRef::Section(Section { heading, body, continues, .. }) => {
            writer.section(heading.as_deref(), body.as_deref(), *continues, source());
        }
        KindRef::Include(Include { path, content, .. }) => match (content, options.inline) {
            (Some(text), files) if files.is_some() || options.inline_shipped => {
                writer.inlined(path, text, source());
            }
            (_, Some(files)) => {
                let missing =
                    || ComposeError::MissingInclude { module: id.clone(), path: path.clone() };
                writer.inlined(path, files.get(path).ok_or_else(missing)?, source());
            }
            (_, None) => writer.reference(path, source()),
        },
        KindRef::Bundle(_)
        | KindRef::Transition(_)
        | KindRef::Handover(_)
        | KindRef::McpServer(_)
        | KindRef::Permissions(_)
        | KindRef::Hook(_)
        | KindRef::Skill(_)
        | KindRef::Subagent(_) => {}
    }
    Ok(())
}
