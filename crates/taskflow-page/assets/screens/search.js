// One search through tasks and definitions.

/** @import { Child } from "../lib/dom.js" */
/** @import { Entry } from "../lib/matching.js" */
import { findDefinitions, findTasks } from "../data/search-index.js";
import { fullId } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { exactness, excerpt, wordsOf } from "../lib/matching.js";
import { definitionHref, href, param } from "../lib/router.js";
import { badge, emptyState, firstOf, heading, section } from "../parts/bits.js";
import { statusLabel, statusOf } from "../tasks/standing.js";

export function searchScreen() {
  const query = param("q");
  if (!wordsOf(query).length) {
    const about = "Type a word from an id, a title, a prompt, a note or a document.";
    return { title: "Search", body: heading("Search", about) };
  }
  const [tasks, definitions] = [findTasks(query), findDefinitions(query)];
  const total = tasks.length + definitions.length;
  const lists = [
    results("Tasks", tasks, (task) => [href("tasks", task.id), statusLabel(statusOf(task))]),
    results("Flows, agents and modules", definitions, (one) => [
      definitionHref(fullId(one)),
      badge(one.kind),
    ]),
  ];
  const [ofTask, ofDefinition] = [tasks, definitions].map(([best]) =>
    best ? exactness(best, wordsOf(query)) : 0,
  );
  const body = [
    heading("Search", h("span", { role: "status" }, count(total, "result"))),
    ofDefinition > ofTask ? lists.toReversed() : lists,
    !total && emptyState("Nothing has all these words", "Try fewer, or other ones."),
  ];
  return { title: `Search: ${query}`, body };
}

/**
 * @template {{id: string, title: string}} T
 * @param {string} title @param {Entry<T>[]} entries @param {(item: T) => [string, Child]} linkAndMark
 */
function results(title, entries, linkAndMark) {
  const [shown, more] = firstOf(title, entries, 15);
  const rows = shown.map((entry) => {
    const [link, mark] = linkAndMark(entry.item);
    const around = excerpt(entry, param("q"));
    const text = around && h("p.note", `…${around[0]}`, h("mark", around[1]), `${around[2]}…`);
    const { id, title: name } = entry.item;
    const words = h("div.grow", h("a", { href: link }, name), " ", h("small.id", id), text);
    return h("li", words, mark);
  });
  return entries.length > 0 && section(title, h("ul.list", rows), more);
}
