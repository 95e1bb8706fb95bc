//! `config.json` as the user wrote it. Edits are spliced in, so comments and layout stay.

use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change, JsonEditor};
use taskflow_schema::{
    Config, Diagnostic, FORMAT_VERSION, Item, Origin, ProjectPath, Source, limits,
};

use crate::Error;

const PATH: &str = ".taskflow/config.json";

/// Makes git keep the lines of both branches where each has added its own at one place.
const ATTRIBUTES: (&str, &str) =
    (".taskflow/.gitattributes", "managed.json merge=union\nconfig.json merge=union\n");

/// What the first release wrote there. Any other text is the user's, and stays.
const FIRST_ATTRIBUTES: &[u8] = b"managed.json merge=union";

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
        let (config, source) = match Config::read(&source) {
            Ok(config) => (config, source),
            Err(problems) => {
                let mended = with_commas_between_items(&source);
                (Config::read(&mended).map_err(|_| problems)?, mended)
            }
        };
        Ok(Some(Self { stored: Some(file), edited: false, config, source }))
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

    /// Adds `items` to the `install` list, in a way that git can merge with another branch's.
    pub(crate) fn add_items(&mut self, items: impl IntoIterator<Item = Item>) -> Result<(), Error> {
        let items = items.into_iter().map(|item| item.to_string()).collect();
        self.edit(|json| json.insert_lines(&["install"], items))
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
        if self.edited {
            let attributes = reader.resolve(&ProjectPath::literal(ATTRIBUTES.0))?.path().clone();
            let old = reader.read(&attributes)?;
            if old
                .as_ref()
                .map_or(self.is_new(), |old| old.bytes().trim_ascii() == FIRST_ATTRIBUTES)
            {
                transaction.write(attributes, old, File::new(ATTRIBUTES.1.as_bytes()));
            }
        }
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
                transaction.write(real, None, File::new(text.as_bytes()));
                Action::Create
            }
        };
        Ok(Some(Change::new(action, path)))
    }
}

/// When two branches each add the first item to the list, a union merge leaves no comma between them.
fn with_commas_between_items(source: &Source) -> Source {
    let is_item = |line: &str| {
        let quoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        quoted.is_some_and(|text| text.parse::<Item>().is_ok() && text.contains(':'))
    };
    let (mut text, mut lines) = (String::new(), source.text().split_inclusive('\n').peekable());
    while let Some(line) = lines.next() {
        let item_follows =
            lines.peek().is_some_and(|next| is_item(next.trim().trim_end_matches(',')));
        let comma = if item_follows && is_item(line.trim()) { "," } else { "" };
        let (content, line_end) = line.split_at(line.trim_end().len());
        text.extend([content, comma, line_end]);
    }
    Source::new(PATH, text)
}
