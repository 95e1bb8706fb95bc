//! Hashes by which taskflow knows what it wrote.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest as _, Sha256};
use taskflow_schema::Value;

/// A SHA-256 hash. `Display` gives it in hexadecimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The hash of a file. In text CRLF counts as LF, since git may check out either.
    pub fn of_file(bytes: &[u8]) -> Self {
        if !bytes.contains(&b'\r') || bytes.contains(&0) {
            return Self::exact(bytes);
        }
        let mut hasher = Sha256::new();
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            match line.strip_suffix(b"\r\n") {
                Some(content) => [content, b"\n"].iter().for_each(|piece| hasher.update(piece)),
                None => hasher.update(line),
            }
        }
        Self(hasher.finalize().into())
    }

    pub(crate) fn exact(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// The hash of a value, whatever the order of its keys.
    pub(crate) fn of_value(value: &Value) -> Self {
        Self::exact(value.canonical().to_string().as_bytes())
    }

    pub(crate) fn first_byte(&self) -> u8 {
        self.0[0]
    }

    /// The first 16 digits, which is enough to tell a few things apart.
    pub fn short(&self) -> String {
        self.to_string()[..16].to_owned()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (halves, _) = self.0.as_chunks();
        halves.iter().try_for_each(|half| write!(f, "{:032x}", u128::from_be_bytes(*half)))
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let half = |range| u128::from_str_radix(text.get(range)?, 16).ok().map(u128::to_be_bytes);
        let bytes = half(0..32).zip(half(32..64)).filter(|_| text.len() == 64);
        let bytes = bytes.and_then(|(high, low)| [high, low].as_flattened().try_into().ok());
        bytes.map(Self).ok_or_else(|| de::Error::custom("expected 64 hexadecimal digits"))
    }
}
