/** The studio changes nothing unasked, and says only what is so. */
import { expect, test } from "./studio";

const ADULTS = `stages:
  - {name: in, type: read-file, path: people.csv}
  - name: adults
    type: filter
    where: age >= 18
  - {name: out, type: write-log}
`;

test.beforeEach(({ studio }) => void studio.write("people.csv", "name,age,town\nAnn,30,Ely\nBo,17,Ely\nCy,50,Rye\n"));

test("a pivot from the column menu gets a value that the sample lacks", async ({ studio, page }) => {
  studio.write("late.csv", `kind\n${"early\n".repeat(2200)}late\n`);
  await studio.edit("stages: [{name: in, type: read-file, path: late.csv}, {type: write-file, path: pivoted.csv}]");
  await studio.column("kind", "Pivot");
  await studio.submit("Add the stage");
  await studio.button("Save and run").dblclick();
  await page.getByRole("link", { name: "pivoted.csv" }).click();
  await studio.tab("Records");
  await studio.expectRows(["2200", "1"]);
  expect(await studio.call("GET", "runs")).toHaveLength(1);
});

test("Versions, Schedule and a cancelled save leave the server as it was", async ({ studio, page }) => {
  await studio.call("PUT", "apps/p", ADULTS);
  await studio.visit("pipelines/p");
  await studio.stage("adults").click();
  await studio.field("where").fill("agee > 1");
  await studio.menu("More actions", "Versions");
  await expect(page.getByRole("dialog")).toContainText("No versions yet");
  await studio.submit("Close");
  await studio.field("where").fill("age > 1");
  await studio.button("Schedule").click();
  await expect(page.getByRole("dialog")).toContainText("get your edits once you save them");
  await studio.submit("Cancel");
  expect((await studio.call("GET", "apps/p?text=true")).text).toBe(ADULTS);

  await studio.call("PUT", "apps/p", ADULTS.replace("18", "21"));
  await studio.button("Save").click();
  await studio.submit("Cancel");
  await expect(studio.field("Saving")).toHaveText("Unsaved changes");
  expect(await studio.call("GET", "drafts")).toEqual([]);
});

test("a start whose answer is lost, or that is clicked twice, makes one run", async ({ studio, page }) => {
  await studio.call("PUT", "apps/p", ADULTS);
  await studio.visit();
  await page.route("**/main/runs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await studio.button("Start").click();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(page.getByText("Succeeded")).toBeVisible();
  const answered = page.waitForResponse("**/main/runs");
  await studio.button("Start").dblclick();
  await answered;
  expect(await studio.call("GET", "runs")).toHaveLength(1);
});

test("forms keep comments and line breaks, and the palette's search has its own undo", async ({ studio, page }) => {
  const text = `stages:
  - {name: in, type: read-file, path: people.csv}
  - name: more
    type: derive
    fields:
      # In a year.
      older: age + 1 # roughly
      label: >-
        name || ' of ' ||
        town
  - name: both
    type: join
    from: [more, in]
    keys:
      - name # unique
`;
  await studio.edit(text);
  await studio.stage("more").click();
  await studio.field("fields: name 1").fill("");
  await studio.field("fields: name 1").pressSequentially("label2");
  await studio.field("fields: value 2").press("Control+End");
  await page.keyboard.type(" || '!'");
  await studio.stage("both").click();
  await studio.field("keys: name 1").fill("label");
  await page.getByRole("searchbox").pressSequentially("so");
  await page.keyboard.press("Control+z");
  expect(await studio.yaml()).toBe(
    text.replace("older", "label2").replace("  town", "  town || '!'").replace("- name #", "label: name #"),
  );
});

test("a second tag can be typed while the first is being saved", async ({ studio, page }) => {
  await studio.call("PUT", "datasets/d", { type: "read-file", path: "people.csv" });
  await studio.visit("catalog/datasets%2Fd");
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/metadata/tags", (route) => held.then(() => route.continue()));
  await studio.field("New tag").pressSequentially("one\ntwo \n");
  release();
  await expect.poll(() => studio.call("GET", "datasets/d/metadata/tags")).toEqual(["one", "two"]);
});

test("a template's tile and a run's links speak of the right instance", async ({ studio, page }) => {
  await studio.call(
    "PUT",
    "apps/t",
    `params: {town: Ely, most: 9}
stages:
  - {type: read-file, path: people.csv}
  - {type: filter, where: "town = \${town}"}
  - {type: check, rules: {few: "\${most} > 0"}}
  - {type: write-file, path: "\${town}.csv", mode: replace}
errors: {type: write-file, path: "\${town}-\${most}.jsonl", mode: replace, max: 0}`,
  );
  const run = async (instance: string, params: object) => {
    await studio.call("PUT", `apps/t/instances/${instance}`, { params });
    const { runId } = await studio.call("POST", "apps/t/workflows/main/runs", { instance });
    await expect.poll(async () => (await studio.call("GET", `runs/${runId}`)).status).toMatch(/SUCCEEDED|FAILED/);
    return runId;
  };
  const [rye, , failed] = [await run("rye", { town: "Rye" }), await run("ely", {}), await run("bad", { most: 0 })];
  await studio.call("PUT", "apps/t/instances/rye/schedule", { cron: "0 0 29 2 *" });
  await studio.visit();
  await expect(page.getByRole("article")).toContainText(/Failed.*Schedule1 of 3 instances/);

  await studio.visit(`run/${rye}`);
  await page.getByRole("link", { name: "${town}.csv" }).click();
  await expect(page.getByText("and in another place")).toBeVisible();
  await studio.tab("Records");
  await studio.expectRows(["Cy", "50", "Rye"]);

  await studio.visit(`run/${failed}`);
  await expect(page.locator(".figures .card", { hasText: "Written" })).toHaveText("Written0");
  await page.getByRole("link", { name: "See the rejects" }).click();
  await expect(page.getByRole("gridcell", { name: "few", exact: true })).toHaveCount(2);
});

test("history goes back to its start, and lineage says what is stale and where it stops", async ({ studio }) => {
  await studio.call("PUT", "datasets/d", { type: "read-file", path: "people.csv" });
  for (let version = 1; version <= 105; version++)
    await studio.call("POST", "datasets/d/metadata/properties", { owner: "ann", version: String(version) });
  await studio.visit("catalog/datasets%2Fd?tab=History");
  const rows = studio.field("Changes by people").getByRole("row");
  await expect(rows.last()).toHaveText(/version = 7$/);
  await expect(rows.last()).not.toContainText("owner");
  await studio.button("Show earlier changes").click();
  await expect(rows).toHaveCount(105);

  studio.write("c0.csv", "a\n1\n");
  const path = (step: number) => (step === 0 ? "c0.csv" : `c${step}/data.csv`);
  for (let step = 0; step < 11; step++) {
    // Each file is written by a relative path, and read by an absolute one.
    await studio.call("PUT", `apps/a${step}`, {
      stages: [
        { type: "read-file", path: step === 0 ? path(0) : `${studio.server.folder}/${path(step)}` },
        { type: "write-file", path: path(step + 1) },
      ],
    });
    await studio.call("POST", `apps/a${step}/workflows/main/runs`);
    await expect
      .poll(async () => (await studio.call("GET", `apps/a${step}/status`)).state, { intervals: [50] })
      .toBe("SUCCEEDED");
  }
  await studio.call("DELETE", "apps/a0");
  await studio.visit("catalog/datasets%2Fc0.csv?tab=Lineage");
  const boxes = studio.field("Lineage graph").locator(".box");
  await expect(boxes).toHaveCount(21);
  await expect(boxes.filter({ hasText: "a0" })).toContainText("deleted");
  await expect(boxes.filter({ hasText: "c1/data.csv" })).toHaveCount(1);
  expect((await boxes.first().boundingBox())?.width).toBeGreaterThan(160);
  await studio.button("Show more").last().click();
  await expect(boxes).toHaveCount(23);
});

test("the address holds the namespace, the query, the tab and the field", async ({ studio, page, context }) => {
  await studio.call("PUT", "datasets/people", { type: "read-file", path: "people.csv" });
  await studio.call("POST", "datasets/people/metadata/tags", ["tier:gold"]);
  await studio.visit("catalog");
  await page.getByRole("searchbox").pressSequentially("tier:tin");
  await expect(page.getByText("finds a whole tag")).toBeVisible();
  await page.getByRole("searchbox").fill("tier:gold");
  await studio.field("Results").getByRole("link").click();
  await studio.button("Lineage of age").click();
  const address = page.url();
  expect(address).toMatch(/ns=n\w+&q=tier%3Agold&tab=Lineage&field=age$/);
  await page.goBack();
  await expect(studio.field("Schema")).toBeVisible();
  await studio.field("Namespace").selectOption("default");
  const other = await context.newPage();
  await other.goto(address);
  await expect(other.getByRole("tab", { selected: true })).toHaveText("Lineage");
  await expect(other.getByRole("searchbox")).toHaveValue("tier:gold");
});

test("a reader's link lands in their namespace, where nothing is offered that would be refused", async ({
  studio,
  page,
}) => {
  await studio.call("PUT", "apps/p", ADULTS);
  const { token } = await studio.call("PUT", `/users/${studio.namespace}`);
  await studio.call("PUT", `privileges/${studio.namespace}`, ["read"]);
  await page.goto(`${studio.server.address}#token=${encodeURIComponent(token)}`);
  await studio.button("Actions for p").click();
  await expect(page.getByRole("menuitem")).toHaveText(
    ["Runs", "Instances", "Versions", "Export"].map((name) => new RegExp(name)),
  );
  await page.keyboard.press("Escape");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(1);
  await page.getByRole("link", { name: "Open" }).click();
  await expect(studio.field("path")).toBeDisabled();
  await expect(page.getByRole("button", { name: /^(Save|Run|Schedule|Delete the stage|filter)$/ })).toHaveCount(0);
});

test("an import takes a name, and shows the instance that it dropped", async ({ studio, page }) => {
  await studio.call("PUT", "apps/p", `params: {a: 1}\n${ADULTS}`);
  const exported = { ...(await studio.call("GET", "apps/p/export")), instances: { odd: { b: "2" } } };
  await studio.visit();
  const chooser = page.waitForEvent("filechooser");
  await studio.button("Import").click();
  await (
    await chooser
  ).setFiles({ name: "x.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(exported)) });
  await studio.field("Name").fill("q");
  await studio.submit("Import");
  await expect(page.getByRole("dialog")).toContainText(/Imported q.*"odd" was not imported/);
});
