import type { RenamePlan, StageType } from "../src/api/types";
import { parse } from "../src/pipeline/document";
import { outline } from "../src/pipeline/outline";
import { applyRename } from "../src/pipeline/rename";
import { readersOf } from "../src/pipeline/wiring";
import { expect, test, type Studio } from "./studio";

const SOURCES = `stages:
  - {name: orders, type: read-file, path: orders.csv}
  - {name: customers, type: read-file, path: customers.csv}
`;

test.beforeEach(({ studio }) => {
  studio.write("orders.csv", "id,n,m\n1,5,50\n2,6,60\n2,7,70\n8,8,80\n9,9,90\n");
  studio.write("customers.csv", "id,n,k\n1,100,11\n2,200,12\n3,300,13\n");
});

async function rename(studio: Studio, stage: string, old: string, next: string) {
  await studio.stage(stage).click();
  await studio.column(old, "Rename");
  await studio.field("New name").fill(next);
  await studio.submit("Continue");
}

test("a renamed key of a left join keeps its groups, and the sink's schema follows", async ({ studio, page }) => {
  await studio.edit(`${SOURCES}  - {name: both, type: join, from: [orders, customers], keys: id, kind: left}
  - {name: groups, type: group-by, keys: id, aggregates: {orders: count(*)}}
  - {name: ranked, type: sort, by: id}
  - {name: out, type: write-file, path: groups.parquet, schema: {id: int}}
`);
  await rename(studio, "orders", "id", "customer");
  await expect(page.getByRole("dialog")).toContainText(/Every value stays.*result of both.*schema: customer/);
  await expect(studio.stage("rename_id")).toHaveCount(0);
  await studio.submit("Rename");
  await studio.stage("out").click();
  await expect(page.getByRole("columnheader", { name: "customer" })).toBeVisible();
  await studio.expectRows(["1", "1"], ["2", "2"], ["8", "1"], ["9", "1"]);
});

test("a rename that cannot keep the values says so first, and then in Problems", async ({ studio, page }) => {
  await studio.edit(`${SOURCES}  - {name: both, type: join, from: [orders, customers], keys: id}
  - {name: total, type: group-by, aggregates: {total: sum(n)}}
  - {name: long, type: unpivot, from: orders, fields: [m]}
`);
  await rename(studio, "orders", "m", "x");
  await expect(page.getByRole("dialog")).toContainText("Every value stays");
  await studio.submit("Cancel");
  await studio.stage("long").click();
  await studio.tab(/^Input/);
  await studio.column("m", "Rename");
  await studio.field("New name").fill("x");
  await studio.submit("Continue");
  await expect(page.getByRole("dialog")).toContainText("long will be marked");
  await studio.submit("Rename anyway");
  await studio.tab(/^Problems/);
  await expect(studio.field("Settings")).toContainText('It could not follow "m" to "x"');
});

test("on random pipelines a rename keeps every output's values, or warns", async ({ studio }) => {
  let seed = 7;
  const pick = <T>(all: T[]) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  const types = new Map<string, StageType>(
    (await studio.call("GET", "plugins")).stages.map((type: StageType) => [type.type, type]),
  );
  const review = (pipeline: string) => studio.call("POST", "validate", { pipeline });
  const hasErrors = ({ problems }: { problems: { severity: string }[] }) =>
    problems.some(({ severity }) => severity === "error");
  async function outputs(pipeline: string) {
    const preview = `previews/${(await studio.call("POST", "previews", { pipeline })).previewId}`;
    let status = "RUNNING";
    while (status === "RUNNING") status = (await studio.call("GET", `${preview}/status?wait=true`)).status;
    const { rows } = await studio.call("GET", `${preview}/ports/out`);
    return [status, ...rows.map(String).sort()];
  }

  const rounds = Number(process.env.WEIR_ROUNDS ?? 25);
  let kept = 0;
  for (let round = 0; round < rounds; round++) {
    let text = SOURCES;
    let fields = new Map([
      ["orders", ["id", "n", "m"]],
      ["customers", ["id", "n", "k"]],
    ]);
    let last = "orders";
    for (let step = 0; step < 5; step++) {
      const [other, own] = [pick([...fields.keys()]), fields.get(last) ?? []];
      const [a, b, c] = [pick(own), pick(own), pick(fields.get(other) ?? [])];
      const inputs = `from: [${last}, ${other}]`;
      const stage = pick([
        `derive, from: ${last}, fields: {${pick([a, "x", "y"])}: ${a} + ${b}}`,
        `derive, from: ${last}, fields: {${a}: 1, y: ${a} * 2}`,
        `filter, from: ${last}, where: ${a} <= ${b} + 60`,
        `select, from: ${last}, fields: [${a}, ${b}]`,
        `drop, from: ${last}, fields: ${a}`,
        `rename, from: ${last}, fields: {${a}: y}`,
        `join, ${inputs}, keys: {${a}: ${c}}, kind: ${pick(["inner", "left", "full", "anti"])}`,
        `join, ${inputs}, keys: id, kind: ${pick(["left", "right"])}, where: ${a} < 8`,
        `union, ${inputs}`,
        `group-by, from: ${last}, keys: ${a}, aggregates: {${pick([b, "x"])}: sum(${b})}`,
        `window, from: ${last}, keys: ${a}, fields: {w: sum(${b})}`,
        `distinct, from: ${last}`,
        `unpivot, from: ${last}, fields: [${a}]`,
        `query, ${inputs}, sql: "select l.${a}, max(r.${c}) as x from ${last} l, ${other} r where l.${b} > 1 group by l.${a}"`,
        `query, from: ${last}, sql: "select *, ${a} + 1 as z from ${last} where ${b} > 1"`,
      ]);
      const longer = `${text}  - {name: s${step}, type: ${stage}}\n`;
      const checked = await review(longer);
      if (hasErrors(checked)) continue;
      [text, last] = [longer, `s${step}`];
      fields = new Map(
        checked.stages.map((each: { name: string; fields: { name: string }[] }) => [
          each.name,
          each.fields.map(({ name }) => name),
        ]),
      );
    }
    text += `  - {name: out, type: write-log, from: ${last}}\n`;
    const stages = outline(parse(text), types);
    const port = pick(["orders", "orders", ...stages.flatMap(({ inputs }) => inputs)]);
    const own = fields.get(port) ?? [];
    const [field, to] = [
      pick(own),
      pick(["x", "k", "New name", "left", "month", "select"].filter((name) => !own.includes(name))),
    ];
    const plan: RenamePlan = await studio.call("POST", "rename-field", {
      pipeline: text,
      port,
      readers: readersOf(stages, port),
      field,
      to,
    });
    const renamed = applyRename(text, types, plan, to);
    if (Object.keys(plan.warnings).length > 0) {
      expect(renamed).toContain("# CHECK:");
    } else {
      expect(await outputs(renamed), `${text}\n${renamed}`).toEqual(await outputs(text));
      kept++;
    }
  }
  expect(kept).toBeGreaterThan(rounds * 0.6);
});
