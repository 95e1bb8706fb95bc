//! The one way in which definitions are changed: edits are made on a draft in memory, the draft is
//! compared with the project, and only then is anything written.

mod carry;
mod change;
mod definition_file;
mod draft;
mod edit;
mod eject;
mod extend;
mod factor;
mod found;
mod layout;
mod masks;
pub(crate) mod originals;
mod override_diff;
mod patch;
mod references;
mod remove;
mod rename;
mod review;
mod source_text;

pub(crate) use self::draft::{Draft, exists, inside};
pub use self::edit::Edit;
pub use self::factor::{Factored, NearCopies, Repeat};
pub use self::patch::Patch;
pub use self::review::Edited;
pub use self::source_text::SourceText;
