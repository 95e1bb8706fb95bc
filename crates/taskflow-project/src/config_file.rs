//! `config.json` as the user wrote it. Edits are spliced in, so comments and layout stay.

use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change, JsonEditor};
use taskflow_schema::{Config, Diagnostic, FORMAT_VERSION, Origin, ProjectPath, Source, limits};

use crate::Error;

const PATH: &str = ".taskflow/config.json";

/// Makes git merge two branches' manifests by keeping the lines of both, which the reader accepts.
const ATTRIBUTES: (&str, &str) = (".taskflow/.gitattributes", "managed.json merge=union\n");

pub(crate) struct ConfigFile {
    stored: Option<File>,
    edited: bool,
    source: Source,
    config: Config,
}

impl ConfigFile {
    pub(crate) fn require(root: &Root) -> Result<Self, Error> {
        Self::read(root)?.ok_or_else(|| Error::NotAProject { path: root.path().to_owned() })
    }

    pub(crate) fn read_or_start(root: &Root) -> Result<Self, Error> {
        let source = Source::new(PATH, format!("{{\n  \"version\": {FORMAT_VERSION}\n}}\n"));
        Ok(Self::read(root)?.unwrap_or(Self {
            stored: None,
            edited: true,
            source,
            config: Config::default(),
        }))
    }

    fn read(root: &Root) -> Result<Option<Self>, Error> {
        let Some((file, source)) =
            root.reader().read_text(&ProjectPath::literal(PATH), limits::DEFINITION_BYTES)?
        else {
            return Ok(None);
        };
        Ok(Some(Self { stored: Some(file), edited: false, config: Config::read(&source)?, source }))
    }

    pub(crate) fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn origin(&self) -> Origin {
        self.source.origin()
    }

    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut JsonEditor) -> Result<(), Diagnostic>,
    ) -> Result<(), Error> {
        let mut editor = JsonEditor::parse(&self.source)?;
        change(&mut editor)?;
        let source = Source::new(PATH, editor.to_string());
        let config = Config::read(&source)?;
        if config != self.config || self.is_new() {
            *self = Self { stored: self.stored.take(), edited: true, source, config };
        }
        Ok(())
    }

    /// Adds the write, if there was an edit, and gives the change to report.
    pub(crate) fn save(
        self,
        root: &Root,
        transaction: &mut Transaction,
    ) -> Result<Option<Change>, Error> {
        let (reader, path) = (root.reader(), ProjectPath::literal(PATH));
        let real = reader.resolve(&path)?.path().clone();
        let text = self.source.text();
        let action = match self.stored {
            stored if !self.edited => {
                transaction.expect(real, stored);
                return Ok(None);
            }
            Some(old) => {
                let bom =
                    if old.bytes().starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
                transaction.write_durably(
                    real,
                    Some(old.clone()),
                    old.with_bytes([bom, text].concat().into_bytes()),
                );
                Action::Update
            }
            None => {
                let attributes = reader.resolve(&ProjectPath::literal(ATTRIBUTES.0))?;
                if !attributes.exists() {
                    transaction.write(
                        attributes.path().clone(),
                        None,
                        File::new(ATTRIBUTES.1.as_bytes()),
                    );
                }
                transaction.write(real, None, File::new(text.as_bytes()));
                Action::Create
            }
        };
        Ok(Some(Change::new(action, path)))
    }
}
