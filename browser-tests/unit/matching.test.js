import assert from "node:assert/strict";
import test from "node:test";
import { excerpt, matches, wordsOf } from "../../crates/taskflow-page/assets/lib/matching.js";

const entry = (name, text) => ({ item: name, name, texts: [text], lower: [text.toLowerCase()] });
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
