import { describe, expect, test } from "vitest";
import type { StageType } from "../api/types";
import { edit, fromJson, parametersOf, parse, read } from "./document";
import { outline } from "./outline";
import { addStage, removeStage, renameStage, setInputs, setProperty, without } from "./wiring";

const types = new Map(
  Object.entries({ read: "none", map: "one", join: "two" }).map(([type, inputs]) => [
    type,
    { type, inputs } as StageType,
  ]),
);
const graph = (text: string) =>
  Object.fromEntries(outline(parse(text), types).map(({ name, inputs }) => [name, inputs.join()]));

const PIPELINE = `# Top.
params:
  zip: 007 # a code
  big: 12345678901234567890.10
  input:
  quoted: "15"

stages:
  # First.
  - name: a
    type: read
    schema: &s {id: long}

  - {name: b, type: map, schema: *s} # flow

  - name: c
    type: map
    from: b # on purpose
    fields:
      # About x.
      x: 1 # one
      y: |
        2 -- two
`;

test("an edit leaves all else as it was written", () => {
  expect(edit(PIPELINE, () => undefined)).toBe(PIPELINE);
  expect(removeStage(addStage(PIPELINE, types, { name: "n", type: "map" }, ["a"], ["b"]), types, "n")).toBe(PIPELINE);
});

test("an entry keeps its comments when its key, its value or its place changes", () => {
  const fields = (...pairs: string[][]) =>
    setProperty(
      PIPELINE,
      types,
      "c",
      "fields",
      pairs.map(([key, value]) => ({ key, value })),
    );
  expect(fields(["z", "5"], ["y", "2"])).toContain("# About x.\n      z: 5 # one\n");
  expect(fields(["y", "2"], ["x", "1"])).toContain("x: 1 # one\n");
});

test("a property that is cleared and typed again keeps its comment", () => {
  const cleared = setProperty(PIPELINE, types, "c", "from", "");
  expect(setProperty(cleared, types, "c", "from", "b")).toBe(PIPELINE);
});

describe.each(["a", "b"])("in the stage %s", (stage) => {
  test.each([
    "null",
    "~",
    "007",
    "'x'",
    '"a b" > 1',
    "a: b",
    "a # b",
    "${p}",
    "x, y]",
    "*",
    "!a",
    " pad ",
    "two\nlines",
    "- a",
    "😀",
  ])("%j reads back as it was typed", (typed) => {
    for (const value of [typed, [typed], [{ key: typed, value: typed }]]) {
      const document = parse(setProperty(PIPELINE, types, stage, "p", value));
      const [{ block }] = outline(document, types).filter(({ name }) => name === stage);
      expect(document.errors).toEqual([]);
      expect(read(document, block, "p")).toEqual(value);
    }
  });
});

test("a change to the graph changes no other edge, whatever was left unsaid", () => {
  let seed = 1;
  const pick = <T>(all: T[]) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  for (let round = 0; round < 20; round++) {
    let text = "stages:\n  - type: read\n  - type: map\n  - type: map\n";
    for (let step = 0; step < 15; step++) {
      const before = graph(text);
      const [name, other, fresh] = [pick(Object.keys(before)), pick(Object.keys(before)), `n${step}`];
      const each = (change: (input: string) => string) =>
        Object.fromEntries(Object.entries(before).map(([stage, input]) => [stage, change(input)]));
      const choice = pick(["source", "branch", "rename", "remove", "connect"]);
      let after = before;
      if (choice === "source")
        [text, after] = [addStage(text, types, { name: fresh, type: "read" }, []), { ...before, [fresh]: "" }];
      if (choice === "branch")
        [text, after] = [addStage(text, types, { name: fresh, type: "map" }, [name]), { ...before, [fresh]: name }];
      if (choice === "connect" && before[name])
        [text, after] = [setInputs(text, types, name, [other]), { ...before, [name]: other }];
      if (choice === "rename" || (choice === "remove" && name !== other && before[name] !== name)) {
        const { [name]: own, ...rest } = each((input) =>
          input !== name ? input : choice === "rename" ? fresh : before[name],
        );
        [text, after] =
          choice === "rename"
            ? [renameStage(text, types, name, fresh), { ...rest, [fresh]: own }]
            : [removeStage(text, types, name), rest];
      }
      expect(graph(text)).toEqual(after);
    }
  }
});

test("the part that is previewed has no actions, and reads what it read", () => {
  const text =
    "stages:\n  - {name: a, type: read}\n  - {name: b, type: map}\n  - {type: map, from: a}\nafter: [{type: sql}]\n";
  expect(without(text, types, new Set(["b"]))).toBe(
    "stages:\n  - {name: a, type: read}\n  - {name: stage3, type: map, from: a}\n",
  );
});

test("JSON becomes YAML whose parameters have the same types", () => {
  const text = fromJson('{"params": {"a": "15", "b": 15, "c": "true", "d": null, "e": "x"}}');
  expect(text).toBe('params:\n  a: "15"\n  b: 15\n  c: "true"\n  d: null\n  e: x\n');
  expect(parametersOf(parse(text)).map(({ value }) => value)).toEqual(["15", "15", "true", "", "x"]);
});

test("the comments above a stage outlive it", () => {
  const text =
    "stages:\n  - {name: a, type: read}\n  # Middle.\n  - {name: b, type: map}\n  # Last.\n  - {name: c, type: map}\n";
  expect(removeStage(removeStage(text, types, "b"), types, "c")).toMatch(/# Middle\.\n# Last\./);
});

test("a value that other stages share is not changed or removed under them", () => {
  expect(() => setProperty(PIPELINE, types, "a", "schema", [{ key: "id", value: "int" }])).toThrow("*s");
  expect(() => removeStage(PIPELINE, types, "a")).toThrow("&s");
});

test("only a parameter with no default must be given", () => {
  expect(parametersOf(parse('params: {a: "", b: , c}')).map(({ isRequired }) => isRequired)).toEqual([
    false,
    true,
    true,
  ]);
});

test.each([
  ">\n      a > 1 and\n      b > 2 and\n      c\n",
  ">- # why\n      a > 1\n      and c\n",
  "a > 1 and\n      b > 2\n",
  "|\n      a > 1\n      and c\n",
])("the line breaks of %j outlive an edit of it, and one of another stage", (value) => {
  const text = `stages:\n  - {name: a, type: read}\n  - name: b\n    type: map\n    where: ${value}`;
  expect(setProperty(text, types, "a", "type", "other")).toBe(text.replace("read", "other"));
  const where = parse(text).getIn(["stages", 1, "where"]) as string;
  expect(setProperty(text, types, "b", "where", where.replace("a > 1", "a + d > 1"))).toBe(
    text.replace("a > 1", "a + d > 1"),
  );
});

test("a query keeps its names for its inputs when they are renamed, and when a stage comes between", () => {
  const properties = [
    { name: "sql", query: true },
    { name: "tables", namesInputs: true },
  ];
  const all = new Map([...types, ["query", { type: "query", inputs: "any", properties } as StageType]]);
  const text = "stages:\n  - {name: a, type: read}\n  - {name: q, type: query, from: [a], sql: select * from a}\n";
  const tables = (yaml: string) => parse(yaml).toJS().stages.at(-1).tables;
  const added = addStage(text, all, { name: "n", type: "map" }, ["a"], ["q"]);
  expect(tables(added)).toEqual({ a: "n" });
  expect(tables(renameStage(added, all, "n", "m"))).toEqual({ a: "m" });
  expect(tables(renameStage(text, all, "a", "b"))).toEqual({ a: "b" });
  expect(tables(removeStage(added, all, "n"))).toBeUndefined();
});
