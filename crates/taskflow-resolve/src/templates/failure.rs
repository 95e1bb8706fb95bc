//! Turns minijinja's errors into diagnostics at the user's own line.

use indexmap::IndexSet;
use minijinja::{Error, ErrorKind};
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Hint, Location, ModuleKind, SKILL_FILE, SKILL_SIDECAR, Source,
    did_you_mean, hint,
};

use super::context::Lookups;
use super::engine::{Failure, OWN_TEXT, text_of};
use crate::entry::{Entries, Entry};
use crate::graph::{cycles, graph};

const USE_RAW: &str = "Put literal text between `{% raw %}` and `{% endraw %}`.";

pub(super) fn diagnose(
    failure: &Failure,
    owner: &Entry,
    lookups: &Lookups,
    entries: &Entries,
) -> Diagnostic {
    // minijinja wraps an error in an included text once for each `include`. Take the innermost.
    let causes = std::iter::successors(Some(&failure.error), |error| {
        std::error::Error::source(*error)?.downcast_ref::<Error>()
    });
    let error = causes.last().unwrap_or(&failure.error);
    let included = error.name().and_then(|name| module_called(name, entries));
    let (entry, pointer, text) = match included {
        Some(entry) => (entry, "body", entry.module().and_then(text_of).unwrap_or_default()),
        None => (owner, failure.pointer.as_str(), failure.text.clone()),
    };
    let earlier_lines = text.split_inclusive('\n').take(error.line().unwrap_or(1) - 1);
    let line_start: usize = earlier_lines.map(str::len).sum();
    let line = text[line_start..].lines().next().unwrap_or_default();
    let (code, problem, help) = describe(error, line, owner, lookups, entries);

    let within = match error.line() {
        Some(line) if pointer.starts_with("script") => format!(", in line {line} of its script"),
        _ => String::new(),
    };
    let message = format!("{} {problem}{within}", entry.definition.id().subject());
    let offset = line_start + line.find(['{']).unwrap_or(0);
    Diagnostic::error(code, message).at(locate(entry, pointer, &text, offset)).help(help)
}

/// Returns the diagnostic code, the problem and the help for `error`, which occurred in `line`.
fn describe(
    error: &Error,
    line: &str,
    owner: &Entry,
    lookups: &Lookups,
    entries: &Entries,
) -> (Code, String, Hint) {
    if let Some(cycle) = include_cycle(owner, lookups) {
        let problem = format!("includes itself: {}", cycle.join(" -> "));
        return (Code::IncludeCycle, problem, "Remove one of these includes.".into());
    }
    let last_name = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
    let is_in_line = |path: &str| line.contains(&last_name(path)) || line.contains('[');
    let missed = lookups.missed.as_ref().filter(|(path, _)| is_in_line(path));
    let mut included = lookups.includes.iter().map(|(_, name)| name);
    let has_text = |name: &str| module_called(name, entries)?.module().and_then(text_of);
    match (error.kind(), missed) {
        (ErrorKind::UndefinedError, Some((path, beside))) => {
            let give = "Give it a value under `vars` in `.taskflow/config.json`.";
            let problem = format!("uses `{}`, which has no value", path.escape_debug());
            (Code::MissingVar, problem, did_you_mean(path, beside, give).into())
        }
        (ErrorKind::UndefinedError, None) => (
            Code::Template,
            "uses a name that is not defined".to_owned(),
            hint!["A template sees `vars.NAME` and `harness`. ", USE_RAW],
        ),
        (ErrorKind::TemplateNotFound, _)
            if let Some(name) = included.find(|name| has_text(name).is_none()) =>
        {
            bad_include(name, entries)
        }
        (ErrorKind::OutOfFuel, _) => (
            Code::Limit,
            "does more work, or writes more text, than a template may".to_owned(),
            "Shorten its loops, or split it into several definitions.".into(),
        ),
        (kind, _) => (
            Code::Template,
            format!("cannot be rendered: {}", error.detail().map_or(kind.to_string(), Into::into)),
            hint!["Correct the template. ", USE_RAW],
        ),
    }
}

fn bad_include(name: &str, entries: &Entries) -> (Code, String, Hint) {
    if module_called(name, entries).is_some() {
        let help = "Include a section, or an include that has `content`. List any other module \
                    under `modules`.";
        return (Code::WrongKind, format!("includes `{name}`, which holds no text"), help.into());
    }
    let modules = entries.values().filter_map(Entry::module).map(|module| module.id.as_str());
    let define = "Name a module by its whole id, such as `custom:style`. A template reads no file.";
    let problem = format!("includes the unknown module `{}`", name.escape_debug());
    (Code::UnknownId, problem, did_you_mean(name, modules, define).into())
}

fn include_cycle(owner: &Entry, lookups: &Lookups) -> Option<Vec<String>> {
    let (mut names, mut edges) = (IndexSet::new(), Vec::new());
    let owner = owner.definition.id();
    for (parent, name) in &lookups.includes {
        let parent = match &owner {
            DefinitionId::Module(id) if parent == OWN_TEXT => id.as_str(),
            _ => parent,
        };
        edges.push((names.insert_full(parent).0, names.insert_full(name.as_str()).0));
    }
    let cycles = cycles(&graph(names.len(), &mut edges.into_iter()));
    Some(cycles.first()?.iter().map(|node| names[node.index()].to_owned()).collect())
}

fn module_called<'a>(name: &str, entries: &'a Entries) -> Option<&'a Entry> {
    entries.get(&DefinitionId::Module(name.parse().ok()?))
}

fn locate(entry: &Entry, pointer: &str, text: &str, offset: usize) -> Option<Location> {
    // A skill's origin is the file with its keys, but its text is in the `SKILL.md` beside that
    // file.
    let folder = entry.origin.file().and_then(|file| file.strip_suffix(SKILL_SIDECAR));
    match (folder, entry.module().map(|module| &module.kind)) {
        (Some(folder), Some(ModuleKind::Skill(skill))) if pointer == "content" => {
            let source = Source::new(format!("{folder}{SKILL_FILE}"), skill.content.as_str());
            source.origin().locate_within(pointer, text, offset)
        }
        _ => entry.origin.locate_within(pointer, text, offset),
    }
}
