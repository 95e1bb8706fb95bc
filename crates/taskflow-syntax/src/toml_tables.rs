//! Edits the entries of a TOML file by splicing text, because `toml_edit` would reprint the rest of
//! the file.

use std::ops::Range;

use taskflow_schema::{Code, Diagnostic, Object, Source, Value};
use toml_edit::{Item, Table};
use toml_parser::lexer::TokenKind;

use crate::lines::line_end;
use crate::paragraphs::{Paragraphs, whole_lines};
use crate::toml_text;

/// A TOML file that has been parsed.
#[derive(Debug)]
pub struct Tables {
    source: Source,
    document: toml_edit::Document<String>,
}

/// One member of a table, as it was found.
#[derive(Debug)]
pub struct Member {
    /// Its key.
    pub name: String,
    /// Its value.
    pub value: Value,
    /// TOML lines that define the member, and can be put back later to restore it.
    pub raw: String,
    /// Whether those lines hold a comment.
    pub has_comment: bool,
}

/// What is to become of the member `name` of the table at `at`.
#[derive(Debug)]
pub struct MemberEdit<'a> {
    /// The keys that lead to the table.
    pub at: &'a [String],
    /// The key of the member.
    pub name: &'a str,
    /// `None` removes it.
    pub value: Option<&'a Value>,
    /// The lines to write for the value, if their form (a header or a plain key) fits the place.
    pub raw: Option<&'a str>,
}

/// The table that holds the entries.
struct Parent<'a> {
    table: &'a Table,
    /// The keys that lead to the table from the nearest header.
    dotted: &'a [String],
}

/// The keys of a whole TOML file, and whether it has a comment.
pub fn read_toml(source: &Source) -> Result<(Object, bool), Diagnostic> {
    let keys = members(Tables::parse(source)?.document.as_table()).into_object();
    Ok((keys, has_comment(source.text())))
}

fn has_comment(text: &str) -> bool {
    toml_parser::Source::new(text).lex().any(|token| token.kind() == TokenKind::Comment)
}

impl Tables {
    /// Parses `source`.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let document = toml_edit::Document::parse(source.text().to_owned()).map_err(|error| {
            Diagnostic::error(Code::Syntax, format!("this is not valid TOML: {}", error.message()))
                .at(source.position(error.span().map_or(0, |span| span.start)))
                .help("Correct it, and run the command again.")
        })?;
        Ok(Self { source: source.clone(), document })
    }

    fn parent<'a>(&'a self, at: &'a [String]) -> Result<Option<Parent<'a>>, Diagnostic> {
        let mut parent = Parent { table: self.document.as_table(), dotted: at };
        for (depth, key) in at.iter().enumerate() {
            parent.table = match parent.table.get_key_value(key) {
                None => return Ok(None),
                Some((_, Item::Table(table))) => table,
                Some((key, _)) => {
                    let name = toml_text::keys(&at[..=depth]);
                    let message =
                        format!("`{name}` is not a TOML table that taskflow can add entries to");
                    return Err(Diagnostic::error(Code::InvalidValue, message)
                        .at(self.source.position(key.span().map_or(0, |span| span.start)))
                        .help(format!("Give each of its entries a header: `[{name}.NAME]`.")));
                }
            };
            if has_header(parent.table) {
                parent.dotted = &at[depth + 1..];
            }
        }
        Ok(Some(parent))
    }

    /// The runs of lines that define `name`. TOML lets other tables stand between them.
    fn runs(&self, parent: &Table, name: &str) -> Vec<Range<usize>> {
        let text = self.source.text();

        let mut runs: Vec<Range<usize>> = Vec::new();
        for lines in statements(parent, name).into_iter().map(|span| whole_lines(text, span)) {
            match runs.last_mut() {
                Some(run) if text.get(run.end..lines.start).is_none_or(is_trivia) => {
                    run.end = run.end.max(lines.end);
                }
                _ => runs.push(lines),
            }
        }
        runs
    }

    /// The members of the table at `at`, or none if there is no such table.
    pub fn members(&self, at: &[String]) -> Result<Vec<Member>, Diagnostic> {
        let Some(parent) = self.parent(at)? else { return Ok(Vec::new()) };
        let newline = line_end(self.source.text());
        let entries = parent.table.iter().map(|(name, item)| {
            let runs = self.runs(parent.table, name);
            let texts: Vec<_> = runs.into_iter().map(|run| &self.source.text()[run]).collect();
            let has_headers = statements(parent.table, name).iter().any(Range::is_empty);
            let separator = newline.repeat(if has_headers { 2 } else { 1 });
            let (value, joined) = (value_of(item), texts.join(&separator));
            let has_comment = has_comment(&joined);
            // A header after scattered keys would capture the keys that follow it.
            let is_movable = texts.len() == 1 || !has_headers || is_headed(&joined);
            let raw = if is_movable { joined } else { assignment(parent.dotted, name, &value) };
            Member { name: name.to_owned(), value, raw, has_comment }
        });
        Ok(entries.collect())
    }

    /// The file's text after `edits`.
    pub fn with(&self, edits: &[MemberEdit<'_>]) -> Result<String, Diagnostic> {
        let mut text = Paragraphs::new(self.source.text());
        let (mut replacements, mut additions) = (Vec::new(), Vec::new());
        for &MemberEdit { at, name, value, raw } in edits {
            let parent = self.parent(at)?;
            let runs = parent.as_ref().map(|parent| self.runs(parent.table, name));
            let mut runs = runs.into_iter().flatten();
            let first = runs.next();
            // An entry keeps its form: replacing a plain key with a header would capture the keys
            // below it.
            let headed =
                first.clone().map_or(!at.is_empty(), |run| is_headed(&self.source.text()[run]));
            let lines = value.map(|value| match (raw, parent) {
                (Some(raw), _) if is_headed(raw) == headed => raw.to_owned(),
                (_, Some(parent)) if !headed || at.is_empty() => {
                    assignment(parent.dotted, name, value)
                }
                _ => text.styled(&table(at, name, value)),
            });
            match first {
                Some(run) => replacements.push((run, lines)),
                None => additions.extend(lines),
            }
            replacements.extend(runs.map(|run| (run, None)));
        }
        text.replace(replacements);
        for lines in &additions {
            // A plain key goes at the top of the file. At the end it would belong to the last
            // header's table.
            if is_headed(lines) { text.append(lines) } else { text.prepend(lines) }
        }

        Ok(text.to_string())
    }
}

/// The place of each `key = value` of the entry `name`, and an empty range for each header, in order.
fn statements(parent: &Table, name: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if let Some((key, item)) = parent.get_key_value(name) {
        add_statements(key, item, &mut spans);
    }
    spans.sort_unstable_by_key(|span| span.start);
    spans
}

fn add_statements(key: &toml_edit::Key, item: &Item, spans: &mut Vec<Range<usize>>) {
    let tables: Vec<_> = match item {
        Item::Value(value) => {
            spans.extend(key.span().zip(value.span()).map(|(key, value)| key.start..value.end));
            return;
        }
        Item::ArrayOfTables(tables) => tables.iter().collect(),
        _ => item.as_table().into_iter().collect(),
    };
    for table in tables {
        let header = table.span().filter(|_| has_header(table));
        spans.extend(header.map(|span| span.start..span.start));
        for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
            add_statements(key, item, spans);
        }
    }
}

fn has_header(table: &Table) -> bool {
    !table.is_implicit() && !table.is_dotted()
}

fn is_headed(lines: &str) -> bool {
    lines.trim_start().starts_with('[')
}

fn is_trivia(lines: &str) -> bool {
    lines.lines().map(str::trim_start).all(|line| line.is_empty() || line.starts_with('#'))
}

fn table(at: &[String], name: &str, value: &Value) -> String {
    let header = format!("[{}]", toml_text::keys(at.iter().map(String::as_str).chain([name])));
    let members = value.as_object().into_iter().flatten();
    let lines = members.map(|(key, value)| assignment(&[], key, value));
    std::iter::once(header).chain(lines).collect::<Vec<_>>().join("\n")
}

fn assignment(dotted: &[String], key: &str, value: &Value) -> String {
    let keys = toml_text::keys(dotted.iter().map(String::as_str).chain([key]));
    format!("{keys} = {}", toml_text::inline(value))
}

fn value_of(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => plain_value(value),
        Item::Table(table) => members(table),
        Item::ArrayOfTables(tables) => tables.iter().map(members).collect(),
    }
}

fn members(table: &impl toml_edit::TableLike) -> Value {
    table.iter().map(|(key, item)| (key.to_owned(), value_of(item))).collect::<Object>().into()
}

fn plain_value(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(integer) => Value::Integer((*integer.value()).into()),
        Toml::Float(float) if float.value().is_finite() => Value::Float(*float.value()),
        Toml::Float(float) => float.value().to_string().into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(moment) => moment.value().to_string().into(),
        Toml::Array(items) => items.iter().map(plain_value).collect(),
        Toml::InlineTable(table) => members(table),
    }
}
