// The form of each kind of definition, by the path of each key.

/** @import { Field } from "../parts/fields.js" */

/** @typedef {Record<string, Field>} Form */

/** @type {Form} */
export const COMMON = { title: { label: "Title" }, description: { label: "Description" } };

/** @type {Field} */
const TARGET = {
  label: "Only for these harnesses",
  control: "list",
  hint: "Such as `claude, codex`. Empty means all.",
};
/** @type {Field} */
const TEMPLATE = {
  label: "The text is a template",
  control: "check",
  hint: "It may then use `{{ vars.name }}`.",
};
/** @type {Field} */
const FOR = {
  label: "Keys for one harness",
  control: "json",
  hint: 'Such as `{"codex": {"model": "…"}}`.',
};
/** @type {Field} */
const EXTRA = { label: "Further keys for Claude Code", control: "json" };
/** @type {Field} */
const MODULES = { label: "Modules", control: "lines", hint: "One id on each line, in order." };
/** @param {string} label @returns {Field} */
const rules = (label) => ({
  label,
  control: "lines",
  hint: "One rule on each line, such as `Bash(git push *)`.",
});

/** @type {Field} */
export const LIMIT = {
  label: "Limit",
  control: "number",
  hint: "How often a task may take it by itself before a person must act.",
};
/** @type {Field} */
export const WHEN = {
  label: "When",
  hint: "The reason that tells this handover from the agent's others.",
};
/** @type {[string, string][]} */
export const MODES = [
  ["gated", "Gated: waits for a person"],
  ["auto", "Auto: goes on at once"],
];

/** @type {Record<string, {about: string, form: Form, more?: Form}>} */
export const KINDS = {
  section: {
    about: "Text for prompts.",
    form: {
      heading: { label: "Heading", hint: "One line with its `#`, such as `## Style`." },
      body: { label: "Text", control: "prose" },
    },
    more: {
      continues: {
        label: "Follow the previous text without a blank line",
        control: "check",
        isOnByDefault: true,
      },
      template: TEMPLATE,
    },
  },
  include: {
    about: "A file that prompts refer to.",
    form: {
      ref: { label: "File", hint: "A path from the project's root." },
      content: {
        label: "Text",
        control: "prose",
        hint: "Leave it empty to include a file that the project has.",
      },
    },
    more: { template: TEMPLATE },
  },
  skill: {
    about: "Instructions that the model loads when they fit.",
    form: { name: { label: "Name" }, content: { label: "SKILL.md", control: "prose" } },
    more: { template: TEMPLATE },
  },
  subagent: {
    about: "A helper to which an agent can delegate. The model chooses it by its description.",
    form: {
      name: { label: "Name" },
      content: { label: "Prompt", control: "prose" },
      tools: { label: "Tools", control: "list", hint: "Such as `Read, Grep`. Empty means all." },
      model: { label: "Model" },
      readonly: { label: "It must change nothing", control: "check" },
    },
    more: {
      modules: MODULES,
      background: { label: "It runs in the background", control: "check" },
      file: { label: "Installed as", hint: "A path below the harness's folder of agents." },
      extra: EXTRA,
      for: FOR,
      template: TEMPLATE,
    },
  },
  hook: {
    about: "A command that runs at an event of the coding agent.",
    form: {
      event: { label: "Event", hint: "Claude Code's name, such as `PreToolUse`." },
      matcher: { label: "Matcher", hint: "Such as `Edit|Write`. Empty means every occurrence." },
      command: { label: "Command", hint: "Leave it empty to run the script." },
      "script.name": { label: "Script's name" },
      "script.content": { label: "Script", control: "prose" },
    },
    more: {
      timeout: { label: "Timeout in seconds", control: "number" },
      windows: { label: "Command on Windows" },
      "script.folder": { label: "Script's folder" },
      extra: EXTRA,
      for: FOR,
    },
  },
  "mcp-server": {
    about: "A server that gives agents more tools.",
    form: {
      name: { label: "Name" },
      config: {
        label: "Configuration",
        control: "json",
        hint: "As in Claude Code's `.mcp.json`. Give a secret as a variable. `***` is a value that is hidden here, and stays as it is.",
      },
    },
    more: { inputs: { label: "Inputs", control: "json" }, for: FOR },
  },
  permissions: {
    about: "What agents may do unasked, must ask for, and may not do.",
    form: { allow: rules("Allow"), ask: rules("Ask"), deny: rules("Deny") },
    more: { for: FOR },
  },
  bundle: { about: "Several modules under one id.", form: { modules: MODULES } },
  "status-transition": {
    about: "A status that an agent may set, in any flow that has it.",
    form: {
      agent: { label: "Agent" },
      from: {
        label: "From the statuses",
        control: "list",
        hint: "Empty means any at which a task has not ended.",
      },
      sets: { label: "To the status" },
    },
  },
  handover: {
    about: "The agent that takes a task next, in any flow that has it.",
    form: {
      to: { label: "To the agent" },
      on: { label: "On the status", hint: "Empty means any." },
      mode: { label: "Mode", control: "select", options: MODES },
      when: WHEN,
    },
    more: { limit: LIMIT, label: { label: "Caption in diagrams" } },
  },
};

/** @param {string} kind @returns {Form} */
export function furtherKeys(kind) {
  return { ...KINDS[kind].more, target: TARGET };
}

/** @type {Form} */
export const AGENT_SETTINGS = {
  subagents: {
    label: "Subagents",
    control: "lines",
    hint: "The ids of those that it may delegate to, one on each line.",
  },
  baseline: {
    label: "It gets the rules that all agents share",
    control: "check",
    isOnByDefault: true,
  },
  "command.as": {
    label: "Installed as",
    control: "select",
    options: [
      ["", "A command"],
      ["skill", "A skill"],
      ["rule", "A rule"],
    ],
  },
  "command.name": { label: "Command's name", hint: "By default, its id." },
  "command.globs": { label: "A rule's files", control: "lines" },
  "command.folder": { label: "A rule's folder" },
  "command.target": TARGET,
  "command.extra": EXTRA,
  "command.for": FOR,
  template: TEMPLATE,
};
