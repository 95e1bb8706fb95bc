//! JSON as a tree that keeps every byte. Adding an item and then removing it restores the text
//! exactly.

mod container;
mod parse;

use std::fmt;

use taskflow_schema::{Code, Diagnostic, Source, Value};

pub(crate) use container::skip_trivia;
pub use container::{Container, Item, Layout, Node};

use crate::lines::line_end;

/// The keys that lead from a file's root to an object, a list or a table.
pub type KeyPath = Vec<String>;

/// A JSON object, with or without comments, that can be edited in place. `Display` prints it.
///
/// ```
/// use taskflow_syntax::JsonEditor;
/// use taskflow_schema::Source;
///
/// let text = "{\n\t\"install\": [\"a\"] // ours\n}";
/// let mut editor = JsonEditor::parse(&Source::new("config.json", text))?;
/// editor.push(&["install"], &"b".into())?;
/// assert_eq!(editor.to_string(), "{\n\t\"install\": [\"a\", \"b\"] // ours\n}");
/// # Ok::<(), taskflow_schema::Diagnostic>(())
/// ```
#[derive(Debug, Clone)]
pub struct JsonEditor {
    source: Source,
    before: String,
    /// `None` in a blank file.
    root: Option<Container>,
    after: String,
    layout: Layout,
}

impl JsonEditor {
    /// Parses an object, or a blank file.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let (before, root, after) = parse::parse(source).map_err(Diagnostic::without_excerpt)?;
        let layout = Layout::of(root.as_ref(), line_end(source.text()));
        let (before, after) = (before.to_owned(), after.to_owned());
        Ok(Self { source: source.clone(), before, root, after, layout })
    }

    /// Sets the member `key` of the object at `at`, which is made if need be.
    pub fn set(&mut self, at: &[&str], key: &str, value: &Value) -> Result<(), Diagnostic> {
        let (object, layout) = self.open(&owned(at), '{', &mut Vec::new())?;
        match object.member_mut(key) {
            Some(item) => item.replace(value, &layout),
            None => object.append(Some(key), value, &layout),
        }
        Ok(())
    }

    /// Removes the member `key` of the object at `at`, if both exist.
    pub fn remove(&mut self, at: &[&str], key: &str) {
        if let Some(object) = self.find_mut(&owned(at)) {
            object.retain(|item| item.key() != Some(key));
        }
    }

    /// Adds `value` to the list at `at`, which is made if need be.
    pub fn push(&mut self, at: &[&str], value: &Value) -> Result<(), Diagnostic> {
        let (list, layout) = self.open(&owned(at), '[', &mut Vec::new())?;
        list.append(None, value, &layout);
        Ok(())
    }

    /// Adds `texts` to the list at `at`, each on a line of its own and in order, so that no line
    /// that is there changes. A line-based merge can then combine two branches' additions.
    pub fn insert_lines(&mut self, at: &[&str], mut texts: Vec<String>) -> Result<(), Diagnostic> {
        texts.sort_unstable();
        if !texts.is_empty() {
            let (list, layout) = self.open(&owned(at), '[', &mut Vec::new())?;
            list.insert_lines(texts, &layout);
        }
        Ok(())
    }

    /// Keeps only the items of the list at `at` that pass `keep`.
    pub fn retain(&mut self, at: &[&str], mut keep: impl FnMut(&Value) -> bool) {
        if let Some(list) = self.find_mut(&owned(at)) {
            list.retain(|item| keep(&item.node.value()));
        }
    }

    /// The root object, unless the file is blank.
    pub fn root(&self) -> Option<&Container> {
        self.root.as_ref()
    }

    /// Whether there is a comment before or after the root object.
    pub fn has_outer_comments(&self) -> bool {
        self.before.contains('/') || self.after.contains('/')
    }

    /// The container at `at`, if it exists. It must open with `bracket`, and all above it with `{`.
    pub fn find(&self, at: &[String], bracket: char) -> Result<Option<&Container>, Diagnostic> {
        let Some(mut container) = self.root.as_ref() else { return Ok(None) };
        for (depth, key) in at.iter().enumerate() {
            let expected = if depth + 1 == at.len() { bracket } else { '{' };
            match container.member(key).map(|item| &item.node) {
                None => return Ok(None),
                Some(Node::Container(inner)) if inner.bracket == expected => container = inner,
                Some(_) => {
                    let kind = if expected == '{' { "an object" } else { "a list" };
                    let message = format!("`{}` must be {kind}", at[..=depth].join("."));
                    return Err(Diagnostic::error(Code::InvalidValue, message)
                        .at(self.source.origin().locate(&at[..=depth].join("/")))
                        .help(format!("Make it {kind}, or remove it."))
                        .without_excerpt());
                }
            }
        }
        Ok(Some(container))
    }

    /// The container at `at`, if it exists, to change it.
    pub fn find_mut(&mut self, at: &[String]) -> Option<&mut Container> {
        at.iter().try_fold(self.root.as_mut()?, |container, key| {
            container.member_mut(key)?.node.container_mut()
        })
    }

    /// Like [`find`](Self::find), but makes what is missing and lists it in `made`.
    pub fn open(
        &mut self,
        at: &[String],
        bracket: char,
        made: &mut Vec<KeyPath>,
    ) -> Result<(&mut Container, Layout), Diagnostic> {
        self.find(at, bracket)?;
        let mut layout = self.layout.clone();
        let mut container = self.root.get_or_insert_with(|| {
            made.push(KeyPath::new());
            self.after = layout.newline.to_owned();
            Container::empty('{')
        });
        for (depth, key) in at.iter().enumerate() {
            if container.member(key).is_none() {
                let inner = Container::empty(if depth + 1 == at.len() { bracket } else { '{' });
                container.append_node(Some(key), &layout, |_| Node::Container(inner));
                made.push(at[..=depth].to_vec());
            }
            let item = container.member_mut(key).expect("it was found or made");
            layout = layout.inside(item);
            container = item.node.container_mut().expect("`find` checked its type");
        }
        Ok((container, layout))
    }

    /// Removes the root object if it is empty and the file has no comments. This undoes `open` on a
    /// blank file.
    pub fn remove_empty_root(&mut self) {
        if self.root.as_ref().is_some_and(Container::is_blank) && !self.has_outer_comments() {
            self.root = None;
            self.after.clear();
        }
    }
}

impl fmt::Display for JsonEditor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.before)?;
        self.root.iter().try_for_each(|root| root.fmt(f))?;
        f.write_str(&self.after)
    }
}

fn owned(at: &[&str]) -> KeyPath {
    at.iter().map(|key| (*key).to_owned()).collect()
}
