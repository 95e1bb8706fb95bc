//! Masks the secrets of a definition. The module `secrets` decides what is one.

use super::Value;
use crate::secrets::{self, MaskedText, Member, Node, Place, Spelled, is_secret_name};

impl Value {
    /// A copy of this definition with `***` for each token, and for each value that its place in a
    /// server or hook makes secret. A reference such as `${TOKEN}` stays.
    #[must_use]
    pub fn masked(&self) -> Self {
        self.map_secrets(&mut |text| text.shown().into())
    }

    /// Each text or number that [`masked`](Self::masked) changes.
    pub fn hidden_texts(&self) -> Vec<MaskedText> {
        let mut hidden = Vec::new();
        self.map_secrets(&mut |text| {
            hidden.push(text);
            Self::Null
        });
        hidden
    }

    /// Every string in the value, at any depth, in order. Keys are left out.
    pub fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        _ = self.map_text(&mut |text| {
            texts.push(text.to_owned());
            String::new()
        });
        texts
    }

    /// Whether the value is all but sure to hold a secret: a known kind of token, or a literal under
    /// a name such as `API_KEY`. Masking hides more, since a doubt costs less there than a refusal.
    pub fn holds_secret(&self) -> bool {
        let is_named = |name: &str, value: &str| is_secret_name(name) && secrets::is_literal(value);
        let is_flag = |word: &&str| word.starts_with("--") && !word.contains(['=', ' ', '\n']);
        match self {
            Self::Object(members) => members.iter().any(|(key, inner)| {
                inner.as_str().is_some_and(|text| is_named(key, text)) || inner.holds_secret()
            }),
            Self::Array(items) => {
                let previous = std::iter::once(None).chain(items.iter().map(Self::as_str));
                items.iter().zip(previous).any(|(item, previous)| {
                    let flagged = previous.filter(is_flag).zip(item.as_str());
                    let assigned = item.as_str().and_then(|text| text.split_once('='));
                    flagged.into_iter().chain(assigned).any(|(name, value)| is_named(name, value))
                        || item.holds_secret()
                })
            }
            Self::String(text) => {
                secrets::find_token(text).is_some()
                    || text.split_once('=').is_some_and(|it| is_flag(&it.0) && is_named(it.0, it.1))
                    || secrets::line_holds_secret(text)
            }
            _ => false,
        }
    }

    /// A copy in which `change` has replaced each text or number that holds a secret.
    fn map_secrets(&self, change: &mut dyn FnMut(MaskedText) -> Self) -> Self {
        // The search places its finds as if all texts stood in one row.
        let mut spans = Vec::new();
        Place::Plain.search(&[(None, self.outline(&mut 0))], &mut spans);
        spans.sort_by_key(|span| span.start);
        let (mut spans, mut at) = (spans.into_iter().peekable(), 0);
        self.map_leaves(&mut |leaf| {
            let (text, start) = (leaf.to_text(), at);
            at += text.len();
            let own = std::iter::from_fn(|| spans.next_if(|span| span.start < at));
            let own: Vec<_> = own.map(|span| span.start - start..span.end - start).collect();
            if own.is_empty() { leaf.clone() } else { change(MaskedText::new(&text, own)) }
        })
    }

    fn outline(&self, at: &mut usize) -> Node {
        let mut member =
            |key: Option<&String>, it: &Self| -> Member { (key.cloned(), it.outline(at)) };
        match self {
            Self::Object(all) => {
                Node::Group(all.iter().map(|it| member(Some(it.0), it.1)).collect())
            }
            Self::Array(all) => Node::Group(all.iter().map(|item| member(None, item)).collect()),
            leaf => {
                let text = leaf.to_text();
                *at += text.len();
                Node::Text(Spelled::verbatim(&text, *at - text.len()))
            }
        }
    }
}
