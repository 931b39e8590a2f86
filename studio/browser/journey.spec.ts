import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./studio";

const csv = (name: string, text: string) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

test("a new user goes from a CSV file to a scheduled pipeline, and finds its field's lineage", async ({
  studio,
  page,
}) => {
  await studio.visit();
  await expect(page.getByText("Build your first pipeline")).toBeVisible();
  await studio.button("New pipeline").click();
  await studio
    .field("Data file")
    .setInputFiles(csv("orders.csv", "id,customer,amount,note\n1,10,5.50,rush\n2,20,0.00,\n3,10,12.25,\n"));
  await studio.submit("Create");
  await studio.expectRows(["1", "10", "5.50", "rush"], ["2", "20", "0.00", "null"], ["3", "10", "12.25", "null"]);

  await studio.column("amount", "Filter");
  await studio.field("Keep the records where amount").selectOption("is more than");
  await studio.field("Value").fill("0");
  await studio.submit("Add the stage");
  await studio.column("note", "Fill missing");
  await page.getByRole("textbox", { name: "Value" }).fill("it's plain");
  await studio.submit("Add the stage");
  await studio.column("amount", "Rename");
  await studio.field("New name").fill("total");
  await studio.submit("Continue");
  await studio.expectRows(["1", "10", "5.50", "rush"], ["3", "10", "12.25", "it's plain"]);
  await expect(studio.edge("orders", "filter_amount")).toHaveText("3");
  await expect(studio.edge("filter_amount", "fill_note")).toHaveText("2");

  await studio.button("read-file").click();
  const chooser = page.waitForEvent("filechooser");
  await studio.button("Upload a file").click();
  await (await chooser).setFiles(csv("customers.csv", "number,name\n10,Ann\n20,Bo\n"));
  await studio.expectRows(["10", "Ann"], ["20", "Bo"]);
  await studio.stage("rename_amount").click();
  await studio.button("join").click();
  await studio.field("keys: name 1").fill("customer");
  await studio.field("keys: value 1").fill("number");
  await studio.expectRows(["1", "10", "5.50", "rush", "10", "Ann"], ["3", "10", "12.25", "it's plain", "10", "Ann"]);

  await studio.button("write-file").click();
  await page.getByRole("radio", { name: "replace", exact: true }).check();
  await studio.submit("Choose");
  await studio.field("path").fill("sales.csv");
  await studio.button("Save and run").click();
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  await expect(page.getByRole("row", { name: /^filter_amount 3 2/ })).toBeVisible();
  await expect(page.getByRole("log")).toContainText("The run has started.");
  expect(readFileSync(join(studio.server.folder, "sales.csv"), "utf8").split("\n").sort()).toEqual([
    "",
    "1,10,5.50,rush,10,Ann",
    "3,10,12.25,it's plain,10,Ann",
    "id,customer,total,note,number,name",
  ]);

  await page.getByRole("link", { name: "Pipelines" }).click();
  await studio.menu("Actions for orders", "Schedule");
  await studio.field("Cron expression").fill("30 4 29 2 *");
  await studio.field("Time zone").fill("Europe/Paris");
  await studio.submit("Schedule");
  await expect(page.getByRole("article", { name: "orders" })).toContainText("At 04:30");
  expect(await studio.call("GET", "apps/orders/schedule")).toMatchObject({ cron: "30 4 29 2 *", zone: "Europe/Paris" });

  await page.getByRole("link", { name: "Catalog" }).click();
  await page.getByRole("searchbox").pressSequentially("tota");
  await expect(studio.field("Results").getByRole("link")).toHaveCount(1);
  await studio.field("Results").getByRole("link", { name: "sales.csv" }).click();
  await studio.button("Lineage of total").click();
  await expect(studio.field("Field lineage")).toHaveText(
    /sales\.csv\.total comes from .*orders\.csv\.amount in orders$/,
  );
  await expect(studio.field("Lineage graph").getByRole("button", { pressed: true })).toHaveText([/^amount/, /^total/]);
  await expect(studio.field("Lineage graph").locator(".react-flow__edge.lit")).toHaveCount(1);
});
