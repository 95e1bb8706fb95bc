//! One HTML file that shows a whole project, with no server and no network.

mod model;

use serde::Serialize;
use taskflow_compose::IncludedFiles;
use taskflow_resolve::Registry;
use taskflow_schema::{AgentId, Config, Diagnostic, FlowId, StatusId, TaskId};

use self::model::Model;
use crate::markup::{escape, script_data};

const TEMPLATE: &str = include_str!("../../assets/page.html");
const STYLE: &str = include_str!("../../assets/page.css");
const SCRIPT: &str = include_str!("../../assets/page.js");

/// The line of the template by which a page is known again.
const SIGNATURE: &str = "<meta name=\"generator\" content=\"taskflow\">";

/// A project's flows, prompts, modules and tasks, with secrets masked.
///
/// ```
/// use taskflow_compose::IncludedFiles;
/// use taskflow_resolve::Registry;
/// use taskflow_schema::Config;
/// use taskflow_view::Page;
///
/// let (registry, config) = (Registry::builder().build()?, Config::default());
/// let html = Page::new("demo", &registry, &config, &IncludedFiles::new()).to_html();
/// assert!(Page::recognises(&html));
/// # Ok::<(), taskflow_schema::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct Page {
    model: Model,
}

/// A task on the board.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Card {
    /// The task.
    pub id: TaskId,
    /// What it is about.
    pub title: String,
    /// The flow that it goes through.
    pub flow: FlowId,
    /// Where it stands.
    pub status: StatusId,
    /// The agents whose turn it is.
    pub next: Vec<AgentId>,
}

impl Card {
    /// A task that is nobody's turn.
    pub fn new(id: TaskId, title: impl Into<String>, flow: FlowId, status: StatusId) -> Self {
        Self { id, title: title.into(), flow, status, next: Vec::new() }
    }
}

impl Page {
    /// The page of a project called `name`, with an empty board.
    pub fn new(name: &str, registry: &Registry, config: &Config, included: &IncludedFiles) -> Self {
        Self { model: Model::new(name, registry, config, included) }
    }

    /// The same page with `cards` on its board, and `warnings` about tasks above it.
    #[must_use]
    pub fn with_tasks(
        mut self,
        cards: impl IntoIterator<Item = Card>,
        warnings: &[Diagnostic],
    ) -> Self {
        self.model.add_tasks(cards, warnings);
        self
    }

    /// The whole file. Its script draws everything from one JSON model, in the element `#model`.
    pub fn to_html(&self) -> String {
        let model = serde_json::to_string(&self.model).expect("the model is plain data");
        // One pass, so that users' text is never searched for placeholders.
        let pieces = TEMPLATE.split("@@").map(|piece| match piece {
            "name" => escape(&self.model.project),
            "style" => STYLE.to_owned(),
            "model" => script_data(&model),
            "script" => SCRIPT.to_owned(),
            markup => markup.to_owned(),
        });
        pieces.collect()
    }

    /// Whether `html` is a page that taskflow wrote, and so may be replaced.
    pub fn recognises(html: &str) -> bool {
        html.lines().take(10).any(|line| line == SIGNATURE)
    }
}
