// One agent: its modules, beside the prompt that they make.

/** @import { AgentPrompts, Block, BlockSource } from "../types.js" */
/** @import { DefinitionEditor } from "../editor/definition.js" */
import { allDefinitions, definitions } from "../data/store.js";
import { editorOf, formView, furtherSettings, setDefinition } from "../editor/definition.js";
import { extensionView, isBorrowed } from "../editor/extending.js";
import { frame, problemsView, usedBy } from "../editor/frame.js";
import { AGENT_SETTINGS, COMMON } from "../editor/kinds.js";
import { previewOf } from "../editor/toolbar.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href, param, setQuery } from "../lib/router.js";
import { moved, withValue } from "../lib/values.js";
import { badge, definitionLink, section, signButton } from "../parts/bits.js";
import { foldout } from "../parts/diff.js";
import { select } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { missingDefinition, problemList, projectErrors } from "../parts/problems.js";

/** @param {string} id */
export function agentScreen(id) {
  const editor = editorOf("agent", id);
  if (!editor) return missingDefinition(`agent ${id}`, href("agents"));
  const preview = previewOf(editor)?.value;
  const saved = definitions().agents.find((agent) => agent.id === id);
  const prompt = preview?.agent
    ? promptView(preview.agent, preview.texts)
    : saved && promptView(saved, definitions().texts);
  /** @type {import("../editor/kinds.js").Form} */
  const ownText = {
    body: {
      label: "Its own text",
      control: "prose",
      hint: "`$ARGUMENTS` is what a person types after the command.",
    },
  };
  // For a borrowed agent the way that does not copy it comes first.
  const [above, folded] = !editor.isEditable ? [] : isBorrowed(editor) ? [{}, ownText] : [ownText];
  const form = formView(
    editor,
    above ? { ...COMMON, ...above } : { description: COMMON.description },
  );
  const lists = [moduleList(editor), extensionView(editor)];
  const left = h(
    "div.stack",
    form,
    isBorrowed(editor) ? lists.toReversed() : lists,
    furtherSettings(editor, { ...folded, ...AGENT_SETTINGS }),
    usedBy(editor),
  );
  const right = h("div.stack", problemsView(editor), prompt);
  // On a narrow screen the prompt, and so its error, is far below.
  const isBroken = (preview?.agent ?? saved)?.errors;
  const news =
    isBroken && h("p.banner", "This agent has no prompt until the error below is fixed.");
  return frame(editor, [news, h("div.halves.wide-right", left, right)]);
}

/** @param {DefinitionEditor} editor */
function moduleList(editor) {
  const { definition } = editor.session.draft;
  /** @type {string[]} */
  const listed = definition.modules ?? [];
  // Unless the list says where, the agent's own text comes first.
  const ids = definition.body && !listed.includes("self") ? ["self", ...listed] : listed;
  const set = (/** @type {string[]} */ wanted) => {
    const spelt = wanted[0] === "self" && !listed.includes("self") ? wanted.slice(1) : wanted;
    setDefinition(editor, withValue(definition, "modules", spelt.length ? spelt : undefined));
  };
  const rows = ids.map((id, index) => {
    const module = allDefinitions().get(`module:${id}`);
    const name = id === "self" ? "its own text" : id;
    const buttons = editor.isEditable && [
      signButton("↑", `Move ${name} up`, () => set(moved(ids, index, -1)), {
        "aria-disabled": index === 0,
      }),
      signButton("↓", `Move ${name} down`, () => set(moved(ids, index, 1)), {
        "aria-disabled": index === ids.length - 1,
      }),
      id !== "self" &&
        !module?.locked &&
        signButton("×", `Remove ${name}`, () => set(ids.toSpliced(index, 1))),
    ];
    const label = id === "self" ? "Its own text" : definitionLink(`module:${id}`);
    const words = h("span.grow", label, " ", h("small", module?.kind));
    return h(
      "li",
      { key: id },
      words,
      module?.locked && badge("Locked"),
      !module && id !== "self" && badge("Does not load", "bad"),
      buttons,
    );
  });
  const choices = definitions().modules.filter((module) => !ids.includes(module.id));
  return section(
    "Modules, in the prompt's order",
    rows.length > 0 && h("ol.list.compact", rows),
    editor.isEditable &&
      !isBorrowed(editor) &&
      picker("Add a module", choices, (id) => set([...ids, id]), { isClosed: true }),
  );
}

/** @param {AgentPrompts} prompts @param {string[]} texts */
function promptView(prompts, texts) {
  const all = [prompts, ...prompts.otherPrompts];
  const { harness, command, blocks, estimatedTokens, errors } =
    all.find((one) => one.harness === param("harness")) ?? prompts;
  if (errors)
    return section("The prompt cannot be made", problemList(errors, false), projectErrors());
  const titleOf = (/** @type {string | null} */ id) =>
    definitions().settings.harnesses.find((one) => one.id === id)?.title ?? "";
  /** @type {[string, string][]} */
  const options = all.map((one) => [one.harness ?? "", titleOf(one.harness)]);
  const about = h(
    "div.row",
    select(options, harness ?? "", (chosen) => setQuery({ harness: chosen }), "Harness"),
    command && h("code", command),
    h("small", `${count(blocks.length, "block")}, about ${count(estimatedTokens, "token")}`),
  );
  const items = blocks.map((block) => blockView(block, texts));
  return section("The prompt", about, h("ol.blocks", items));
}

/** @param {Block} block @param {string[]} texts */
function blockView({ text, include, estimatedTokens, sources }, texts) {
  const distinct = new Map(sources.map((source) => [source.definition, source]));
  const authors = [...distinct.values()].map((source) =>
    h("span", definitionLink(source.definition), " ", h("small", why(source))),
  );
  const name = include ? `@${include}` : texts[text].trim().split("\n")[0].slice(0, 48);
  const title = [h("span.id", name), h("small.push", count(estimatedTokens, "token"))];
  // What every agent gets would push this agent's own text out of sight.
  const isShared = sources.every(({ reason }) => reason === "baseline");
  const key = [...distinct.keys(), include].join(" ");
  const content = () => [h("div.row", h("small", "From"), authors), h("pre.text", texts[text])];
  return h("li", foldout(key, title, !isShared, content));
}

/** @param {BlockSource} source */
function why({ reason, bundles }) {
  /** @type {Record<string, string>} */
  const words = {
    baseline: "every agent gets it",
    extend: "added by extend",
    included: "included by a template",
  };
  return [words[reason], bundles.length > 0 && `through ${bundles.join(", ")}`]
    .filter(Boolean)
    .join(", ");
}
