/** Each state that a user can get into has a way out, on any screen. */
import { expect, test } from "./studio";

const SOURCE = "stages:\n  - {name: in, type: read-file, path: people.csv}\n";

test.beforeEach(({ studio }) => void studio.write("people.csv", "name,age\nAnn,30\nBo,17\n"));

test("a dataset's good records are shown beside its bad ones, and an error names no pipeline", async ({
  studio,
  page,
}) => {
  studio.write("ragged.csv", "a,b\n1,2\n3,4,5\n");
  await studio.call("PUT", "datasets/ragged", { type: "read-file", path: "ragged.csv" });
  await studio.call("PUT", "datasets/gone", { type: "read-file", path: "gone.csv", schema: { a: "long" } });
  await studio.visit("catalog/datasets%2Fragged?tab=Records");
  await expect(page.getByText("1 record could not be read")).toBeVisible();
  await expect(page.getByRole("gridcell")).toHaveText(["1", "2"]);
  await studio.visit("catalog/datasets%2Fgone?tab=Records");
  await expect(page.getByRole("alert")).toHaveText(/^The dataset cannot be read\. Its source finds nothing at [^|]*$/);
});

test("a golden case follows a rename, runs on Save and marks the cells that differ", async ({ studio, page }) => {
  const pipeline = `${SOURCE}  - {name: older, type: derive, fields: {next: age + 1}}\n  - {type: write-log}\n`;
  await studio.call("PUT", "apps/p", pipeline);
  await studio.call("PUT", "apps/p/cases/two", { pipeline });
  await studio.visit("pipelines/p");
  await studio.field("Stage name").fill("people");
  await studio.button("Save").click();
  await expect(studio.field("Saving")).toHaveText("Saved");
  await studio.stage("older").click();
  await studio.field("fields: value 1").fill("age + 2");
  await studio.button("Save").click();
  await expect(page.getByRole("dialog").locator("mark")).toHaveText(["31", "32", "18", "19"]);
  expect((await studio.call("GET", "apps/p?text=true")).text).toContain("age + 1");
  await studio.submit("Save anyway");
  await expect(studio.field("Saving")).toHaveText("Saved");
});

test("an instance and its schedule are mended after a parameter's rename", async ({ studio, page }) => {
  const app = (name: string) => `params: {${name}: 1}\n${SOURCE}  - {type: write-log}\n`;
  await studio.call("PUT", "apps/p", app("least"));
  await studio.call("PUT", "apps/p/instances/i", { params: { least: 5 } });
  await studio.call("PUT", "apps/p/instances/i/schedule", { cron: "0 0 29 2 *", params: { least: 6 } });
  await studio.call("PUT", "apps/p", app("lowest"));
  await studio.visit();
  await studio.button("Instances").click();
  await studio.submit("Edit i");
  await studio.submit("Use it for lowest");
  await studio.submit("Save");
  await studio.submit("Schedule i");
  await studio.submit("Remove it");
  await studio.submit("Schedule");
  await expect(page.getByText("Scheduled.")).toBeVisible();
  const { params, schedule } = await studio.call("GET", "apps/p/instances/i");
  expect([params, schedule.params ?? {}]).toEqual([{ lowest: "5" }, {}]);
});

test("an unfinished stage shows its input, is deleted by a key and takes an edge on its body", async ({
  studio,
  page,
}) => {
  await studio.edit(SOURCE);
  await studio.column("age", "Filter");
  await studio.field("Value").fill("old");
  await studio.submit("Add the stage");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("old");
  await studio.submit("Cancel");

  await studio.button("derive").click();
  await studio.field("fields: name 1").fill("next");
  await expect(studio.field("Settings").getByRole("alert")).toContainText(/next|empty|value/);
  await studio.settled();
  await studio.expectRows(["Ann", "30"], ["Bo", "17"]);
  await studio.button("distinct").click();
  await page.keyboard.press("Delete");
  await expect(studio.stage("distinct")).toHaveCount(0);

  await studio.edge("in", "derive").focus();
  await page.keyboard.press("Delete");
  await expect(studio.field("Settings")).toContainText("It has no input.");
  await studio.stage("in").locator(".react-flow__handle-right").dragTo(studio.stage("derive"), { steps: 4 });
  await expect(studio.edge("in", "derive")).toBeAttached();
});

test("a pipeline that is not deployed shows the text of its last run", async ({ studio, page }) => {
  await studio.call("PUT", "apps/p", `${SOURCE}  - {type: write-log}\n`);
  const { runId } = await studio.call("POST", "apps/p/workflows/main/runs");
  await studio.call("DELETE", "apps/p");
  await studio.visit(`run/${runId}`);
  await page.getByRole("link", { name: "Open the pipeline" }).click();
  await studio.button("Edit a copy here").click();
  await expect(studio.stage("in")).toBeVisible();
});

test("long names and numbers are shown whole, and no page is wider than a phone", async ({ studio, page }) => {
  const [name, number] = ["x".repeat(150), "9".repeat(36)];
  studio.write("long.csv", `n,${name}\n${"1,a\n".repeat(250)}${number},b\n`);
  await studio.call(
    "PUT",
    "apps/p",
    "stages: [{type: read-file, path: long.csv, schema: {n: decimal}}, {type: write-log}]",
  );
  const { runId } = await studio.call("POST", "apps/p/workflows/main/runs");
  await expect.poll(() => studio.call("GET", "metadata/search?query=long&target=dataset")).toEqual(["long.csv"]);
  await page.setViewportSize({ width: 1024, height: 700 });
  await studio.visit("catalog/datasets%2Flong.csv");
  await expect(studio.button(`Lineage of ${name}`)).toBeInViewport({ ratio: 1 });
  await studio.tab("Records");
  await page.getByRole("grid").press("Control+End");
  expect(
    await page.getByRole("gridcell", { name: number }).evaluate((cell) => cell.scrollWidth - cell.clientWidth),
  ).toBe(0);

  await page.setViewportSize({ width: 375, height: 700 });
  for (const [path, text] of [
    ["", "Last run"],
    ["runs", runId],
    [`run/${runId}`, "Records/s"],
    ["catalog/datasets%2Flong.csv", "System metadata"],
  ]) {
    await studio.visit(path);
    await expect(page.getByText(text).first()).toBeVisible();
    const excess = await page
      .locator("html, main, .masthead, .entity")
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    expect(Math.max(...excess), path).toBe(0);
  }
});
