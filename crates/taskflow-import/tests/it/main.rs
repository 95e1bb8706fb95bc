//! What an import makes of other tools' files.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod importing;
mod left_alone;
mod translations;
