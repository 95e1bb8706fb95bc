// The name and the description in a skill's form, which harnesses read from its SKILL.md.

/** @import { DefinitionEditor } from "./definition.js" */
/** @import { Session } from "./session.js" */
import { Latest } from "../data/latest.js";
import { post, problemsOf } from "../data/server.js";
import { h } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { remembering, withValue } from "../lib/values.js";
import { field } from "../parts/fields.js";
import { toast } from "../parts/toast.js";
import { setDefinition } from "./definition.js";

/** @typedef {{content: string, description: string}} SkillText */

/** What the server has read from the draft, and what is typed and not yet written into it. */
const stateOf = remembering((/** @type {Session<any>} */ _session) => ({
  read: /** @type {Latest<SkillText>} */ (new Latest()),
  written: /** @type {SkillText | null} */ (null),
  typed: /** @type {Record<string, string | null>} */ ({}),
}));

/** @param {DefinitionEditor} editor */
export function skillKeys(editor) {
  const { session } = editor;
  const { name, content = "" } = session.draft.definition;
  const { read, written, typed } = stateOf(session);
  const known =
    written?.content === content
      ? written
      : read.follow(`text ${content}`, () => post("skill-text", { content, keys: {} })).value;
  const rename = (/** @type {string | undefined} */ text) => {
    setDefinition(editor, withValue(session.draft.definition, "name", text), "frontmatter");
    if (text) write(editor, "name", text);
  };
  const hint = "The model chooses the skill by these words. They are written into SKILL.md.";
  return h(
    "div.stack",
    field({ label: "Name" }, name, rename),
    field(
      { label: "Description", hint },
      ("description" in typed ? typed.description : known?.description) || undefined,
      (text) => write(editor, "description", text ?? null),
    ),
  );
}

/** @param {DefinitionEditor} editor @param {string} key @param {string | null} text */
async function write(editor, key, text) {
  const { session } = editor;
  const state = stateOf(session);
  state.typed[key] = text;
  const ask = () =>
    post("skill-text", { content: session.draft.definition.content ?? "", keys: state.typed });
  const take = (/** @type {SkillText} */ written) => {
    state.written = written;
    setDefinition(editor, { ...session.draft.definition, content: written.content }, "frontmatter");
  };
  await session.revise(ask, take).then(
    () => {
      if (!session.pending) state.typed = {};
    },
    (error) => toast(`SKILL.md was not changed. ${capitalised(problemsOf(error)[0].message)}.`),
  );
}
