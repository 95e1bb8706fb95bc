// Times the live page: `node bench.js PROJECT WORKTREE`. `cargo xtask bench --page` makes the two,
// with tasks from `task-0` on, all in the default flow's first status.

import { setTimeout as sleep } from "node:timers/promises";
import { idleRows, rounds, row, summary } from "../support/measures.js";
import { launch, Person } from "../support/person.js";
import { Project } from "../support/project.js";
import { firstFileTimes } from "./bench-review.js";

const [root, worktree] = process.argv.slice(2);
const [project, browser] = [new Project(root), await launch()];
const person = new Person(await browser.newPage());
const { page } = person;

/** From each event of `type` during `act` to the end of the frame that shows its effect. */
async function framesAfter(type, act) {
  await page.evaluate((name) => {
    window.times = [];
    const note = ({ timeStamp }) =>
      requestAnimationFrame(() =>
        setTimeout(() => window.times.push(performance.now() - timeStamp)),
      );
    addEventListener(name, note, { capture: true });
  }, type);
  await act();
  await sleep(200);
  return summary(await page.evaluate(() => window.times));
}

/** From the start of the server, so that nothing has been read yet. */
async function firstScreen() {
  await page.goto("about:blank");
  const start = performance.now();
  const server = await project.serve();
  await person.open(server.url);
  const time = performance.now() - start;
  await server.stop();
  return time;
}

/** From the end of the command. @param {number} round */
async function moveElsewhere(round) {
  project.ok(`advance task-${round} --agent taskmaster`, { cwd: worktree });
  const start = performance.now();
  await page.waitForFunction((title) => document.title.startsWith(title), {}, `(${round + 1})`);
  const time = performance.now() - start;
  await sleep(500);
  return time;
}

async function typeInSearch() {
  await person.press("/");
  await sleep(300);
  await page.keyboard.type("subagent number 12", { delay: 120 });
  await person.sees("custom:subagent-12");
}

async function dragBox() {
  const { x, y, width, height } = await (await page.$(".box rect")).boundingBox();
  for (let step = 0; step < 30; step++) {
    await page.mouse.move(x + width / 2 + step * 6, y + height / 2);
    if (step === 0) await page.mouse.down();
    await sleep(30);
  }
  await page.mouse.up();
}

/** From a change of the draft until the server's analysis of it is on the screen. */
function analysis() {
  return page.evaluate(async () => {
    const start = performance.now();
    const press = new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true });
    document.querySelector(".box").dispatchEvent(press);
    const pause = () => new Promise((resolve) => setTimeout(resolve));
    await Promise.resolve();
    if (!document.querySelector("[aria-busy]")) throw new Error("the draft did not change");
    while (document.querySelector("[aria-busy]")) await pause();
    return performance.now() - start;
  });
}

async function openDefaultFlow() {
  await person.go("#flows/default");
  await person.sees("Sound");
}

const small = new Project();
try {
  console.log("\n| The page | Measured |\n| --- | ---: |");
  row("The first screen, from the start of `taskflow ui`", await rounds(firstScreen));
  const { url, pid } = await project.serve();
  await person.open(url);
  await person.go("#board");
  await person.seesNo("Checking…");
  await sleep(2000);
  row("A move in another worktree, on the board", await rounds(moveElsewhere));
  row("A keystroke in the search", await framesAfter("keydown", typeInSearch));
  await openDefaultFlow();
  row("A step of a drag", await framesAfter("pointermove", dragBox));
  await person.settled();
  row("The default flow's analysis after an edit", await rounds(analysis));
  await idleRows(pid);

  small.ok("init");
  await person.open((await small.serve()).url);
  await openDefaultFlow();
  row("The same analysis in a new project", await rounds(analysis));
  row("The first file of a change of 500", summary(await firstFileTimes(person, 7)));
} finally {
  await browser.close();
  await Promise.all([project.remove(), small.remove()]);
}
