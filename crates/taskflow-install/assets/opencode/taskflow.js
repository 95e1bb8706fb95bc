// Installed by taskflow. It shows `taskflow gate` each command and tool call, so that gates and
// permissions hold, and gives the model the brief of its task. It also applies the hooks and the
// `ask` rules in ../taskflow.json, which need no `taskflow` on the path.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

/** @typedef {[tool: string, pattern: string, action: string]} Rule */
/** @typedef {string | Record<string, string | Record<string, string>>} Permission */
/** @typedef {{ command: string, matcher?: string, timeout?: number }} Hook */

/**
 * What OpenCode's own agents may not do. Their rules come before those of any config.
 * @type {Record<string, string[][]>}
 */
const BUILT_IN_DENIALS = {
  plan: [["edit"], ["task", "general"]],
  explore: [["edit"], ["task"], ["skill"], ["todowrite"], ["*_*"]],
};

/** @returns {{ ask?: Record<string, string[]>, hooks?: Record<string, Hook[]> }[]} */
function readSettings() {
  return ["taskflow.json", "taskflow.personal.json"].flatMap((name) => {
    try {
      return [JSON.parse(readFileSync(new URL(`../${name}`, import.meta.url), "utf8").trim())];
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code === "ENOENT") return [];
      throw new Error(`OpenCode's ${name} is damaged. Run \`taskflow check\`.`, { cause: error });
    }
  });
}

/**
 * Runs a program on an event. It never fails: one that cannot start has no exit code.
 * @param {string[]} command
 * @param {{ cwd: string } & Record<string, unknown>} event
 * @param {import("node:child_process").SpawnOptionsWithoutStdio} options
 * @returns {Promise<{ code: number | null, stdout: string, stderr: string }>}
 */
function run([program = "", ...args], event, options) {
  const result = { code: null, stdout: "", stderr: "" };
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd: event.cwd, windowsHide: true, ...options });
    for (const name of /** @type {const} */ (["stdout", "stderr"])) {
      child[name].setEncoding("utf8").on("data", (text) => {
        result[name] += text;
      });
    }
    // What a stopped program has started may keep its output open.
    setTimeout(resolve, options.timeout, result).unref();
    child.on("error", () => resolve(result)).on("close", (code) => resolve({ ...result, code }));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  }).catch(() => result);
}

/** @param {string} output @returns {Record<string, any>} */
function answerIn(output) {
  try {
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}

/**
 * Gives the answer of `taskflow gate`, which is empty where `taskflow` is missing.
 * @param {string} cwd
 * @param {Record<string, unknown>} event
 */
async function gate(cwd, event) {
  // With these two, taskflow would take the plugin for the model's shell.
  const { OPENCODE: _mark, OPENCODE_PID: _pid, ...env } = process.env;
  env.TASKFLOW_HARNESS_PID = String(process.pid);
  // On Windows, npm installs taskflow as a batch file, which only a shell can start.
  const options = { env, shell: process.platform === "win32", timeout: 30_000 };
  return answerIn((await run(["taskflow", "gate"], { cwd, ...event }, options)).stdout);
}

/**
 * Whether `text` matches `pattern`, as OpenCode has it.
 * @type {(pattern: string, text: string) => boolean}
 */
function matches(pattern, text) {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".");
  return new RegExp(`^${escaped.replaceAll("*", ".*").replace(/ \.\*$/, "( .*)?")}$`, "s").test(
    text,
  );
}

/** @type {(wide: Rule, narrow: Rule) => boolean} */
const covers = (wide, narrow) => matches(wide[0], narrow[0]) && matches(wide[1], narrow[1]);

/** Whether some call may match both. @param {Rule} one @param {Rule} other */
function mayOverlap(one, other) {
  return [0, 1].every((part) => {
    const [a = [], b = []] = [one, other].map((rule) =>
      (rule[part] ?? "").replace(/ \*$/, "*").split(/[*?]/),
    );
    const [[start = "", otherStart = ""], [end = "", otherEnd = ""]] = [0, -1].map((at) => [
      a.at(at),
      b.at(at),
    ]);
    return (
      (start.startsWith(otherStart) || otherStart.startsWith(start)) &&
      (end.endsWith(otherEnd) || otherEnd.endsWith(end))
    );
  });
}

/** @param {Permission | undefined} permission @returns {Rule[]} */
function rulesOf(permission) {
  /** @type {<T>(value: string | Record<string, T>) => [string, string | T][]} */
  const entries = (value) => (typeof value === "string" ? [["*", value]] : Object.entries(value));
  return entries(permission ?? {}).flatMap(([tool, patterns]) =>
    entries(patterns).map(([pattern, action]) => /** @type {Rule} */ ([tool, pattern, action])),
  );
}

/**
 * Gives `first`, and then the rules of `permission` with a question in each `allow` that `asks`
 * concern. The last rule that matches wins, so a question anywhere else could lift a denial.
 * @param {Rule[]} first
 * @param {Permission | undefined} permission
 * @param {Rule[]} asks
 * @param {Rule[]} [inherited] The rules that come before all these.
 */
function withAsks(first, permission, asks, inherited = []) {
  const rules = [...first];
  for (const rule of rulesOf(permission)) {
    const concerned = asks.filter((ask) => rule[2] === "allow" && mayOverlap(ask, rule));
    const denials = [...inherited, ...rules].filter(([, , action]) => action === "deny");
    const following = concerned.filter(
      (ask) => covers(rule, ask) || !denials.some((denial) => mayOverlap(ask, denial)),
    );
    // If a question cannot safely follow the rule, the rule itself asks.
    rules.push(
      following.length < concerned.length ? [rule[0], rule[1], "ask"] : rule,
      ...following,
    );
  }

  /** @type {Record<string, Record<string, string>>} */
  const merged = {};
  /** @type {Record<string, string>} */
  let group = {};
  rules.forEach(([tool, pattern, action], index) => {
    if (rules[index - 1]?.[0] !== tool) {
      // A key can stand only once, and a final ` *` changes nothing in what it matches.
      let key = tool in merged && !tool.endsWith("*") ? `${tool} *` : tool;
      while (key in merged) key = `${key.replace(/ \*$/, "")}*`;
      group = {};
      merged[key] = group;
    }
    delete group[pattern];
    group[pattern] = action;
  });
  return merged;
}

/** @param {{ directory: string }} project */
export const Taskflow = async ({ directory }) => {
  /** @type {Map<string, string>} The session that each subagent's belongs to. */
  const roots = new Map();
  /** @type {Map<string, string | undefined>} Each session that has begun, with its brief. */
  const briefs = new Map();

  /** @type {Map<string, string[]>} What hooks have told the model about each call that is running. */
  const remarks = new Map();

  /** @type {(name: string, session: string, more?: object) => Promise<Record<string, any>>} */
  const tell = (name, session, more) =>
    gate(directory, { hook_event_name: name, session_id: roots.get(session) ?? session, ...more });

  /** @type {(name: string, session: string) => Promise<void>} */
  const fetchBrief = async (name, session) => {
    briefs.set(session, (await tell(name, session)).additionalContext);
  };

  /**
   * Runs the user's hooks on a call, and gives what they tell the model. It throws their refusal.
   * @param {string} name
   * @param {{ tool: string, sessionID: string }} call
   * @param {{ tool_input: object, tool_response?: object }} data
   */
  const runHooks = async (name, { tool, sessionID }, data) => {
    const told = [];
    const event = { hook_event_name: name, session_id: sessionID, cwd: directory, tool_name: tool };
    for (const hook of readSettings().flatMap(({ hooks }) => hooks?.[name] ?? [])) {
      if (!new RegExp(`^(${hook.matcher ?? ".*"})$`).test(tool)) continue;
      const options = { timeout: (hook.timeout ?? 600) * 1000 };
      const { code, stdout, stderr } = await run(
        ["sh", "-c", hook.command],
        { ...event, ...data },
        options,
      );
      const answer = answerIn(stdout);
      if (code === 2 || answer.decision === "deny") throw new Error(answer.reason ?? stderr);
      Object.assign(data.tool_input, answer.modifiedArgs);
      told.push(answer.additionalContext, answer.systemMessage);
    }
    return told.filter(Boolean);
  };

  return {
    /** @param {{ permission?: Permission, agent?: Record<string, { permission?: Permission }> }} config */
    config: async (config) => {
      const lists = readSettings().flatMap(({ ask }) => Object.entries(ask ?? {}));
      /** @type {Rule[]} */
      const asks = lists.flatMap(([tool, all]) =>
        all.map((one) => /** @type {Rule} */ ([tool, one, "ask"])),
      );
      if (asks.length === 0) return;
      config.permission = withAsks(asks, config.permission, asks);
      const agents = config.agent ?? {};
      for (const name of new Set([...Object.keys(agents), ...Object.keys(BUILT_IN_DENIALS)])) {
        const lifted = (BUILT_IN_DENIALS[name] ?? []).flatMap(([denied = "", only]) =>
          asks
            .filter(([tool]) => matches(tool, denied) || matches(denied, tool))
            .map(([, pattern]) => /** @type {Rule} */ ([denied, only ?? pattern, "deny"])),
        );
        agents[name] = {
          ...agents[name],
          permission: withAsks(lifted, agents[name]?.permission, asks, rulesOf(config.permission)),
        };
      }
      config.agent = agents;
    },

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
     * The gate comes last, since a hook may change the call.
     * @param {{ tool: string, sessionID: string, callID: string }} call
     * @param {{ args: object }} input
     */
    "tool.execute.before": async (call, { args }) => {
      const told = await runHooks("PreToolUse", call, { tool_input: args });
      const seen = { tool_name: call.tool, tool_input: args };
      const answer = await tell("tool.execute.before", call.sessionID, seen);
      if (answer.decision === "deny") throw new Error(answer.reason);
      if (told.length > 0) remarks.set(call.callID, told);
    },

    /**
     * @param {{ tool: string, sessionID: string, callID: string, args: object }} call
     * @param {{ output?: string, content?: object[] }} result
     */
    "tool.execute.after": async (call, result) => {
      const data = { tool_input: call.args, tool_response: result };
      const told = [
        ...(remarks.get(call.callID) ?? []),
        ...(await runHooks("PostToolUse", call, data)),
      ];
      remarks.delete(call.callID);
      for (const text of told) {
        // An MCP server's result is a list.
        if (result.content) result.content.push({ type: "text", text });
        else result.output += `\n\n${text}`;
      }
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
