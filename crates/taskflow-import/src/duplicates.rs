//! Merges or separates originals that a harness knows by the same name.

use std::collections::HashMap;

use taskflow_schema::{
    Code, Definition, HarnessSet, KindRef, ModuleKind, Object, Script, SourceFile, Value,
};

use crate::candidate::{Candidate, target_mut};
use crate::identity::{Namespace, identity};
use crate::layout::Dialect;
use crate::{LeftAlone, Obstacle};

/// Whether `definition` has the same content as `candidate`, apart from id, title and target. It
/// may have additional keys under `for` for other harnesses.
pub(crate) fn covers(definition: &Definition, candidate: &Candidate) -> bool {
    let is_translated = candidate.home.dialect == Dialect::Translated;
    let [mut one, mut other] = [definition.clone(), candidate.definition.clone()];
    let [ours, theirs] = [&mut one, &mut other]
        .map(|definition| definition.harness_keys_mut().map(std::mem::take).unwrap_or_default());
    theirs.iter().all(|(harness, keys)| ours.get(harness) == Some(keys))
        && normalized(one, is_translated) == normalized(other, is_translated)
}

/// Returns a form of the definition in which irrelevant differences are gone, for comparing.
/// `for_others` also leaves out what only Claude Code and Cursor would get.
fn normalized(mut plain: Definition, for_others: bool) -> impl PartialEq {
    target_mut(&mut plain).into_iter().for_each(|target| *target = HarnessSet::ALL);
    plain.harness_keys_mut().map(std::mem::take);
    let mut files = Vec::new();
    if let Definition::Agent(agent) = &mut plain {
        agent.command.name = agent.command_name().ok();
        if agent.command.globs == ["**"] {
            agent.command.globs.clear();
        }
        // Cursor's `alwaysApply` says when a rule applies, so it counts.
        agent.command.extra.retain(|key, _| !for_others || key == "alwaysApply");
    } else if let Definition::Module(module) = &mut plain {
        (module.kind, files) = normalized_kind(module.kind.exhaustive(), for_others)
            .unwrap_or_else(|| (module.kind.clone(), Vec::new()));
    }
    let mut keys =
        plain.to_value().map_text(&mut |text| text.replace("${env:", "${")).into_object();
    keys.retain(|key, _| key != "id" && key != "title");
    for text in ["body", "content"].into_iter().filter(|_| for_others) {
        if let Some(Value::String(text)) = keys.get_mut(text) {
            *text = text.trim().to_owned();
        }
    }
    (keys, files)
}

/// Returns `kind` without the details in which two copies may differ, and a skill's files. Returns
/// `None` if every detail counts.
fn normalized_kind(kind: KindRef<'_>, for_others: bool) -> Option<(ModuleKind, Vec<SourceFile>)> {
    let mut files = Vec::new();
    let plain = match kind {
        KindRef::McpServer(server) => {
            let mut server = server.clone();
            server.config = without_defaults(&server.config);
            ModuleKind::McpServer(server)
        }
        KindRef::Skill(skill) => {
            let mut skill = skill.clone();
            files = std::mem::take(&mut skill.files);
            skill.content = skill.content.replace("\r\n", "\n");
            ModuleKind::Skill(skill)
        }
        KindRef::Subagent(subagent) => {
            let mut subagent = for_others.then(|| subagent.clone())?;
            (subagent.model, subagent.background, subagent.file) = (None, None, None);
            subagent.extra.clear();
            subagent.tools.iter_mut().for_each(|tools| tools.sort());
            ModuleKind::Subagent(subagent)
        }
        KindRef::Hook(_)
        | KindRef::Permissions(_)
        | KindRef::Section(_)
        | KindRef::Include(_)
        | KindRef::Bundle(_)
        | KindRef::Transition(_)
        | KindRef::Handover(_) => return None,
    };
    Some((plain, files))
}

/// Merges candidates with the same name and meaning into the earlier one. Candidates with the same
/// name but different meanings are each limited to their own harness.
pub(crate) fn merge(candidates: &mut Vec<Candidate>, left: &mut Vec<LeftAlone>) {
    let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
    for later in std::mem::take(candidates) {
        let Some(key) = identity(&later.definition) else {
            candidates.push(later);
            continue;
        };
        let (namespace, group) = (key.0, by_name.entry(key).or_default());
        let mut earlier = group.iter().copied().filter(|_| !later.has_own_id).take(MAX_COMPARED);
        match earlier.find_map(|at| Some((at, relation(namespace, &candidates[at], &later)?))) {
            Some((at, Relation::Same)) => absorb(&mut candidates[at], later),
            Some((_, Relation::Repeats(reason))) => {
                left.push(later.left_alone(Obstacle::Duplicate, reason));
            }
            None => {
                group.push(candidates.len());
                candidates.push(later);
            }
        }
    }
    by_name.into_values().for_each(|group| keep_apart(candidates, &group));
    keep_ported_hooks_apart(candidates);
}

/// How many earlier candidates of the same name each one is compared with. Real projects have
/// fewer, and the limit keeps a huge number from taking quadratic time.
const MAX_COMPARED: usize = 16;

enum Relation {
    Same,
    /// The later one gets no definition, for this reason.
    Repeats(String),
}

/// Returns how `later` relates to the earlier `first`, or `None` if both are to be kept.
fn relation(namespace: Namespace, first: &Candidate, later: &Candidate) -> Option<Relation> {
    let (same_home, leader) = (first.home.harness == later.home.harness, &first.from.0);
    let is_translated = later.home.dialect == Dialect::Translated;
    let is_same = || {
        let [ours, theirs] =
            [first, later].map(|one| normalized(one.definition.clone(), is_translated));
        // A prompt that was not translated means something else in each harness.
        let is_comparable = namespace != Namespace::Command
            || !(first.is_harness_specific || later.is_harness_specific);
        let has_conflicting_keys = same_home && !covers(&first.definition, later);
        first.goes_on_install_list && is_comparable && !has_conflicting_keys && ours == theirs
    };
    let own_keys = |one: &Candidate| one.hook()?.harness_keys.get(later.home.harness).cloned();
    let reason = match namespace {
        // What insight-flow installed belongs to the definition that it came from.
        _ if first.has_own_id && same_home => return Some(Relation::Same),
        Namespace::Hook if same_home && own_keys(first) == own_keys(later) => {
            "it repeats an earlier hook".to_owned()
        }
        Namespace::Command | Namespace::Server if later.originals.is_empty() => format!(
            "it has the same name as `{leader}`, which will be installed for {} too",
            later.home.harness.title()
        ),
        _ if !is_same() => return None,
        Namespace::Skill | Namespace::Subagent if !is_translated => {
            format!("it is a copy of `{leader}`")
        }
        _ => return Some(Relation::Same),
    };
    Some(Relation::Repeats(reason))
}

/// Merges `later` into `first`, which becomes the definition of both candidates' originals.
fn absorb(first: &mut Candidate, mut later: Candidate) {
    first.source_harnesses = first.source_harnesses | later.source_harnesses;
    if first.has_limited_target()
        || (later.has_limited_target() && first.home.dialect != Dialect::Common)
    {
        first.limit_to_source();
    }
    if let Some((ours, theirs)) =
        first.definition.harness_keys_mut().zip(later.definition.harness_keys_mut())
    {
        theirs.iter().for_each(|(harness, keys)| ours.entry(harness).extend(keys.clone()));
    }
    first.originals.extend(later.originals);
    first.hooks.extend(later.hooks);
    first.movable.extend(later.movable);
    // Most warnings say what Claude Code would lack. They do not apply if `first` is Claude Code's
    // own original, or does not reach other harnesses.
    let keeps_warnings = first.home.dialect != Dialect::Common && !first.is_harness_specific;
    later.warnings.retain(|warning| keeps_warnings || warning.code == Code::DroppedComment);
    first.warnings.extend(later.warnings);
}

/// Limits to their own harnesses the hooks that run the same program at the same event. One is a
/// port of the other, and a harness that got both would run the program twice.
fn keep_ported_hooks_apart(candidates: &mut [Candidate]) {
    let mut by_program: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, candidate) in candidates.iter().enumerate() {
        let Some(hook) = candidate.hook().filter(|_| candidate.home.dialect != Dialect::Own) else {
            continue;
        };
        let script = hook.script.as_ref().map(Script::path);
        let stem = script.and_then(|path| path.as_path().file_stem().map(str::to_owned));
        let Some(program) = stem.or(hook.command.clone()) else { continue };
        by_program.entry((hook.event.clone(), program)).or_default().push(at);
    }
    by_program.into_values().for_each(|group| keep_apart(candidates, &group));
}

/// Keeps each candidate of `group` to its own harnesses, unless all came from the same.
fn keep_apart(candidates: &mut [Candidate], group: &[usize]) {
    let sources = |at: usize| candidates[at].source_harnesses;
    if group.windows(2).any(|pair| sources(pair[0]) != sources(pair[1])) {
        let reason = "another harness has a different version of it";
        group.iter().for_each(|at| _ = candidates[*at].limit_to_source_because(reason));
    }
}

/// Returns `config` without the keys that only spell out a default, so that two harnesses' entries
/// can be compared.
fn without_defaults(config: &Object) -> Object {
    let implied: &[&str] =
        if config.contains_key("url") { &["http", "streamable-http"] } else { &["stdio"] };
    let mut config = config.clone();
    config.retain(|key, value| match value {
        Value::String(transport) if key == "type" => !implied.contains(&transport.as_str()),
        Value::Array(items) if key == "args" => !items.is_empty(),
        Value::Object(members) if key == "env" || key == "headers" => !members.is_empty(),
        other => *other != Value::Null,
    });
    config
}
