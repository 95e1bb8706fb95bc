//! Writes definitions as a Claude Code plugin, in a folder with a manifest of its own.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use serde::Serialize;
use taskflow_fs::{FsError, Root};
use taskflow_install::{MANIFEST_PATH, Plan, Policy, Wanted};
use taskflow_schema::{Harness, Item, PackName, slug};

use crate::install_list::fully_qualified;
use crate::tree::FOLDER;
use crate::{Error, ExportError, Outcome, Project};

/// What to export as a plugin, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Plugin {
    /// The definitions to export. An empty list means all that is installed.
    pub items: Vec<String>,
    /// Its name. `None` takes the folder's.
    pub name: Option<PackName>,
    /// Whether to overwrite hand edits in an earlier export, after saving a copy.
    pub force: bool,
}

/// What an export wrote.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Export {
    /// The plugin's name, which goes before each of its commands.
    pub name: PackName,
    /// Its folder, as an absolute path.
    pub folder: Utf8PathBuf,
    /// Whether its prompts run `taskflow`, which its users must then have.
    pub needs_taskflow: bool,
    /// The changes, by path from the plugin's folder.
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Project {
    /// Writes a plugin with its marketplace file.
    ///
    /// `folder` may be anywhere, but must be new, empty, or an earlier export.
    pub fn export_plugin(
        &self,
        folder: impl AsRef<Utf8Path>,
        plugin: &Plugin,
    ) -> Result<Export, Error> {
        self.export_to(real_path(folder.as_ref())?, plugin)
    }

    fn export_to(&self, folder: Utf8PathBuf, plugin: &Plugin) -> Result<Export, Error> {
        let Plugin { items, name, force } = plugin;
        let name = name.clone().or_else(|| slug(folder.file_name()?).parse().ok());
        let name = name.ok_or_else(|| ExportError::Unnamed(folder.clone()))?;
        if [FOLDER, ".git"].iter().any(|own| folder.starts_with(self.root().join(own))) {
            return Err(ExportError::Reserved(folder).into());
        }

        let mut config = self.config.clone();
        // What a pack installs is exported like any other definition: when it is named, or when
        // none is.
        config.install = self.registry.items(&self.config);
        config.packs.clear();
        if !items.is_empty() {
            let items = items.iter().map(|item| fully_qualified(&self.registry, item));
            config.install = items.collect::<Result<Vec<Item>, _>>()?;
        }
        if config.install.is_empty() {
            return Err(ExportError::Nothing.into());
        }
        if let Some(conflict) = self.edited_packs().next() {
            return Err(Error::Conflicts(vec![conflict]));
        }
        let selection = self.registry.select(&config.install)?;
        let files =
            self.included.for_install(&self.registry, &selection, Harness::Claude.into())?;
        let wanted = Wanted::plugin(&self.registry, &config, files, &name)?;

        if !is_free(&folder)? {
            return Err(ExportError::Foreign(folder).into());
        }
        let policy = if *force { Policy::Force } else { Policy::Refuse };
        let plan = Plan::new(&Root::create(&folder)?, &wanted, policy)?;
        plan.apply()?;
        let mut warnings = plan.warnings().to_vec();
        self.drop_accepted(&mut warnings);
        let outcome = Outcome { changes: plan.changes().to_vec(), warnings, ..Outcome::default() };
        Ok(Export { name, folder, needs_taskflow: wanted.runs_taskflow(), outcome })
    }
}

/// `folder` as an absolute path, with the links and `..` of the part that exists resolved.
fn real_path(folder: &Utf8Path) -> Result<Utf8PathBuf, FsError> {
    let mut real = Utf8PathBuf::new();
    for component in camino::absolute_utf8(folder)?.components() {
        match component {
            Utf8Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        real = taskflow_fs::canonical(&real).unwrap_or(real);
    }
    Ok(real)
}

/// Whether an export may write to `folder`: it is missing, empty, or an earlier export. A new git
/// repository counts as empty, and so does what a killed first export leaves.
fn is_free(folder: &Utf8Path) -> Result<bool, FsError> {
    let Ok(root) = Root::open(folder) else { return Ok(true) };
    Ok(root.has_folder("")
        && !root.has(taskflow_schema::CONFIG_PATH)
        && (root.has(MANIFEST_PATH) || root.has(taskflow_fs::LOCAL_FOLDER) || root.is_empty()?))
}
