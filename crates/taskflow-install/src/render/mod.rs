//! Hands each chosen agent and artifact to the adapters of the harnesses that are to get it.

mod folders;
mod instructions;
mod prompts;
mod renderer;
mod skills;
mod templates;

use std::collections::HashSet;

use taskflow_compose::{Artifact, IncludedFiles, artifacts};
use taskflow_resolve::{Registry, Selection};
use taskflow_schema::{
    Agent, Code, Config, Diagnostic, Diagnostics, Harness, HarnessSet, Include, ModuleKind,
    Permissions,
};

use self::renderer::Renderer;
use crate::instruction_files::with_those_above;
use crate::paths::hiding_skill;
use crate::{Site, Wanted, hooks, inputs, permissions};

pub(crate) use self::folders::RuleFolders;

impl Wanted {
    /// The union of the config's items, for its harnesses.
    pub fn new(
        registry: &Registry,
        config: &Config,
        included: &IncludedFiles,
    ) -> Result<Self, Diagnostics> {
        Self::on_disk(registry, config, included, &Site::default())
    }

    /// Like [`new`](Self::new), for the place that `site` describes.
    pub fn on_disk(
        registry: &Registry,
        config: &Config,
        included: &IncludedFiles,
        site: &Site,
    ) -> Result<Self, Diagnostics> {
        let mut wanted = project(registry, config, included, site, None);
        wanted.place();
        wanted.finish()
    }
}

pub(crate) fn project(
    registry: &Registry,
    config: &Config,
    included: &IncludedFiles,
    site: &Site,
    plugin: Option<&str>,
) -> Wanted {
    let mut wanted = Wanted::empty(registry);
    let selection = registry.select(&registry.items(config)).unwrap_or_else(|error| {
        wanted.problems.push(error.diagnostic());
        Selection::default()
    });
    let mut artifacts = artifacts(registry, &selection, config.harnesses);

    (wanted.disk, wanted.harnesses) = (site.disk, config.harnesses);
    wanted.placement = site.placement.clone();
    wanted.disk.has_mcp_json |= wanted.placement.is_in_project()
        && artifacts.iter().any(|artifact| {
            matches!(artifact.module.kind, ModuleKind::McpServer(_))
                && artifact.reach.contains(Harness::Claude)
        });

    // One module may include the file that another ships.
    let mut included = included.clone();
    for artifact in &artifacts {
        if let ModuleKind::Include(Include { path, content: Some(text), .. }) =
            &artifact.module.kind
        {
            included.insert(path.clone(), text.clone());
        }
    }
    let inputs = inputs::collect(&artifacts, config);
    for Artifact { module, reach, .. } in &mut artifacts {
        *reach = site.placement.reach(&module.id.clone().into(), *reach);
    }
    let mut renderer = Renderer { registry, config, plugin, site, included, inputs, wanted };
    let agents = selection.agents.keys().filter_map(|id| registry.agent(id));
    let agents: Vec<_> = agents.filter(|agent| agent.command.install).collect();
    // Codex's limit for a folder's rule counts the rules of the folders above it.
    let depth = |agent: &&Agent| with_those_above(agent.command.folder.as_ref()).count();
    for level in 0..=agents.iter().map(depth).max().unwrap_or(0) {
        let at_level = agents.iter().filter(|agent| depth(agent) == level);
        at_level.for_each(|agent| renderer.agent(agent, &selection));
    }
    for artifact in &artifacts {
        if !renderer.is_only_inlined(artifact.module, &selection, &artifacts) {
            renderer.artifact(artifact);
        }
    }
    config.harnesses.iter().for_each(|harness| renderer.permissions(&artifacts, harness));
    let mut reported: HashSet<_> =
        renderer.wanted.problems.iter().map(|problem| problem.message.clone()).collect();
    artifacts.iter().for_each(|artifact| renderer.check_include(artifact.module, &mut reported));

    // A plugin's commands have other names, and its hooks would run beside a project's.
    if plugin.is_none() {
        let judged = permissions::list_for_gate(&mut renderer.config_output());
        let guard = artifacts.iter().find(|artifact| artifact.module.id == Permissions::GUARD);
        let followed = match selection.flows.is_empty() {
            true => guard.map_or(HarnessSet::NONE, |guard| guard.reach),
            false => config.harnesses,
        };
        hooks::gate::install(followed, judged, &mut renderer.config_output());
    }
    if !selection.flows.is_empty() {
        permissions::preapprove(config, &mut renderer.config_output());
    }
    let hidden = hidden_commands(&renderer.wanted);
    renderer.wanted.problems.extend(hidden);
    renderer.wanted.inputs = renderer.inputs.into_values().collect();
    renderer.wanted
}

/// In Claude Code a skill hides the command of the same name.
fn hidden_commands(wanted: &Wanted) -> Vec<Diagnostic> {
    let hidden = wanted.all().filter_map(|command| {
        let (name, path) = hiding_skill(&command.path)?;
        let skill = wanted.at(&path).next()?.describe();
        let problem = format!("is hidden in Claude Code by {skill}, which is `/{name}` too");
        let warning = command.warning(Code::IgnoredByHarness, "command/name", &problem);
        Some(warning.help("Give one of them another name."))
    });
    hidden.collect()
}
