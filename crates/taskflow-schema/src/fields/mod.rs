//! Values to typed structs, with every problem reported at its own key.
//!
//! serde stops at the first error, loses its place in a tagged enum, and quotes values that may be
//! secret. This deserializer does none of that, and it lets `x-` keys pass at every level.

mod error;

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;

use indexmap::IndexSet;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use self::error::Error;
use crate::{
    Code, Diagnostic, Diagnostics, Location, Object, Origin, Value, did_you_mean, near_miss,
    quoted_list,
};

/// The most nested errors to look for. Each one costs another pass over the whole value.
const MAX_NESTED_ERRORS: usize = 50;

impl Origin {
    /// Reads `value`, which was parsed from this origin, and reports every key that does not fit.
    pub fn read<T: DeserializeOwned>(&self, value: &Value) -> Result<T, Diagnostics> {
        let mut fields = Fields::new(value, self);
        let read = fields.read();
        Diagnostics::check(fields.into_problems())?;
        Ok(read.expect("a failed read reports an error"))
    }

    /// Like [`read`](Self::read), but first refuses a `version` of the format above `newest`.
    pub fn read_versioned<T: DeserializeOwned>(
        &self,
        value: &Value,
        newest: u32,
    ) -> Result<T, Diagnostics> {
        let known = i128::from(newest);
        let error = match value.get("version") {
            Some(&Value::Integer(version)) if version > known => {
                let message = format!(
                    "the file has format version {version}, and this taskflow reads up to {known}"
                );
                Diagnostic::error(Code::NewerFormat, message).help("Upgrade taskflow.")
            }
            Some(&Value::Integer(version)) if version < 1 => {
                let message = format!("there is no format version {version}");
                Diagnostic::error(Code::InvalidValue, message)
                    .help(format!("Write `\"version\": {known}`."))
            }
            _ => return self.read(value),
        };
        Err(error.at(self.locate("version")).into())
    }
}

/// Reads structs from one value, and collects the problems in it.
pub(crate) struct Fields<'a> {
    value: &'a Value,
    origin: &'a Origin,
    /// Top-level keys that another struct reads, or that have been reported.
    taken: HashSet<String>,
    /// The pointers of deeper values that have been reported.
    skipped: HashSet<String>,
    /// Whether unknown top-level keys are left for a later struct.
    partial: bool,
    problems: IndexSet<Diagnostic>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(value: &'a Value, origin: &'a Origin) -> Self {
        let (taken, skipped) = Default::default();
        Self { value, origin, taken, skipped, partial: false, problems: IndexSet::new() }
    }

    /// Reads the struct whose keys are `keys`, and leaves the others to [`read`](Self::read).
    pub(crate) fn read_part<T: DeserializeOwned>(&mut self, keys: &[&str]) -> Option<T> {
        self.partial = true;
        let part = self.read();
        self.partial = false;
        self.taken.extend(keys.iter().map(|key| (*key).to_owned()));
        part
    }

    /// Reads a `T`, or gives `None` after reporting why not.
    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut read = None;
        let is_clean =
            self.read_with(&mut |reader| T::deserialize(reader).map(|it| read = Some(it)));
        read.filter(|_| is_clean)
    }

    /// Runs `pass` until it finds no more problems, and says whether the first pass succeeded. This
    /// is apart from `read` so that it is compiled once, and not for each struct.
    fn read_with(&mut self, pass: &mut dyn FnMut(Reader<'_>) -> Result<(), Error>) -> bool {
        let mut failed = false;
        loop {
            let unknown_keys = RefCell::new(Vec::new());
            let (value, fields) = (self.value, &*self);
            let result = pass(Reader { value, place: None, fields, unknown_keys: &unknown_keys });
            let mut unknown_keys = unknown_keys.into_inner();
            let missing = result.as_ref().err().and_then(|error| error.missing);
            unknown_keys.extend(missing.and_then(|key| self.find_misspelling(key)));
            self.problems.extend(unknown_keys.iter().map(|(problem, _)| problem.clone()));
            let Err(error) = result else { return !failed };

            let pointer = error.pointer.clone().unwrap_or_default();
            let explained = error.missing.is_some_and(|key| {
                (failed && pointer.is_empty() && self.taken.contains(key))
                    || self.skipped.contains(&format!("{pointer}/{key}"))
                    || unknown_keys.iter().any(|(_, meant)| *meant == Some(key))
            });
            if !explained {
                self.problems.insert(error.diagnostic(self.origin));
            }
            // Try again without the bad value, to find the problems after it.
            if !self.leave_out(&pointer) {
                return false;
            }
            failed = true;
        }
    }

    /// Finds a top-level key that is a misspelling of `missing`. Only `read_part` needs this,
    /// because it does not report unknown keys while it reads.
    fn find_misspelling(&self, missing: &'static str) -> Option<UnknownKey> {
        let mut keys = self.value.as_object().filter(|_| self.partial)?.keys();
        let key = keys.find(|key| *key != missing && near_miss(key, [missing]).is_some())?;
        let help = did_you_mean(key, [missing], "");
        Some((unknown_key(key, self.origin.locate_key(key), help), Some(missing)))
    }

    /// Hides the value at `pointer`, or else its top-level key, from the next pass. Returns false
    /// if there is nothing more to hide.
    fn leave_out(&mut self, pointer: &str) -> bool {
        let key = pointer.split('/').next().unwrap_or_default();
        let has_room = self.skipped.len() < MAX_NESTED_ERRORS;
        (key != pointer && has_room && self.skipped.insert(pointer.to_owned()))
            || (!key.is_empty() && self.taken.insert(key.to_owned()))
    }

    pub(crate) fn into_problems(self) -> Vec<Diagnostic> {
        self.problems.into_iter().collect()
    }
}

/// The error for a key that a struct does not have, and the key that was probably meant.
type UnknownKey = (Diagnostic, Option<&'static str>);

fn unknown_key(key: &str, location: Option<Location>, help: String) -> Diagnostic {
    let message = format!("unknown key `{}`", key.escape_debug());
    Diagnostic::error(Code::UnknownKey, message).at(location).help(help)
}

/// The path from the root to a value, as a linked list that starts at the innermost step.
#[derive(Clone, Copy)]
struct Place<'a> {
    parent: Option<&'a Place<'a>>,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = self.parent {
            write!(f, "{parent}/")?;
        }
        match self.step {
            Step::Key(key) => f.write_str(key),
            Step::Index(index) => write!(f, "{index}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    place: Option<&'a Place<'a>>,
    fields: &'a Fields<'a>,
    unknown_keys: &'a RefCell<Vec<UnknownKey>>,
}

impl<'a> Reader<'a> {
    fn child<'de, S: DeserializeSeed<'de>>(
        self,
        step: Step<'a>,
        value: &'a Value,
        seed: S,
    ) -> Result<S::Value, Error> {
        let place = Place { parent: self.place, step };
        seed.deserialize(Reader { value, place: Some(&place), ..self })
            .map_err(|error| error.at(&place))
    }

    /// The `members` to pass to a map, or to a struct that has the keys `known`.
    fn members(self, members: &'a Object, known: Option<&'static [&'static str]>) -> Members<'a> {
        let is_passed = |key| known.is_none_or(|known| self.admits(key, known));
        let passed: Vec<_> = members.iter().filter(|(key, _)| is_passed(key)).collect();
        Members { reader: self, members: passed.into_iter(), current: None }
    }

    fn skips(self, step: Step<'_>) -> bool {
        let skipped = &self.fields.skipped;
        !skipped.is_empty() && skipped.contains(&Place { parent: self.place, step }.to_string())
    }

    /// Whether to pass `key` to a struct that has the keys `known`. Records `key` as unknown if no
    /// other struct reads it and it is not an `x-` key.
    fn admits(self, key: &str, known: &'static [&'static str]) -> bool {
        let top = self.place.is_none();
        if top && self.fields.taken.contains(key) {
            return false;
        }
        let admitted = known.contains(&key);
        if !(admitted || key.starts_with("x-") || top && (self.fields.partial || key == "$schema"))
        {
            let taken = self.fields.taken.iter().map(String::as_str);
            let mut taken: Vec<_> = taken.filter(|other| top && !known.contains(other)).collect();
            taken.sort_unstable();
            let keys = || known.iter().copied().chain(taken.iter().copied());
            let all = quoted_list(keys(), "or");
            let otherwise = format!("Use {all}, or start the key with `x-` to have it ignored.");
            let pointer = Place { parent: self.place, step: Step::Key(key) }.to_string();
            let help = did_you_mean(key, keys(), otherwise);
            let problem = unknown_key(key, self.fields.origin.locate_key(&pointer), help);
            self.unknown_keys.borrow_mut().push((problem, near_miss(key, known.iter().copied())));
        }
        admitted
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Integer(integer) => match i64::try_from(*integer) {
                Ok(small) => visitor.visit_i64(small),
                Err(_) => visitor.visit_i128(*integer),
            },
            Value::Float(float) => visitor.visit_f64(*float),
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => {
                visitor.visit_seq(Items { reader: self, items: items.iter().enumerate() })
            }
            Value::Object(members) => visitor.visit_map(self.members(members, None)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(members) => visitor.visit_map(self.members(members, Some(known))),
            // serde's derived code would accept a list, and read it as the struct's fields in
            // order.
            other => Err(Error::mismatch(other, &visitor)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::String(text) => visitor.visit_enum(text.as_str().into_deserializer()),
            _ => Err(Error::not_a_variant(known)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

struct Items<'a> {
    reader: Reader<'a>,
    items: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let next = self.items.find(|(index, _)| !self.reader.skips(Step::Index(*index)));
        next.map(|(index, item)| self.reader.child(Step::Index(index), item, seed)).transpose()
    }
}

struct Members<'a> {
    reader: Reader<'a>,
    members: std::vec::IntoIter<(&'a String, &'a Value)>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.current = self.members.find(|(key, _)| !self.reader.skips(Step::Key(key)));
        let Some((key, _)) = self.current else { return Ok(None) };
        let place = Place { parent: self.reader.place, step: Step::Key(key) };
        let key = seed.deserialize(key.as_str().into_deserializer());
        key.map(Some).map_err(|error: Error| error.at(&place))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (key, value) = self.current.expect("serde reads a key before its value");
        self.reader.child(Step::Key(key), value, seed)
    }
}
