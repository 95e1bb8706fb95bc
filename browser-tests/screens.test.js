// What holds on every screen, of the live page and of the file that `view` writes.

import assert from "node:assert/strict";
import { BROWSER } from "./support/person.js";
import { MARKUP, scenario, TOKEN } from "./support/scenario.js";
import { setUpTeam, writeDocsFlow } from "./support/team.js";

const LONG = `A long title ${"Unbroken".repeat(20)} ${"and more words ".repeat(10)}`;
const SHARED = [
  ...[
    "#inbox",
    "#board",
    "#stats",
    "#tasks/odd",
    "#tasks/long?tab=history",
    "#tasks/export?tab=flow",
  ],
  ...["#flows", "#flows/default", "#flows/custom:docs", "#agents", "#agents/custom:checker"],
  ...["#modules", "#modules/custom:format", "#modules/custom:release-notes", "#modules/security"],
  ...["#install", "#search?q=bold", "#tasks/none"],
];
const ONLY_LIVE = ["#review/retry", "#source/.taskflow/agents/checker.md"];

function setUp(project) {
  setUpTeam(project);
  writeDocsFlow(project, (flow) => {
    flow.flow[1].handover = { mode: "auto", when: MARKUP };
    flow.statuses[0].color = "url(https://example.com/a.png)";
    return { ...flow, title: MARKUP };
  });
  project.write(".taskflow/agents/checker.md", `${MARKUP}\n\nMind the xylophone. ${TOKEN}\n`);
  for (const [id, title] of Object.entries({ odd: MARKUP, long: LONG.trim() })) {
    project.ok(["task", "new", title, "--id", id, "--flow", "default", "--body", "-"], {
      input: `${MARKUP}\n\n![a](https://example.com/a.png)`,
    });
    project.ok(["advance", id, "--agent", "taskmaster", "--note", title]);
  }
  const cwd = project.worktree("retry");
  project.write(`${cwd}/index.html`, `${MARKUP}\n${TOKEN}\n`);
  project.commit(cwd);
  project.ok("approve retry");
  project.ok("task start retry --branch=retry", { cwd });

  // Release 0.1.0 made an id of the whole title.
  const created = { event: "created", time: "2026-01-05T09:00:00Z", to: "gone" };
  const id = `revoke-${TOKEN.toLowerCase().replace("_", "-")}`;
  project.write(`.taskflow/tasks/${id}/task.json`, {
    version: 1,
    id,
    title: `Revoke ${TOKEN}`,
    flow: "default",
    status: "gone",
    history: [created],
  });
}

const PAGES = {
  live: async ({ visit }) => (await visit()).url.split("#")[0],
  async file({ project, person }) {
    project.ok("view --out page.html");
    assert.ok(!project.read("page.html").toLowerCase().includes(TOKEN.slice(4, 14).toLowerCase()));
    await person.open(`file://${project.root}/page.html`);
    return `file://${project.root}/page.html`;
  },
};

for (const [kind, open] of Object.entries(PAGES)) {
  scenario(
    `${kind}: each screen has a title, fits, is accessible, and keeps markup as text`,
    async (given) => {
      const { project, person } = given;
      const { page } = person;
      setUp(project);
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));
      const origin = await open(given);
      const titles = new Set();
      for (const address of kind === "live" ? [...SHARED, ...ONLY_LIVE] : SHARED) {
        await person.go(address);
        for (const waiting of ["Asking git", "Working it out", "Checking…"])
          await person.seesNo(waiting);
        if (address === "#tasks/odd") await person.sees(MARKUP, ".markdown");
        if (address === "#review/retry") await person.sees(MARKUP, ".code-lines");
        titles.add(await page.title());
        for (const [width, scheme] of [[390, "dark"], [768], [1440, "light"]]) {
          await page.setViewport({ width, height: 900 });
          const outside = await page.evaluate(() =>
            [...document.querySelectorAll("main, main :is(.column, .canvas, button, h1, pre)")]
              .filter(
                (one) =>
                  one.getBoundingClientRect().right > innerWidth + 1 ||
                  document.documentElement.scrollWidth > innerWidth,
              )
              .map((one) => one.outerHTML.slice(0, 80)),
          );
          assert.deepEqual(outside, [], `${address} at ${width}`);
          if (!scheme) continue;
          // Firefox cannot be told to prefer a scheme, so the page is.
          if (BROWSER === "chromium")
            await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
          else
            await page.evaluate(
              (wanted) => document.documentElement.style.setProperty("color-scheme", wanted),
              scheme,
            );
          const background = await page.evaluate(
            () => getComputedStyle(document.body).backgroundColor,
          );
          assert.equal(background, scheme === "dark" ? "rgb(15, 18, 24)" : "rgb(248, 249, 251)");
          assert.deepEqual(await person.accessibilityFaults(), [], `${address}, ${scheme}`);
        }
        const html = await page.$eval("#app", (app) => app.outerHTML);
        assert.doesNotMatch(html, /zq81lm42|%3A|\b1 (blocks|tasks)|\[object|undefined/i, address);
        assert.deepEqual(await person.texts("#app img, #app b, #app script"), [], address);
      }
      assert.equal(titles.size, SHARED.length + (kind === "live" ? ONLY_LIVE.length : 0));
      assert.deepEqual(
        requests.filter((url) => !url.startsWith(origin) && !url.startsWith("data:")),
        [],
      );
    },
  );

  scenario(
    `${kind}: warnings, prompts and files can be found and read, and Back keeps the place`,
    async (given) => {
      const { project, person } = given;
      setUp(project);
      await open(given);
      for (const code of ["auto-cycle", "literal-secret", "stale-task", "Revoke ***"])
        await person.sees(code, "main");
      await person.click("Revoke ***");
      await person.sees("Its id spells a token");

      await person.press("/");
      await person.page.keyboard.type("XYLOPHONE");
      await person.sees("1 result");
      await person.press("Enter", "Enter");
      await person.sees(MARKUP, ".blocks");
      await person.choose("Harness", "codex");
      await person.sees("$writer TASK", ".blocks");

      await person.go("#modules/custom:glossary");
      await person.sees("A tenant is one paying organisation.");
      await person.go("#modules/custom:release-notes");
      await person.sees("1. What users will notice\n2. How to upgrade");
      await person.go("#modules/custom:house-style");
      await person.seesNo('"continues"', "main");
      await person.go("#modules/custom:format");
      assert.match(
        kind === "live" ? await person.valueOf("Script") : (await person.texts("pre"))[0],
        /^#!\/bin\/sh\n# Formats/,
      );

      await person.page.setViewport({ width: 390, height: 700 });
      await person.go("#flows/default");
      await person.click("Fit width");
      await person.page.waitForSelector('.canvas[data-zoom="fit"]');
      const boxes = await person.page.$$eval(".box rect", (all) =>
        all.map((one) => one.getBoundingClientRect().toJSON()),
      );
      assert.ok(
        boxes.length === 11 &&
          boxes.every(({ left, right, width }) => left >= 0 && right <= 390 && width > 20),
      );

      await person.go("#modules");
      await person.page.evaluate(() => scrollTo(0, 1200));
      await person.go("#board");
      assert.equal(await person.page.evaluate(() => scrollY), 0);
      await person.page.evaluate(() => history.back());
      await person.page.waitForFunction(
        () => location.hash === "#modules" && Math.round(scrollY) === 1200,
      );
    },
  );
}

scenario(
  "dialogs, the inspector and a conflict are accessible",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    writeDocsFlow(project);
    await visit();
    const steps = [
      () => person.sees("Choose a flow"),
      () => person.click("Open the first task"),
      () =>
        person
          .submit("Cancel")
          .then(() => person.go("#flows/custom:docs"))
          .then(() => person.click("checker to writer…")),
      () =>
        person
          .choose("Handover", "auto")
          .then(() => person.click("Review and save"))
          .then(() => person.find("Save")),
      () =>
        person
          .submit("Cancel")
          .then(() => writeDocsFlow(project, (flow) => ({ ...flow, title: "New" })))
          .then(() => person.sees("On the disk now")),
    ];
    for (const [index, step] of steps.entries()) {
      await step();
      assert.deepEqual(await person.accessibilityFaults(), [], `step ${index}`);
    }
  },
);
