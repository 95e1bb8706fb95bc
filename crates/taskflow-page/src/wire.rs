//! The JSON Schemas of what the page gets, from which `cargo xtask golden` writes `types.js`.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};
use taskflow_project::drafts::{DefinitionDraft, FlowChange, Keep, Merged};
use taskflow_project::tasks::review::{ChangeSizes, FileContent, Review};
use taskflow_project::tasks::{Durations, Stats};
use taskflow_project::{SourceText, SupportingFile};
use taskflow_schema::{Flow, TaskId};

use crate::definitions::Shown;
use crate::{
    BoardNews, Definitions, Documents, Inbox, LandingProgress, LiveAgent, Masked, Plan, Preview,
    Report, ServerStatus, Task,
};

/// What each query that the page keeps up to date is answered with.
#[derive(JsonSchema)]
#[schemars(rename_all = "kebab-case")]
#[expect(dead_code, reason = "only its schema is used")]
struct Answers {
    definitions: Definitions,
    tasks: BoardNews<'static>,
    whole_task: Task<'static>,
    inbox: Inbox,
    agents: Vec<LiveAgent>,
    health: Report,
    stats: Option<Stats>,
    documents: Documents,
    landing: Option<LandingProgress>,
    mentions: Vec<TaskId>,
    supporting_files: Vec<SupportingFile>,
    source: SourceText,
}

impl<T: JsonSchema> JsonSchema for Masked<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Masked{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// The schema of each type as it is serialised, by the type's name.
pub fn wire_schemas() -> Map<String, Value> {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    generator.subschema_for::<(Answers, ServerStatus, Preview, Plan)>();
    generator.subschema_for::<(DefinitionDraft, Flow, FlowChange)>();
    generator.subschema_for::<(Merged, Keep)>();
    generator.subschema_for::<(Review, FileContent, ChangeSizes)>();
    // These are flattened wherever they occur, and so would have no name.
    generator.subschema_for::<(Shown, Durations)>();
    generator.take_definitions(true)
}
