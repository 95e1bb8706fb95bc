//! Gets a pack's files with the user's own `git`, so that their credentials and proxies apply.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use taskflow_fs::{FsError, Listed, Root};
use taskflow_schema::{
    DefinitionKind, Diagnostics, PackName, PackPin, ProjectPath, SourceFile, limits, secrets,
};

use super::PackError;
use crate::Error;
use crate::tree::{Tree, source_file};
use crate::vendored::{MANIFEST, Vendored};

/// The clone's name. Alone in its scratch folder, it has nothing beside it for a link to reach.
const CLONE: &str = "pack";

const NOTICES: [&str; 4] = ["LICENSE", "LICENCE", "NOTICE", "COPYING"];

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
    let is_bad = |word: &&str| word.is_empty() || word.starts_with('-');
    if let Some(word) = [Some(url), rev].into_iter().flatten().find(is_bad) {
        return Err(PackError::BadArgument { argument: word.to_owned() }.into());
    }
    if secrets::find_token(url).is_some() || has_password(url) {
        let host_and_path = url.rsplit('@').next().unwrap_or_default();
        return Err(PackError::Credential { url: secrets::mask(host_and_path) }.into());
    }

    let scratch = tempfile::tempdir().map_err(FsError::from)?;
    let root = Root::open(Utf8Path::from_path(scratch.path()).ok_or_else(|| {
        FsError::BadName { path: scratch.path().to_string_lossy().as_ref().into() }
    })?)?;
    let clone = root.path().join(CLONE);
    let failed = |cause| PackError::Fetch { url: url.to_owned(), cause };
    // The user's settings may give a new clone's remote another name.
    let options = ["clone", "--quiet", "--no-checkout", "--origin", "origin", "--"];
    git(project, &[&options[..], &[url, clone.as_str()]].concat()).map_err(failed)?;

    let name = rev.unwrap_or("HEAD");
    let resolve = |prefix| {
        let commit = format!("{prefix}{name}^{{commit}}");
        git(&clone, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()
    };
    // `rev-parse` also takes ranges and exclusions, which name no one commit.
    let is_commit = |commit: &String| commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    let commit = ["", "origin/"].into_iter().find_map(resolve).filter(is_commit);
    let commit = commit
        .ok_or_else(|| PackError::UnknownRevision { url: url.to_owned(), rev: name.to_owned() })?;
    git(&clone, &["checkout", "--quiet", "--detach", &commit]).map_err(failed)?;
    Ok(Checkout {
        url: url.to_owned(),
        rev: rev.map(str::to_owned),
        commit,
        content: read(&root, url)?,
    })
}

fn has_password(url: &str) -> bool {
    let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    authority
        .and_then(|authority| authority.rsplit_once('@'))
        .is_some_and(|(user, _)| user.contains(':'))
}

/// The three folders, the manifest, and the licence that a copy must carry.
fn read(root: &Root, url: &str) -> Result<Vendored, Error> {
    let (reader, base) = (root.reader(), ProjectPath::literal(CLONE));
    let (mut listed, mut beside) = (Vec::new(), Vec::new());
    for path in reader.list(&base)?.into_iter().flatten() {
        let name = path.file_name();
        let is_definitions = DefinitionKind::ALL.iter().any(|kind| kind.folder() == name);
        let is_notice = NOTICES.iter().any(|start| name.to_ascii_uppercase().starts_with(start));
        match reader.resolve(&path) {
            _ if !is_definitions && !is_notice && name != MANIFEST => {}
            Ok(found) if found.is_folder() && is_definitions => listed.extend(reader.walk(&path)?),
            Ok(found) if found.is_folder() => {}
            Ok(found) if found.exists() => beside.push(path),
            _ => return Err(bad_link(url, &path)),
        }
    }
    let leads_nowhere = |file: &&Listed| {
        matches!(
            file.found,
            Err(FsError::Escapes { .. } | FsError::Dangling { .. } | FsError::LinkLoop { .. })
        )
    };
    if let Some(link) = listed.iter().find(leads_nowhere) {
        return Err(bad_link(url, &link.path));
    }
    let mut tree = Tree::read_listed(&reader, listed, base, &mut { limits::SOURCE_FILES })?;
    if tree.files.is_empty() && tree.problems.is_empty() {
        return Err(PackError::NotAPack { url: url.to_owned() }.into());
    }
    for path in beside {
        tree.files.extend(reader.read(&path)?.map(|file| source_file(path, &file)));
    }
    Diagnostics::check(std::mem::take(&mut tree.problems))?;
    Ok(Vendored { tree })
}

fn bad_link(url: &str, path: &ProjectPath) -> Error {
    let path = path.below(CLONE).unwrap_or(path.clone());
    PackError::BadLink { url: url.to_owned(), path }.into()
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

/// Gives the first line of git's output, or its complaint.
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
    if output.status.success() {
        let stdout = String::from_utf8_lossy(&output.stdout);
        return Ok(stdout.lines().next().unwrap_or_default().to_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let lines = complaint.lines().take_while(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines.map(|line| line.trim().trim_start_matches("fatal: ")).collect();
    Err(secrets::mask(&lines.join("; ")))
}
