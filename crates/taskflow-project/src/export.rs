//! Writes items as a Claude Code plugin, in a folder with a manifest of its own.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_fs::{FsError, Root};
use taskflow_install::{MANIFEST_PATH, Plan, Policy, Wanted};
use taskflow_schema::{Diagnostic, Harness, Item, PackName, slug};

use crate::{Error, Outcome, Project};

/// What an export wrote.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Export {
    /// The plugin's name, which goes before each of its commands.
    pub name: PackName,
    /// Whether its prompts run `taskflow`, which its users must then have.
    pub needs_taskflow: bool,
    /// The changes, by path from the plugin's folder.
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Project {
    /// Writes `items`, or else all that is installed, as a plugin with its marketplace file.
    ///
    /// `folder` may be anywhere, but must be new, empty, or an earlier export. `name` defaults to its name.
    pub fn export_plugin(
        &self,
        folder: impl AsRef<Utf8Path>,
        items: &[&str],
        name: Option<PackName>,
    ) -> Result<Export, Error> {
        let folder = camino::absolute_utf8(folder.as_ref()).map_err(FsError::from)?;
        let name = name.or_else(|| slug(folder.file_name()?).parse().ok());
        let name = name.ok_or_else(|| {
            Diagnostic::error("invalid-value", "the plugin has no usable name")
                .help("Give it one with `--name`.")
        })?;

        let mut config = self.config.clone();
        if !items.is_empty() {
            config.install = items
                .iter()
                .map(|item| crate::items::in_full(&self.registry, item))
                .collect::<Result<Vec<Item>, _>>()?;
        }
        if config.install.is_empty() {
            return Err(Diagnostic::error("nothing-to-export", "nothing is installed")
                .help("Name the items to export.")
                .into());
        }
        if let Some(conflict) = self.edited_packs().next() {
            return Err(Error::Conflicts(vec![conflict]));
        }
        let files = self.included.for_install(
            &self.registry,
            &self.registry.select(&config.install)?,
            Harness::Claude.into(),
        )?;
        let wanted = Wanted::plugin(&self.registry, &config, files, &name)?;

        refuse_foreign(&folder)?;
        fs_err::create_dir_all(&folder).map_err(FsError::from)?;
        let plan = Plan::new(&Root::open(&folder)?, &wanted, Policy::Refuse)?;
        plan.apply()?;
        let outcome = Outcome {
            dry_run: false,
            changes: plan.changes().to_vec(),
            warnings: plan.warnings().to_vec(),
        };
        Ok(Export { name, needs_taskflow: wanted.runs_taskflow(), outcome })
    }
}

/// A fresh repository counts as empty, and so does what a killed first export leaves.
fn refuse_foreign(folder: &Utf8Path) -> Result<(), Error> {
    let has = |path: &str| folder.join(path).exists();
    let is_ours =
        (has(MANIFEST_PATH) || has(taskflow_fs::LOCAL_FOLDER)) && !has(".taskflow/config.json");
    if !folder.exists()
        || is_ours
        || fs_err::read_dir(folder)
            .map_err(FsError::from)?
            .flatten()
            .all(|entry| entry.file_name() == ".git")
    {
        return Ok(());
    }
    Err(Diagnostic::error(
        "exists",
        format!("`{folder}` is not empty, and is not an earlier export"),
    )
    .help("Choose a new or empty folder.")
    .into())
}
