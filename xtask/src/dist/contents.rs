//! What the archive and the npm packages all hold.

use anyhow::Result;
use camino::Utf8Path;

use crate::workspace::{self, IN_EVERY_PACKAGE};

/// Makes `folder`, with the licences and the README in it.
pub(super) fn start_package(folder: &Utf8Path) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    for name in IN_EVERY_PACKAGE {
        fs_err::copy(workspace::root().join(name), folder.join(name))?;
    }
    Ok(())
}
