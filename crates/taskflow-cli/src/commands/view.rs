//! `taskflow view`.

use std::time::SystemTime;

use anstyle::Style;
use camino::Utf8PathBuf;
use taskflow_page::Page;
use taskflow_project::Error;
use taskflow_project::fs::{File, Lock, Root, Transaction};
use taskflow_project::schema::{Code, Diagnostic, ProjectPath, Value};

use crate::context::{Context, io_error};
use crate::render::paint;
use crate::ui::Exit;

/// Git ignores this folder.
const USUAL_PLACE: &str = ".taskflow/local/view.html";

/// Save the page of `taskflow ui` as one read-only HTML file
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The file to write, or `-` for stdout [default: .taskflow/local/view.html]
    #[arg(long, value_name = "FILE")]
    out: Option<Utf8PathBuf>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let workspace = context.workspace()?;
        let html = Page::of(&workspace, SystemTime::now())?.to_html();
        let path = match self.out {
            Some(out) if out == "-" => {
                context.ui.document(&Value::object([("text", html.as_str().into())]), &html);
                return Ok(Exit::Done);
            }
            Some(out) => write_at(context.folder.clone().unwrap_or_default().join(out), &html)?,
            None => write_in_project(&context.root()?, html)?,
        };
        context.ui.report(&Value::object([("path", path.as_str().into())]), || {
            paint(Style::new(), format_args!("Wrote {path}. Open it in a browser.")) + "\n"
        });
        Ok(Exit::Done)
    }
}

fn write_at(path: Utf8PathBuf, html: &str) -> Result<Utf8PathBuf, Error> {
    if path.is_file() {
        let old = fs_err::read(&path).map_err(io_error)?;
        if !old.is_empty() && !Page::recognises(&String::from_utf8_lossy(&old)) {
            let message = format!("`{path}` exists, and is not a page that taskflow wrote");
            let problem = Diagnostic::error(Code::Exists, message).help("Choose another file.");
            return Err(problem.into());
        }
    }
    path.parent().into_iter().try_for_each(fs_err::create_dir_all).map_err(io_error)?;
    fs_err::write(&path, html).map_err(io_error)?;
    Ok(path)
}

fn write_in_project(root: &Root, html: String) -> Result<Utf8PathBuf, Error> {
    let page = File::new(html.into_bytes());
    Lock::of(root).write(|| {
        let reader = root.reader();
        let path = reader.real(&ProjectPath::literal(USUAL_PLACE))?;
        let mut transaction = Transaction::default();
        transaction.write(path.clone(), reader.read(&path)?, page.clone());
        Ok((transaction, root.path().join(USUAL_PLACE)))
    })
}
