//! `taskflow explain`.

use anstyle::Style;
use camino::Utf8Path;
use serde::Serialize;
use taskflow_policy::Call;
use taskflow_project::compose::{Attribution, BlockSource, ExplainedBlock, Explanation};
use taskflow_project::fs::Root;
use taskflow_project::resolve::{Layer, Reason};
use taskflow_project::schema::{CONFIG_PATH, Hint, ProjectPath, Subcommand, hint};
use taskflow_project::{Answer, Error, Explained};

use crate::context::Context;
use crate::render::{BOLD, DIM, clipped, count, paint};
use crate::ui::{Exit, Ui};

/// How many characters of a block's first line are shown.
const PREVIEW_CHARS: usize = 70;

/// Show which module wrote each part of a prompt, or which rule decides on a tool call
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// An agent, a subagent, or a file that taskflow installs
    #[arg(
        value_name = "AGENT|PATH",
        required_unless_present = "call",
        default_value = "",
        hide_default_value = true
    )]
    subject: String,
    /// Show what the permissions say of a tool call, such as 'Bash(git push -f)' or 'Read(.env)'. It
    /// exits 1 if the call is denied or needs a person's yes
    #[arg(long, value_name = "CALL", conflicts_with = "subject")]
    call: Option<Call>,
}

#[derive(Clone, Serialize)]
struct Report {
    path: Option<ProjectPath>,
    parts: Vec<Explained>,
}

impl Answer for Report {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        if let Some(call) = &self.call {
            return super::explain_call::run(call, context);
        }
        let workspace = context.workspace()?;
        // No id has a dot, and each installed file has one somewhere in its path.
        let path = self.path(context)?.filter(|path| path.as_str().contains('.'));
        let report = match (workspace.explain(&self.subject), path) {
            (Err(Error::Lookup(_)), Some(path)) => {
                Report { parts: workspace.to_project()?.explain_file(&path)?, path: Some(path) }
            }
            (agent, _) => Report { parts: vec![agent?], path: None },
        };
        context.ui.report(&report, || {
            let parts =
                report.parts.iter().map(|part| text(report.path.as_ref(), part, &context.ui));
            parts.collect::<Vec<_>>().join("\n")
        });
        Ok(Exit::Done)
    }

    /// The subject as a path from the working folder, or else from the project's.
    fn path(&self, context: &Context) -> Result<Option<ProjectPath>, Error> {
        let root = context.root()?;
        let typed = context.folder().join(&self.subject);
        let from_here = typed.parent().zip(typed.file_name()).filter(|_| typed.exists());
        let absolute =
            from_here.map(|(folder, name)| Root::open(folder).map(|root| root.path().join(name)));
        let absolute = absolute.transpose()?;
        let inside = absolute.and_then(|path| root.name_of(&path));
        let spell = |path: &Utf8Path| path.iter().collect::<Vec<_>>().join("/").parse().ok();
        // As typed comes first at the root, since a link may give the file another name.
        let as_typed = spell(self.subject.trim_start_matches("./").as_ref());
        let is_at_root = Root::open(context.folder())?.path() == root.path();
        Ok(as_typed.clone().filter(|_| is_at_root).or(inside).or(as_typed))
    }
}

fn text(
    path: Option<&ProjectPath>,
    Explained { entry, owner, prompt, .. }: &Explained,
    ui: &Ui,
) -> String {
    let author =
        owner.as_ref().map_or("the config".to_owned(), |owner| owner.definition.to_string());
    let subject = match (path, entry) {
        (Some(path), Some(entry)) => format!("{path} ({entry}) comes from {author}"),
        (Some(path), None) => format!("{path} comes from {author}"),
        (None, _) => author,
    };
    let advice = paint(Style::new(), ui.aimed(how_to_change(owner.as_ref())));
    let blocks = prompt.as_ref().map(blocks).unwrap_or_default();
    format!("{}\n{advice}\n{blocks}", paint(BOLD, subject))
}

fn how_to_change(owner: Option<&Attribution>) -> Hint {
    match owner {
        None => format!(
            "To change it, edit the flows and permissions under `install`, or `preapprove`, in \
             {CONFIG_PATH}."
        )
        .into(),
        Some(Attribution { source: Layer::Project | Layer::Team, file: Some(file), .. }) => {
            format!("To change it, edit {file}.").into()
        }
        Some(Attribution { locked: true, source, .. }) => {
            format!("It is locked ({source}). Add to it with a module of your own.").into()
        }
        Some(Attribution { definition, source, .. }) => {
            hint![
                format!("It is not the project's own ({source}). To change it, run "),
                Subcommand::Eject.with(definition.to_string()),
                "."
            ]
        }
    }
}

fn blocks(prompt: &Explanation) -> String {
    let blocks: String = prompt.blocks.iter().map(block).collect();
    let total = count(prompt.blocks.len(), "block");
    format!(
        "\n{}\n{blocks}\n{total}, about {}: an estimate of 4 bytes a token, includes \
         counted.\n",
        paint(DIM, "TOKENS  BLOCK"),
        count(prompt.estimated_tokens, "token"),
    )
}

fn block(block: &ExplainedBlock) -> String {
    let first_line = block.text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let preview = match &block.include {
        Some(path) => format!("@{path}"),
        None => clipped(first_line, PREVIEW_CHARS),
    };
    let sources =
        block.sources.iter().map(|from| format!("{:10}{}\n", "", paint(DIM, source(from))));
    let tokens = format!("~{}", block.estimated_tokens);
    format!("{tokens:>6}  {}\n{}", paint(Style::new(), preview), sources.collect::<String>())
}

fn source(BlockSource { author, reason, bundles, omitted_bundles, .. }: &BlockSource) -> String {
    let why = match reason {
        Reason::Baseline => "baseline",
        Reason::Extend => "added by `extend`",
        Reason::Included => "included by the template",
        Reason::FlowEdge => "flow edge",
        _ => "listed",
    };
    let omitted = omitted_bundles.map(|count| format!("{count} more"));
    let bundles: Vec<_> =
        omitted.into_iter().chain(bundles.iter().map(ToString::to_string)).collect();
    let facts = [
        Some(why.to_owned()),
        (!bundles.is_empty()).then(|| format!("through {}", bundles.join(" > "))),
        author.overrides.as_ref().map(|layer| format!("override of {layer}")),
        Some(author.file.as_ref().map_or(author.source.to_string(), |file| format!("from {file}"))),
    ];
    format!("{}: {}", author.definition, facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
