//! JSON Patch (RFC 6902), on values that keep the order of their keys and may hold secrets.

use taskflow_schema::{
    Code, Diagnostic, Diagnostics, Origin, Source, Subcommand, Value, did_you_mean, hint, limits,
    quoted_list,
};
use taskflow_syntax::rewrite::is_same;

use super::masks::Masks;

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// Each stage rewrites the file, so their number is limited. After that, list elements are matched
/// by their content.
const MAX_STAGES: usize = 64;

/// A JSON Patch (RFC 6902).
#[derive(Debug, Clone)]
pub struct Patch {
    operations: Vec<Operation>,
    origin: Origin,
}

#[derive(Debug, Clone)]
struct Operation {
    path: Pointer,
    verb: Verb,
}

#[derive(Debug, Clone)]
enum Verb {
    Add(Value),
    Remove,
    Replace(Value),
    Move(Pointer),
    Copy(Pointer),
    Test(Value),
}

/// The steps of a JSON Pointer (RFC 6901).
#[derive(Debug, Clone, PartialEq)]
struct Pointer(Vec<String>);

impl Patch {
    /// Parses the patch in `source`. Its errors, including those of applying it later, are located
    /// in `source`.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        if source.text().trim().is_empty() {
            return Err(malformed("the patch is empty".to_owned()).at(source.position(0)).into());
        }
        Self::located(&source.json()?, source.origin())
    }

    /// Parses `operations`, a list of objects, as a patch.
    pub fn new(operations: &Value) -> Result<Self, Diagnostics> {
        Self::located(operations, Origin::default())
    }

    fn located(operations: &Value, origin: Origin) -> Result<Self, Diagnostics> {
        let list = operations.as_array().ok_or_else(|| {
            malformed("a patch is a list of operations".to_owned()).at(origin.locate(""))
        })?;
        let read = list.iter().enumerate().map(|(index, operation)| {
            Operation::read(operation).map_err(|error| in_operation(error, index, &origin))
        });
        Ok(Self { operations: read.collect::<Result<_, _>>()?, origin })
    }

    /// Applies the patch, and returns the stages that `definition` goes through. The last is the
    /// result. The patch's author has seen the definition only with its secrets masked.
    ///
    /// Each operation that shifts the elements of a list is a stage of its own, so that it stays
    /// clear which element a comment or an `x-` key belongs to.
    pub(super) fn apply(&self, definition: &Value) -> Result<Vec<Value>, Diagnostic> {
        let (masks, mut patched) = (Masks::of(definition), definition.clone());
        let (mut stages, mut copied_bytes) = (Vec::new(), 0);
        for (index, operation) in self.operations.iter().enumerate() {
            let is_own_stage = stages.len() < MAX_STAGES && operation.shifts_items(&patched);
            stages.extend(is_own_stage.then(|| patched.clone()));
            operation
                .apply(&mut patched, &masks, &mut copied_bytes)
                .map_err(|error| in_operation(error, index, &self.origin))?;
            stages.extend(is_own_stage.then(|| patched.clone()));
        }
        let given = self.operations.iter().filter_map(|operation| match &operation.verb {
            Verb::Add(value) | Verb::Replace(value) => Some(value),
            _ => None,
        });
        masks.refuse_uncovered(definition, &patched, &given.collect::<Vec<_>>())?;
        masks.refuse_masks_as_secrets(&patched)?;
        stages.push(patched);
        stages.dedup();
        Ok(stages)
    }
}

/// Adds the operation's number and location to `error`.
fn in_operation(mut error: Diagnostic, index: usize, origin: &Origin) -> Diagnostic {
    error.message.insert_str(0, &format!("in operation {} of the patch, ", index + 1));
    error.at(origin.locate(&index.to_string()))
}

fn malformed(message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidPatch, message)
        .help(r#"Write it like `[{"op": "replace", "path": "/title", "value": "New title"}]`."#)
}

impl Operation {
    fn read(keys: &Value) -> Result<Self, Diagnostic> {
        let get = |key: &str| keys.get(key).ok_or_else(|| malformed(format!("`{key}` is missing")));
        let text =
            |key| get(key)?.as_str().ok_or_else(|| malformed(format!("`{key}` must be text")));
        let verb = match text("op")? {
            "add" => Verb::Add(get("value")?.clone()),
            "remove" => Verb::Remove,
            "replace" => Verb::Replace(get("value")?.clone()),
            "move" => Verb::Move(Pointer::parse(text("from")?)?),
            "copy" => Verb::Copy(Pointer::parse(text("from")?)?),
            "test" => Verb::Test(get("value")?.clone()),
            other => {
                let all = format!("Use {}.", quoted_list(OPERATIONS, "or"));
                let error =
                    malformed(format!("there is no `op` called `{}`", other.escape_debug()));
                return Err(error.help(did_you_mean(other, OPERATIONS, all)));
            }
        };
        Ok(Self { path: Pointer::parse(text("path")?)?, verb })
    }

    fn shifts_items(&self, root: &Value) -> bool {
        let is_in_list =
            self.path.parent().get(root).is_ok_and(|parent| parent.as_array().is_some());
        is_in_list && !matches!(self.verb, Verb::Replace(_) | Verb::Test(_))
    }

    fn apply(
        &self,
        root: &mut Value,
        masks: &Masks,
        copied_bytes: &mut u64,
    ) -> Result<(), Diagnostic> {
        let path = &self.path;
        match &self.verb {
            Verb::Add(value) => {
                let is_member =
                    path.parent().get(root).is_ok_and(|parent| parent.as_object().is_some());
                let replaced = Some(path).filter(|path| is_member || path.0.is_empty());
                let value = with_secrets_restored(root, replaced, value, masks)?;
                path.add(root, value)
            }
            Verb::Remove => path.remove(root).map(drop),
            Verb::Replace(value) => {
                *path.get_mut(root)? = with_secrets_restored(root, Some(path), value, masks)?;
                Ok(())
            }
            Verb::Move(from) if from == path => from.get(root).map(drop),
            Verb::Move(from) if path.0.starts_with(&from.0) => {
                Err(malformed(format!("`{from}` cannot be moved into itself")))
            }
            Verb::Move(from) => {
                let value = from.remove(root)?;
                path.add(root, value)
            }
            Verb::Copy(from) => {
                let value = from.get(root)?.clone();
                // Copies of copies would double the value with each operation.
                *copied_bytes += value.to_string().len() as u64;
                if *copied_bytes > limits::DEFINITION_BYTES {
                    let message = "more is copied than a definition may hold";
                    return Err(Diagnostic::error(Code::Limit, message).help("Copy less."));
                }
                path.add(root, value)
            }
            Verb::Test(value) if is_same(path.get(&root.masked())?, value) => Ok(()),
            Verb::Test(_) => {
                let message = format!("`{path}` has another value than `test` expects");
                let show = Subcommand::Show.with("--json");
                let help = hint!["Read the definition again with ", show, "."];
                Err(Diagnostic::error(Code::PatchFailed, message).help(help))
            }
        }
    }
}

/// Returns `value`, with its masks replaced by the secrets of the value at `path`.
fn with_secrets_restored(
    root: &Value,
    path: Option<&Pointer>,
    value: &Value,
    masks: &Masks,
) -> Result<Value, Diagnostic> {
    if !value.to_string().contains("***") {
        return Ok(value.clone());
    }
    let (real, shown) = (path.and_then(|path| path.get(root).ok()), root.masked());
    let value = match real.zip(path.and_then(|path| path.get(&shown).ok())) {
        Some((real, shown)) => masks.restore(real, shown, value),
        None => value.clone(),
    };
    masks.refuse_masks(&value, real)?;
    Ok(value)
}

impl Pointer {
    fn parse(text: &str) -> Result<Self, Diagnostic> {
        let has_bad_escape = text.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1']));
        if !(text.is_empty() || text.starts_with('/')) || has_bad_escape {
            return Err(malformed(format!("`{}` is not a path", text.escape_debug()))
                .help("Put `/` before each key or index, as in `/modules/0`. In a key, write `~1` for `/` and `~0` for `~`."));
        }
        let steps = text.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
        Ok(Self(steps.collect()))
    }

    fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    fn get<'v>(&self, root: &'v Value) -> Result<&'v Value, Diagnostic> {
        self.0.iter().enumerate().try_fold(root, |value, (depth, step)| {
            let child = match value {
                Value::Array(items) => index(step).and_then(|index| items.get(index)),
                _ => value.get(step),
            };
            child.ok_or_else(|| self.missing_step_error(depth, value))
        })
    }

    fn get_mut<'v>(&self, root: &'v mut Value) -> Result<&'v mut Value, Diagnostic> {
        self.get(root)?;
        let found = self.0.iter().try_fold(root, |value, step| match value {
            Value::Array(items) => items.get_mut(index(step)?),
            Value::Object(members) => members.get_mut(step),
            _ => None,
        });
        Ok(found.expect("it was found just now"))
    }

    fn add(&self, root: &mut Value, value: Value) -> Result<(), Diagnostic> {
        let Some(step) = self.0.last() else {
            *root = value;
            return Ok(());
        };
        if self.0.len() + depth(&value) > limits::NESTING {
            return Err(Diagnostic::error(Code::Limit, "the value would be nested too deeply")
                .help("Flatten it."));
        }
        match self.parent().get_mut(root)? {
            Value::Object(members) => _ = members.insert(step.clone(), value),
            Value::Array(items) if step == "-" => items.push(value),
            Value::Array(items) if let Some(at) = index(step).filter(|at| *at <= items.len()) => {
                items.insert(at, value)
            }
            parent => return Err(self.missing_step_error(self.0.len() - 1, parent)),
        }
        Ok(())
    }

    fn remove(&self, root: &mut Value) -> Result<Value, Diagnostic> {
        self.get(root)?;
        let removed = match (self.parent().get_mut(root)?, self.0.last()) {
            (Value::Object(members), Some(key)) => members.shift_remove(key),
            (Value::Array(items), Some(step)) => index(step).map(|at| items.remove(at)),
            _ => None,
        };
        removed.ok_or_else(|| {
            let help = hint!["Use ", Subcommand::Remove, "."];
            malformed("the whole definition cannot be removed".to_owned()).help(help)
        })
    }

    /// The error for the step at `depth`, which `parent` lacks.
    fn missing_step_error(&self, depth: usize, parent: &Value) -> Diagnostic {
        let (above, missing) = (Self(self.0[..depth].to_vec()), Self(self.0[..=depth].to_vec()));
        let help = match parent {
            Value::Array(items) => format!(
                "`{above}` has {} elements, counted from 0. To add one at its end, use `{above}/-`.",
                items.len()
            ),
            Value::Object(_) if self.0[depth].starts_with("x-") => {
                "A patch does not see the `x-` keys that a file has. Change the file itself."
                    .to_owned()
            }
            Value::Object(members) => did_you_mean(
                &self.0[depth],
                members.keys(),
                format!(
                    "A key that is empty or has its default is not shown: set all of `{missing}` with `add`."
                ),
            ),
            _ => format!("`{above}` is neither a list nor an object. Replace all of it."),
        };
        Diagnostic::error(Code::PatchFailed, format!("there is no `{missing}`")).help(help)
    }
}

fn index(step: &str) -> Option<usize> {
    step.parse().ok().filter(|index: &usize| index.to_string() == step)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

impl std::fmt::Display for Pointer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|step| {
            write!(f, "/{}", step.replace('~', "~0").replace('/', "~1").escape_debug())
        })
    }
}
