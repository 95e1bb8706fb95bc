//! Finds a definition by what people type, with its kind or `custom:` left off.

use taskflow_schema::{
    Agent, Code, DefinitionId, DefinitionKind, Diagnostic, FlowId, Hint, Subcommand, hint,
    near_miss, quoted_list,
};

use crate::{Entry, Registry, Routes};

/// A name that fits no definition, or several.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LookupError {
    /// Nothing has this name.
    #[error(
        "there is no {} `{}`",
        .kind.map_or("module, agent or flow", DefinitionKind::as_str),
        .name.escape_debug()
    )]
    #[non_exhaustive]
    Unknown {
        /// What was asked for.
        name: String,
        /// The kind that it had to be.
        kind: Option<DefinitionKind>,
        /// A similar id, which may be what was meant.
        suggestion: Option<String>,
    },
    /// Several definitions fit.
    #[error("`{name}` could mean {}", quoted_list(.candidates, "or"))]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        name: String,
        /// The definitions that fit the name.
        candidates: Vec<DefinitionId>,
    },
    /// No flow was named, and several could be meant.
    #[error("several flows are installed")]
    #[non_exhaustive]
    WhichFlow {
        /// The installed flows.
        installed: Vec<FlowId>,
    },
    /// The definition has an error, or depends on one that has. Only the registry of a `Workspace`
    /// keeps such definitions.
    #[error(
        "`{id}` cannot be used until {} is fixed",
        if id == cause { "its file".to_owned() } else { format!("`{cause}`") }
    )]
    #[non_exhaustive]
    Broken {
        /// What was asked for.
        id: DefinitionId,
        /// The definition that has the error, or is missing.
        cause: DefinitionId,
    },
}

impl LookupError {
    /// The error with its stable code and a next step.
    pub fn diagnostic(&self) -> Diagnostic {
        let code = match self {
            Self::Unknown { .. } => Code::UnknownId,
            Self::Ambiguous { .. } | Self::WhichFlow { .. } => Code::AmbiguousId,
            Self::Broken { .. } => Code::BrokenDefinition,
        };
        Diagnostic::error(code, self.to_string()).help(self.help())
    }

    pub(crate) fn help(&self) -> Hint {
        match self {
            Self::Unknown { suggestion: Some(other), .. } => hint!["Did you mean `", other, "`?"],
            Self::Unknown { .. } => hint!["Run ", Subcommand::List, " to see what is defined."],
            Self::Ambiguous { .. } => hint!["Write one of these in full."],
            Self::WhichFlow { installed } => hint!["Name ", quoted_list(installed, "or"), "."],
            Self::Broken { .. } => hint!["Run ", Subcommand::Check, ", and fix what it reports."],
        }
    }
}

impl Registry {
    /// The one definition that `name` fits: `agent:custom:writer`, `custom:writer` or `writer`.
    pub fn find(&self, name: &str) -> Result<&Entry, LookupError> {
        self.find_kind(name, None)
    }

    /// The agent that `name` fits.
    pub fn find_agent(&self, name: &str) -> Result<&Agent, LookupError> {
        let entry = self.find_kind(name, Some(DefinitionKind::Agent))?;
        Ok(entry.agent().expect("only agents were searched"))
    }

    /// The moves and handovers of the flow that `name` fits.
    pub fn find_routes(&self, name: &str) -> Result<&Routes, LookupError> {
        let entry = self.find_kind(name, Some(DefinitionKind::Flow))?;
        Ok(self.routes(entry.definition.id().as_str()).expect("every flow has routes"))
    }

    /// Fails if the definition `id` has an error, or depends on a definition that has one.
    pub fn require_whole(&self, id: &DefinitionId) -> Result<(), LookupError> {
        match self.faults.get(id) {
            Some(cause) => Err(LookupError::Broken { id: id.clone(), cause: cause.clone() }),
            None => Ok(()),
        }
    }

    fn find_kind(&self, name: &str, kind: Option<DefinitionKind>) -> Result<&Entry, LookupError> {
        let (kind, id) = qualify(name, kind);
        let fitting: Vec<_> = candidates(id, kind).filter_map(|id| self.entry(&id)).collect();
        match fitting[..] {
            [] => {
                candidates(id, kind).try_for_each(|id| self.require_whole(&id))?;
                // Try `flow/NAME` last, so that a project's own `custom:quick` keeps its short
                // name.
                let shipped_flow = format!("flow/{id}");
                if let Some(entry) = candidates(&shipped_flow, kind).find_map(|id| self.entry(&id))
                {
                    return Ok(entry);
                }
                let ids =
                    self.entries.keys().filter(|id| kind.is_none_or(|kind| id.kind() == kind));
                let suggestion = near_miss(id, ids.map(DefinitionId::as_str)).map(str::to_owned);
                Err(LookupError::Unknown { name: id.to_owned(), kind, suggestion })
            }
            [only] => Ok(only),
            // Within one kind the exact id wins. Otherwise `custom:x` would make a built-in `x`
            // impossible to name.
            [exact, _] if kind.is_some() => Ok(exact),
            _ => {
                let candidates = fitting.iter().map(|entry| entry.definition.id()).collect();
                Err(LookupError::Ambiguous { name: name.to_owned(), candidates })
            }
        }
    }
}

/// Every id that `name` could stand for, exact ones first.
pub(crate) fn candidates(
    name: &str,
    kind: Option<DefinitionKind>,
) -> impl Iterator<Item = DefinitionId> {
    let (kind, id) = qualify(name, kind);
    let kinds =
        DefinitionKind::ALL.into_iter().filter(move |each| kind.is_none_or(|kind| kind == *each));
    [id.to_owned(), format!("custom:{id}")]
        .into_iter()
        .flat_map(move |id| kinds.clone().filter_map(move |kind| DefinitionId::new(kind, &id).ok()))
}

/// Takes the kind from a prefix of `name`, unless that contradicts `kind`.
fn qualify(name: &str, kind: Option<DefinitionKind>) -> (Option<DefinitionKind>, &str) {
    match DefinitionKind::split(name) {
        Some((prefix, id)) if kind.is_none_or(|kind| kind == prefix) => (Some(prefix), id),
        _ => (kind, name),
    }
}
