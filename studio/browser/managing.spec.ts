import { expect, test } from "./studio";

test("the sample is one click away, and is run, versioned, cloned, exported, imported and deleted", async ({
  studio,
  page,
}) => {
  await studio.visit();
  await studio.button("Sample project").click();
  await expect(studio.edge("ranked", "report")).toHaveText("4");
  await studio.button("Run").click();
  await studio.submit("Start");
  await expect(page.getByRole("row", { name: /^sane/ })).toContainText("1 ends_after_start");
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  await page.getByRole("link", { name: "sample_rejected_rides" }).click();
  await studio.tab("Records");
  await expect(page.getByRole("gridcell", { name: "ends_after_start", exact: true })).toBeVisible();
  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.getByRole("figure", { name: "Duration" }).locator(".recharts-bar-rectangle")).toHaveCount(1);

  await page.getByRole("link", { name: "Pipelines" }).click();
  const act = (item: string) => studio.menu("Actions for sample-rides", item);
  await act("Versions");
  await studio.field("Comment for the next version").fill("As it came");
  await studio.submit("Create version");
  await expect(page.getByRole("row", { name: "As it came" })).toBeVisible();
  await studio.call(
    "PUT",
    "apps/sample-rides",
    (await studio.call("GET", "apps/sample-rides?text=true")).text.replace("shortest: 5", "shortest: 9"),
  );
  await studio.submit("Compare");
  await expect(page.getByRole("dialog")).toContainText("+  shortest: 9");
  await page.keyboard.press("Escape");
  await act("Versions");
  await studio.submit("Restore");
  await expect(page.getByRole("row", { name: "Before version 1 was restored" })).toBeVisible();
  await page.keyboard.press("Escape");

  await act("Clone");
  await studio.submit("Clone");
  const exported = await studio.downloaded(() => act("Export"));
  const chooser = page.waitForEvent("filechooser");
  await studio.button("Import").click();
  await (await chooser).setFiles({ name: "x.json", mimeType: "application/json", buffer: Buffer.from(exported) });
  await studio.submit("Import");
  await expect(page.getByRole("dialog")).toContainText('and so do the pipeline "sample-rides"');
  await studio.submit("Close");
  await expect(page.getByRole("article")).toHaveCount(3);
  await act("Delete");
  await studio.submit("Delete");
  await expect(page.getByRole("article").getByRole("heading")).toHaveText(["sample-rides-2", "sample-rides-copy"]);
});

test("a template's instances start together, and a run is followed and stopped", async ({ studio, page }) => {
  studio.write("endless.csv", `k\n${"1\n".repeat(100_000)}`);
  await studio.call(
    "PUT",
    "apps/t",
    `params: {input: endless.csv}
stages:
  - {name: in, type: read-file, path: "\${input}"}
  - {type: join, from: [in, in], keys: k}
  - {type: filter, where: k > 1}
  - {type: write-log}`,
  );
  await studio.call("PUT", "apps/t/instances/slow", {});
  await studio.visit();
  await studio.button("Instances").click();
  await studio.submit("New instance");
  await studio.field("Name").fill("broken");
  await studio.field("input").fill("none.csv");
  await studio.submit("Save");
  await studio.submit("Start 2");
  await page.getByRole("dialog").getByRole("link", { name: "Failed" }).click();
  await expect(page.getByRole("alert")).toContainText("finds nothing at");
  await expect(page.getByRole("log").locator(".error")).toContainText("finds nothing at");

  await page.getByRole("link", { name: "All its runs" }).click();
  await page.getByRole("row", { name: "slow" }).getByRole("link").first().click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByRole("log")).toContainText("Started weir");
  await studio.button("Stop").click();
  await expect(page.getByText("Stopped", { exact: true })).toBeVisible();
});

test("tags and properties are edited, found and kept in the history", async ({ studio, page }) => {
  await studio.call("PUT", "datasets/a%2Fb%20%25", {
    type: "read-file",
    path: "none.json",
    schema: { place: "record<town: string>" },
  });
  await studio.visit("catalog");
  await studio.field("Results").getByRole("link", { name: "a/b %" }).click();
  await expect(studio.field("Schema").getByRole("row")).toHaveText([/^placerecord/, "townstring"]);
  await studio.field("New tag").fill("<b>gold</b>");
  await page.keyboard.press("Enter");
  await studio.field("Property").fill("owner");
  await studio.field("Value").fill("finance");
  await page.keyboard.press("Enter");
  await expect(studio.button("Remove owner")).toBeVisible();
  await page.getByRole("searchbox").fill("owner: fin");
  await expect(studio.field("Results")).toContainText("owner: finance");
  await studio.button("Remove the tag <b>gold</b>").click();
  await expect(studio.button("Remove the tag <b>gold</b>")).toHaveCount(0);
  await studio.tab("History");
  await expect(studio.field("Changes by people").getByRole("row").first()).toContainText(
    "the tag <b>gold</b> was removed",
  );
});

test("an export from another namespace is imported once its datasets are bound", async ({ studio, page }) => {
  const origin = `/namespaces/${studio.namespace}x`;
  await studio.call("PUT", origin);
  const theirs = studio.write("theirs.csv", "id\n1\n");
  const ours = studio.write("ours.csv", "id\n2\n");
  for (const name of ["orders", "codes"])
    await studio.call("PUT", `${origin}/datasets/${name}`, { type: "read-file", path: theirs });
  await studio.call("PUT", `${origin}/apps/copy`, {
    stages: [
      { type: "read-dataset", dataset: "orders" },
      { type: "lookup", dataset: "codes", keys: "id" },
      { type: "write-log" },
    ],
  });
  const exported = JSON.stringify(await studio.call("GET", `${origin}/apps/copy/export`));

  await studio.visit();
  const chooser = page.waitForEvent("filechooser");
  await studio.button("Import").click();
  await (await chooser).setFiles({ name: "x.json", mimeType: "application/json", buffer: Buffer.from(exported) });
  await studio.submit("Import");
  await studio.field("Path of orders").fill(ours);
  await page.getByLabel("Let codes go on reading").check();
  await studio.submit("Import");
  await expect(page.getByRole("article")).toHaveCount(1);
  expect((await studio.call("GET", "datasets/orders")).path).toContain(ours);
  expect((await studio.call("GET", "datasets/codes")).path).toContain(theirs);
});

test("a backfill shows how each day went, and runs the failed one again", async ({ studio, page }) => {
  const app = (where: string) =>
    `stages: [{type: query, sql: "select 1 as n"}, {type: assert, rules: {fine: "${where}"}}]`;
  await studio.call("PUT", "apps/days", app("${run:date} <> date '2024-06-02'"));
  await studio.visit();
  await studio.menu("Actions for days", "Backfill");
  await studio.field("First day").fill("2024-06-01");
  await studio.field("Last day").fill("2024-06-02");
  await studio.button("Start the backfill").click();
  const days = page.getByRole("dialog").getByRole("listitem");
  await expect(days).toHaveText([/06-01.*Succeeded/, /06-02.*Failed/]);
  await studio.call("PUT", "apps/days", app("count(*) = 1"));
  await studio.button("Run the other day").click();
  await expect(days).toHaveText([/Succeeded/, /Succeeded/]);
});
