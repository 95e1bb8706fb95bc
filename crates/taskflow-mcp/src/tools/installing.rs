//! The tools that compare the installed files with the definitions, and bring them in line.

use serde::Deserialize;
use serde_json::json;
use taskflow_project::fs::Root;
use taskflow_project::{Error, Project};
use taskflow_schema::Value;

use super::brief;
use super::tool::{Context, Tool, read};

pub(super) const CHECK: Tool = Tool {
    name: "check",
    description: "Validate every definition, analyse the flows, and list the installed files that are out of date (`drift`). Runs no command.",
    is_read_only: true,
    arguments: || json!({}),
    required: &[],
    run: check,
};

pub(super) const INSTALL: Tool = Tool {
    name: "install",
    description: "Add `items` to what the project installs, and write the files of every harness. Refused if that would change a hook, server, permission or executable.",
    is_read_only: false,
    arguments: || {
        json!({
            "items": {"type": "array", "items": {"type": "string"}, "description": "Such as flow:custom:docs. Omit to only update the files"},
            "dryRun": {"type": "boolean"},
        })
    },
    required: &[],
    run: install,
};

fn check(context: &Context, _: &Value) -> Result<Value, Error> {
    let check = Project::open_and_check(&Root::open(Project::find_root(&context.folder)?)?)?;
    Ok(brief::check(&check))
}

fn install(context: &Context, arguments: &Value) -> Result<Value, Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Arguments {
        #[serde(default)]
        items: Vec<String>,
        #[serde(default)]
        dry_run: bool,
    }

    let Arguments { items, dry_run } = read(arguments)?;
    let items: Vec<_> = items.iter().map(String::as_str).collect();
    let outcome = context.editor()?.dry_run(dry_run).install(&items)?;
    Ok(if dry_run { Value::of(&outcome) } else { brief::outcome(&outcome) })
}
