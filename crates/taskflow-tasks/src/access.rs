//! Whether an agent that someone starts by its command may take a task.

use taskflow_schema::AgentId;

use crate::error::TaskError;
use crate::tasks::Tasks;

/// What stands between an agent and a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Nothing: the task was handed to the agent, and any gate is open.
    HandedOver,
    /// A closed gate.
    Gated,
    /// The task was not handed to the agent.
    NotHandedOver,
    /// There is no such task, or it cannot move.
    NoTask,
}

impl Tasks<'_> {
    /// The agent of an installed flow that `command` starts.
    pub fn agent_started_by(&self, command: &str) -> Result<Option<AgentId>, TaskError> {
        let registry = self.rules.registry;
        let selection = registry.select(&registry.items(self.rules.config))?;
        let mut agents = selection
            .agents
            .into_iter()
            .filter(|(_, flows)| !flows.is_empty())
            .map(|(agent, _)| agent);
        Ok(agents.find(|agent| {
            let name = registry.agent(agent).and_then(|agent| agent.command_name().ok());
            name.is_some_and(|name| {
                [name.as_str(), &name.flat()].iter().any(|name| name.eq_ignore_ascii_case(command))
            })
        }))
    }

    /// What stands between `agent` and the task `id`.
    pub fn access(&self, agent: &AgentId, id: &str) -> Access {
        let found = self.store().lookup(id).ok().flatten();
        let history = found.map(|found| found.history).filter(|history| !history.is_cancelled());
        match history.as_ref().and_then(|history| self.rules.standing(history).ok()) {
            None => Access::NoTask,
            Some(standing) if standing.awaits_gate(agent) => Access::Gated,
            Some(standing) if standing.turn_of(agent).is_some_and(|turn| turn.from.is_some()) => {
                Access::HandedOver
            }
            Some(_) => Access::NotHandedOver,
        }
    }
}
