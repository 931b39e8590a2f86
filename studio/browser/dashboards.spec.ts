import { env } from "node:process";
import { expect, test } from "./studio";

const SALES = `day,shop,total
2024-06-01,north,9007199254740993
2024-06-02,south,0.25
2024-06-02,north,1
2024-06-03,south,2,a cell too many
`;

test("a dashboard is built, saved and shared, and follows its file", async ({ studio, page, context }) => {
  const path = studio.write("sales.csv", SALES);
  await studio.call("PUT", `/namespaces/${studio.namespace}`, { folders: [studio.server.folder] });
  await studio.call("PUT", "datasets/sales", { type: "read-file", path });
  await studio.visit("dashboards?dataset=sales");
  await expect(studio.field("Preview").locator(".recharts-line-dot")).toHaveCount(2);
  await expect(studio.field("Preview")).toContainText("This leaves out 1 bad row.");
  await studio.button("Number").click();
  await studio.field("Aggregate 1").selectOption("Sum");
  await studio.field("Title").fill("Takings");
  await studio.field("Name of the dashboard").fill("June / 2024");
  await studio.button("Save").dblclick();
  const takings = studio.field("Takings").locator("dd");
  await expect(takings).toHaveText("9,007,199,254,740,994.25");

  await studio.button("Add a chart").dblclick({ delay: 60 });
  await studio.button("Bar").click();
  await studio.tab("SQL");
  const writeSql = async (sql: string) => {
    await studio.field("SQL").press("ControlOrMeta+a");
    await studio.field("SQL").press("Delete");
    await page.keyboard.insertText(sql);
  };
  await writeSql("select shop, count(*) from sales group by shoop");
  await expect(studio.field("Preview").getByRole("alert")).toContainText('Did you mean "shop"?');
  await writeSql("select shop, count(*) from sales group by all order by 1");
  await studio.field("Date field").selectOption("No field");
  await studio.field("Title").fill("Shops");
  await studio.button("Save").dblclick();
  await expect(studio.field("Shops").locator(".recharts-bar-rectangle")).toHaveCount(2);
  await expect(page.getByRole("figure")).toHaveCount(2);

  await studio.field("Date range").selectOption("Chosen dates");
  await studio.field("From").fill("2024-06-02");
  await expect(takings).toHaveText("1.25");
  await expect(studio.field("Shops")).toContainText("The date range does not apply to this chart");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await studio.button("Copy link").click();
  await expect(page.getByText("The link is copied.")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const { token } = await studio.call("PUT", `/users/viewer-${studio.namespace}`);
  await studio.call("PUT", `privileges/viewer-${studio.namespace}`, ["read", "execute"]);
  await page.goto(`${studio.server.address}#token=${encodeURIComponent(token)}`);
  await expect(page.getByText(`viewer-${studio.namespace}`)).toBeVisible();
  await page.goto(link);
  await expect(takings).toHaveText("1.25");
  await expect(studio.button("Add a chart")).toHaveCount(0);
  await studio.button("Actions for Takings").click();
  await expect(page.getByRole("menuitem")).toHaveText(["Download these rows"]);

  studio.write("sales.csv", `${SALES}2024-06-04,south,1000\n`);
  await expect(takings).toHaveText("1,001.25");
});

test("a dashboard follows the totals of a live stream", async ({ studio }) => {
  test.skip(!env.WEIR_TOPIC, "StudioTest starts the Kafka that this needs");
  const topic = env.WEIR_TOPIC?.replace(/topic: \S+/, `topic: clicks-${studio.namespace}`);
  await studio.call(
    "PUT",
    "apps/feed",
    `stages:
  - {type: read-file, path: ${studio.write("clicks.csv", "page\nhome\nhome\nshop\n")}}
  - {type: write-kafka, ${topic}, create: true}`,
  );
  const feed = async () => {
    const { runId } = await studio.call("POST", "apps/feed/workflows/main/runs", { again: true });
    await expect.poll(async () => (await studio.call("GET", `runs/${runId}`)).status).toBe("SUCCEEDED");
  };
  await feed();
  await studio.call(
    "PUT",
    "apps/live",
    `trigger: {every: 200ms}
stages:
  - {type: read-kafka, ${topic}, schema: {page: string}, state: clicks-state}
  - {type: group-by, keys: page, aggregates: {views: count(*)}}
  - {type: write-file, path: views.csv, dataset: views, mode: replace}`,
  );
  const chart = { kind: "number", dataset: "views", values: [{ aggregate: "sum", field: "views" }] };
  await studio.call("PUT", "dashboards/live", { panels: [{ id: "a", title: "Views", chart }] });
  const { runId } = await studio.call("POST", "apps/live/workflows/main/runs");
  await expect.poll(() => studio.call("GET", "metadata/search?query=views&target=dataset")).toContain("views");

  await studio.visit("dashboards/live");
  const views = studio.field("Views").locator("dd");
  await expect(views).toHaveText("3");
  await feed();
  await expect(views).toHaveText("6");
  await studio.call("POST", `runs/${runId}/stop`);
});
