import assert from "node:assert/strict";
import { scenario } from "./support/scenario.js";
import { setUpTeam } from "./support/team.js";

scenario(
  "the board shows gates, claims and blocks, filters, and changes a priority",
  async ({ project, person, visit }) => {
    setUpTeam(project);
    await visit("#board");
    for (const text of [
      "Gate: autopilot/implement",
      "Claimed by agent-2",
      "Blocked by retry",
      "/writer guide",
      "moved it from draft to ready",
    ]) {
      await person.sees(text, "main");
    }
    assert.deepEqual(await person.texts("main section > h2"), [
      "Autopilot",
      "Documentation",
      "Task lifecycle",
    ]);
    assert.deepEqual(await person.texts(".card[data-closed] .copyable"), []);
    assert.equal((await person.texts(".card[data-closed]")).length, 1);

    await person.choose("Filter by label", "payments");
    await person.choose("Filter by state", "blocked");
    await person.reload();
    assert.deepEqual(await person.texts(".card > a"), ["Refund part of an order"]);
    await person.choose("Priority of Refund part of an order", "0");
    await person.sees("Priority changed");
    assert.equal(project.task("refunds").priority, 0);

    await person.go("#board");
    await person.fill("Filter the tasks", "first sketch");
    await person.sees("1 task", ".filters");
    await person.click("Retry failed card payments");
    await person.sees("Acceptance criteria");

    await person.go("#board");
    await person.click("Next to start");
    await person.sees("Stop two coupons", "h1");
    await person.go("#stats");
    await person.sees("Finished by week");
    assert.ok(
      (await person.texts("tr")).some((row) => row.startsWith("Autopilotautopilot/review111")),
    );
  },
);

scenario(
  "a task shows its documents, versions, branch, history, evidence and place",
  async ({ project, person, visit }) => {
    setUpTeam(project);
    await visit("#tasks/retry");
    await person.sees("Acceptance criteria", ".markdown h4");
    await person.choose("Version", "1");
    await person.sees("A first sketch", ".markdown");

    await person.go("#tasks/export");
    await person.sees("test passed");
    await person.click("Changes");
    await person.sees('    "id,total,placed_at"', '[data-line="added"]:has([aria-label$=":2"])');
    await person.click("Open the task");
    await person.click("History");
    await person.sees("lead opened the gate for autopilot/implement");
    await person.sees("Both reviews are clean.");
    await person.click("Place in the flow");
    await person.sees("autopilot/merge", '[data-mark="current"]');

    await person.page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
    });
    await person.click("Copy /autopilot:merge export");
    await person.sees("Copied");
    assert.equal(await person.page.evaluate(() => window.copied), "/autopilot:merge export");
  },
);

scenario("a task's screen does all that `task` does", async ({ project, person, visit }) => {
  project.ok("init");
  project.commit();
  project.ok("task new First", { cwd: project.worktree("other") });
  await visit("#board");
  await person.click("New task");
  await person.fill("Title", "Second");
  await person.fill("Description", "Some *words*");
  await person.fill("Labels", "a,b");
  await person.fill("After the tasks", "first");
  await person.submit("Create the task");
  await person.sees("words", ".markdown em");
  assert.deepEqual(
    [project.task("second").labels, project.task("second").after],
    [["a", "b"], ["first"]],
  );

  await person.click("Edit");
  await person.fill("Owner", "support");
  await person.fill("Labels", "b, c");
  await person.fill("After the tasks", "");
  await person.submit("Save");
  const { owner, labels, after } = project.task("second");
  assert.deepEqual([owner, labels, after], ["support", ["b", "c"], []]);

  await person.click("Add a document");
  await person.fill("Name", "spec");
  await person.fill("Text", "One");
  await person.submit("Store");
  await person.sees("One", ".markdown");
  await person.click("Edit spec");
  await person.fill("Text", "Two");
  await person.submit("Store");
  assert.equal(project.ok("task doc second spec").trim(), "Two");

  await person.click("History");
  await person.fill("A note for whoever works on it", "Mind the cache");
  await person.click("Add the note");
  await person.sees("Mind the cache", ".history");
  for (const [opener, confirmation, check] of [
    ["Claim", "Claim", (task) => task.claim.name === "lead"],
    ["End the claim", "End the claim", (task) => !task.claim],
    ["Move to ready as taskmaster", "Move", (task) => task.status === "ready"],
    ["Cancel task", "Cancel the task", (task) => task.cancelled],
    ["Reopen", "Reopen the task", (task) => !task.cancelled],
  ]) {
    await person.click(opener);
    await person.submit(confirmation);
    assert.ok(check(project.task("second")), opener);
  }
  await person.click("Set status");
  await person.choose("Status", "pushed");
  await person.submit("Set the status");
  assert.equal(project.task("second").status, "pushed");
  await person.click("Remove");
  await person.submit("Remove for good");
  assert.equal(project.run("task show second").status, 2);

  await person.go("#tasks/first");
  assert.ok(!project.has(".taskflow/tasks/first"));
  await person.click("Copy its history here");
  await person.sees("Its whole record");
  assert.ok(project.has(".taskflow/tasks/first/events"));

  project.git(["init", "--bare", "../remote.git"]);
  project.git(["remote", "add", "origin", "../remote.git"]);
  await person.go("#board");
  await person.click("Sync");
  await person.submit("Sync");
  assert.match(project.git(["ls-remote", "origin"]), /taskflow/);
});

scenario("a document's draft outlasts a newer version", async ({ project, person, visit }) => {
  setUpTeam(project);
  await visit("#tasks/retry");
  await person.click("Edit spec");
  await person.fill("Text", "Mine");
  project.ok("task doc retry spec --set -", { input: "The agent's" });
  await person.sees("The agent's", "dialog");
  await person.reload();
  await person.click("Edit spec");
  await person.sees("The agent's", "dialog");
  assert.equal(await person.valueOf("Text"), "Mine");
});

scenario("a question is answered in the inbox", async ({ project, person, visit }) => {
  project.ok("init");
  project.ok("task new port");
  project.ok(["task", "ask", "port", "Which <b>port</b>?", "--option", "8080"]);
  await visit("#inbox");
  await person.sees("Which <b>port</b>?", ".decision");
  await person.click("8080");
  await person.sees("Nothing waits for you");
  const [{ answer, relayed }] = project.task("port").questions;
  assert.deepEqual([answer, relayed], ["8080", false]);
});
