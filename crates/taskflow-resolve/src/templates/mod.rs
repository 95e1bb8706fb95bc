//! Renders each definition that has `"template": true`. A template that reads `harness` is rendered
//! once for each harness.
//!
//! A template is rendered key by key after its file has been parsed, and the result is read as a
//! definition again. So a value can never change the structure around it.

mod context;
mod engine;
mod failure;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;
use minijinja::value::Value as TemplateValue;
use taskflow_schema::{
    Code, Config, Definition, DefinitionId, Definitions, Diagnostic, HarnessSet, Module,
    ModuleKind, Object, Origin, Value,
};

use self::engine::Engine;
pub use self::engine::map_template_texts;
use crate::entry::{EXTEND_INSTEAD, Entries, Entry, Layer, Template};

/// What templates are rendered with.
pub(crate) struct Settings<'a> {
    pub(crate) config: &'a Config,
    pub(crate) config_origin: &'a Origin,
    /// Each pack's defaults for the config's `vars`.
    pub(crate) defaults: Vec<(Layer, &'a Object)>,
    /// Whether a template whose variable has no value stays as it is written.
    pub(crate) leaves_vars_open: bool,
    /// The definitions that could not be read, and have been reported.
    pub(crate) unread: &'a IndexSet<DefinitionId>,
}

/// Replaces each template in `entries` with its rendered definition, and returns the problems.
pub(crate) fn render_all(entries: &mut Entries, settings: &Settings<'_>) -> Vec<Diagnostic> {
    let is_template = |index: &usize| readers_of(&entries[*index].definition).is_some();
    let indexes: Vec<_> = (0..entries.len()).filter(is_template).collect();
    let (mut problems, mut found_vars) = (Vec::new(), BTreeSet::new());
    let mut templates = Vec::new();
    if !indexes.is_empty() {
        let (mut engine, mut vars_by_layer) = (Engine::new(entries), HashMap::new());
        for index in indexes {
            let entry = &entries[index];
            let vars = vars_by_layer
                .entry(entry.layer.to_string())
                .or_insert_with(|| engine.log.object("vars", &settings.vars_for(&entry.layer)));
            let mut template = render(&mut engine, entry, vars, entries, &mut found_vars);
            if settings.leaves_vars_open {
                template.variants.retain(|(_, result)| !lacks_a_var(result));
            }
            problems.extend(template.problems(entry, entries, settings));
            templates.push((index, template));
        }
    }
    problems.extend(unused_vars(&templates, &found_vars, settings));

    for (index, template) in templates {
        let entry = &mut entries[index];
        entry.template = Some(Arc::new(template));
        if let Ok(rendered) = entry.read_by(settings.config.harnesses) {
            entry.definition = rendered.clone();
        }
    }
    problems
}

/// The harnesses that a definition is for, if it is a template.
fn readers_of(definition: &Definition) -> Option<HarnessSet> {
    match definition {
        Definition::Module(module) => module.template.then_some(module.target),
        Definition::Agent(agent) => agent.template.then_some(agent.command.target),
        Definition::Flow(_) => None,
    }
}

impl Settings<'_> {
    /// The `vars` for a template of `layer`. The config's values win, then the defaults of the
    /// template's own pack, then those of other packs.
    fn vars_for(&self, layer: &Layer) -> Object {
        let (own, others): (Vec<_>, Vec<_>) =
            self.defaults.iter().partition(|(pack, _)| pack == layer);
        let defaults = others.into_iter().chain(own).map(|(_, defaults)| *defaults);
        defaults.chain([&self.config.vars]).flat_map(Object::clone).collect()
    }
}

fn render(
    engine: &mut Engine,
    entry: &Entry,
    vars: &TemplateValue,
    entries: &Entries,
    found_vars: &mut BTreeSet<String>,
) -> Template {
    let written = entry.definition.clone();
    let (readers, keys) = (readers_of(&written).unwrap_or_default(), written.to_value());
    let mut template = Template { written, variants: Vec::new(), includes: IndexSet::new() };
    for harness in readers.iter() {
        let (mut keys, context) = (keys.clone(), engine.log.context(vars, harness));
        let outcome = engine.render(&mut keys, &context);
        let lookups = std::mem::take(&mut *engine.log.lock());
        let result = match outcome {
            Ok(()) => read_again(&keys, entry),
            Err(failure) => Err(failure::diagnose(&failure, entry, &lookups, entries)),
        };
        template.includes.extend(lookups.includes.iter().flat_map(|(_, name)| name.parse()));
        found_vars.extend(lookups.found);
        if !lookups.harness {
            template.variants.push((readers, result));
            break;
        }
        match template.variants.iter_mut().find(|(_, other)| *other == result) {
            Some((sharers, _)) => *sharers = *sharers | harness.into(),
            None => template.variants.push((harness.into(), result)),
        }
    }
    template
}

/// Reads the rendered `keys` of `entry` as a definition.
fn read_again(keys: &Value, entry: &Entry) -> Result<Definition, Diagnostic> {
    let mut read = Definitions::default();
    read.read_value(entry.definition.id().kind(), keys, entry.origin.clone());
    let Some((mut definition, _)) = read.found.pop() else {
        return Err(read.problems.into_iter().next().expect("what is not found has a problem"));
    };
    if let Definition::Module(Module { kind: ModuleKind::Skill(skill), .. }) = &mut definition
        && let Some(Module { kind: ModuleKind::Skill(written), .. }) = entry.module()
    {
        skill.files = written.files.clone();
    }
    Ok(definition)
}

fn lacks_a_var(result: &Result<Definition, Diagnostic>) -> bool {
    result.as_ref().is_err_and(|error| error.code == Code::MissingVar)
}

impl Template {
    /// The template's problems for the enabled harnesses. A missing variable in a pack's template
    /// is reported only when that template is used.
    fn problems(
        &self,
        entry: &Entry,
        entries: &Entries,
        settings: &Settings<'_>,
    ) -> Vec<Diagnostic> {
        let included = || self.includes.iter().map(|id| DefinitionId::from(id.clone()));
        if included().any(|id| settings.unread.contains(&id)) {
            return Vec::new();
        }
        let mut problems = Vec::new();
        let enabled = |readers: &HarnessSet| readers.overlaps(settings.config.harnesses);
        for (_, result) in self.variants.iter().filter(|(readers, _)| enabled(readers)) {
            match result {
                Err(_) if lacks_a_var(result) && entry.layer != Layer::Project => {}
                Err(error) => problems.push(error.clone()),
                Ok(rendered) if is_blank_section(rendered) => {}
                Ok(rendered) => problems.extend(rendered.problems(&entry.origin)),
            }
        }
        let reported = self.written.problems(&entry.origin);
        problems.retain(|problem| !reported.contains(problem));

        // A project may not override a module that a locked template includes, because that would
        // change the locked text.
        let overrides = included().filter_map(|id| entries.get(&id)).filter(|module| {
            entry.locked && module.layer == Layer::Project && module.replaces.is_some()
        });
        problems.extend(overrides.map(|module| {
            let [id, locked] = [module, entry].map(|entry| entry.definition.id());
            let message = format!("`{id}` cannot be overridden: the locked `{locked}` includes it");
            Diagnostic::error(Code::Locked, message)
                .at(module.origin.locate("id"))
                .help(EXTEND_INSTEAD)
        }));
        problems
    }
}

/// Whether `definition` is a section with no text. A template may render to that, since it can have
/// text for only some harnesses or projects.
fn is_blank_section(definition: &Definition) -> bool {
    let Definition::Module(Module { kind: ModuleKind::Section(section), .. }) = definition else {
        return false;
    };
    section.heading.iter().chain(&section.body).all(String::is_empty)
}

/// Warns of each of the config's `vars` that no template uses. A misspelt name would silently leave
/// a pack's default in force.
fn unused_vars(
    templates: &[(usize, Template)],
    found: &BTreeSet<String>,
    settings: &Settings<'_>,
) -> Vec<Diagnostic> {
    // A variable that was not looked up may be in a branch that was not taken, so search the text
    // too.
    let is_used = |name: &str| {
        let path = format!("vars.{name}");
        let mentions =
            |template: &Template| template.written.to_value().to_string().contains(&path);
        found.contains(&path) || templates.iter().any(|(_, template)| mentions(template))
    };
    let unused =
        settings.config.vars.keys().filter(|name| settings.unread.is_empty() && !is_used(name));
    let warnings = unused.map(|name| {
        let defaults = settings.defaults.iter().flat_map(|(_, defaults)| defaults.keys());
        let help = "Remove it, or give the definition that should use it `template: true`.";
        let message = format!("no template uses `vars.{}`", name.escape_debug());
        Diagnostic::warning(Code::UnusedVar, message)
            .at(settings.config_origin.locate_key(&format!("vars/{name}")))
            .help(taskflow_schema::did_you_mean(name, defaults, help))
    });
    warnings.collect()
}
