//! A skill's supporting files, for a person to read.

use serde::Serialize;
use taskflow_resolve::Layer;
use taskflow_schema::secrets::FileKind;
use taskflow_schema::{ModuleKind, ProjectPath, SKILL_FILE, SKILL_SIDECAR, Source};

use crate::included::holds_secrets;
use crate::{Error, Workspace};

/// The text of a larger file is not shown.
const MAX_SHOWN_BYTES: u64 = 64 << 10;

/// A file that is installed with a skill.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct SupportingFile {
    /// Its path in the skill's folder.
    pub path: ProjectPath,
    /// Its text with secrets masked, unless it is binary, large, or a place for secrets.
    pub text: Option<String>,
}

impl Workspace {
    /// The supporting files of the module `name`. Only a skill that is a folder has any.
    pub fn supporting_files(&self, name: &str) -> Result<Vec<SupportingFile>, Error> {
        let defines_it = |name: &str| {
            [SKILL_FILE, SKILL_SIDECAR].iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        let entry = self.registry().find(name)?;
        let is_skill = entry.module().is_some_and(|it| matches!(it.kind, ModuleKind::Skill(_)));
        let file = entry.origin.file().filter(|_| is_skill && entry.layer != Layer::BuiltIn);
        let file = file.and_then(|file| file.parse::<ProjectPath>().ok());
        let folder = file.filter(|file| defines_it(file.file_name())).and_then(|it| it.parent());
        let Some(folder) = folder else { return Ok(Vec::new()) };

        let reader = self.project.root.reader();
        let files = reader.walk(&folder)?.into_iter().filter_map(|listed| {
            let path = listed.path.below(&folder).filter(|path| !defines_it(path.as_str()))?;
            let real = listed.found.as_ref().map(|found| found.path());
            let may_be_shown = !holds_secrets(&path) && real.is_ok_and(|real| !holds_secrets(real));
            let file =
                may_be_shown.then(|| reader.read_listed(listed, MAX_SHOWN_BYTES).ok()).flatten();
            let source = file.and_then(|file| Source::decode(path.as_str(), file.bytes()).ok());
            let text = source.map(|it| FileKind::of(path.as_str()).read(it.text()).shown());
            Some(SupportingFile { text, path })
        });
        Ok(files.collect())
    }
}
