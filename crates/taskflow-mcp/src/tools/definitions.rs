//! The tools that read and write definitions.

use serde::Deserialize;
use serde_json::json;
use taskflow_project::{Edit, Error, Patch};
use taskflow_schema::SchemaKind;
use taskflow_schema::{Code, DefinitionKind, Diagnostic, Harness, Value, secrets};

use super::brief;
use super::tool::{Context, Tool, read, required, with_project_errors};

pub(super) const GUIDE: Tool = Tool {
    name: "guide",
    description: "How to write modules, agents and flows, with examples. With `schema`, the JSON Schema of that kind instead.",
    is_read_only: true,
    arguments: || json!({"schema": {"type": "string", "enum": ["module", "agent", "flow"]}}),
    required: &[],
    run: guide,
};

pub(super) const LIST: Tool = Tool {
    name: "list",
    description: "List the modules, agents and flows: the project's own, its packs' and the built-in ones.",
    is_read_only: true,
    arguments: || {
        json!({
            "kind": {"type": "string", "description": "module, agent, flow, or a kind of module such as hook"},
            "search": {"type": "string", "description": "Text in the id, title or description"},
        })
    },
    required: &[],
    run: list,
};

pub(super) const SHOW: Tool = Tool {
    name: "show",
    description: "One definition as JSON, with its revision and its users. With `prompt`, an agent's composed prompt instead.",
    is_read_only: true,
    arguments: || {
        json!({
            "id": {"type": "string"},
            "prompt": {"type": "string", "description": "The harness to compose it for, such as claude"},
            "flow": {"type": "string", "description": "The flow to compose it in"},
        })
    },
    required: &["id"],
    run: show,
};

pub(super) const EDIT: Tool = Tool {
    name: "edit",
    description: "Create, patch, rename or remove definitions: all of `edits`, or none. Comments and layout are kept. Answers with the project's warnings, flow analysis included. Installs nothing.",
    is_read_only: false,
    arguments: || {
        json!({
            "edits": {"type": "array", "items": {"type": "object", "required": ["action"], "properties": {
                "action": {"type": "string", "enum": ["create", "patch", "rename", "remove"]},
                "kind": {"type": "string", "enum": ["module", "agent", "flow"], "description": "create"},
                "definition": {"type": "object", "description": "create: all its keys"},
                "id": {"type": "string", "description": "patch, rename, remove"},
                "patch": {"type": "array", "items": {"type": "object"}, "description": "patch: RFC 6902 operations on the `definition` that `show` gives"},
                "to": {"type": "string", "description": "rename: the new id"},
                "revision": {"type": "string", "description": "Refuse unless `id` is still at this revision"},
            }}},
            "dryRun": {"type": "boolean", "description": "Write nothing, and give the diffs"},
        })
    },
    required: &["edits"],
    run: edit,
};

fn guide(_: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    struct Arguments {
        schema: Option<DefinitionKind>,
    }

    let schema = match read::<Arguments>(arguments)?.schema {
        None => return Ok(include_str!("../guide.md").into()),
        Some(DefinitionKind::Module) => SchemaKind::Module,
        Some(DefinitionKind::Agent) => SchemaKind::Agent,
        Some(DefinitionKind::Flow) => SchemaKind::Flow,
    };
    Ok(schema.json().to_string().into())
}

fn list(context: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    struct Arguments {
        kind: Option<String>,
        search: Option<String>,
    }

    let (Arguments { kind, search }, workspace) = (read(arguments)?, context.workspace()?);
    let kinds = DefinitionKind::ALL.map(DefinitionKind::as_str);
    let kinds = kinds.iter().chain(taskflow_schema::ModuleKind::NAMES);
    if let Some(kind) = kind.as_ref().filter(|kind| !kinds.clone().any(|known| known == kind)) {
        let help = format!("Use {}.", taskflow_schema::quoted_list(kinds, "or"));
        let message = format!("there is no kind `{}`", kind.escape_debug());
        return Err(Diagnostic::error(Code::InvalidValue, message).help(help).into());
    }
    let search = search.unwrap_or_default().to_lowercase();
    let found = workspace.list().into_iter().filter(|one| {
        let texts = [&one.id, &one.title].into_iter().chain(&one.description);
        let texts: Vec<_> = texts.map(|text| text.to_lowercase()).collect();
        kind.as_ref()
            .is_none_or(|kind| [one.kind, one.definition_kind.as_str()].contains(&kind.as_str()))
            && search.split_whitespace().all(|word| texts.iter().any(|text| text.contains(word)))
    });
    let rows = found.map(|one| {
        Value::object([
            ("id", one.id.into()),
            ("kind", one.kind.into()),
            ("title", one.title.into()),
            ("source", one.source.to_string().into()),
            ("installed", one.installed.then_some(true).into()),
            ("locked", one.locked.then_some(true).into()),
        ])
    });
    Ok(with_project_errors(Value::object([("definitions", rows.collect())]), &workspace))
}

fn show(context: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    struct Arguments {
        id: String,
        prompt: Option<Harness>,
        flow: Option<String>,
    }

    let (Arguments { id, prompt, flow }, workspace) = (read(arguments)?, context.workspace()?);
    Ok(match prompt.or(flow.as_ref().map(|_| Harness::Claude)) {
        Some(harness) => {
            secrets::mask(workspace.compose_for(&id, flow.as_deref(), harness)?.text()).into()
        }
        None => with_project_errors(workspace.show(&id)?, &workspace),
    })
}

#[derive(Deserialize)]
struct Request {
    action: Action,
    kind: Option<DefinitionKind>,
    definition: Option<Value>,
    id: Option<String>,
    patch: Option<Value>,
    to: Option<String>,
    revision: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Create,
    Patch,
    Rename,
    Remove,
}

fn edit(context: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Arguments {
        edits: Vec<Request>,
        #[serde(default)]
        dry_run: bool,
    }

    let Arguments { edits, dry_run } = read(arguments)?;
    let edits = edits.iter().map(Request::edit).collect::<Result<Vec<_>, _>>()?;
    let edited = context.editor()?.dry_run(dry_run).edit(&edits)?;
    Ok(if dry_run { Value::of(&edited) } else { brief::edited(&edited) })
}

impl Request {
    fn edit(&self) -> Result<Edit, Error> {
        let id = |action| required(&self.id, "id", action);
        let edit = match self.action {
            Action::Create => {
                let kind = *required(&self.kind, "kind", "create")?;
                Edit::create(kind, required(&self.definition, "definition", "create")?.clone())
            }
            Action::Patch => {
                Edit::patch(id("patch")?, Patch::new(required(&self.patch, "patch", "patch")?)?)
            }
            Action::Rename => Edit::rename(id("rename")?, required(&self.to, "to", "rename")?),
            Action::Remove => Edit::remove(id("remove")?),
        };
        Ok(self.revision.iter().fold(edit, Edit::if_revision))
    }
}
