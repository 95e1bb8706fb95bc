//! Scripts keep LF line ends in every clone.
//!
//! With `core.autocrlf`, git checks out both a script and its source with CRLF. The system then
//! looks for an interpreter whose name ends in CR, and a shell takes CR for part of each last word.
//! A project's `-text` changes nothing here: it stops git from converting a script that was saved
//! with CRLF, which then fails in every clone.

use std::collections::BTreeMap;

use taskflow_schema::{HarnessSet, Origin, ProjectPath};

use crate::content::Content;
use crate::shared::{Shape, Slot};
use crate::want::Want;

pub(crate) const ATTRIBUTES_FILE: &str = ".gitattributes";

/// `bytes` with LF line ends, if they are a script that CRLF breaks and they have any.
pub(crate) fn script_with_lf(want: &Want, bytes: &[u8]) -> Option<Vec<u8>> {
    let text = script_text(want, bytes)?;
    // Git leaves alone what has a NUL or a lone CR, so there each CR is the author's own.
    let with_lf = text.replace("\r\n", "\n");
    (with_lf.len() < text.len() && !with_lf.contains(['\0', '\r'])).then(|| with_lf.into_bytes())
}

fn script_text<'a>(want: &Want, bytes: &'a [u8]) -> Option<&'a str> {
    let extension = want.path.as_path().extension().unwrap_or_default().to_ascii_lowercase();
    let is_script = match extension.as_str() {
        "bat" | "cmd" | "ps1" => false,
        "sh" | "bash" | "zsh" => true,
        _ => want.executable || bytes.starts_with(b"#!"),
    };
    str::from_utf8(is_script.then_some(bytes)?).ok()
}

/// The blocks that tell git to check out the scripts among `wants` with LF.
///
/// Each lies beside its scripts. There it outranks the project's own attributes, and two branches
/// that add a skill each do not change the same file.
pub(crate) fn attributes<'a>(wants: impl Iterator<Item = &'a Want>) -> Vec<Want> {
    let mut lines: BTreeMap<ProjectPath, Vec<String>> = BTreeMap::new();
    for want in wants {
        let Content::File(bytes) = &want.content else { continue };
        if script_text(want, bytes).is_none() {
            continue;
        }
        let file = want.path.parent().and_then(|folder| folder.join(ATTRIBUTES_FILE).ok());
        let line = format!("/{} text=auto eol=lf", as_pattern(want.path.file_name()));
        lines.entry(file.unwrap_or(ProjectPath::literal(ATTRIBUTES_FILE))).or_default().push(line);
    }
    let blocks = lines.into_iter().map(|(path, lines)| Want {
        path,
        slot: Some(Slot::new(Shape::Patterns, &[], "scripts")),
        content: Content::Entry(lines.join("\n").into()),
        executable: false,
        owner: None,
        origin: Origin::default(),
        read_by: HarnessSet::NONE,
    });
    blocks.collect()
}

fn as_pattern(name: &str) -> String {
    let spelt = name.chars().map(|c| match c {
        ' ' | '\t' => "[[:space:]]".to_owned(),
        '*' | '?' | '[' => format!("\\{c}"),
        c => c.to_string(),
    });
    spelt.collect()
}
