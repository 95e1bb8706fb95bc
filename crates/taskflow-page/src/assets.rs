//! The front end's files, and the two HTML documents that start it.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const TEMPLATE: &str = include_str!("../assets/page.html");

/// The line of the template by which a page is known again.
pub(crate) const SIGNATURE: &str = "<meta name=\"generator\" content=\"taskflow\">";

/// What a script cannot hold as it is in a `data:` URL.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?').add(b'<');

/// The policy of the self-contained file, which loads nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' \
                      data:; script-src-attr 'none'; img-src data:; base-uri 'none'; form-action 'none'";

/// One script or style sheet.
#[derive(Debug, Clone, Copy)]
pub struct Asset {
    /// Its path below `assets/`. No two have the same file name.
    pub path: &'static str,
    /// Its content.
    pub text: &'static str,
}

macro_rules! assets {
    ($($path:literal)*) => {
        &[$(Asset { path: $path, text: include_str!(concat!("../assets/", $path)) },)*]
    };
}

impl Asset {
    /// All of them. The style sheets apply in this order.
    pub const ALL: &[Self] = assets! {
        "style/tokens.css"
        "style/base.css"
        "style/layout.css"
        "style/parts.css"
        "style/tasks.css"
        "style/editors.css"
        "style/drafts.css"
        "style/canvas.css"
        "style/review.css"
        "data/connection.js"
        "data/kept.js"
        "data/latest.js"
        "data/search-index.js"
        "data/server.js"
        "data/snapshot.js"
        "data/store.js"
        "data/summaries.js"
        "editor/conflict.js"
        "editor/definition.js"
        "editor/extending.js"
        "editor/frame.js"
        "editor/kinds.js"
        "editor/new-agents.js"
        "editor/review.js"
        "editor/session.js"
        "editor/skill.js"
        "editor/toolbar.js"
        "flow/canvas.js"
        "flow/changes.js"
        "flow/gestures.js"
        "flow/inspector.js"
        "flow/edge-form.js"
        "flow/panel.js"
        "flow/scene.js"
        "flow/statuses.js"
        "inbox/card.js"
        "inbox/first-steps.js"
        "inbox/keys.js"
        "inbox/size.js"
        "inbox/slots.js"
        "flow/viewport.js"
        "lib/dom.js"
        "lib/format.js"
        "lib/matching.js"
        "lib/router.js"
        "lib/values.js"
        "main.js"
        "parts/bits.js"
        "parts/dialog.js"
        "parts/diff.js"
        "parts/fields.js"
        "parts/installed.js"
        "parts/picker.js"
        "parts/problems.js"
        "parts/shell.js"
        "parts/toast.js"
        "review/comments.js"
        "review/file.js"
        "review/pages.js"
        "review/reading.js"
        "review/tree.js"
        "review/verdict.js"
        "review/viewed.js"
        "screens/agent.js"
        "screens/board.js"
        "screens/flow.js"
        "screens/inbox.js"
        "screens/install.js"
        "screens/library.js"
        "screens/module.js"
        "screens/search.js"
        "screens/source.js"
        "screens/stats.js"
        "screens/task.js"
        "screens/task-review.js"
        "tasks/actions.js"
        "tasks/absent.js"
        "tasks/agents.js"
        "tasks/decision.js"
        "tasks/documents.js"
        "tasks/history.js"
        "tasks/looked.js"
        "tasks/notifications.js"
        "tasks/standing.js"
    };

    /// Whether it is a script, and not a style sheet.
    pub fn is_script(&self) -> bool {
        self.path.ends_with(".js")
    }
}

/// The page of a server that has each [`Asset`] under `/assets/`. It holds nothing of a project.
pub fn live_shell() -> String {
    let links = Asset::ALL.iter().map(|asset| {
        let relation = if asset.is_script() { "modulepreload" } else { "stylesheet" };
        format!("<link rel=\"{relation}\" href=\"/assets/{}\">\n", asset.path)
    });
    let start = "<script type=\"module\" src=\"/assets/main.js\"></script>\n";
    fill("taskflow", &links.collect::<String>(), start)
}

/// The page with every asset and the JSON `model` in it. An import map stands in for the folders.
pub(crate) fn self_contained(project: &str, model: &str) -> String {
    let (scripts, sheets): (Vec<&Asset>, _) =
        Asset::ALL.iter().partition(|asset| asset.is_script());
    let modules = scripts.iter().map(|script| {
        let text = with_bare_imports(script.text);
        let url =
            format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(&text, ESCAPED));
        (file_name(script.path), url)
    });
    let map = BTreeMap::from([("imports", modules.collect::<BTreeMap<_, _>>())]);
    let map = serde_json::to_string(&map).expect("the map is plain data");
    let style: String = sheets.iter().map(|sheet| sheet.text).collect();
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n<style>\n{style}</style>\n"
    );
    // `</script>` would end the element, and `<!--` would keep it open.
    let model = model.replace('<', r"\u003c");
    let body = format!(
        "<script id=\"model\" type=\"application/json\">{model}</script>\n\
         <script type=\"importmap\">{map}</script>\n\
         <script type=\"module\">import \"main.js\";</script>\n"
    );
    let project = project.replace('&', "&amp;").replace('<', "&lt;");
    fill(&format!("{project} · taskflow"), &head, &body)
}

/// One pass, so that users' text is never searched for placeholders.
fn fill(title: &str, head: &str, scripts: &str) -> String {
    let pieces = TEMPLATE.split("@@").map(|piece| match piece {
        "title" => title,
        "head" => head,
        "scripts" => scripts,
        markup => markup,
    });
    pieces.collect()
}

/// A module in a `data:` URL has no folder, so it must import the others by file name alone.
fn with_bare_imports(script: &str) -> String {
    let lines = script.lines().map(|line| match line.split_once(" from \".") {
        Some((names, path)) if path.ends_with(".js\";") => {
            format!("{names} from \"{}\n", file_name(path))
        }
        _ => format!("{line}\n"),
    });
    lines.collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
