import { expect, test } from "./studio";

const PEOPLE = `# Who is old enough.
stages:
  - name: in # the export
    type: read-file
    path: people.csv

  # By law.
  - name: adults
    type: filter
    where: age >= 18 # or 21
`;

test.beforeEach(({ studio }) => void studio.write("people.csv", "name,age,town\nAnn,30,Ely\nBo,17,Ely\nCy,50,Rye\n"));

test("the form, the YAML and undo edit one text, and an unfinished one is saved", async ({ studio, page }) => {
  await studio.edit(PEOPLE);
  await studio.stage("adults").click();
  const where = studio.field("where");
  await where.fill("agee > 40");
  await expect(studio.stage("adults").getByRole("img", { name: "error" })).toBeVisible();
  await expect(studio.field("Settings").getByRole("alert")).toContainText('Did you mean "age"?');
  await where.fill("");
  await where.pressSequentially("tow");
  await page.getByRole("listbox").getByRole("option", { name: /^town/ }).click();
  await where.pressSequentially(" = 'Rye'");
  await studio.expectRows(["Cy", "50", "Rye"]);
  expect(await studio.yaml()).toBe(PEOPLE.replace("age >= 18", "town = 'Rye'"));

  await studio.tab("YAML");
  await studio.field("YAML").press("Control+End");
  await page.keyboard.insertText("  - {name: one, type: limit, rows: 1}\n");
  await expect(studio.edge("adults", "one")).toHaveText("1");
  await page.keyboard.press("Control+z");
  await expect(studio.stage("one")).toHaveCount(0);
  await page.keyboard.press("Control+Shift+z");
  await page.keyboard.press("Control+s");
  await expect(studio.field("Saving")).toHaveText("Draft");
  expect((await studio.call("GET", "drafts/p")).text).toContain("# or 21\n  - {name: one");
  expect(await studio.call("GET", "apps")).toEqual([]);
});

test("stages connect by being dragged near, go into an edge, and leave by the keyboard", async ({ studio, page }) => {
  await studio.edit(PEOPLE);
  await studio.settled();
  const drag = async (from: { hover: () => Promise<void> }, to: string, dx: number, dy: number) => {
    await from.hover();
    const box = (await studio.stage(to).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
    await page.mouse.down();
    await page.mouse.move(box.x + box.width * (0.5 + dx), box.y + box.height * (0.5 + dy), { steps: 6 });
    await page.mouse.up();
  };
  await drag(studio.button("distinct"), "in", 0.69, 0);
  await expect(studio.edge("distinct", "adults")).toHaveText("3");
  await drag(studio.button("drop"), "adults", 0, 1.5);
  await expect(studio.edge("adults", "drop")).toHaveText("2");

  await studio.edge("adults", "drop").focus();
  await page.keyboard.press("Delete");
  await expect(studio.field("Settings")).toContainText("It has no input.");
  await drag(studio.stage("drop"), "in", 0.1, 1.4);
  await expect(studio.edge("in", "drop")).toHaveText("3");

  for (const name of ["drop", "distinct"]) await studio.stage(name).press("Delete");
  expect(await studio.yaml()).toBe(PEOPLE);
});

test("later stages follow a rename, lose stale settings, and are marked where they cannot", async ({
  studio,
  page,
}) => {
  await studio.edit(`${PEOPLE}
  - {name: older, type: derive, fields: {age: age + 1, tag: "upper(town) || ' age'"}}
  - {name: both, type: join, from: [older, again], keys: [name]}
  - {name: ranked, type: sort, by: [age desc]}
  - {name: chosen, type: select, fields: [name, age, town, tag]}
  - {name: again, type: select, from: in, fields: [name]}
`);
  const rename = async (old: string, next: string) => {
    await studio.stage("adults").click();
    await studio.tab(/^Input/);
    await studio.column(old, "Rename");
    await studio.field("New name").fill(next);
    await studio.submit("Continue");
    await studio.submit("Rename");
  };
  await rename("age", "Years old");
  await rename("name", "who");
  await studio.stage("chosen").click();
  await studio.expectRows(["Cy", "51", "Rye", "RYE age"], ["Ann", "31", "Ely", "ELY age"]);
  expect(await studio.yaml()).toContain("keys: [name]");

  await studio.stage("adults").click();
  await studio.column("town", "Remove");
  await expect(page.getByRole("dialog")).toContainText("fields: tag");
  await studio.submit("Remove stale settings");
  await studio.stage("chosen").click();
  await studio.expectRows(["Cy", "51"], ["Ann", "31"]);

  await studio.stage("in").click();
  await studio.column("age", "Remove");
  await expect(page.getByRole("dialog")).toContainText("cannot be updated");
  await studio.submit("Remove stale settings");
  await expect(studio.stage("rename_age")).toHaveCount(0);
  await expect(studio.stage("adults").getByRole("img", { name: "error" })).toBeVisible();
});

test("a column is profiled, transformed, grouped and pivoted", async ({ studio, page }) => {
  await studio.edit("stages: [{name: in, type: read-file, path: people.csv}]");
  await studio.settled();
  await page.getByRole("grid").press("ArrowRight");
  await expect(studio.field("Profile")).toContainText(
    /Nulls0 of 3Distinct3Minimum17Maximum50Mean32\.3333Median30Std dev\.16\.6233Mode17Sum97Range33/,
  );
  await studio.column("town", "Transform");
  await studio.field("Change").selectOption("Upper case");
  await studio.submit("Add the stage");
  await studio.column("age", "New column");
  await studio.field("Name").fill("adult");
  await studio.field("Expression").fill("age >= 18");
  await studio.submit("Add the stage");
  await studio.column("town", "Group by");
  await page.getByRole("checkbox", { name: "adult" }).check();
  await studio.field("sum(age)").check();
  await studio.submit("Add the stage");
  await studio.column("town", "Pivot");
  await page.getByRole("checkbox", { name: "adult" }).check();
  await studio.field("Each holds").fill("sum(sum_age)");
  await studio.submit("Add the stage");
  await studio.column("adult", "Sort descending");
  await studio.expectRows(["true", "30", "50"], ["false", "17", "null"]);
});

test("inspection shows rejects and side outputs, waits when it is off, and makes a golden case", async ({
  studio,
  page,
}) => {
  await studio.edit(`${PEOPLE}
  - {name: sane, type: check, rules: {young: age < 40}}
  - {name: split, type: route, from: in, routes: {ely: "town = 'Ely'"}}
  - {name: all, type: union, from: [split.ely, split.other]}
errors: {type: write-log}
`);
  await expect(studio.edge("split.ely", "all")).toHaveText("ely 2");
  await studio.stage("split").click();
  await studio.tab("other");
  await studio.expectRows(["Cy", "50", "Rye"]);
  await studio.stage("sane").click();
  await studio.tab("Rejects");
  await expect(page.getByRole("gridcell").first()).toHaveText("young");

  await studio.stage("adults").click();
  await studio.button("Make a golden case").dblclick();
  await studio.field("Name").fill("three-people");
  await studio.submit("Record");
  await expect(page.getByText("Recorded the golden case")).toBeVisible();
  await studio.field("Auto-inspect").uncheck();
  await studio.field("where").fill("age > 40");
  await expect(page.getByText("Out of date")).toBeVisible();
  await studio.menu("More actions", "Golden cases");
  await studio.submit("Run them");
  await expect(page.getByRole("dialog")).toContainText(/three-peopleFailed.*-Ann30Ely/s);
  await page.keyboard.press("Escape");
  await studio.expectRows(["Ann", "30", "Ely"], ["Cy", "50", "Rye"]);
  await studio.button("Inspect again").click();
  await studio.expectRows(["Cy", "50", "Rye"]);
});

test("a preview that takes too long can be stopped", async ({ studio, page }) => {
  studio.write("ones.csv", `k\n${"1\n".repeat(100)}`);
  const joins = [1, 2, 3, 4].map(
    (n) => `  - {name: j${n}, type: join, from: [${n > 1 ? `j${n - 1}` : "in"}, in], keys: k}\n`,
  );
  await studio.edit(`stages:\n  - {name: in, type: read-file, path: ones.csv}\n${joins.join("")}`);
  const status = await page.waitForResponse(/\/status\?/);
  await studio.button("Stop inspecting").click();
  await expect(page.getByText("The preview was stopped")).toBeVisible();
  await expect
    .poll(
      async () =>
        (await fetch(status.url(), { headers: { Authorization: status.request().headers().authorization } })).status,
    )
    .toBe(404);
});

test("edits outlive a visit to another page, and never overwrite another's unasked", async ({ studio, page }) => {
  const finished = `${PEOPLE}  - {name: out, type: write-log}\n`;
  await studio.call("PUT", "apps/p", finished);
  await studio.visit("pipelines/p");
  await studio.stage("adults").click();
  await studio.field("where").fill("age > 1");
  await page.getByRole("link", { name: "Catalog" }).click();
  await studio.call("PUT", "apps/p", finished.replace(">= 18", "> 2"));
  await page.goBack();
  await studio.button("Save").click();
  await studio.submit("Save mine over it");
  await expect(studio.field("Saving")).toHaveText("Saved");
  expect((await studio.call("GET", "apps/p")).stages[1].where).toBe("age > 1");
  expect((await studio.call("GET", "apps/p/versions/1")).stages[1].where).toBe("age > 2");
});

test("of 10,000 records and 100 stages, only the records in view are in the page", async ({ studio, page }) => {
  studio.write("many.csv", `n\n${Array.from({ length: 10_000 }, (_, n) => n).join("\n")}\n`);
  await studio.edit(
    `stages:\n  - {name: in, type: read-file, path: many.csv}\n${"  - {type: derive, fields: {n: n + 1}}\n".repeat(99)}`,
  );
  await studio.stage("stage100").press("Enter");
  await studio.field("Records from each source").selectOption("10000");
  await expect(page.getByRole("grid")).toHaveAttribute("aria-rowcount", "10001");
  await page.getByRole("grid").press("Control+End");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveText("10098");
  expect(await page.getByRole("gridcell").count()).toBeLessThan(50);
});

test("no edit changes a value or a column's name that it was not about", async ({ studio, page }) => {
  studio.write("b.csv", 'name,town,tax\nAnn,"",1\n');
  await studio.edit(`stages:
  - {name: in, type: read-file, path: people.csv}
  - {name: b, type: read-file, path: b.csv, null-values: ["", NA]}
  - {name: both, type: join, from: [in, b], keys: name}
  - {name: taxed, type: derive, fields: {age: age + tax}}
  - {name: once, type: dedup, keys: name, order-by: [tax desc]}
`);
  await studio.stage("b").click();
  await studio.field("null-values 2").fill("none");
  await studio.column("tax", "Sort ascending");
  await studio.stage("once").click();
  await studio.expectRows(["Ann", "31", "Ely", "null", "1"]);
  await expect(page.getByRole("columnheader", { name: "b_town" })).toBeVisible();
  await studio.stage("both").click();
  await studio.column("tax", "Remove");
  await expect(page.getByRole("dialog")).toContainText("marked for you to mend: taxed, once.");
  await expect(studio.button("Remove stale settings")).toHaveCount(0);
});

test("what is run is what is on show, and saving no change changes nothing", async ({ studio, page }) => {
  const finished = `${PEOPLE}  - {name: out, type: write-log}\n`;
  await studio.call("PUT", "apps/p", finished);
  await studio.visit("pipelines/p");
  await studio.button("Save").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  await studio.call("PUT", "apps/p", finished.replace("adults", "grown"));
  await studio.button("Run").click();
  await expect(studio.stage("grown")).toBeVisible();
  expect(await studio.call("GET", "runs")).toEqual([]);
  expect((await studio.call("GET", "audit")).map(({ action }: { action: string }) => action)).toEqual([
    "PUT apps/p",
    "PUT apps/p",
  ]);
});

test("a query completes its tables and their fields, and marks a mistake where it stands", async ({ studio, page }) => {
  await studio.edit("stages:\n  - {name: people, type: read-file, path: people.csv}\n  - name: q\n    type: query\n");
  await studio.stage("q").click();
  const sql = studio.field("sql");
  const choose = (name: RegExp) => page.getByRole("listbox").getByRole("option", { name }).click();
  await sql.pressSequentially("select name\nfrom peo");
  await choose(/^people/);
  await sql.pressSequentially(" p where agee > 40 and p.");
  await choose(/^town/);
  await sql.pressSequentially(" = 'Rye'");
  await expect(sql.locator(".cm-lintRange-error")).toHaveText(["agee"]);
  await sql.press("ControlOrMeta+a");
  await sql.press("Backspace");
  await sql.fill("select name\nfrom people p where age > 40 and p.town = 'Rye'");
  await studio.expectRows(["Cy"]);
  await expect(sql.locator(".cm-lintRange-error")).toHaveCount(0);
});
