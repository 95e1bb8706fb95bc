//! The installed script that runs a hook of Claude Code's in another harness.

use taskflow_schema::{HarnessSet, Hook};

use crate::Placement;
use crate::harness::dialect::hooks::{HookFacts, StartsIn};
use crate::harness::dialect::shell_word;
use crate::output::Output;

const PATH: &str = ".agents/hooks/taskflow.sh";

/// Personal hooks use their own copy of the script, because the team's copy may be uninstalled.
const PERSONAL_PATH: &str = ".agents/hooks/taskflow.personal.sh";

/// The shell expression by which the script finds the project: two folders above itself.
const PROJECT_OF_SCRIPT: &str = r#"$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)"#;

/// The shell expression by which a global hook finds the project: the folder that the harness
/// names, or else the git root, or else the working folder.
pub(super) const CURRENT_PROJECT: &str =
    "${CLAUDE_PROJECT_DIR:-$(git rev-parse --show-toplevel 2>/dev/null || pwd)}";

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
    &HookFacts { harness, starts_in, .. }: &HookFacts,
    out: &mut Output<'_>,
) -> String {
    let in_project = |path: &str| match starts_in {
        StartsIn::ProjectRoot => path.to_owned(),
        StartsIn::AnyFolder => {
            format!(r#""$(until [ -f {path} ] || [ "$PWD" = / ]; do cd ..; done; pwd)/{path}""#)
        }
    };
    let path = match out.wanted.placement.clone() {
        placement @ (Placement::Team | Placement::Personal(_)) => {
            let path = if matches!(placement, Placement::Team) { PATH } else { PERSONAL_PATH };
            out.file(path, SCRIPT.to_owned());
            in_project(path)
        }
        Placement::Global(user) => {
            let mut out = Output { audience: HarnessSet::NONE, ..out.for_harness(harness) };
            out.file(PATH, SCRIPT.replace(PROJECT_OF_SCRIPT, CURRENT_PROJECT));
            shell_word(&user.in_project(PATH))
        }
    };
    let words = [harness.as_str(), &hook.event, matcher.unwrap_or_default(), command];
    // Exit code 2 blocks. If the adapter is missing or broken, a `PreToolUse` guard must block the
    // call. At other events, such as `Stop`, blocking would keep the agent working.
    let on_failure = if hook.event == "PreToolUse" { 2 } else { 1 };
    format!("sh {path} {} || exit {on_failure}", words.map(shell_word).join(" "))
}
