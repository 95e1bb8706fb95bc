// Times the page with several projects: `node bench-projects.js PROJECT...`. `cargo xtask bench --page`
// makes them, with tasks from `task-0` on, all in the default flow's first status.

import { setTimeout as sleep } from "node:timers/promises";
import { idleRows, rounds, row } from "../support/measures.js";
import { launch, Person } from "../support/person.js";
import { Project } from "../support/project.js";

const WAITING = 5;

const roots = process.argv.slice(2);
const [projects, browser] = [roots.map((root) => new Project(root)), await launch()];
const person = new Person(await browser.newPage());
const [first, last] = [projects[0], projects.at(-1)];

/** From the start of the server, so that nothing has been read yet. */
async function inbox() {
  await person.page.goto("about:blank");
  const start = performance.now();
  const server = await first.serve(0, roots);
  await person.open(server.url);
  await person.sees(`${WAITING * projects.length} things`);
  const time = performance.now() - start;
  await server.stop();
  return time;
}

/** From the end of `act` until `text` is on the screen. @param {() => unknown} act @param {string} text */
async function shown(act, text) {
  act();
  const start = performance.now();
  await person.sees(text);
  const time = performance.now() - start;
  await sleep(500);
  return time;
}

/** The bytes of the answers that `act` leads to. @param {() => unknown} act */
async function sent(act) {
  await person.page.evaluate(() => performance.clearResourceTimings());
  act();
  await sleep(2000);
  return person.page.evaluate(() =>
    performance.getEntriesByType("resource").reduce((sum, one) => sum + one.decodedBodySize, 0),
  );
}

try {
  for (const project of projects) {
    for (let number = 0; number < WAITING; number++)
      project.ok(`advance task-${number} --agent taskmaster`);
  }
  console.log(`\n| The page, with ${projects.length} projects | Measured |\n| --- | ---: |`);
  row("The inbox, from the start of `taskflow ui`", await rounds(inbox));
  const { url, pid } = await first.serve(0, roots);
  await person.open(url);
  await sleep(3000);
  const move = (project, number) => () => project.ok(`advance task-${number} --agent taskmaster`);
  const total = (round) => `${WAITING * projects.length + round + 1} things`;
  row(
    "A move, in the inbox",
    await rounds((round) => shown(move(last, 100 + round), total(round))),
  );
  await person.go("#board");
  await person.sees("tasks", ".filters");
  const call = (round) => () =>
    first.hook("PreToolUse", { tool_name: "Read", tool_input: { file_path: `file-${round}` } });
  row("A tool call, on the board", await rounds((round) => shown(call(round), `file-${round}`)));
  row("What a move sends to the board", `${Math.round((await sent(move(first, 100))) / 1000)} KB`);
  first.hook("SessionEnd");
  await idleRows(pid);
} finally {
  await browser.close();
  await Promise.all(projects.map((project) => project.remove()));
}
