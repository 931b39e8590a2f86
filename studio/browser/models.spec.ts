import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./studio";

test("a model is trained from its form, found in the catalog with its measures, and used", async ({ studio, page }) => {
  const flats = Array.from({ length: 60 }, (_, area) => `${area},${area < 30 ? "cheap" : "dear"}\n`);
  studio.write("flats.csv", `area,price\n${flats.join("")}`);
  studio.write("offers.csv", "area\n5\n55\n");

  await studio.edit("stages:\n  - {name: flats, type: read-file, path: flats.csv}\n");
  await studio.stage("flats").click();
  await studio.button("train").click();
  await page.getByRole("radio", { name: "replace" }).check();
  await studio.submit("Choose");
  await studio.field("path").fill("prices.pmml");
  await studio.field("algorithm").selectOption("logistic");
  await studio.field("target").fill("price");
  await page.getByText("More settings").click();
  await studio.field("threshold").fill("0.8");
  await studio.field("dataset").fill("prices");
  await studio.button("Save and run").click();
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  await expect(studio.field("Measures of train")).toContainText("accuracy");
  await page.getByRole("link", { name: "prices", exact: true }).click();
  await expect(page.getByText("accuracy", { exact: true })).toBeVisible();

  await studio.call("PUT", "drafts/use", {
    pipeline: `stages:
  - {name: offers, type: read-file, path: offers.csv}
  - {name: priced, type: pmml, dataset: prices, outputs: {price: predicted_price}}
  - {name: out, type: write-file, path: priced.csv, mode: replace}
`,
  });
  await studio.visit("pipelines/use");
  await studio.stage("priced").click();
  await studio.expectRows(["5", "cheap"], ["55", "dear"]);
  await studio.button("Save and run").click();
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  expect(readFileSync(join(studio.server.folder, "priced.csv"), "utf8")).toBe("area,price\n5,cheap\n55,dear\n");
});
