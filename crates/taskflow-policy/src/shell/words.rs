//! Expands a word as far as the line's own text shows its value.

use brush_parser::ParserOptions;
use brush_parser::word::{self, Parameter, ParameterExpr, WordPiece, WordPieceWithSource};

use super::scope::Variables;
use super::script::{BREAK, Flaw, MAX_BYTES, QUOTED, TEMPORARY, UNKNOWN};
use super::{braces, documents};

/// The parser panics at some words that start with `~`, so [`Expansion::fields`] reads that.
pub(super) fn parser_options() -> ParserOptions {
    ParserOptions { tilde_expansion_at_word_start: false, ..ParserOptions::default() }
}

/// The expansion of some words.
pub(super) struct Expansion<'a> {
    variables: &'a Variables,
    /// The lines that a shell runs to expand them.
    pub(super) lines: Vec<String>,
    /// Whether a shell has nothing to do but take quotes away.
    pub(super) is_literal: bool,
}

impl<'a> Expansion<'a> {
    pub(super) fn new(variables: &'a Variables) -> Self {
        Self { variables, lines: Vec::new(), is_literal: true }
    }

    /// The arguments that `word` comes to.
    pub(super) fn fields(&mut self, word: &str) -> Result<Vec<String>, Flaw> {
        let at_home = word.strip_prefix('~').filter(|it| it.is_empty() || it.starts_with('/'));
        let text =
            self.parsed(at_home.map(|it| format!("\"$HOME\"{it}")).as_deref().unwrap_or(word))?;
        let mut fields = Vec::new();
        for text in braces::expanded(&text)? {
            let is_split = text.contains(BREAK);
            let kept = text.split(BREAK).filter(|field| !(is_split && field.is_empty()));
            fields.extend(kept.map(String::from));
        }
        Ok(fields)
    }

    /// The value of `word`, where it is not split.
    pub(super) fn text(&mut self, word: &str) -> Result<String, Flaw> {
        Ok(braces::unmarked(&self.parsed(word)?).replace(BREAK, " "))
    }

    /// The value of a here-document or of arithmetic, in which quotes are text.
    pub(super) fn document(&mut self, text: &str) -> Result<String, Flaw> {
        if !text.contains(['$', '`']) {
            return Ok(text.to_owned());
        }
        let pieces = word::parse_heredoc(text, &parser_options()).map_err(|_| Flaw::Syntax)?;
        self.joined(&pieces, text, true)
    }

    fn parsed(&mut self, word: &str) -> Result<String, Flaw> {
        if !word.contains(['$', '`', '"', '\'', '\\']) {
            self.is_literal &= !word.contains(['*', '?', '[', '{', '~', '#', '^']);
            return Ok(braces::marked(word));
        }
        let parse = |word: &str| word::parse(word, &parser_options()).map_err(|_| Flaw::Syntax);
        if let Some(hidden) = &documents::hidden(word)
            && let Ok(text) = parse(hidden).and_then(|pieces| self.joined(&pieces, hidden, false))
            && documents::shown(&text) == text
        {
            return Ok(text);
        }
        let pieces = parse(word)?;
        self.joined(&pieces, word, false)
    }

    fn joined(
        &mut self,
        pieces: &[WordPieceWithSource],
        source: &str,
        is_quoted: bool,
    ) -> Result<String, Flaw> {
        let mut text = String::new();
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let written = source.get(*start_index..*end_index).unwrap_or_default();
            let after = source.get(*end_index..).unwrap_or_default();
            self.is_literal &= match piece {
                WordPiece::Text(text) => is_quoted || !text.contains(['*', '?', '[', '{', '$']),
                WordPiece::SingleQuotedText(_) | WordPiece::DoubleQuotedSequence(_) => true,
                _ => false,
            };
            let value = match piece {
                // The parser takes a substitution that it cannot read for text.
                WordPiece::Text(text) if text == "$" && after.starts_with(['(', '{']) => {
                    return Err(Flaw::Syntax);
                }
                WordPiece::Text(text) if !is_quoted => braces::marked(text),
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => quoted(text),
                WordPiece::EscapeSequence(text) => quoted(text.get(1..).unwrap_or_default()),
                WordPiece::AnsiCQuotedText(text) => unescaped(text),
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.joined(inner, source, true)?
                }
                WordPiece::ParameterExpansion(parameter) => match self.value(parameter, written)? {
                    value if is_quoted => value,
                    value if value.is_empty() => UNKNOWN.into(),
                    value => value.replace([' ', '\t', '\n'], &BREAK.to_string()),
                },
                WordPiece::CommandSubstitution(line) => self.output_of(documents::shown(line)),
                WordPiece::BackquotedCommandSubstitution(line) => {
                    self.output_of(line.replace(r"\`", "`").replace(r"\$", "$"))
                }
                WordPiece::ArithmeticExpression(arithmetic) => {
                    self.document(&arithmetic.value).map(|_| UNKNOWN.into())?
                }
                WordPiece::TildeExpansion(_) => UNKNOWN.into(),
            };
            text.push_str(&value);
            if text.len() > MAX_BYTES {
                return Err(Flaw::Intricate);
            }
        }
        Ok(text)
    }

    fn output_of(&mut self, line: String) -> String {
        let is_plain =
            |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "./_- ".contains(c));
        let printers = ["echo ", "which ", "command -v "];
        let printed = printers.iter().find_map(|start| line.trim().strip_prefix(start));
        let output =
            printed.filter(is_plain).or(line.trim().starts_with("mktemp").then_some(TEMPORARY));
        let output = output.map_or(UNKNOWN.into(), String::from);
        self.lines.push(line);
        output
    }

    /// The value of a variable, which is `written` so.
    fn value(&mut self, expression: &ParameterExpr, written: &str) -> Result<String, Flaw> {
        let known = |parameter: &Parameter| match parameter {
            Parameter::Named(name)
            | Parameter::NamedWithIndex { name, .. }
            | Parameter::NamedWithAllIndices { name, .. } => {
                self.variables.get(name).map(String::from)
            }
            _ => None,
        };
        let value = match expression {
            ParameterExpr::Parameter { parameter, indirect: false } => known(parameter),
            ParameterExpr::UseDefaultValues { parameter, default_value, .. }
            | ParameterExpr::AssignDefaultValues { parameter, default_value, .. } => {
                let value = known(parameter).filter(|value| !value.is_empty());
                let default = self.text(default_value.as_deref().unwrap_or_default())?;
                return Ok(value.unwrap_or(default));
            }
            _ => None,
        };
        // Any other part of it may hold a substitution too.
        self.document(written.get(2..).unwrap_or_default())?;
        Ok(value.unwrap_or(UNKNOWN.into()))
    }
}

/// `text`, marked if a shell would take it for a glob without its quotes.
fn quoted(text: &str) -> String {
    text.chars().chain(text.contains(['*', '?', '[']).then_some(QUOTED)).collect()
}

/// The text that `$'…'` stands for.
fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, escape)) = rest.split_once('\\') {
        plain.push_str(before);
        let (skipped, radix, most) = match escape.chars().next() {
            Some('x') => (1, 16, 2),
            Some('u') => (1, 16, 4),
            Some('U') => (1, 16, 8),
            _ => (0, 8, 3),
        };
        let digits = escape[skipped..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let number = u32::from_str_radix(&escape[skipped..skipped + digits], radix);
        let mut after = escape[if digits > 0 { skipped + digits } else { 0 }..].chars();
        plain.extend(number.ok().map_or_else(
            || {
                after.next().map(|c| {
                    [('n', '\n'), ('t', '\t')].into_iter().find(|it| it.0 == c).map_or(c, |it| it.1)
                })
            },
            char::from_u32,
        ));
        rest = after.as_str();
    }
    plain + rest
}
