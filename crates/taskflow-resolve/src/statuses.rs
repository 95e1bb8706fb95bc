//! Warns of misspelt statuses. A flow leaves out each move and handover whose status it lacks, so
//! one with a misspelt status would silently vanish from every prompt.

use indexmap::IndexSet;
use taskflow_schema::{Code, Diagnostic, Module, ModuleKind, StatusId, did_you_mean};

use crate::{Layer, Registry};

/// Warns of each status that a module names and no flow has. Only the project's own modules are
/// checked, because a pack's may be meant for flows that this project lacks.
pub(crate) fn check(registry: &Registry) -> Vec<Diagnostic> {
    let mut known = IndexSet::new();
    for routes in registry.all_routes() {
        known.extend(routes.statuses().map(|status| &status.id));
        known.extend(routes.states().map(|state| &state.id));
    }

    let mut warnings = Vec::new();
    for entry in registry.entries().filter(|entry| entry.layer == Layer::Project) {
        let Some(module) = entry.module() else { continue };
        for (pointer, status) in named(module).filter(|(_, status)| !known.contains(status)) {
            let message =
                format!("module `{}` names `{status}`, a status that no flow has", module.id);
            let help = did_you_mean(status.as_str(), &known, "Add it to a flow's `statuses`.");
            let warning = Diagnostic::warning(Code::UnknownStatus, message).help(help);
            warnings.push(warning.at(entry.origin.locate(&pointer)).about(module.id.clone()));
        }
    }
    warnings
}

/// The statuses that `module` names, each with its pointer.
fn named(module: &Module) -> impl Iterator<Item = (String, &StatusId)> {
    let (one, from) = match &module.kind {
        ModuleKind::Transition(step) => (Some(("sets", &step.sets)), &step.from[..]),
        ModuleKind::Handover(handover) => (handover.on.as_ref().map(|on| ("on", on)), &[][..]),
        _ => (None, &[][..]),
    };
    let from = from.iter().enumerate().map(|(index, status)| (format!("from/{index}"), status));
    one.map(|(key, status)| (key.to_owned(), status)).into_iter().chain(from)
}
