// Finds words in the ids, titles and text of tasks and definitions.

/** @import { Definitions, Shown, Summary } from "../types.js" */
/** @import { Entry } from "../lib/matching.js" */
import { redraw } from "../lib/dom.js";
import { matches, wordsOf } from "../lib/matching.js";
import { remembering, unique } from "../lib/values.js";
import { ask, definitions, tasks } from "./store.js";

/** Reading every document takes the server a moment, so it waits for a pause in the typing. */
const PAUSE_MS = 200;

let typed = "";
let settled = "";

/** Those that have every word, by how well their id or title fits. @param {string} query */
export function findDefinitions(query) {
  return matches(definitionEntries(definitions()), wordsOf(query));
}

/** Likewise, and then those that have some of the words only in a document. @param {string} query */
export function findTasks(query) {
  const entries = taskEntries(tasks());
  const found = matches(entries, wordsOf(query));
  const mentioned = new Set(mentions(query.trim().toLowerCase()));
  return unique([...found, ...entries.filter(({ item }) => mentioned.has(item.id))]);
}

/** Does now what the first keystroke would have to. */
export function prepareSearch() {
  definitionEntries(definitions());
  taskEntries(tasks());
}

/** @param {string} query */
function mentions(query) {
  if (query !== typed) {
    typed = query;
    setTimeout(() => {
      if (typed !== query) return;
      settled = query;
      redraw();
    }, PAUSE_MS);
  }
  return query && query === settled ? ask("mentions", query).value : [];
}

const definitionEntries = remembering((/** @type {Definitions} */ all) => {
  // Many prompts share a block, which is put into lower case once.
  const blocksInLower = all.texts.map((text) => text.toLowerCase());
  /** @param {Shown} item @param {string[]} texts @param {number[]} blocks @returns {Entry<Shown>} */
  const entry = (item, texts, blocks = []) => ({
    item,
    id: item.id,
    name: `${item.id} ${item.title} ${item.kind}`.toLowerCase(),
    texts: [...texts, ...blocks.map((index) => all.texts[index])],
    lower: [...texts.map((text) => text.toLowerCase()), ...blocks.map((at) => blocksInLower[at])],
  });
  return [
    ...all.flows.map((flow) => entry(flow, textsIn(flow.definition))),
    ...all.modules.map((one) =>
      entry(one, textsIn([one.definition, one.includedText, one.usedBy])),
    ),
    ...all.agents.map((agent) => {
      const blocks = [agent, ...agent.otherPrompts].flatMap((prompt) => prompt.blocks);
      const texts = textsIn({ ...agent.definition, body: null });
      return entry(agent, texts, unique(blocks.map((block) => block.text)));
    }),
  ];
});

const taskEntries = remembering((/** @type {Summary[]} */ all) =>
  all.map((item) => {
    const texts = textsIn([item.labels, item.owner]);
    const lower = texts.map((text) => text.toLowerCase());
    return { item, id: item.id, name: `${item.id} ${item.title}`.toLowerCase(), texts, lower };
  }),
);

/** @param {unknown} value @returns {string[]} */
function textsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [];
}
