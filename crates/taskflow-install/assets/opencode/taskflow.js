// Installed by taskflow. It tells `taskflow gate` which command a person has typed, so that the
// command opens its gate. Where `taskflow` is missing, it does nothing.

import { spawn } from "node:child_process";

/**
 * Runs `taskflow gate` on an event, and never fails.
 * @param {string} cwd
 * @param {Record<string, string>} event
 * @returns {Promise<unknown>}
 */
function gate(cwd, event) {
  // With these two, taskflow would take the plugin for the model's shell.
  const { OPENCODE: _mark, OPENCODE_PID: _pid, ...env } = process.env;
  return new Promise((resolve) => {
    // On Windows, npm installs taskflow as a batch file, which only a shell can start.
    const shell = process.platform === "win32";
    const child = spawn("taskflow", ["gate"], {
      cwd,
      env,
      shell,
      stdio: ["pipe", "ignore", "ignore"],
      timeout: 30_000,
      windowsHide: true,
    });
    child.on("error", resolve).on("close", resolve);
    child.stdin.on("error", resolve).end(JSON.stringify({ ...event, cwd }));
  }).catch(() => {});
}

/** @param {{ directory: string }} project */
export const Taskflow = async ({ directory }) => ({
  /** @param {{ command: string, arguments: string, sessionID: string }} typed */
  "command.execute.before": async (typed) => {
    await gate(directory, {
      hook_event_name: "command.execute.before",
      session_id: typed.sessionID,
      command_name: typed.command,
      command_args: typed.arguments,
    });
  },

  /**
   * Marks the model's shell, and so any OpenCode that is started from it.
   * @param {{ sessionID?: string }} call
   * @param {{ env: Record<string, string> }} shell
   */
  "shell.env": async ({ sessionID }, { env }) => {
    if (sessionID) env.TASKFLOW_OPENCODE_SESSION = sessionID;
  },
});
