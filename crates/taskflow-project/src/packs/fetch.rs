//! Gets a pack's files with the user's own `git`, so that their credentials and proxies apply.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use taskflow_fs::{FsError, Root};
use taskflow_schema::{
    DefinitionKind, Diagnostic, Diagnostics, PackName, PackPin, ProjectPath, SourceFile, limits,
    secrets,
};

use super::vendored::{MANIFEST, Vendored};
use crate::Error;
use crate::sources::Tree;

/// The clone's name. Alone in its scratch folder, it has nothing beside it for a link to reach.
const CLONE: &str = "pack";

/// Git sets these for its hooks, and they would point our commands at the user's repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// A pack at one commit, in memory.
pub(super) struct Checkout {
    url: String,
    rev: Option<String>,
    commit: String,
    content: Vendored,
}

pub(super) fn fetch(project: &Utf8Path, url: &str, rev: Option<&str>) -> Result<Checkout, Error> {
    if let Some(word) =
        [Some(url), rev].into_iter().flatten().find(|word| word.is_empty() || word.starts_with('-'))
    {
        let message = format!("`{}` is neither a URL nor a revision", word.escape_debug());
        return Err(Diagnostic::error("invalid-value", message)
            .help("Write one that does not start with `-`.")
            .into());
    }
    if secrets::find_token(url).is_some() {
        let refusal = Diagnostic::error(
            "literal-secret",
            "the URL holds a credential, which would be saved in the config",
        );
        return Err(refusal
            .help("Leave it out, and let a git credential helper supply it.")
            .into());
    }

    let scratch = tempfile::tempdir().map_err(FsError::from)?;
    let root = Root::open(Utf8Path::from_path(scratch.path()).ok_or_else(|| {
        FsError::BadName { path: scratch.path().to_string_lossy().as_ref().into() }
    })?)?;
    let clone = root.path().join(CLONE);
    git(project, &["clone", "--quiet", "--no-checkout", "--", url, clone.as_str()]).map_err(
        |cause| {
            Diagnostic::error("fetch", format!("could not fetch `{url}`: {cause}"))
                .help("Check that `git clone` works with this URL.")
        },
    )?;

    let name = rev.unwrap_or("HEAD");
    let resolve = |name: String| {
        git(
            &clone,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        )
        .ok()
    };
    let commit = resolve(name.to_owned())
        .or_else(|| resolve(format!("origin/{name}")))
        .ok_or_else(|| {
            Diagnostic::error("fetch", format!("`{url}` has no revision `{}`", name.escape_debug()))
                .help("Give a branch, a tag or a commit that it has.")
        })?;
    git(&clone, &["checkout", "--quiet", "--detach", &commit]).map_err(|cause| {
        Diagnostic::error("fetch", format!("could not check out {commit}: {cause}"))
            .help("Check the repository.")
    })?;
    Ok(Checkout {
        url: url.to_owned(),
        rev: rev.map(str::to_owned),
        commit,
        content: read(&root, url)?,
    })
}

/// The three folders, the manifest, and the licence that a copy must carry.
fn read(root: &Root, url: &str) -> Result<Vendored, Error> {
    let (reader, base) = (root.reader(), ProjectPath::literal(CLONE));
    let mut tree = Tree::read(&reader, base.clone(), &mut { limits::SOURCE_FILES })?;
    if tree.files.is_empty() && tree.problems.is_empty() {
        let folders = taskflow_schema::quoted_list(
            DefinitionKind::ALL.map(|kind| format!("{}/", kind.folder())),
            "or",
        );
        return Err(Diagnostic::error("not-a-pack", format!("`{url}` has no definitions"))
            .help(format!("A pack keeps them in {folders}, at its top."))
            .into());
    }
    for path in reader.list(&base)?.into_iter().flatten() {
        let name = path.file_name().to_ascii_uppercase();
        let is_notice =
            ["LICENSE", "LICENCE", "NOTICE", "COPYING"].iter().any(|start| name.starts_with(start));
        if (path.file_name() == MANIFEST || is_notice) && !reader.resolve(&path)?.is_folder() {
            tree.files
                .extend(reader.read(&path)?.map(|file| crate::sources::source_file(path, &file)));
        }
    }
    Diagnostics::check(std::mem::take(&mut tree.problems))?;
    Ok(Vendored { tree })
}

impl Checkout {
    pub(super) fn suggested_name(&self) -> Option<PackName> {
        self.content.manifest().ok()?.0.name
    }

    /// The files as they will lie in the project.
    pub(super) fn vendored(&self, name: &PackName) -> Vendored {
        let mut copy = Vendored::empty(name);
        let moved = self.content.tree.files.iter().filter_map(|file| {
            let mut moved: SourceFile = file.clone();
            moved.path = copy.tree.base.join(file.path.below(CLONE)?).ok()?;
            Some(moved)
        });
        copy.tree.files = moved.collect();
        copy
    }

    pub(super) fn pin(&self) -> PackPin {
        let mut pin = PackPin::new(self.url.clone(), self.commit.clone(), self.content.hash());
        pin.rev = self.rev.clone();
        pin
    }
}

/// Gives git's output, or the first line of its complaint.
fn git(folder: &Utf8Path, args: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    // The files must be the commit's own bytes, and a URL must not name a program to run.
    for setting in ["core.autocrlf=false", "core.eol=lf", "protocol.ext.allow=never"] {
        command.args(["-c", setting]);
    }
    REPOSITORY_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let output = command
        .args(args)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("`git` did not start: {error}"))?;
    let first_line =
        |bytes| String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned();
    if output.status.success() {
        Ok(first_line(&output.stdout))
    } else {
        Err(secrets::mask(&first_line(&output.stderr)))
    }
}
