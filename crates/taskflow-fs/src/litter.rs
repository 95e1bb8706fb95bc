//! What systems and tools leave in a folder unasked.

const NAMES: [&str; 8] = [
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "__pycache__",
    "node_modules",
    ".venv",
    ".env",
    ".env.local",
];
const ENDINGS: [&str; 3] = [".pyc", ".swp", "~"];

/// Whether the file or folder called `name` belongs to one machine, and not to the project.
pub fn is_litter(name: &str) -> bool {
    NAMES.contains(&name) || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
