// Installed by taskflow. It tells `taskflow gate` which command a person has typed, so that the
// command opens its gate, and what each session does. It gives the model the brief of its task.
// Where `taskflow` is missing, it does nothing.

import { spawn } from "node:child_process";

/**
 * Runs `taskflow gate` on an event, and gives what that printed. It never fails.
 * @param {string} cwd
 * @param {Record<string, unknown>} event
 * @returns {Promise<string>}
 */
function gate(cwd, event) {
  // With these two, taskflow would take the plugin for the model's shell.
  const { OPENCODE: _mark, OPENCODE_PID: _pid, ...env } = process.env;
  return new Promise((resolve) => {
    // On Windows, npm installs taskflow as a batch file, which only a shell can start.
    const shell = process.platform === "win32";
    const child = spawn("taskflow", ["gate"], {
      cwd,
      env: { ...env, TASKFLOW_HARNESS_PID: String(process.pid) },
      shell,
      stdio: ["pipe", "pipe", "ignore"],
      timeout: 30_000,
      windowsHide: true,
    });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    child.on("error", () => resolve("")).on("close", () => resolve(output));
    child.stdin.on("error", () => resolve("")).end(JSON.stringify({ ...event, cwd }));
  }).catch(() => "");
}

/** @param {{ directory: string }} project */
export const Taskflow = async ({ directory }) => {
  /** @type {Map<string, string>} The session that each subagent's belongs to. */
  const roots = new Map();
  /** @type {Map<string, string | undefined>} Each session that has begun, with its brief. */
  const briefs = new Map();

  /** @type {(name: string, session: string, more?: object) => Promise<string>} */
  const tell = (name, session, more) =>
    gate(directory, { hook_event_name: name, session_id: roots.get(session) ?? session, ...more });

  /** @type {(name: string, session: string) => Promise<void>} */
  const fetchBrief = async (name, session) => {
    const output = await tell(name, session);
    briefs.set(session, output.startsWith("{") ? JSON.parse(output).additionalContext : undefined);
  };

  return {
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
     * A session that is resumed sends no event of its own, so each begins at its first prompt.
     * @param {{ sessionID: string }} prompt
     */
    "chat.message": async ({ sessionID }) => {
      if (roots.has(sessionID)) return;
      if (!briefs.has(sessionID)) await fetchBrief("session.created", sessionID).catch(() => {});
      await tell("chat.message", sessionID);
    },

    /**
     * @param {{ sessionID?: string }} request
     * @param {{ system: string[] }} prompt
     */
    "experimental.chat.system.transform": async ({ sessionID = "" }, { system }) => {
      const brief = briefs.get(sessionID);
      if (brief) system.push(brief);
    },

    /**
     * @param {{ tool: string, sessionID: string }} call
     * @param {{ args?: { filePath?: string } }} input
     */
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const call = { tool_name: tool, tool_input: { filePath: args?.filePath } };
      await tell("tool.execute.before", sessionID, call);
    },

    /** @param {{ event: { type: string, properties: any } }} news */
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info } = properties ?? {};
      if (type === "session.created" && info?.parentID) {
        roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
      } else if (type === "permission.asked" || type === "permission.replied") {
        await tell(type, sessionID);
      } else if (type === "session.idle" && briefs.has(sessionID)) {
        await tell(type, sessionID);
      } else if (type === "session.compacted" && briefs.has(sessionID)) {
        await fetchBrief(type, sessionID).catch(() => {});
      }
    },

    dispose: async () => {
      await Promise.all([...briefs.keys()].map((session) => tell("session.ended", session)));
    },

    /**
     * Marks the model's shell, and so any OpenCode that is started from it.
     * @param {{ sessionID?: string }} call
     * @param {{ env: Record<string, string> }} shell
     */
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.TASKFLOW_OPENCODE_SESSION = roots.get(sessionID) ?? sessionID;
    },
  };
};
