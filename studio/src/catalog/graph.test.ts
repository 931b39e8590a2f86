import { expect, test } from "vitest";
import { shortName, withoutCircles } from "./graph";

test("files of one name get as much of their paths as tells them apart", () => {
  const all = ["a/x/data.csv", "b/x/data.csv", "b/y/data.csv", "data.csv", "out/other.csv"];
  expect(all.map((name) => shortName(name, all))).toEqual([
    "a/x/data.csv",
    "b/x/data.csv",
    "y/data.csv",
    "data.csv",
    "other.csv",
  ]);
});

test.each([
  ["", "back here"],
  ["here sum", "here sum"],
])("with the stale link %j, a circle is cut at %j", (stale, cut) => {
  const names = ["back here", "report back", "sum report", "here sum"];
  const links = names.map((name) => ({ from: name.split(" ")[0], to: name.split(" ")[1], isStale: name === stale }));
  const kept = withoutCircles("here", links).map(({ from, to }) => `${from} ${to}`);
  expect(names.filter((name) => !kept.includes(name))).toEqual([cut]);
});
