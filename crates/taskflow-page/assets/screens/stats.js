// Where tasks spend their time.

/** @import { Durations } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
import { ask } from "../data/store.js";
import { h } from "../lib/dom.js";
import { bare, duration } from "../lib/format.js";
import { emptyState, section } from "../parts/bits.js";
import { problemList } from "../parts/problems.js";
import { flowOf, statusLabel, statusOf } from "../tasks/standing.js";
import { boardHeading } from "./board.js";

export function statsScreen() {
  const { value: stats, problems } = ask("stats");
  const flow = (/** @type {{flow: string}} */ row) => flowOf(row)?.title ?? row.flow;
  const times = (/** @type {Durations} */ row) => [
    row.count,
    duration(row.medianSeconds),
    duration(row.maxSeconds),
  ];
  const weeks = Object.entries(stats?.finishedByWeek ?? {});
  const most = Math.max(...weeks.map(([, number]) => number));
  const bar = (/** @type {number} */ number) =>
    h("span.bar", { styles: { "--share": `${number / most}` } }, number);
  const tables = stats && [
    table(
      "Time at each status",
      ["Flow", "Status", "Times", "Median", "Longest"],
      stats.statuses.map((row) => [flow(row), statusLabel(statusOf(row)), ...times(row)]),
    ),
    table(
      "Time at each gate",
      ["Flow", "Before", "Waits", "Median", "Longest"],
      stats.gates.map((row) => [flow(row), bare(row.agent), ...times(row)]),
    ),
    table(
      "Review rounds",
      ["Flow", "Reviewer", "Tasks", "Rounds", "Most"],
      stats.reviewRounds.map((row) => [
        flow(row),
        bare(row.agent),
        row.tasks,
        row.rounds,
        row.most,
      ]),
    ),
    table(
      "Finished by week",
      ["Week", "Tasks"],
      weeks.reverse().map(([week, number]) => [week, bar(number)]),
    ),
  ];
  const nothing =
    stats !== undefined && emptyState("No figures yet", "They come from the histories of tasks.");
  const figures = tables?.some(Boolean) ? h("div.halves", tables) : nothing;
  return { title: "Statistics", body: [boardHeading("stats"), problemList(problems), figures] };
}

/** @param {string} title @param {string[]} columns @param {Child[][]} rows */
function table(title, columns, rows) {
  const head = columns.map((name) => h("th", name));
  const cell = (/** @type {Child} */ content) => h("td", content);
  const body = rows.map((cells) => h("tr", cells.map(cell)));
  const whole = h("table", h("thead", h("tr", head)), h("tbody", body));
  return rows.length > 0 && section(title, whole);
}
