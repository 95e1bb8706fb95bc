//! Reads and changes definitions, through the one write path.

use serde::Deserialize;
use taskflow_page::{Masked, Preview};
use taskflow_project::drafts::custom_id;
use taskflow_project::schema::{DefinitionKind, Value};
use taskflow_project::{Concern, Edit, Editor, Error, Patch};

use super::Call;
use crate::reply::Json;

/// One transaction.
#[derive(Deserialize)]
pub(crate) struct Request {
    edits: Vec<Step>,
    /// The definition whose picture or prompts a preview is to have.
    subject: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Step {
    Create { r#type: DefinitionKind, definition: Value },
    Patch { id: String, revision: String, patch: Value },
    Rename { id: String, revision: String, to: String },
    Remove { id: String, revision: String },
    ReplaceText { file: String, revision: String, text: String },
    Extend { id: String, module: String },
    Retract { id: String, module: String },
    AddParagraph { id: String, text: String },
}

pub(crate) fn supporting_files(Call { live, .. }: &Call, id: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.workspace()?.supporting_files(id)?))
}

pub(crate) fn source(Call { live, .. }: &Call, file: &str) -> Result<Json, Error> {
    Ok(Json::of(&live.workspace()?.source_text(file)?))
}

pub(crate) fn preview(Call { live, .. }: &Call, request: Request) -> Result<Json, Error> {
    let subject = request.subject.and_then(|id| id.parse().ok());
    Ok(Json::of(&Preview::of(&*live.workspace()?, &edits(request.edits)?, subject.as_ref())?))
}

pub(crate) fn edit(Call { live, .. }: &Call, request: Request) -> Result<Json, Error> {
    let edited = Editor::from(live.root.clone()).edit(&edits(request.edits)?);
    live.outdate([Concern::Definitions]);
    Ok(Json::of(&Masked::new(&edited?)))
}

fn edits(steps: Vec<Step>) -> Result<Vec<Edit>, Error> {
    let edits = steps.into_iter().map(|step| {
        Ok(match step {
            Step::Create { r#type, definition } => Edit::create(r#type, definition),
            Step::Patch { id, revision, patch } => {
                Edit::patch(id, Patch::new(&patch)?).if_revision(revision)
            }
            Step::Rename { id, revision, to } => {
                Edit::rename(id, custom_id(&to)?).if_revision(revision)
            }
            Step::Extend { id, module } => Edit::extend(id, module),
            Step::Retract { id, module } => Edit::retract(id, module),
            Step::AddParagraph { id, text } => Edit::add_paragraph(id, text),
            Step::Remove { id, revision } => Edit::remove(id).if_revision(revision),
            Step::ReplaceText { file, revision, text } => {
                Edit::replace_text(file, text).if_revision(revision)
            }
        })
    });
    edits.collect()
}
