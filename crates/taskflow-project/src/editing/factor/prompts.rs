//! The prompt texts in a project's own definitions, from which `factor` can extract paragraphs.

use std::borrow::Cow;
use std::ops::Range;

use taskflow_resolve::{Entry, Layer, Registry, map_template_texts};
use taskflow_schema::{
    Code, Definition, DefinitionId, Diagnostic, HarnessSet, KindRef, Markdown, Module, ModuleId,
    ModuleKind, Subcommand, Value, hint, with_lf,
};

/// The delimiters that start template syntax.
const TEMPLATE_DELIMITERS: [&str; 3] = ["{{", "{%", "{#"];

pub(super) struct Prompt<'r> {
    pub(super) id: DefinitionId,
    pub(super) entry: &'r Entry,
    /// The definition's key that holds the text.
    key: &'static str,
    /// A skill's frontmatter, which comes before the text in that key's value.
    head: &'r str,
    /// The text, with LF line ends, so that a repeat is found however its file was saved.
    pub(super) text: Cow<'r, str>,
    is_template: bool,
}

impl<'r> Prompt<'r> {
    pub(super) fn all(registry: &'r Registry) -> Vec<Self> {
        let own = registry.entries().filter(|entry| entry.layer == Layer::Project);
        own.filter_map(Self::of).collect()
    }

    fn of(entry: &'r Entry) -> Option<Self> {
        let (key, whole, is_template, is_skill) = match entry.written() {
            Definition::Agent(agent) => ("body", agent.body.as_ref()?, agent.template, false),
            Definition::Flow(_) => return None,
            Definition::Module(module) => match module.kind.exhaustive() {
                KindRef::Section(section) => {
                    ("body", section.body.as_ref()?, module.template, false)
                }
                KindRef::Subagent(subagent) => {
                    ("content", &subagent.content, module.template, false)
                }
                KindRef::Skill(skill) => ("content", &skill.content, module.template, true),
                KindRef::Include(_)
                | KindRef::McpServer(_)
                | KindRef::Hook(_)
                | KindRef::Permissions(_)
                | KindRef::Bundle(_)
                | KindRef::Transition(_)
                | KindRef::Handover(_) => return None,
            },
        };
        let text =
            Markdown::split(whole).filter(|_| is_skill).map_or(whole.as_str(), |(_, body)| body);
        let head = &whole[..whole.len() - text.len()];
        let text = with_lf(text);
        Some(Self { id: entry.definition.id(), entry, key, head, text, is_template })
    }

    /// Whether `paragraph` would mean the same in a module that is not a template.
    pub(super) fn can_extract(&self, paragraph: &str) -> bool {
        !(self.is_template && TEMPLATE_DELIMITERS.iter().any(|opening| paragraph.contains(opening)))
    }

    /// This prompt's id, if it is a module whose inclusion gives exactly `text` to every harness.
    pub(super) fn as_module_of(&self, text: &str) -> Option<&'r ModuleId> {
        let Module { id, kind: ModuleKind::Section(section), target, .. } = self.entry.module()?
        else {
            return None;
        };
        (self.text == text && section.heading.is_none() && *target == HarnessSet::ALL).then_some(id)
    }

    /// Makes `fields` a template that includes a module in the place of each range, in order.
    pub(super) fn include_in(&self, fields: &mut Value, places: &[(Range<usize>, ModuleId)]) {
        let literal = |text: &str| if self.is_template { text.to_owned() } else { escaped(text) };
        let (mut text, mut at) = (with_lf(self.head).into_owned(), 0);
        if !self.is_template {
            text = escaped_in_place(&text);
            map_template_texts(fields, &escaped_in_place);
        }
        for (range, module) in places {
            text +=
                &format!("{}{{% include \"{module}\" %}}", literal(&self.text[at..range.start]));
            at = range.end;
        }
        text += &literal(&self.text[at..]);
        if self.head.ends_with("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if let Value::Object(keys) = fields {
            keys.insert(self.key.to_owned(), text.into());
            keys.insert("template".to_owned(), true.into());
        }
    }

    /// Whether every harness gets the same definition from the registry `later` as it does now.
    pub(super) fn means_the_same_in(&self, later: &Registry) -> bool {
        let Some(after) = later.entry(&self.id) else { return false };
        let mut readers = HarnessSet::ALL.iter().map(HarnessSet::from);
        readers.all(|reader| {
            match [self.entry, after].map(|entry| entry.read_by(reader).map(without_template_key)) {
                [Ok(before), Ok(after)] => before == after,
                [before, _] => before.is_err(),
            }
        })
    }

    pub(super) fn not_factored_warning(&self) -> Diagnostic {
        let message = format!(
            "`{}` keeps its repeated text, since making it a template would change the installed files",
            self.id
        );
        Diagnostic::warning(Code::NotFactored, message)
            .at(self.entry.origin.locate(self.key))
            .about(self.id.clone())
            .help(hint![
                "Give all its lines the same line end. Then run ",
                Subcommand::Factor,
                " again."
            ])
    }
}

fn without_template_key(definition: &Definition) -> Definition {
    let mut plain = definition.clone();
    match &mut plain {
        Definition::Agent(agent) => agent.template = false,
        Definition::Module(module) => module.template = false,
        Definition::Flow(_) => {}
    }
    plain
}

/// `text` as a template that gives it unchanged. Only the lines that need it are marked.
fn escaped(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        let (content, end) = line.split_at(line.trim_end().len());
        match TEMPLATE_DELIMITERS.iter().any(|opening| line.contains(opening)) {
            false => line.to_owned(),
            true if line.contains("endraw") => line.replace('{', "{{ \"{\" }}"),
            true => format!("{{% raw %}}{content}{{% endraw %}}{end}"),
        }
    });
    lines.collect()
}

/// Like [`escaped`], but marks only the delimiters, so that the YAML around them stays valid.
fn escaped_in_place(text: &str) -> String {
    let (mut escaped, mut rest) = (String::new(), text);
    while let Some(at) = TEMPLATE_DELIMITERS.iter().filter_map(|opening| rest.find(opening)).min() {
        let end =
            rest[at + 1..].find(|c| !"{%#".contains(c)).map_or(rest.len(), |end| at + 1 + end);
        escaped.extend([&rest[..at], "{% raw %}", &rest[at..end], "{% endraw %}"]);
        rest = &rest[end..];
    }
    escaped + rest
}
