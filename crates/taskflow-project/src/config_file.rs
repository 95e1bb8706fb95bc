//! `config.json` as the user wrote it. Edits are spliced in, so comments and layout stay.

use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change};
use taskflow_schema::{
    Config, Diagnostic, Diagnostics, FORMAT_VERSION, HarnessSet, Item, Level, Origin, ProjectPath,
    Source, Value, limits,
};
use taskflow_syntax::JsonEditor;

use crate::{Error, personal_config};

/// The `.gitignore` that makes git ignore the whole folder of personal definitions.
pub(crate) const IGNORE_ALL: &str = ".taskflow/personal/.gitignore";

/// The path and text of a `.gitattributes` that makes git keep both sides' lines when two branches
/// add lines at the same place.
const ATTRIBUTES: (&str, &str) = (".taskflow/.gitattributes", "managed.json merge=union\n");

/// The lines that version 0.1.1 wrote there. With the second, two changes to one line of the config
/// merged into invalid JSON, so it is taken out. Any other text is the user's, and stays.
const OLD_ATTRIBUTES: [&str; 2] = ["managed.json merge=union", "config.json merge=union"];

#[derive(Debug, Clone)]
pub(crate) struct ConfigFile {
    stored: Option<File>,
    edited: bool,
    source: Source,
    config: Config,
    level: Level,
    /// The team's config, if this is a personal one.
    team_config: Option<Config>,
}

impl ConfigFile {
    /// Reads the config, which must exist. Only a missing personal config is started in memory.
    pub(crate) fn require(root: &Root) -> Result<Self, Error> {
        match root.level() {
            Level::Personal => Self::read_or_start(root),
            Level::Team | Level::Global => {
                Self::read(root)?.ok_or_else(|| Error::NotAProject { path: root.path().to_owned() })
            }
        }
    }

    pub(crate) fn read_or_start(root: &Root) -> Result<Self, Error> {
        let text = format!("{{\n  \"version\": {FORMAT_VERSION}\n}}\n");
        let start = || Self::new(root, None, Source::new(root.level().config(), text));
        Self::read(root)?.map_or_else(start, Ok)
    }

    pub(crate) fn read(root: &Root) -> Result<Option<Self>, Error> {
        let path = ProjectPath::literal(root.level().config());
        let found = root.reader().read_text(&path, limits::DEFINITION_BYTES)?;
        found.map(|(file, source)| Self::new(root, Some(file), source)).transpose()
    }

    fn new(root: &Root, stored: Option<File>, source: Source) -> Result<Self, Error> {
        let level = root.level();
        let team = (level == Level::Personal).then(|| Self::read_or_start(&root.clone().team()));
        let team_config = team.transpose()?.map(|team| team.config);
        let (config, source) = match parse(&source, team_config.as_ref()) {
            Ok(config) => (config, source),
            Err(problems) => {
                let repaired = Source::new(level.config(), with_commas_between_items(&source));
                (parse(&repaired, team_config.as_ref()).map_err(|_| problems)?, repaired)
            }
        };
        Ok(Self { edited: stored.is_none(), stored, source, config, level, team_config })
    }

    /// The same file, as it would be with these bytes.
    pub(crate) fn with_bytes(self, bytes: &[u8]) -> Result<Self, Error> {
        let source = Source::decode(self.level.config(), bytes)?;
        Ok(Self {
            config: parse(&source, self.team_config.as_ref())?,
            source,
            edited: true,
            ..self
        })
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    pub(crate) fn is_personal(&self) -> bool {
        self.level == Level::Personal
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
        let source = Source::new(self.level.config(), editor.to_string());
        let config = parse(&source, self.team_config.as_ref())?;
        if config != self.config || self.is_new() {
            (self.edited, self.source, self.config) = (true, source, config);
        }
        Ok(())
    }

    pub(crate) fn set_harnesses(&mut self, harnesses: HarnessSet) -> Result<(), Error> {
        self.edit(|json| json.set(&[], "harnesses", &Value::of(&harnesses)))
    }

    /// Adds `items` to the `install` list, in a way that git can merge with another branch's.
    pub(crate) fn add_items(&mut self, items: impl IntoIterator<Item = Item>) -> Result<(), Error> {
        let items = items.into_iter().map(|item| item.to_string()).collect();
        self.edit(|json| json.insert_lines(&["install"], items))
    }

    /// Adds the config's write to `transaction` if it was edited, and returns the change to report.
    pub(crate) fn save(
        self,
        root: &Root,
        transaction: &mut Transaction,
    ) -> Result<Option<Change>, Error> {
        let (reader, path) = (root.reader(), ProjectPath::literal(self.level.config()));
        let real = reader.real(&path)?;
        let text = self.source.text();
        if self.level == Level::Personal {
            ignore_itself(root, transaction)?;
        } else {
            let attributes = reader.real(&ProjectPath::literal(ATTRIBUTES.0))?;
            let old = reader.read(&attributes)?;
            let is_old =
                |old: &File| String::from_utf8_lossy(old.bytes()).lines().eq(OLD_ATTRIBUTES);
            if old.as_ref().map_or(self.edited && self.is_new(), is_old) {
                transaction.write(attributes, old, File::new(ATTRIBUTES.1.as_bytes()));
            }
        }
        Ok(match self.stored {
            stored if !self.edited => {
                transaction.expect(real, stored);
                None
            }
            Some(old) => {
                let bom =
                    if old.bytes().starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
                let new = old.clone().with_bytes([bom, text].concat().into_bytes());
                let change = Change::update(path, old.shared_bytes(), new.shared_bytes());
                transaction.write_durably(real, Some(old), new);
                Some(change)
            }
            None => {
                transaction.write(real, None, File::new(text.as_bytes()));
                Some(Change::new(Action::Create, path))
            }
        })
    }
}

fn parse(source: &Source, team_config: Option<&Config>) -> Result<Config, Diagnostics> {
    team_config.map_or_else(|| Config::read(source), |team| personal_config::read(source, team))
}

/// Whether [`IGNORE_ALL`] exists.
pub(crate) fn ignores_itself(root: &Root) -> Result<bool, Error> {
    Ok(root.reader().resolve(&ProjectPath::literal(IGNORE_ALL))?.exists())
}

/// Adds the write of [`IGNORE_ALL`] to `transaction`, unless that file exists.
pub(crate) fn ignore_itself(root: &Root, transaction: &mut Transaction) -> Result<(), Error> {
    let file = root.reader().resolve(&ProjectPath::literal(IGNORE_ALL))?;
    if !file.exists() {
        transaction.write(file.path().clone(), None, File::new(&b"*\n"[..]));
    }
    Ok(())
}

/// The text of `source`, with the missing commas between `install` entries added. Under the git
/// attributes of version 0.1.1, a merge of two branches' first entries left one out.
fn with_commas_between_items(source: &Source) -> String {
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
    text
}
