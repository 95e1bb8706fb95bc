//! Keeps tokens out of a task's record, which every clone keeps for good.

use taskflow_schema::{Code, Diagnostic, secrets};

use crate::event::Payload;

/// Refuses an event that would store a token: in its `note`, its `document` or its `payload`.
pub(super) fn refuse_tokens(
    payload: &Payload,
    note: Option<&str>,
    document: Option<&str>,
) -> Result<(), Diagnostic> {
    let help = "Nothing was stored. Take the token out, or write a placeholder such as `${TOKEN}`, \
                and try again. If it is real and others have seen it, revoke it.";
    let refusal = |what: &str| {
        Diagnostic::error(Code::LiteralSecret, format!("{what} holds what looks like a token"))
    };
    if let (Payload::Documented(stored), Some(text)) = (payload, document)
        && let Some(token) = secrets::find_token(text)
    {
        let (name, line) = (&stored.name, text[..token.start].matches('\n').count() + 1);
        let file = format!("If the task's folder has a file `{name}.md`, take it out there too.");
        let refusal = refusal(&format!("line {line} of the document `{name}`"));
        return Err(refusal.help(format!("{help} {file}")));
    }
    let mut texts = Vec::from_iter(note.map(|note| ("the text", note)));
    match payload {
        Payload::Created(it) | Payload::Edited(it) => {
            texts.extend(it.title.as_deref().map(|title| ("the title", title)));
            texts.extend(it.owner.as_deref().map(|owner| ("the owner", owner)));
            texts.extend(it.origin.as_deref().map(|origin| ("the row's id", origin)));
            texts.extend(it.add.labels.iter().map(|label| ("a label", label.as_str())));
            texts.extend(it.add.links.iter().map(|link| ("a link", link.as_str())));
        }
        Payload::Asked(it) => texts.extend(it.options.iter().map(|it| ("an option", it.as_str()))),
        Payload::Started(it) => texts.extend(it.name.as_deref().map(|name| ("the name", name))),
        _ => {}
    }
    let found = texts.into_iter().find(|(_, text)| secrets::find_token(text).is_some());
    found.map_or(Ok(()), |(what, _)| Err(refusal(what).help(help)))
}
