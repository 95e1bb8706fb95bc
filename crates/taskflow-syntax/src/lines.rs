//! Line ends and indentation.

/// The characters that end a line, and so a line comment.
pub(crate) const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The line end that `text` uses first.
pub(crate) fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The spaces and tabs that `line` starts with.
pub(crate) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Converts `text` from LF and two spaces a level to `newline` and one `unit` a level. Each line
/// after the first also starts with `indent`.
pub(crate) fn reindent(text: &str, newline: &str, indent: &str, unit: &str) -> String {
    let lines = text.split('\n').map(|line| {
        let content = line.trim_start_matches(' ');
        unit.repeat((line.len() - content.len()) / 2) + content
    });
    lines.collect::<Vec<_>>().join(&[newline, indent].concat())
}

/// What stands before `offset` on its line.
pub(crate) fn line_before(text: &str, offset: usize) -> &str {
    text[..offset].rsplit('\n').next().unwrap_or_default()
}

/// The spaces and tabs that start the line of `offset`.
pub(crate) fn indent_at(text: &str, offset: usize) -> &str {
    indentation(line_before(text, offset))
}

/// Where the line of `offset` ends, before its line end.
pub(crate) fn end_of_line(text: &str, offset: usize) -> usize {
    text[offset..].find(LINE_BREAKS).map_or(text.len(), |length| offset + length)
}
