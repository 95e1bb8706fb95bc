//! The installed script that runs a hook of Claude Code's in another harness.

use taskflow_schema::{Harness, Hook};

use crate::harness::dialect::hooks::StartsIn;
use crate::harness::dialect::shell_word;
use crate::output::Output;

const PATH: &str = ".agents/hooks/taskflow.sh";

/// The shell script finds each awk program by the `#:` lines around it.
const SCRIPT: &str = concat!(
    include_str!("../../assets/hook-adapter/adapter.sh"),
    "\n#: json\n",
    include_str!("../../assets/hook-adapter/json.awk"),
    "#: end\n\n#: input\n",
    include_str!("../../assets/hook-adapter/input.awk"),
    "#: end\n\n#: output\n",
    include_str!("../../assets/hook-adapter/output.awk"),
    "#: end\n",
);

/// Installs the adapter, and gives the shell command that runs `command` through it.
pub(super) fn wrap(
    hook: &Hook,
    matcher: Option<&str>,
    command: &str,
    (harness, starts_in): (Harness, StartsIn),
    out: &mut Output<'_>,
) -> String {
    out.file(PATH, SCRIPT.to_owned());
    let path = match starts_in {
        StartsIn::ProjectRoot => PATH.to_owned(),
        StartsIn::AnyFolder => {
            format!(r#""$(until [ -f {PATH} ] || [ "$PWD" = / ]; do cd ..; done; pwd)/{PATH}""#)
        }
    };
    let words = [harness.as_str(), &hook.event, matcher.unwrap_or_default(), command];
    // A missing or broken adapter must stop a guarded call, and must not keep an agent working.
    let on_failure = if hook.event == "PreToolUse" { 2 } else { 1 };
    format!("sh {path} {} || exit {on_failure}", words.map(shell_word).join(" "))
}
