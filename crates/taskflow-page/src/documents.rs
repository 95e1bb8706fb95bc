//! A task's documents, rendered.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use serde::Serialize;
use taskflow_project::install::unified_diff;
use taskflow_project::{Error, Workspace};
use taskflow_schema::DocName;

use crate::HiddenIds;

/// Every version of each of a task's documents, oldest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Documents(Vec<DocumentVersion>);

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct DocumentVersion {
    name: DocName,
    time: Option<String>,
    user: Option<String>,
    text: String,
    html: String,
    /// Whether `text` lacks a secret, and so must not be stored again.
    is_masked: bool,
    /// A diff from the approved version, if this one keeps a gate closed.
    since_approval: Option<String>,
}

impl Documents {
    /// Those of the task that the page knows as `id`.
    pub fn of(workspace: &Workspace, id: &str, hidden_ids: &HiddenIds) -> Result<Self, Error> {
        let changes = workspace.tasks().changed_since_approval(hidden_ids.real(id))?;
        let versions =
            workspace.tasks().documents(hidden_ids.real(id))?.into_iter().map(|stored| {
                let text = hidden_ids.shown_text(&stored.text);
                let (html, is_masked) = (html(&text), text != stored.text);
                let change =
                    changes.iter().find(|it| it.name == stored.name && it.present == stored.text);
                let since_approval = change.map(|it| {
                    hidden_ids.replace_in(unified_diff(
                        &it.approved,
                        &it.present,
                        ["approved", "now"],
                    ))
                });
                let (name, time, user) = (stored.name, stored.time, stored.user);
                DocumentVersion { name, time, user, text, html, is_masked, since_approval }
            });
        Ok(Self(versions.collect()))
    }
}

/// `markdown` as HTML that runs nothing and loads nothing. Raw HTML stays text, an image becomes a
/// link, and a link that does not lead to the web loses its target.
fn html(markdown: &str) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut open_links = Vec::new();
    let events = Parser::new_ext(markdown, options).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Html("<pre>".into())),
        Event::End(TagEnd::HtmlBlock) => Some(Event::Html("</pre>".into())),
        Event::TaskListMarker(is_done) => {
            Some(Event::Text(if is_done { "☑ " } else { "☐ " }.into()))
        }
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let is_kept = leads_to_the_web(&dest_url) && !open_links.contains(&true);
            open_links.push(is_kept);
            is_kept.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => {
            open_links.pop()?.then_some(Event::End(TagEnd::Link))
        }
        // An alignment would be an inline style, which the page forbids.
        Event::Start(Tag::Table(columns)) => {
            Some(Event::Start(Tag::Table(vec![Alignment::None; columns.len()])))
        }
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Some(Event::Start(Tag::Heading { level: below_the_pages(level), id, classes, attrs }))
        }
        Event::End(TagEnd::Heading(level)) => {
            Some(Event::End(TagEnd::Heading(below_the_pages(level))))
        }
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn leads_to_the_web(url: &str) -> bool {
    let scheme = url.split_once("://").map_or("", |(scheme, _)| scheme);
    ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
}

/// The screen and its section have the first two levels.
fn below_the_pages(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 2).unwrap_or(HeadingLevel::H6)
}

#[cfg(test)]
mod tests {
    use super::html;

    #[test]
    fn nothing_in_a_document_runs_or_loads() {
        for (markdown, expected) in [
            ("<script>go()</script>", "<pre>&lt;script&gt;go()&lt;/script&gt;</pre>"),
            ("a <img src=x> b", "<p>a &lt;img src=x&gt; b</p>"),
            ("[go](javascript:go())", "<p>go</p>"),
            ("[go](javascript://%0Ago())", "<p>go</p>"),
            ("[file](../secret.md) [screen](#install)", "<p>file screen</p>"),
            (
                "![plan](https://example.com/a.png)",
                r#"<p><a href="https://example.com/a.png">plan</a></p>"#,
            ),
            (
                "[![ci](https://example.com/b)](https://example.com)",
                r#"<p><a href="https://example.com">ci</a></p>"#,
            ),
            ("# Spec\n- [x] done", "<h3>Spec</h3>\n<ul>\n<li>☑ done</li>\n</ul>"),
        ] {
            assert_eq!(html(markdown).trim(), expected);
        }
        assert!(!html("| a |\n| -: |\n| 1 |").contains("style"));
    }
}
