//! Changes what a project installs, and for which harnesses, in one step.

use taskflow_schema::{HarnessSet, Value};

use crate::config_file::ConfigFile;
use crate::{Editor, Error, Outcome, install_list};

/// What to change about the config's `install` and `harnesses`. The default changes nothing.
#[derive(Debug, Clone, Default)]
pub struct Choice<'a> {
    /// The definitions to add to `install`.
    pub install: Vec<&'a str>,
    /// The definitions to remove from `install`.
    pub uninstall: Vec<&'a str>,
    /// The harnesses to install for.
    pub harnesses: Option<HarnessSet>,
}

impl Editor {
    /// Sets the harnesses, uninstalls and installs, all in one transaction.
    pub fn choose(&self, choice: &Choice<'_>) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            if let Some(harnesses) = choice.harnesses.filter(|new| *new != file.config().harnesses)
            {
                file.edit(|json| json.set(&[], "harnesses", &Value::of(&harnesses)))?;
            }
            let mut project = self.remove_from_config(&choice.uninstall, &mut file, staged)?;
            staged.outcome.warnings.extend(install_list::add(
                &mut project,
                &mut file,
                &choice.install,
            )?);
            self.reconcile(&project, file, staged)
        })
    }
}
