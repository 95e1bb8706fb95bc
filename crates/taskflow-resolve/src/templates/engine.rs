//! Runs minijinja over the texts of one definition, within a budget.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Value as TemplateValue;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};
use taskflow_schema::{
    HarnessSet, LenientMarkdown, LenientReading, Markdown, Module, ModuleKind, Source, Value,
    limits, with_lf,
};

use super::context::Log;
use crate::entry::{Entries, Entry};

/// The work that one definition may do for one harness. A unit is an instruction, or 64 bytes.
const FUEL: u64 = 250_000;

/// minijinja counts ten for each `include`, so this allows about twenty in a chain.
const RECURSION_LIMIT: usize = 200;

/// The keys that are never rendered, because they hold a name or a path.
const NAMING_KEYS: [&str; 7] = ["title", "name", "ref", "file", "folder", "event", "inputs"];

/// The nested objects whose keys taskflow defines, so that `NAMING_KEYS` applies in them. The keys
/// of any other object belong to a harness.
const NESTING_KEYS: [&str; 2] = ["/command", "/script"];

pub(super) struct Engine {
    environment: Arc<Environment<'static>>,
    pub(super) log: Log,
}

/// A text that could not be rendered.
pub(super) struct Failure {
    pub(super) error: Error,
    /// The key that holds the text, such as `command/extra/model`.
    pub(super) pointer: String,
    pub(super) text: String,
}

impl Engine {
    /// An engine whose templates can include the text modules among `entries`.
    pub(super) fn new(entries: &Entries) -> Self {
        let modules = entries.values().filter_map(Entry::module);
        let texts =
            modules.filter_map(|module| Some((module.id.to_string(), as_template(module)?)));
        let texts: HashMap<_, _> = texts.collect();
        let (mut environment, log) = (Environment::new(), Log::default());
        environment.set_loader(move |name| Ok(texts.get(name).cloned()));
        let includes = log.clone();
        environment.set_path_join_callback(move |name, parent| {
            includes.lock().includes.insert((parent.to_owned(), name.to_owned()));
            Cow::Borrowed(name)
        });
        let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
        environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_recursion_limit(RECURSION_LIMIT);
        environment.set_debug(false);
        environment.remove_global("debug");
        // A namespace can be made to hold itself, and printing that overflows any stack.
        environment.remove_global("namespace");
        environment.add_filter("quote", |text: String| {
            let word = shlex::try_quote(&text).map(Cow::into_owned);
            word.map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()))
        });
        Self { environment: Arc::new(environment), log }
    }

    /// Renders each text among a definition's `keys`, in place.
    pub(super) fn render(
        &mut self,
        keys: &mut Value,
        context: &TemplateValue,
    ) -> Result<(), Box<Failure>> {
        Arc::make_mut(&mut self.environment).set_fuel(Some(FUEL));
        let is_skill = keys.get("kind").and_then(Value::as_str) == Some("skill");
        each_text(keys, "", &mut |pointer, text| match pointer {
            "content" if is_skill => {
                // As a skill that is no template does, it keeps the line ends that it was saved with.
                let has_crlf =
                    text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
                let file = self.skill(text, context)?;
                Ok(if has_crlf { with_lf(&file).replace('\n', "\r\n") } else { file })
            }
            _ => self.text(pointer, text, context),
        })
    }

    /// Renders a `SKILL.md`. Its frontmatter is parsed, rendered value by value and written again,
    /// so that a rendered value cannot change the YAML's structure.
    fn skill(&mut self, file: &str, context: &TemplateValue) -> Result<String, Box<Failure>> {
        let source = Source::new("", Source::new("", file).text_with_lf());
        let Some((yaml, body)) = Markdown::split(source.text()) else {
            let body = self.text("content", source.text(), context)?;
            return Ok(Markdown { body, ..Markdown::default() }.to_string());
        };
        let body = self.text("content", body, context)?;
        if !has_syntax(yaml) {
            return Ok(format!("---\n{yaml}---\n{body}"));
        }
        let read = LenientMarkdown::read(&source);
        if read.reading == LenientReading::Hopeless {
            let detail = "in frontmatter, a template must stand inside one key's value";
            let error = Error::new(ErrorKind::SyntaxError, detail);
            return Err(Box::new(Failure { error, pointer: "content".into(), text: yaml.into() }));
        }
        let mut keys = Value::Object(read.keys);
        each_text(&mut keys, "/content", &mut |_, text| self.text("content", text, context))?;
        let frontmatter = keys.into_object();
        // Frontmatter whose only syntax is `raw` keeps its author's spelling.
        let plain = yaml.replace("{% raw %}", "").replace("{% endraw %}", "");
        let as_written = format!("---\n{plain}---\n{body}");
        if LenientMarkdown::read(&Source::new("", as_written.as_str())).keys == frontmatter {
            return Ok(as_written);
        }
        Ok(Markdown { frontmatter, body }.to_string())
    }

    fn text(
        &mut self,
        pointer: &str,
        text: &str,
        context: &TemplateValue,
    ) -> Result<String, Box<Failure>> {
        if !has_syntax(text) {
            return Ok(text.to_owned());
        }
        let failure =
            |error| Box::new(Failure { error, pointer: pointer.into(), text: text.into() });
        let (environment, owned, context) =
            (Arc::clone(&self.environment), text.to_owned(), context.clone());
        let (output, fuel_left) = run_with_limits(move || {
            let template = environment.template_from_named_str(OWN_TEXT, &owned)?;
            let run = template.render_captured(context)?;
            let fuel_left = run.state().fuel_levels().map(|(_, left)| left);
            Ok((run.into_output(), fuel_left))
        })
        .map_err(failure)?;
        Arc::make_mut(&mut self.environment).set_fuel(fuel_left);
        if output.len() as u64 > limits::DEFINITION_BYTES {
            return Err(failure(ErrorKind::OutOfFuel.into()));
        }
        // A false condition can leave only line ends behind, which count as no text.
        Ok(if output.trim().is_empty() { String::new() } else { output })
    }
}

/// What minijinja calls the text that is being rendered. No module can have this id.
pub(super) const OWN_TEXT: &str = "";

/// The text that `{% include %}` inserts for `module`, if the module has text.
pub(super) fn text_of(module: &Module) -> Option<String> {
    match &module.kind {
        ModuleKind::Section(section) => {
            let pieces = section.heading.iter().chain(&section.body);
            Some(pieces.map(String::as_str).collect::<Vec<_>>().join("\n\n"))
        }
        ModuleKind::Include(include) => include.content.clone(),
        _ => None,
    }
}

/// The text of `module` as a template to include. It has the same lines as [`text_of`], so that an
/// error's line number applies to both.
fn as_template(module: &Module) -> Option<String> {
    let text = text_of(module)?;
    let text = if module.template { text } else { format!("{{{{ {} }}}}", Value::from(text)) };
    if module.target == HarnessSet::ALL {
        return Some(text);
    }
    let readers: Value = module.target.iter().map(|harness| harness.as_str()).collect();
    Some(format!("{{% if harness in {readers} %}}{text}{{% endif %}}"))
}

fn has_syntax(text: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|opening| text.contains(opening))
}

/// Replaces each text among a definition's `keys` that a template would render.
pub fn map_template_texts(keys: &mut Value, map: &dyn Fn(&str) -> String) {
    let _never_fails = each_text(keys, "", &mut |_, text| Ok(map(text)));
}

/// Renders the text that stands at a pointer.
type RenderText<'a> = dyn FnMut(&str, &str) -> Result<String, Box<Failure>> + 'a;

/// Replaces each text below `value`, which stands at `pointer`, with what `render` makes of it.
fn each_text(
    value: &mut Value,
    pointer: &str,
    render: &mut RenderText<'_>,
) -> Result<(), Box<Failure>> {
    match value {
        Value::String(text) => *text = render(pointer.trim_start_matches('/'), text)?,
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                each_text(item, &format!("{pointer}/{index}"), render)?;
            }
        }
        Value::Object(members) => {
            let has_our_keys = pointer.is_empty() || NESTING_KEYS.contains(&pointer);
            for (key, member) in members {
                if !(has_our_keys && NAMING_KEYS.contains(&key.as_str())) {
                    each_text(member, &format!("{pointer}/{key}"), render)?;
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Integer(_) | Value::Float(_) => {}
    }
    Ok(())
}

/// The render thread's stack size. Nested lists are printed and dropped recursively, and each unit
/// of fuel can add a level. Only the part of the stack that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// How long a render may take. A list that holds another list twice, nested sixty deep, is cheap to
/// build but takes for ever to walk. Any other template runs out of fuel much sooner.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Runs `render` on a thread of its own, and gives up after [`TIMEOUT`], since fuel does not count
/// the work of walking nested lists. A thread cannot be stopped, so one that times out runs on.
fn run_with_limits<T: Send + 'static>(
    render: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(render()).is_ok())
        .map_err(|error| Error::new(ErrorKind::InvalidOperation, format!("no thread: {error}")))?;
    receiver.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err(ErrorKind::OutOfFuel.into()))
}
