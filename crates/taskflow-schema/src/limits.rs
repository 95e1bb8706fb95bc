//! The sizes beyond which input is refused.

/// Bytes in a definition or an included file.
pub const DEFINITION_BYTES: u64 = 4 << 20;
/// Bytes in a skill's supporting file.
pub const SUPPORTING_FILE_BYTES: u64 = 64 << 20;
/// Source files in a project.
pub const SOURCE_FILES: usize = 200_000;
/// Levels of JSON or YAML nesting.
pub const NESTING: usize = 64;
