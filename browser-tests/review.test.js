// Reviewing a task's change, deciding on it, and landing it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { CART, manyFiles, startChange } from "./support/change.js";
import { Person } from "./support/person.js";
import { MARKUP, scenario, TOKEN } from "./support/scenario.js";

const COUNTED = CART.replace("item.price", "item.price * item.count");
const ROUNDED = COUNTED.replace("item.count", "item.quantity");

/** The task `cart`, handed in with a change to two files. */
function handedIn(project, test) {
  const change = startChange(project, { "src/cart.js": CART }, test);
  const first = change.commit({ "src/cart.js": COUNTED, "NOTES.md": "Counts.\nNo tests yet.\n" });
  change.handIn();
  return { ...change, first };
}

/** The text of the file whose heading is `title`, once it has been read. */
async function fileText(person, title) {
  const look = (sought) =>
    [...document.querySelectorAll(".changed-file")].find(
      (one) =>
        one.querySelector("h2").textContent === sought && !one.textContent.includes("Asking"),
    )?.textContent;
  return (await person.page.waitForFunction(look, { polling: 25 }, title)).jsonValue();
}

for (const isTouch of [false, true]) {
  scenario(
    `comment, send back, read what came since, and land${isTouch ? ", by touch" : ""}`,
    async ({ project, person, visit }) => {
      const change = handedIn(project);
      if (isTouch) await person.page.setViewport({ width: 390, height: 800, hasTouch: true });
      const press = async (name) => {
        if (!isTouch) return person.click(name);
        const control = await person.find(name);
        await control.evaluate((one) => one.scrollIntoView({ block: "center" }));
        await control.tap();
      };
      await visit("#tasks/cart");
      await press("Changes");
      assert.match(await fileText(person, "src/cart.js"), /item\.price \* item\.count/);
      assert.deepEqual(await person.texts(".code-line mark"), [" * item.count"]);
      for (const [place, text] of [
        ["src/cart.js:4", "It is called quantity."],
        ["NOTES.md:2", MARKUP],
      ]) {
        await press(`Comment on ${place}`);
        await person.find(`Your comment on ${place}`);
        await person.page.keyboard.type(text);
        await press("Add the comment");
        await person.seesNo("Add the comment");
        assert.ok((await person.texts(".code-lines .line-comment > p")).includes(text));
      }
      assert.deepEqual(await person.accessibilityFaults(), []);
      await press("Send back");
      await person.sees("Needs rework", ".heading");
      assert.deepEqual(
        project.task("cart").comments.map(({ path, line, commit }) => [path, line, commit]),
        [
          ["src/cart.js", 4, change.first],
          ["NOTES.md", 2, change.first],
        ],
      );

      await person.go("#inbox");
      project.write("LATER.md", "From the base.\n");
      project.commit();
      project.git(["merge", "--no-edit", "main"], change.cwd);
      const second = change.commit({ "src/cart.js": ROUNDED });
      project.ok(["task", "resolve", "cart", "1", "--note", "Renamed it."]);
      project.ok(["task", "resolve", "cart", "2", "--note", "That is still so."]);
      change.handIn();
      await person.go("#review/cart");
      await fileText(person, "src/cart.js");
      assert.deepEqual(await person.texts(".changed-file h2"), ["src/cart.js"]);
      assert.deepEqual(await person.texts(".code-line mark"), ["count", "quantity"]);
      const [outdated, current] = await person.texts(".conversation li");
      assert.match(outdated, /Outdated.*item\.count.*It is called quantity.*Renamed it/);
      assert.match(current, /Answered.*That is still so/);
      assert.doesNotMatch(current, /Outdated/);
      assert.deepEqual(await person.accessibilityFaults(), []);
      const overflow = () => document.documentElement.scrollWidth - innerWidth;
      assert.ok((await person.page.evaluate(overflow)) <= 0);

      await press("The whole change");
      assert.match(await fileText(person, "NOTES.md"), /That is still so/);
      await press("Approve and land");
      await person.sees("Landed in main", ".verdict");
      await person.sees("Merged", ".heading");
      assert.equal(project.git(["diff", second, "main"]), "");
      assert.equal(project.read("src/cart.js"), ROUNDED);
      assert.equal(project.task("cart").landed, project.git(["rev-parse", "main"]).trim());
    },
  );
}

scenario("every kind of change is shown for what it is", async ({ project, person, visit }) => {
  const change = startChange(project, {
    "old name.js": CART,
    "gone.txt": "Soon gone.\n",
    "run.sh": "true\n",
    "ends.txt": "one\ntwo \nthree\n",
    ".env": "KEY=hunter2hunter2\n",
    "hidden.js": "shown(1);\n",
    ".gitattributes": "hidden.js -diff\n",
  });
  const at = (file) => `${change.cwd}/${file}`;
  project.git(["mv", "old name.js", "Обзор b.js"], change.cwd);
  fs.rmSync(at("gone.txt"));
  fs.chmodSync(at("run.sh"), 0o755);
  fs.symlinkSync("run.sh", at("link"));
  fs.mkdirSync(at("vendor"));
  const inner = "1234567890".repeat(4);
  project.git(["update-index", "--add", "--cacheinfo", `160000,${inner},vendor`], change.cwd);
  change.commit({
    "ends.txt": "one\r\ntwo\nthree",
    ".env": "KEY=swordfishswordfish\n",
    "logo.png": "PNG\0\0",
    "huge.sql": "insert;\n".repeat(300_000),
    "empty.txt": "",
    "hidden.js": `shown(2);\n${TOKEN}\n`,
  });
  await visit("#review/cart");
  for (const [title, expected] of Object.entries({
    "old name.js → Обзор b.js": /renamed.*Its content is the same/,
    "gone.txt": /deleted.*Soon gone/,
    "run.sh": /plain file → executable/,
    link: /added.*symbolic link.*run\.sh$/,
    vendor: new RegExp(`submodule.*${inner}`),
    "ends.txt": /oneCR.*threeno final newline/,
    ".env": /KEY=\*\*\*.*KEY=\*\*\*\(changed\)/,
    "logo.png": /A binary file: 5 bytes/,
    "huge.sql": /Too large to show here: 2,400,000 bytes/,
    "empty.txt": /added.*An empty file/,
    "hidden.js": /shown\(1\).*shown\(2\)/,
  })) {
    assert.match(await fileText(person, title), expected);
  }
  assert.ok((await person.texts('[data-line="removed"] mark')).includes(" "));
  const [all] = await person.texts("#app");
  for (const secret of ["hunter2", "swordfish", TOKEN]) assert.ok(!all.includes(secret), secret);
  assert.deepEqual(await person.accessibilityFaults(), []);

  await person.click("Comment on the removed line gone.txt:1");
  await person.fill("Your comment on gone.txt:1", "Keep this.");
  await person.reload();
  assert.equal(await person.valueOf("Your comment on gone.txt:1"), "Keep this.");
  await person.click("Add the comment");
  await person.seesNo("Add the comment");
  assert.match(await fileText(person, "gone.txt"), /Soon gone.*Keep this/);
  assert.match(project.ok("task brief cart"), /gone\.txt:1 \(a removed line\)/);
  await person.click("Resolve comment 1", ".code-lines:has(.line-comment)");
  await person.fill("Answer", "Never mind.");
  await person.submit("Resolve");
  assert.equal(project.task("cart").comments[0].note, "Never mind.");
});

scenario("a comment follows its line through a rename", async ({ project, person, visit }) => {
  const change = handedIn(project);
  project.ok(["task", "comment", "cart", "src/cart.js:14", "May be undefined."]);
  project.git(["mv", "src/cart.js", "src/basket.js"], change.cwd);
  change.commit({ "src/basket.js": `// The basket.\n${COUNTED}` });
  await visit("#review/cart");
  const text = await fileText(person, "src/cart.js → src/basket.js");
  assert.match(text, /unchanged lines.*return items\[0\];#1.*May be undefined/);
  await person.sees("src/basket.js:15", ".conversation");
  await person.click("Show 6 unchanged lines");
  await person.sees("isEmpty");
});

scenario("no decision is taken on what was not shown", async ({ project, person, visit }) => {
  const change = handedIn(project);
  project.ok("verify cart test", { cwd: change.cwd });
  const base = project.git(["rev-parse", "main"]);
  await visit("#review/cart");
  await person.sees("test passed", ".commit");
  const second = change.commit({ "src/sly.js": "surprise();\n" });
  await person.sees("has changed since you opened it", ".verdict");
  await person.sees(change.first.slice(0, 10), ".commit");
  const { length } = project.task("cart").history;
  await person.fill("Note on your decision", "No.");
  for (const choice of ["Approve", "Approve and land", "Send back"]) {
    await person.click(choice);
    await person.find(choice);
    await person.sees(`${second.slice(0, 10)} changes src/sly.js`, ".verdict .refusal");
  }
  assert.equal(project.task("cart").history.length, length);
  assert.equal(project.git(["rev-parse", "main"]), base);

  await person.click("Show it as it is now");
  await person.sees("surprise");
  await person.sees("test has not run on this commit", ".commit");
  // This run is on a file that the commit lacks.
  project.write(`${change.cwd}/src/fix.js`, "uncommitted();\n");
  project.ok("verify cart test", { cwd: change.cwd });
  await person.sees("leaves out the uncommitted");
  await person.sees("test has not run on this commit", ".commit");

  project.ok("task doc cart plan --set -", { input: "Another plan." });
  await person.sees("stored the document plan", ".verdict");
  await person.click("Approve");
  await person.sees("has changed since you read it", ".verdict .refusal");
  await person.click("Show it as it is now");
  await person.seesNo("has changed since");
  await person.click("Approve");
  await person.find("Land");
  assert.equal(
    project.task("cart").history.findLast((one) => one.event === "approved").change,
    second,
  );
});

scenario("a review tells of a new document, and of a question", async (given) => {
  const { project, person, visit } = given;
  handedIn(project);
  await visit();
  await person.sees("Review the change");
  project.ok("task doc cart spec --set -", { input: "Drop the table.\n" });
  await person.sees("stored the document spec", ".news-since");
  await person.click("Review the change");
  await person.sees("stored the document spec", ".verdict");
  await person.click("Approve", ".verdict");
  await person.sees("stale-revision", ".refusal");
  await person.click("I have seen this");

  project.ok("task ask cart Which? --option Both");
  await person.sees("Which?", ".verdict");
  await person.seesNo("Approve and land");
  await person.click("Both");
  await person.sees("answered", ".verdict .banner");
  await person.click("Show it as it is now");
  await person.seesNo("has changed since");
  await person.click("Approve and land");
  await person.sees("Landed in", ".landing");
  assert.ok(project.task("cart").landed);
});

scenario("finished work waits in the inbox until it has landed", async (given) => {
  const { project, person, visit } = given;
  project.ok("init --flow quick");
  project.commit();
  project.ok("task new Cart --flow quick");
  const cwd = project.worktree("cart");
  project.ok("task start cart --branch", { cwd });
  project.write(`${cwd}/cart.js`, CART);
  project.commit(cwd);
  project.ok("advance cart --agent quick/change", { cwd });
  await visit();
  await person.click("Review the change");
  await person.click("Approve and land");
  await person.sees("Landed in", ".landing");
  assert.equal(project.git(["show", "main:cart.js"]), CART);
  await person.go("#inbox");
  await person.seesNo("Review the change");
});

scenario("a landing outlasts its tab, and holds nothing up", async ({ project, person, visit }) => {
  const signal = `${project.home}/go-on`;
  const wait = `while [ -d ${project.home} ] && [ ! -e ${signal} ]; do sleep 0.1; done`;
  const { first } = handedIn(project, wait);
  const { url } = await visit("#review/cart");
  await person.click("Approve and land");
  await person.sees("Running test", ".landing");
  const later = new Person(await person.page.browserContext().newPage());
  await person.page.close();

  await later.open(url);
  await later.go("#review/cart");
  await later.sees("Running test", ".landing");
  await later.click("Comment on NOTES.md:1");
  await later.fill("Your comment on NOTES.md:1", "For later.");
  await later.press("Control+Enter");
  await later.sees("1 comment, 1 open");
  assert.equal(project.read("src/cart.js"), CART);
  fs.writeFileSync(signal, "");
  await later.sees("Landed in main", ".landing");
  await later.reload();
  await later.sees("Landed in main", ".landing");
  assert.equal(project.git(["diff", first, "main"]), "");
  assert.deepEqual(later.errors, []);
});

scenario("a red check sends the task back, with its log", async ({ project, person, visit }) => {
  handedIn(project, "! grep 'No tests' NOTES.md");
  await visit();
  await person.sees("files +", ".change-size");
  await person.click("Review the change");
  await person.click("Approve and land");
  await person.sees("The landing failed", ".landing");
  await person.reload();
  await person.click("Read the log");
  await person.sees("No tests yet.", ".markdown");
  await person.go("#inbox");
  await person.sees("Landing failed", ".inbox");
  assert.equal(project.task("cart").status, "rework");
  assert.equal(project.read("src/cart.js"), CART);
});

scenario("with a remote, landing pushes the branch", async ({ project, person, visit }) => {
  const { first } = handedIn(project);
  const remote = `${project.home}/remote.git`;
  project.git(["init", "--bare", remote]);
  project.git(["remote", "add", "origin", remote]);
  project.git(["push", "origin", "main"]);
  await visit("#review/cart");
  await person.click("Approve and land");
  await person.sees("The branch is pushed", ".landing");
  assert.equal(project.git(["rev-parse", "cart"], remote).trim(), first);
  assert.equal(project.git(["show", "main:src/cart.js"], remote), CART);
});

scenario("a large change is read file by file, by keys", async ({ project, person, visit }) => {
  startChange(project, manyFiles("before")).commit(manyFiles("after"));
  await visit("#review/cart");
  await fileText(person, "src/part0/file000.js");
  await person.sees("Files 1 to 15 of 500");
  await person.press("j", "j", "k", "v");
  await person.sees("1 of 500 viewed");
  assert.deepEqual(await person.texts(".file-tree [data-viewed]"), ["file001.js"]);
  assert.deepEqual(await person.texts(".file-tree [aria-current]"), ["file002.js"]);
  await fileText(person, "src/part0/file002.js");
  await person.tabTo("Comment on");
  await person.press("ArrowDown", "Enter");
  await person.find("Your comment on src/part0/file002.js:1");
  await person.press("j");
  assert.equal(await person.valueOf("Your comment on src/part0/file002.js:1"), "j");

  await person.fill("Filter the files", "499");
  await person.click("file499.js");
  assert.match(await fileText(person, "src/part9/file499.js"), /n499_0 = after/);
  const asked = await person.page.evaluate(
    () =>
      performance.getEntriesByType("resource").filter(({ name }) => /review-file/.test(name))
        .length,
  );
  assert.ok(asked > 0 && asked < 30, `${asked} files were asked for`);
});
