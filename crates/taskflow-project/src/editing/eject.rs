//! Copies a built-in or pack definition into the project, with its own text.

use taskflow_fs::File;
use taskflow_resolve::{Entry, Layer};
use taskflow_schema::{Code, Definition, Diagnostic, Level, SKILL_FILE, Value};
use taskflow_syntax::rewrite;

use super::draft::{Draft, exists, inside};
use super::stored::{Form, Stored};
use crate::scaffold::is_reserved_stem;
use crate::{Error, eject};

impl Draft<'_> {
    /// Copies the files of `entry` into the project, and then edits the copy until it loads as
    /// `meant`.
    pub(super) fn eject(&mut self, entry: &Entry, meant: &Definition) -> Result<Stored, Error> {
        let id = entry.definition.id();
        let (kind, name) = (id.kind(), id.as_str());
        if entry.locked {
            let message = format!("{kind} `{name}` is locked, and cannot be ejected");
            return Err(Diagnostic::error(Code::Locked, message)
                .help("Add to it with a module of your own and `extend`.")
                .into());
        }
        if self.root().level() == Level::Personal {
            let message = format!("{kind} `{name}` is not one of your personal definitions");
            return Err(Diagnostic::error(Code::Usage, message)
                .help("Leave out `--personal` to change it for the whole team.")
                .into());
        }
        let (folder, stem) = (self.folder(kind), eject::stem(entry));
        let (source, index) = entry.origin.stored().expect("every entry comes from a file");
        let original = (entry.layer != Layer::BuiltIn).then(|| Stored::of(kind, &entry.origin));

        let copy = match &original {
            Some(skill) if skill.form == Form::Skill => {
                let copy = Stored::at(kind, inside(&folder, format!("{stem}/{SKILL_FILE}"))?, None);
                if !self.files_below(&copy.path)?.is_empty() {
                    return Err(exists(&copy.path).into());
                }
                for path in self.files_below(&skill.path)? {
                    if let Some((name, file)) = path.below(&skill.path).zip(self.read(&path)?) {
                        self.add(&inside(&copy.path, name)?, file)?;
                    }
                }
                copy
            }
            _ => {
                // Under these names the copy would not be read as a definition.
                let stem = if is_reserved_stem(&stem) { format!("custom-{stem}") } else { stem };
                let is_markdown = source.file().to_ascii_lowercase().ends_with(".md");
                let path =
                    inside(&folder, format!("{stem}.{}", if is_markdown { "md" } else { "json" }))?;
                let text = index.and_then(|index| rewrite::json_item(source, index));
                self.add(&path, File::new(text.as_deref().unwrap_or(source.text()).as_bytes()))?;
                Stored::at(kind, path, None)
            }
        };

        let mut fields = copy.fields(self)?;
        let scripts =
            [original.as_ref(), Some(&copy)].map(|stored| Some(stored?.script(&mut fields)?.1));
        if let [Some(from), Some(to)] = scripts
            && let Some(script) = self.read(&from)?
        {
            match self.read(&to)? {
                None => self.set(&to, Some(script))?,
                // Two of a pack's hooks may share a script.
                Some(there) if there.bytes() == script.bytes() => {}
                Some(_) => {
                    let help = "The copy of the pack's script needs that name. Delete or rename the \
                        file, which may be left from an earlier copy.";
                    return Err(exists(&to).help(help).into());
                }
            }
        }
        self.rewrite_as(&copy, &Value::of(meant))?;
        Ok(copy)
    }

    /// Ejects the definition that `name` fits, for a person to edit.
    pub(crate) fn eject_named(&mut self, name: &str) -> Result<(), Error> {
        let found = self.find(name)?;
        let Some(entry) = found.built_in_or_pack_entry() else {
            let message =
                format!("{} `{}` is the project's own already", found.id.kind(), found.id.as_str());
            return Err(Diagnostic::error(Code::Exists, message)
                .at(found.origin.locate("id"))
                .help("Edit this file.")
                .into());
        };
        let whole = eject::with_own_text(self.before.registry(), entry);
        self.eject(entry, whole.as_ref().unwrap_or(entry.written())).map(drop)
    }
}
