//! Applies the library's rules to a draft that the browser holds. Nothing here writes.
//!
//! The answers are not masked: they hold what the page sent, where a secret is one just typed.

use serde::Deserialize;
use taskflow_project::Error;
use taskflow_project::drafts::{self, DefinitionDraft, FlowChange, Keep, SkillText};
use taskflow_project::schema::{Object, Value};

use super::Call;
use crate::reply::Json;

#[derive(Deserialize)]
pub(crate) struct Start {
    /// A kind of module, `agent` or `flow`.
    kind: String,
    name: String,
    /// The draft to copy.
    original: Option<DefinitionDraft>,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    draft: DefinitionDraft,
    change: FlowChange,
}

#[derive(Deserialize)]
pub(crate) struct Sides {
    base: Value,
    mine: Value,
    theirs: Value,
    choices: Vec<Keep>,
}

#[derive(Deserialize)]
pub(crate) struct Skill {
    content: String,
    /// What to set in its frontmatter.
    keys: Object,
}

pub(crate) fn id(_: &Call, name: &str) -> Result<Json, Error> {
    Ok(Json::of(&drafts::custom_id(name)?))
}

pub(crate) fn start(call: &Call, Start { kind, name, original }: Start) -> Result<Json, Error> {
    Ok(Json::of(&match original {
        Some(flow) if kind == "flow" => flow.copy_flow(&name, call.live.workspace()?.registry())?,
        Some(original) => DefinitionDraft::copy(original.definition, &name)?,
        None => DefinitionDraft::blank(kind.parse()?, &name)?,
    }))
}

pub(crate) fn change_flow(call: &Call, Change { draft, change }: Change) -> Result<Json, Error> {
    Ok(Json::of(&draft.change_flow(&change, call.live.workspace()?.registry())?))
}

pub(crate) fn merge(_: &Call, sides: Sides) -> Result<Json, Error> {
    Ok(Json::of(&drafts::merge(&sides.base, &sides.mine, &sides.theirs, &sides.choices)))
}

pub(crate) fn skill(_: &Call, Skill { content, keys }: Skill) -> Result<Json, Error> {
    Ok(Json::of(&SkillText::with_keys(&content, keys)?))
}
