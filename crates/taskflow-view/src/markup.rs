//! Users' text inside HTML and SVG.

/// Escapes `text` for an element's content or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Escapes `json` for a `<script>` element, which `</script>` would end and `<!--` would keep open.
pub(crate) fn script_data(json: &str) -> String {
    json.replace('<', r"\u003c")
}
