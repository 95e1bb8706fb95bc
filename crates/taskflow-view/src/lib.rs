//! Draws a flow as a [`Diagram`]. The same definitions give the same bytes.
//!
//! ```
//! use taskflow_resolve::Registry;
//! use taskflow_view::Diagram;
//!
//! let registry = Registry::builder().build()?;
//! let diagram = Diagram::new(&registry, registry.find_routes("default")?);
//! assert!(diagram.to_mermaid().starts_with("flowchart TD"));
//! assert!(diagram.to_svg().contains("task-review"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagram;
mod drawing;
mod layout;
mod notations;
mod picture;
mod svg;

pub use diagram::Diagram;
pub use drawing::Drawing;
