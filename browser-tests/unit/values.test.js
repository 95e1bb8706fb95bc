import assert from "node:assert/strict";
import test from "node:test";
import { moved, patchOf, same, withValue } from "../../crates/taskflow-page/assets/lib/values.js";

test("a patch names only the keys that differ", () => {
  const before = { title: "Old", gone: 1, layout: { x: 1, y: 2 } };
  const after = { title: "New", layout: { y: 2, x: 1 }, agents: [] };
  assert.deepEqual(JSON.parse(JSON.stringify(patchOf(before, after))), [
    { op: "replace", path: "/title", value: "New" },
    { op: "remove", path: "/gone" },
    { op: "add", path: "/agents", value: [] },
  ]);
});

test("order counts in a list, and an empty list is no object", () => {
  assert.ok(!same([1, 2], [2, 1]) && !same([], {}) && !same(null, {}));
});

test("taking a value away takes the objects that it leaves empty", () => {
  assert.deepEqual(withValue({ a: { b: 1 }, c: 2 }, "a.b", undefined), { c: 2 });
  assert.deepEqual(withValue({}, "a.b", false), { a: { b: false } });
});

test("an item moves no further than the ends of its list", () => {
  const moves = [-1, 1, 5].map((by) => moved([..."abc"], 0, by).join(""));
  assert.deepEqual(moves, ["abc", "bac", "bca"]);
});
