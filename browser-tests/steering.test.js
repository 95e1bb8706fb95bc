// A lead with several agents, several projects, and a phone.

import assert from "node:assert/strict";
import path from "node:path";
import { Project } from "./support/project.js";
import { startProxy } from "./support/proxy.js";
import { scenario } from "./support/scenario.js";

/** Takes a task with a spec to the first gate, for each id. */
function waiting(project, ...ids) {
  if (!project.has(".taskflow")) project.ok("init");
  for (const id of ids) {
    project.ok(`task new ${id}`);
    project.ok(`task doc ${id} spec --set -`, { input: "Keep it.\n" });
    project.ok(`advance ${id} --agent taskmaster`);
  }
}

function asking(project, id) {
  project.ok(`task new ${id}`);
  project.ok(["task", "ask", id, "Which database?", "--option", "Postgres", "--option", "SQLite"]);
}

const lastEvent = (project, id) => project.task(id).history.at(-1).event;

scenario("keys decide, and go to the next card", async ({ project, person, visit }) => {
  waiting(project, "a", "b");
  asking(project, "c");
  await visit();
  const at = (title) =>
    person.page.waitForFunction(
      (it) => document.activeElement.ariaLabel === it,
      { polling: 25 },
      title,
    );
  await person.press("j", "a");
  await at("b");
  await person.press("r");
  await person.page.keyboard.type("jar of a spec");
  await person.press("Enter");
  await at("c");
  await person.press("2");
  await person.sees("Nothing waits for you");
  assert.equal(lastEvent(project, "a"), "gate-opened");
  assert.equal(project.task("b").history.at(-1).note, "jar of a spec");
  assert.match(JSON.stringify(project.task("c").questions[0].answer), /SQLite/);
  await person.click("Tidy up");
  assert.deepEqual(await person.texts(".inbox > li"), []);
});

scenario("no card moves under the pointer", async ({ project, person, visit }) => {
  waiting(project, "a", "b", "c");
  await visit();
  const places = () =>
    person.page.$$eval(".inbox > li", (all) => all.map((one) => one.getBoundingClientRect().top));
  const [before, { x, y }] = [
    await places(),
    await (await person.find("Approve")).clickablePoint(),
  ];
  project.ok("approve a");
  project.ok(["task", "note", "b", "A long note.\n".repeat(9)]);
  waiting(project, "urgent");
  project.ok("task edit urgent --priority 0");
  await person.sees("P0", ".inbox");
  await person.sees("It no longer needs you");
  assert.deepEqual((await places()).slice(0, 3), before);
  await person.page.mouse.click(x, y);
  await person.click("Tidy up");
  assert.deepEqual(await person.texts(".inbox h2"), ["urgent", "b", "c"]);
  assert.ok(project.task("b").waiting);
});

scenario("a spec that is stored after it was read is not approved unseen", async (given) => {
  const { project, person, visit } = given;
  waiting(project, "a");
  await visit("#tasks/a");
  await person.sees("Keep it.", ".markdown");
  project.ok("task doc a spec --set -", { input: "Drop it.\n" });
  project.ok("task doc a plan --set -", { input: "A plan.\n" });
  await person.sees("There is a newer version");
  await person.sees("Keep it.", ".markdown");

  await person.go("#inbox");
  await person.sees("stored the document spec", ".news-since");
  await person.click("Approve");
  await person.sees("stale-revision", ".refusal");
  assert.ok(project.task("a").waiting);
  await person.click("I have seen this");
  await person.click("Approve");
  await person.sees("Nothing waits for you");
  assert.equal(lastEvent(project, "a"), "gate-opened");
});

scenario("nor is a spec's file that is edited", async ({ project, person, visit }) => {
  waiting(project, "a");
  await visit();
  await person.sees("Read spec");
  project.write(".taskflow/tasks/a/spec.md", "Drop it.\n");
  await person.click("Approve");
  await person.sees("stored the document spec", ".news-since");
  assert.ok(project.task("a").waiting);
  await person.click("I have seen this");
  await person.click("Approve");
  await person.sees("Nothing waits for you");
  assert.equal(project.ok("task doc a spec"), "Drop it.\n");
});

scenario("agents show as they work, wait and go", async ({ project, person, visit }) => {
  project.ok("init");
  project.commit();
  project.ok("task new whole");
  for (const id of ["part", "dropped"]) project.ok(`task new ${id} --parent whole`);
  project.ok("task cancel dropped");
  const cwd = project.worktree("work");
  project.ok("task start part --as agent-1", { cwd });
  await visit("#board");
  await person.sees("1 of 2 parts done");

  const read = { tool_name: "Read", tool_input: { file_path: path.join(cwd, "src/cart.rs") } };
  project.hook("PreToolUse", read, cwd);
  await person.sees("src/cart.rs", ".card:has(.agent)");
  project.hook("PermissionRequest", {}, cwd);
  await person.go("#inbox");
  await person.sees("Codex waits for a permission", ".inbox");
  project.hook("SessionEnd", {}, cwd);
  await person.sees("agent-1 has gone", ".inbox");
  assert.deepEqual(await person.accessibilityFaults(), []);
  await person.click("End the claim");
  await person.submit("End the claim");
  assert.equal(project.task("part").claim, null);
});

scenario(
  "open work comes first, and only what blocks is named",
  async ({ project, person, visit }) => {
    project.ok("init");
    for (let number = 0; number < 6; number++) {
      project.ok(`task new a${number}`);
      project.ok(`task cancel a${number}`);
    }
    for (const line of [
      "new done",
      "set done merged",
      "new open",
      "new z --after done --after open",
    ]) {
      project.ok(`task ${line}`);
    }
    await visit("#board");
    await person.sees("Blocked by open");
    assert.deepEqual(await person.texts(".columns:not(.closed) .card > a"), ["open", "z"]);
    project.ok("task remove z");
    await person.seesNo("Blocked by");
  },
);

scenario("one intent makes one event", async ({ project, person, visit }) => {
  project.ok("init");
  project.ok("task new a");
  await person.page.setViewport({ width: 1440, height: 720 });
  await visit("#tasks/a?tab=history");
  await person.fill("A note for whoever works on it", "Once");
  await (await person.find("Add the note")).click({ count: 2 });
  await person.sees("Once", ".history");
  await (await person.find("Priority of a")).focus();
  await person.press("ArrowUp", "ArrowUp", "Tab");
  await person.sees("edited it", ".history");
  const { priority, history } = project.task("a");
  assert.deepEqual(
    [priority, history.map(({ event }) => event)],
    [0, ["created", "noted", "edited"]],
  );

  await person.go("#inbox");
  await person.click("New task");
  await person.find("Title");
  assert.equal(await person.focused(), "Title");
});

scenario("several projects share an inbox, and a broken one hides no other", async (given) => {
  const { project, person } = given;
  const [other, broken] = [new Project(), new Project()];
  try {
    waiting(project, "same");
    waiting(other, "same", "theirs");
    broken.write(".taskflow/config.json", "{");
    const folders = [broken.root, project.root, other.root, path.join(project.home, "gone")];
    await person.open((await project.serve(0, folders)).url);
    await person.sees("gone cannot be shown");
    await person.sees("config.json:1");
    assert.deepEqual((await person.texts(".inbox h2")).sort(), ["same", "same", "theirs"]);

    const name = `${path.basename(other.home)}/shop`;
    const index = await person.page.$$eval(
      ".inbox > li",
      (all, it) => all.findIndex((one) => one.ariaLabel === "same" && one.textContent.includes(it)),
      name,
    );
    await person.click("Approve", `.inbox > li:nth-child(${index + 1})`);
    await person.sees("Approved.", ".inbox");
    assert.deepEqual(
      [project, other].map((one) => one.task("same").waiting),
      [true, false],
    );
    assert.deepEqual(await person.accessibilityFaults(), []);

    await Promise.all([person.page.waitForNavigation(), person.click("theirs")]);
    await person.sees("Keep it.", ".markdown");
    await person.click("Board");
    await person.sees("2 tasks");
    const keys = await person.page.$$eval(".brand option", (all) => all.map(({ value }) => value));
    await Promise.all([
      person.page.waitForNavigation(),
      person.page.select(".brand select", keys[1]),
    ]);
    await person.sees("1 task", ".filters");
  } finally {
    await Promise.all([other.remove(), broken.remove()]);
  }
});

scenario("through a proxy, a phone answers and approves by touch", async ({ project, person }) => {
  waiting(project, "a");
  asking(project, "b");
  const proxy = await startProxy(project.home);
  try {
    const { behind, port } = await project.serve(0, ["--behind", proxy.url]);
    proxy.target = port;
    await person.page.setViewport({ width: 390, height: 844, hasTouch: true });
    await person.open(behind);
    for (const [name, outcome] of [
      ["Postgres", "Answered: Postgres"],
      ["Approve", "Approved."],
    ]) {
      const control = await person.find(name);
      assert.ok((await control.boundingBox()).height >= 44);
      await control.tap();
      await person.sees(outcome, ".inbox");
    }
    assert.deepEqual(
      [lastEvent(project, "a"), lastEvent(project, "b")],
      ["gate-opened", "answered"],
    );
    await person.seesNo("New task");

    const before = project.snapshot();
    const statuses = await person.page.evaluate(async () => {
      const { request } = await import("/assets/data/server.js");
      const body = JSON.stringify({ id: "a", action: "cancel", title: "x", edits: [] });
      const paths = ["task", "new-task", "edit", "install", "sync", "land"];
      return Promise.all(
        paths.map(async (it) => (await request(it, { method: "POST", body })).status),
      );
    });
    assert.deepEqual(new Set(statuses), new Set([403]));
    assert.deepEqual(project.snapshot(), before);
    for (const address of [
      "#flows/default",
      "#agents/taskmaster",
      "#modules/protocol",
      "#install",
    ]) {
      await person.go(address);
      await person.page.waitForSelector(".screen h1");
      await person.seesNo("can only read");
    }
  } finally {
    proxy.close();
  }
});
