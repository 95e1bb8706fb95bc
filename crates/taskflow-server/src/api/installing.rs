//! Shows the plan for a choice of items and harnesses, and applies it.

use serde::Deserialize;
use taskflow_page::Plan;
use taskflow_project::schema::{Code, Diagnostic, HarnessSet};
use taskflow_project::{Choice, Concern, Editor, Error, Outcome};

use super::{Call, as_strs};
use crate::reply::Json;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    install: Vec<String>,
    uninstall: Vec<String>,
    harnesses: Option<HarnessSet>,
    force: bool,
    /// The fingerprint of the plan that the person has read.
    seen: String,
}

pub(crate) fn plan(call: &Call, request: Request) -> Result<Json, Error> {
    Ok(Json::of(&request.plan(call)?))
}

pub(crate) fn install(call: &Call, request: Request) -> Result<Json, Error> {
    // An agent may have added a hook since the plan was drawn.
    if request.plan(call)?.fingerprint != request.seen {
        call.live.outdate([Concern::Definitions]);
        let problem =
            Diagnostic::error(Code::StaleRevision, "the plan has changed since you read it");
        return Err(Error::Refused(problem.help("Read it again, and then apply it.").into()));
    }
    let outcome = request.run(Editor::from(call.live.root.clone()));
    call.live.outdate([Concern::Definitions]);
    Ok(Json::of(&outcome?.changes.len()))
}

impl Request {
    fn plan(&self, call: &Call) -> Result<Plan, Error> {
        Plan::of(self.run(Editor::from(call.live.root.clone()).dry_run(true)))
    }

    fn run(&self, editor: Editor) -> Result<Outcome, Error> {
        let (install, uninstall) = (as_strs(&self.install), as_strs(&self.uninstall));
        editor.force(self.force).choose(&Choice { install, uninstall, harnesses: self.harnesses })
    }
}
