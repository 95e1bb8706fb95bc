//! Problems as GitHub Actions shows them beside the lines of a pull request.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::Root;
use taskflow_project::install::Change;
use taskflow_project::schema::{Code, Diagnostic, Severity, Subcommand, hint};

pub(crate) struct Annotations {
    /// The project's folder, from the repository's root.
    project: Utf8PathBuf,
}

impl Annotations {
    /// For the project at `root`, if this is a run of GitHub Actions.
    pub(crate) fn on_github(root: &Utf8Path) -> Option<Self> {
        std::env::var("GITHUB_ACTIONS").ok().filter(|flag| flag == "true")?;
        let workspace =
            std::env::var("GITHUB_WORKSPACE").ok().and_then(|path| Root::open(path).ok());
        let inside = workspace.and_then(|workspace| root.strip_prefix(workspace.path()).ok());
        Some(Self { project: inside.map(Utf8Path::to_owned).unwrap_or_default() })
    }

    pub(crate) fn problem(&self, problem: &Diagnostic) -> String {
        let place = problem.location.as_ref().map(|place| {
            format!("{},line={},col={},", self.file(&place.file), place.line, place.column)
        });
        line(problem, &place.unwrap_or_default())
    }

    pub(crate) fn drift(&self, change: &Change) -> String {
        let problem = change.conflict.clone().unwrap_or_else(|| {
            let message = format!("`{}` has drifted ({})", change.subject(), change.action);
            let help = hint!["Run ", Subcommand::Install, ", and commit the result."];
            Diagnostic::error(Code::Drift, message).help(help)
        });
        line(&problem, &format!("{},", self.file(change.path.as_str())))
    }

    fn file(&self, path: &str) -> String {
        let path = self.project.join(path).iter().collect::<Vec<_>>().join("/");
        format!("file={}", escape(&path).replace(':', "%3A").replace(',', "%2C"))
    }
}

/// `text` with no line that the runner would take for a command, as one in a diff could be.
pub(crate) fn inert(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        let guard = if line.trim_start().starts_with("::") { "\u{200b}" } else { "" };
        format!("{guard}{}", line.replace("##[", "##\u{200b}["))
    });
    lines.collect()
}

fn line(problem: &Diagnostic, place: &str) -> String {
    let level = if problem.severity == Severity::Error { "error" } else { "warning" };
    let text: Vec<_> = [&*problem.message].into_iter().chain(problem.help.as_deref()).collect();
    format!("::{level} {place}title={}::{}\n", problem.code, escape(&text.join("\n")))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
