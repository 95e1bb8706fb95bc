import assert from "node:assert/strict";
import { Finger } from "./support/finger.js";
import { scenario } from "./support/scenario.js";

const STEP = "Put a step in between";
const FILE = ".taskflow/flows/safe.json";
const box = (id) => `.box[data-id="${id}"] rect`;

function setUp(project) {
  const config = { version: 1, harnesses: ["claude"], checks: { test: "true" } };
  project.write(".taskflow/config.json", config);
  project.write(".gitignore", ".taskflow/tasks/\n");
}

/** Takes a new task of the copy as far as its review. Gives a function for each further move. */
function workUntilReview(project) {
  project.ok("install flow:safe");
  project.ok("check --strict");
  project.commit();
  const advance = (agent, to) => project.run(`advance pay --agent ${agent} --to ${to}`);
  const move = (agent, to) => {
    const { status, stderr } = advance(agent, to);
    assert.equal(status, 0, stderr);
  };
  project.ok("task new Pay");
  move("safe-taskmaster", "ready");
  project.ok("approve pay");
  project.ok("task start pay --branch");
  project.write("pay.txt", "Paid.\n");
  project.commit();
  project.ok("verify pay");
  move("safe-task-implement", "implemented");
  move("safe-task-git", "pushed");
  return { advance, move };
}

function assertMerges(project) {
  project.ok("approve pay --land");
  assert.equal(project.task("pay").status, "merged");
  assert.equal(project.git(["show", "main:pay.txt"]), "Paid.\n");
}

scenario(
  "a review step in a copy of the default flow cannot be skipped, and leads to merged",
  async ({ project, person, visit }) => {
    setUp(project);
    await visit("#flows/default");
    await person.click("Copy");
    await person.fill("Name", "Safe");
    await person.submit("Start the draft");
    await person.sees("Sound", ".side");
    await person.click("safe-task-review to safe-task-human-review…");
    assert.equal(await person.valueOf("Handover"), "gated");
    await person.pick(STEP, "Audit");
    await person.fill("What it does", "Look for leaks.");
    await person.settled();
    await person.sees("Sound", ".side");
    await person.save(FILE);
    assert.match(project.read(".taskflow/agents/audit.md"), /Look for leaks/);

    const { advance, move } = workUntilReview(project);
    project.ok("approve pay");
    assert.equal(advance("safe-task-review", "approved").status, 1);
    assert.equal(advance("safe-task-review", "awaiting-audit").status, 0);
    project.ok("approve pay");
    assert.equal(advance("safe-task-human-review", "approved").status, 1);
    assert.equal(project.run("land pay").status, 1);
    assert.equal(advance("audit", "audit-passed").status, 0);
    project.ok("approve pay");
    move("safe-task-human-review", "approved");
    assertMerges(project);
  },
);

scenario(
  "by touch, a step is put into a copy, a box is dragged, and the canvas is zoomed",
  async ({ project, person, visit }) => {
    setUp(project);
    const [finger, { page }] = [new Finger(person), person];
    const frameOf = (selector) =>
      page.$eval(selector, (one) => one.getBoundingClientRect().toJSON());
    const scale = () => page.$eval(".canvas svg", (svg) => svg.getScreenCTM().a);
    const showsSomething = () =>
      page.$eval(".canvas", (paper) => {
        const seen = paper.getBoundingClientRect();
        const parts = [...paper.querySelectorAll(".box, .label")];
        return parts
          .map((part) => part.getBoundingClientRect())
          .some(
            ({ left, right, top, bottom }) =>
              left < seen.right && right > seen.left && top < seen.bottom && bottom > seen.top,
          );
      });
    await finger.takePhone();
    await visit("#flows/default");
    await person.find("Zoom in");
    assert.ok((await scale()) >= 0.89 && (await showsSomething()), "its text can be read");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));

    await finger.tap("Copy");
    await person.fill("Name", "Safe");
    await finger.tap("Start the draft");
    await person.sees("Sound", ".side");
    await finger.tap("safe-task-git to safe-task-review…");
    await person.sees("safe-task-git → safe-task-review", ".inspector");
    const [form, edge] = [await frameOf(".inspector"), await frameOf(".label[aria-pressed=true]")];
    assert.ok(edge.top > 0 && edge.bottom < form.top && form.bottom <= 844, "both are in view");
    assert.deepEqual(await person.accessibilityFaults(), []);
    await person.fill(STEP, "Audit");
    await finger.tap(`${STEP}: add`);
    await person.find("What it does");
    await finger.tap("Close the form");

    const start = await finger.reach(box("custom:audit"));
    const x = await page.$eval(box("custom:audit"), (one) => one.x.baseVal.value);
    await finger.slide([start], [{ x: -90, y: 0 }]);
    await person.find("Arrange");

    const [before, on] = [await scale(), await finger.reach(box("custom:audit"))];
    const apart = [-40, 40].map((by) => ({ x: 0, y: by }));
    await finger.slide([on, { x: on.x, y: on.y + 80 }], apart);
    await page.waitForFunction(
      (least) => document.querySelector(".canvas svg").getScreenCTM().a > least,
      {},
      before * 1.5,
    );
    for (const button of [...Array(4).fill("Zoom in"), ...Array(12).fill("Zoom out")]) {
      await finger.tap(button);
      assert.ok(await showsSomething());
    }
    await finger.tap("Review and save");
    await finger.tap("Save");
    await person.sees("Saved.");
    const moved = JSON.parse(project.read(FILE)).layout["custom:audit"].x - x;
    assert.ok(Math.abs(moved + 100) <= 10, `the drag moved the box by ${moved}, and the pinch not`);

    const { advance, move } = workUntilReview(project);
    project.ok("approve pay");
    assert.equal(advance("safe-task-review", "approved").status, 1);
    assert.equal(advance("audit", "audit-passed").status, 0);
    project.ok("approve pay");
    move("safe-task-review", "approved");
    project.ok("approve pay");
    move("safe-task-human-review", "approved");
    assertMerges(project);
  },
);

scenario(
  "each handover of the default flow is shown as it is",
  async ({ project, person, visit }) => {
    project.ok("init");
    await visit("#flows/default");
    await person.find("Copy");
    const names = await person.page.$$eval(".label:not([data-kind=plain])", (all) =>
      all.map((one) => one.ariaLabel),
    );
    assert.equal(names.length, 13);
    for (const name of names) {
      await (await person.find(name)).evaluate((label) => label.focus());
      await person.press("Enter");
      await person.sees(name.split(",")[0].replace(" to ", " → "), ".inspector");
      await person.sees(name.includes("(auto)") ? "Auto: goes on" : "Gated: waits", ".inspector");
    }
    await person.click("Copy the flow to change it");
    await person.sees("Copy the flow", "dialog");
  },
);

scenario(
  "a flow of built-in agents gets its own, and a copy of the draft keeps its new agents",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    project.ok("new flow short");
    await visit("#flows/custom:short");
    await person.click("task-implement to task-git…");
    await person.click("Give the flow its own agents");
    await person.sees("short-task-implement", ".canvas");
    await person.settled();
    await person.click("short-task-implement to task-git…");
    assert.equal(await person.valueOf("Handover"), "auto");
    await person.pick(STEP, "Audit");
    await person.fill("What it does", "Look for leaks.");
    await person.click("Copy");
    await person.fill("Name", "Safe");
    await person.submit("Start the draft");
    await person.sees("Safe", "h1");
    await person.save(FILE);
    assert.match(project.read(".taskflow/agents/safe-audit.md"), /Look for leaks/);
    project.ok("install flow:safe");
    project.ok("check --strict");
  },
);
