//! Questions to the manifest, for a caller that must tell taskflow's things from the user's.

use std::collections::BTreeSet;

use taskflow_fs::{Level, Root};
use taskflow_schema::{Diagnostics, ProjectPath, Source, Value};

use crate::manifest::{MANIFEST_PATH, Stored};
use crate::shared::{Document, Edit, Format, read_toml};

/// What the shared JSON or TOML file at `path` holds, less taskflow's entries. An absent file gives
/// `null`.
pub fn unmanaged_json(root: &Root, path: &ProjectPath) -> Result<Value, Diagnostics> {
    let reader = root.reader();
    let Some(file) = reader.read(path).map_err(|error| error.diagnostic())? else {
        return Ok(Value::Null);
    };
    let records = Stored::read(&reader, MANIFEST_PATH)?
        .manifest
        .owns
        .into_iter()
        .filter(|record| record.path == *path);
    let removals: Vec<_> =
        records.filter_map(|record| Some((*record.entry?, Edit::Remove))).collect();
    let is_toml = path.as_str().ends_with(".toml");
    let text =
        Document::parse(path, file.bytes(), if is_toml { Format::Toml } else { Format::Json })?
            .edited(&removals, &mut BTreeSet::new())?;
    let source = Source::decode(path.as_str(), text.as_bytes())?;
    if is_toml {
        return Ok(read_toml(&source)?.0.into());
    }
    Ok(if source.text().trim().is_empty() { Value::Null } else { source.json()? })
}

/// The file of each thing that the team's or the personal manifest in `root` lists.
pub fn managed_paths(root: &Root) -> Result<Vec<ProjectPath>, Diagnostics> {
    let records = Stored::read(&root.reader(), MANIFEST_PATH)?.manifest.owns;
    let personal = recorded_paths(root, Level::Personal)?;
    Ok(records.into_iter().map(|record| record.path).chain(personal).collect())
}

/// The file of each thing that `level` owns, or that an unfinished run may have written for it.
pub fn recorded_paths(root: &Root, level: Level) -> Result<Vec<ProjectPath>, Diagnostics> {
    let read = |path| Stored::read(&root.reader(), path).map(|stored| stored.manifest.owns);
    let records = read(level.manifest())?.into_iter().chain(read(level.journal())?);
    Ok(records.map(|record| record.path).collect())
}
