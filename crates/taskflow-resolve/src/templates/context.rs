//! The variables of a template, as objects that record each lookup.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::{Enumerator, Object as TemplateObject, Value as TemplateValue};
use taskflow_schema::{Harness, Object, Value};

/// What templates have looked for while they ran.
#[derive(Debug, Default)]
pub(super) struct Lookups {
    pub(super) harness: bool,
    /// The path of each variable that was found, such as `vars.db.host`.
    pub(super) found: BTreeSet<String>,
    /// The path of the last variable that was not found, and the paths of its siblings.
    pub(super) missed: Option<(String, Vec<String>)>,
    /// Each `include` that ran, as the names of the including and the included template.
    pub(super) includes: BTreeSet<(String, String)>,
}

/// A shared handle to the [`Lookups`]. minijinja's objects and callbacks must own what they use.
#[derive(Debug, Clone, Default)]
pub(super) struct Log(Arc<Mutex<Lookups>>);

impl Log {
    pub(super) fn lock(&self) -> MutexGuard<'_, Lookups> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All that a template sees.
    pub(super) fn context(&self, vars: &TemplateValue, harness: Harness) -> TemplateValue {
        TemplateValue::from_object(Context { vars: vars.clone(), harness, log: self.clone() })
    }

    /// `values` as the object that a template finds at `path`, such as `vars`.
    pub(super) fn object(&self, path: &str, values: &Object) -> TemplateValue {
        let given = values.iter().filter(|(_, value)| **value != Value::Null);
        let members =
            given.map(|(key, value)| (key.clone(), self.convert(&format!("{path}.{key}"), value)));
        let (path, members, log) = (path.to_owned(), members.collect(), self.clone());
        TemplateValue::from_object(Variables { path, members, log })
    }

    fn convert(&self, path: &str, value: &Value) -> TemplateValue {
        match value {
            Value::Null => TemplateValue::UNDEFINED,
            Value::Bool(truth) => (*truth).into(),
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => {
                let item = |(index, item)| self.convert(&format!("{path}[{index}]"), item);
                items.iter().enumerate().map(item).collect()
            }
            Value::Object(members) => self.object(path, members),
        }
    }
}

#[derive(Debug)]
struct Context {
    vars: TemplateValue,
    harness: Harness,
    log: Log,
}

impl TemplateObject for Context {
    fn get_value(self: &Arc<Self>, key: &TemplateValue) -> Option<TemplateValue> {
        match key.as_str()? {
            "vars" => Some(self.vars.clone()),
            "harness" => {
                self.log.lock().harness = true;
                Some(self.harness.as_str().into())
            }
            _ => None,
        }
    }
}

/// An object among the variables. It keeps the author's order, whatever minijinja's features are.
#[derive(Debug)]
struct Variables {
    path: String,
    members: indexmap::IndexMap<String, TemplateValue>,
    log: Log,
}

impl TemplateObject for Variables {
    fn get_value(self: &Arc<Self>, key: &TemplateValue) -> Option<TemplateValue> {
        let (key, path_of) = (key.as_str()?, |key: &str| format!("{}.{key}", self.path));
        let value = self.members.get(key).cloned();
        let mut lookups = self.log.lock();
        if value.is_some() {
            lookups.found.insert(path_of(key));
        } else {
            let beside = self.members.keys().map(|key| path_of(key)).collect();
            lookups.missed = Some((path_of(key), beside));
        }
        value
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.members.keys().map(|key| key.as_str().into()).collect())
    }
}
