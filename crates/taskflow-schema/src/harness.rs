//! The programs that run agents, sets of them, and settings for single ones.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::checked::serde_as_string;
use crate::field_shapes::one_or_many;
use crate::{InvalidText, Object};

/// A program that runs agents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(with = "String"))]
#[non_exhaustive]
pub enum Harness {
    /// Claude Code.
    Claude,
    /// Cursor.
    Cursor,
    /// Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
    /// GitHub Copilot.
    Copilot,
    /// OpenCode.
    OpenCode,
}

const NAMES: [(Harness, &str, &str); 6] = [
    (Harness::Claude, "claude", "Claude Code"),
    (Harness::Cursor, "cursor", "Cursor"),
    (Harness::Codex, "codex", "Codex"),
    (Harness::Gemini, "gemini", "Gemini CLI"),
    (Harness::Copilot, "copilot", "GitHub Copilot"),
    (Harness::OpenCode, "opencode", "OpenCode"),
];

impl Harness {
    /// The name used in definitions and flags.
    pub fn as_str(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The product's name, for messages.
    pub fn title(self) -> &'static str {
        NAMES[self as usize].2
    }
}

/// One value for each harness.
///
/// Outside this crate a `match` on [`Harness`] needs a `_` arm, which would hide a new harness.
/// A literal of this type stops compiling instead.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct PerHarness<T> {
    pub claude: T,
    pub cursor: T,
    pub codex: T,
    pub gemini: T,
    pub copilot: T,
    pub opencode: T,
}

impl<T> PerHarness<T> {
    /// The value for `harness`.
    pub fn of(self, harness: Harness) -> T {
        match harness {
            Harness::Claude => self.claude,
            Harness::Cursor => self.cursor,
            Harness::Codex => self.codex,
            Harness::Gemini => self.gemini,
            Harness::Copilot => self.copilot,
            Harness::OpenCode => self.opencode,
        }
    }
}

impl FromStr for Harness {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        let rule = "one of claude, cursor, codex, gemini, copilot, opencode";
        let found = HarnessSet::ALL.iter().find(|harness| harness.as_str() == text);
        found.ok_or_else(|| InvalidText::new(text, "harness", rule))
    }
}

impl fmt::Display for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

serde_as_string!(Harness);

/// A set of harnesses. In a file it is one name, a list of names, or `both`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HarnessSet(u32);

impl HarnessSet {
    /// No harness.
    pub const NONE: Self = Self(0);
    /// Every harness.
    pub const ALL: Self = Self((1 << NAMES.len()) - 1);
    /// Claude Code and Cursor.
    pub const BOTH: Self = Self(1 << Harness::Claude as u32 | 1 << Harness::Cursor as u32);

    /// Whether `harness` is in the set.
    pub fn contains(self, harness: Harness) -> bool {
        self.overlaps(harness.into())
    }

    /// Whether the sets have a harness in common.
    pub fn overlaps(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    /// The harnesses, in a fixed order.
    pub fn iter(self) -> impl Iterator<Item = Harness> {
        NAMES.iter().map(|names| names.0).filter(move |harness| self.contains(*harness))
    }

    pub(crate) fn is_all(&self) -> bool {
        *self == Self::ALL
    }
}

/// An absent `target` means every harness.
impl Default for HarnessSet {
    fn default() -> Self {
        Self::ALL
    }
}

impl From<Harness> for HarnessSet {
    fn from(harness: Harness) -> Self {
        Self(1 << harness as u32)
    }
}

impl FromIterator<Harness> for HarnessSet {
    fn from_iter<I: IntoIterator<Item = Harness>>(harnesses: I) -> Self {
        harnesses.into_iter().fold(Self::NONE, |set, harness| set | harness.into())
    }
}

impl std::ops::BitAnd for HarnessSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::BitOr for HarnessSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for HarnessSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Serialize for HarnessSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for HarnessSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut set = Self::NONE;
        for name in one_or_many::<_, String>(deserializer)? {
            let one = || name.parse::<Harness>().map_err(de::Error::custom);
            set = set | if name == "both" { Self::BOTH } else { one()?.into() };
        }
        Ok(set)
    }
}

/// Settings for single harnesses, each with that harness's own keys.
///
/// They are merged over what taskflow would write: objects key by key, and `null` removes a key.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HarnessKeys(BTreeMap<Harness, Object>);

impl HarnessKeys {
    /// Whether no harness has a key.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The keys for `harness`, if it has any.
    pub fn get(&self, harness: Harness) -> Option<&Object> {
        self.0.get(&harness).filter(|keys| !keys.is_empty())
    }

    /// The keys for `harness`, to change. They start empty if it has none yet.
    pub fn entry(&mut self, harness: Harness) -> &mut Object {
        self.0.entry(harness).or_default()
    }

    /// Each harness that has keys, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (Harness, &Object)> {
        self.0.iter().filter(|(_, keys)| !keys.is_empty()).map(|(harness, keys)| (*harness, keys))
    }
}
