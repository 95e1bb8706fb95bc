//! Gives each candidate an id and a file that nothing else has.

use std::collections::{HashMap, HashSet};

use taskflow_resolve::{Layer, Registry};
use taskflow_schema::{Definition, DefinitionId, SourceFile, slug};

use crate::candidate::Candidate;
use crate::duplicates::covers;
use crate::identity::{Namespace, identity};
use crate::layout::Dialect;

pub(crate) fn assign(candidates: &mut [Candidate], registry: &Registry, present: &[SourceFile]) {
    let mut ids: HashSet<_> = registry.entries().map(|entry| entry.definition.id()).collect();
    let named = candidates.iter().filter(|candidate| candidate.has_own_id);
    ids.extend(named.map(|candidate| candidate.definition.id()));
    let names = present.iter().flat_map(|file| {
        file.path.folders().chain(file.path.as_str().rsplit_once('.').map(|(stem, _)| stem))
    });
    let mut places: HashSet<_> = names.map(str::to_lowercase).collect();
    let mut known: HashMap<_, Vec<_>> = HashMap::new();
    for entry in registry.entries().filter(|entry| entry.layer == Layer::Project) {
        known.entry(identity(&entry.definition)).or_default().push(&entry.definition);
    }

    // The last number given to each name, so that the search for a free one does not restart at 2.
    let mut numbers: HashMap<_, usize> = HashMap::new();

    for candidate in candidates {
        let is_this = |other: &&&Definition| match candidate.has_own_id {
            true => other.id() == candidate.definition.id(),
            // An original that stays the user's is found by every import. Match it by identity
            // alone, because its definition may have been edited since.
            false => candidate.originals.is_empty() || covers(other, candidate),
        };
        let key = identity(&candidate.definition);
        let own = registry.entry(&candidate.definition.id()).filter(|_| candidate.has_own_id);
        let own = own.filter(|entry| entry.layer == Layer::Project).map(|entry| &entry.definition);
        let earlier =
            own.or_else(|| key.as_ref().and(known.get(&key))?.iter().find(is_this).copied());
        if let Some(earlier) = earlier {
            (candidate.definition, candidate.exists) = (earlier.clone(), true);
            continue;
        }

        let base = if slug(&candidate.stem).is_empty() { "unnamed" } else { &candidate.stem };
        let word = match key.map(|(namespace, _)| namespace) {
            _ if candidate.home.dialect != Dialect::Common => Some(candidate.home.harness.as_str()),
            Some(Namespace::Hook | Namespace::Permissions) | None => None,
            Some(Namespace::Command) => Some("command"),
            Some(Namespace::Rule) => Some("rule"),
            Some(Namespace::Skill) => Some("skill"),
            Some(Namespace::Subagent) => Some("subagent"),
            Some(Namespace::Server) => Some("mcp-server"),
        };
        let number = numbers.entry((candidate.folder, slug(base))).or_insert(1);
        let numbered = std::iter::repeat_with(|| {
            *number += 1;
            format!("{base}-{number}")
        });
        let worded = word.map(|word| format!("{base}-{word}"));
        let mut stems = std::iter::once(base.to_owned()).chain(worded).chain(numbered);
        let free = stems.find_map(|stem| {
            let place = format!(".taskflow/{}/{stem}", candidate.folder).to_lowercase();
            let kind = candidate.definition.id().kind();
            let id = DefinitionId::new(kind, &format!("custom:{}", slug(&stem))).ok()?;
            let is_free = !places.contains(&place) && (candidate.has_own_id || !ids.contains(&id));
            is_free.then_some((stem, place, id))
        });
        let (stem, place, id) = free.expect("the numbers never run out");
        candidate.stem = stem;
        places.insert(place);
        if !candidate.has_own_id {
            ids.insert(id.clone());
            rename(&mut candidate.definition, id);
        }
    }
}

fn rename(definition: &mut Definition, id: DefinitionId) {
    match (definition, id) {
        (Definition::Module(module), DefinitionId::Module(id)) => module.id = id,
        (Definition::Agent(agent), DefinitionId::Agent(id)) => {
            agent.command.name = agent.command.name.take().filter(|name| *name != id.bare());
            agent.id = id;
        }
        _ => {}
    }
}
