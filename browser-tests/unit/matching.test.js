import assert from "node:assert/strict";
import test from "node:test";
import {
  excerpt,
  matches,
  namedBy,
  wordsOf,
} from "../../crates/taskflow-page/assets/lib/matching.js";

const entry = (name, text) => ({
  item: name,
  id: name,
  name,
  texts: [text],
  lower: [text.toLowerCase()],
});
const ENTRIES = [entry("tone", "A House style"), entry("house-style", "Be brief")];

test("an entry needs every word, and ranks by those in its name", () => {
  const found = (query) => matches(ENTRIES, wordsOf(query)).map(({ item }) => item);
  assert.deepEqual(found(" STYLE  house"), ["house-style", "tone"]);
  assert.deepEqual(found("house brief"), ["house-style"]);
  assert.deepEqual(found("tone brief"), []);
});

test("an excerpt is around the first word that the name lacks", () => {
  assert.deepEqual(excerpt(ENTRIES[0], "tone house"), ["A ", "House", " style"]);
  assert.equal(excerpt(ENTRIES[0], "tone"), null);
});

test("an exact id comes first", () => {
  const entries = ["task-review", "custom:review", "review"].map((id) => entry(id, ""));
  const found = matches(entries, wordsOf("Review")).map(({ item }) => item);
  assert.deepEqual(found, ["review", "custom:review", "task-review"]);
});

test("a choice is named by its id, its short id or its title", () => {
  const choices = [
    { id: "module:custom:tone", title: "House style" },
    { id: "review", title: "Tone" },
    { id: "custom:review", title: "Обзор" },
    { id: "other", title: "обзор" },
  ];
  const named = (typed) => namedBy(choices, typed).map(({ id }) => id);
  for (const typed of [" house  STYLE", "tone", "custom:tone"])
    assert.deepEqual(named(typed), ["module:custom:tone"]);
  assert.deepEqual(named("review"), ["review"]);
  assert.deepEqual(named("Обзор"), ["custom:review", "other"]);
  assert.deepEqual(named("house"), []);
});
