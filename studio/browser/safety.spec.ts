import { expect, test, TOKEN } from "./studio";

const HTML = "<img src=x onerror=alert(1)>";

test("cells show as the text and the digits that they are, and download as no formula", async ({ studio, page }) => {
  studio.write(
    "odd.csv",
    `<b>h</b>,__proto__,2024\n${HTML},9007199254740993,0.10000000000000000001\n=1+1,-9223372036854775807,2.50\n`,
  );
  await studio.edit("stages: [{name: <i>in</i>, type: read-file, path: odd.csv}]");
  await studio.expectRows(
    [HTML, "9007199254740993", "0.10000000000000000001"],
    ["=1+1", "-9223372036854775807", "2.50"],
  );
  await expect(page.getByRole("columnheader").locator("b")).toHaveText(["<b>h</b>", "__proto__", "2024"]);
  await expect(studio.stage("<i>in</i>")).toContainText("<i>in</i>");
  await expect(page.locator("main img")).toHaveCount(0);

  await page.getByRole("gridcell", { name: "9007199254740993" }).click();
  await expect(studio.field("Profile")).toContainText("Sum-9214364837600034814");
  expect(await studio.downloaded(() => studio.menu("Download these records", "CSV"))).toContain(
    `"'=1+1","-9223372036854775807","2.50"`,
  );

  await studio.column("__proto__", "Filter");
  await studio.submit("Add the stage");
  await studio.expectRows([HTML, "9007199254740993", "0.10000000000000000001"]);
});

test("the policy stops a script that gets into the page", async ({ studio, context }) => {
  const page = await context.newPage();
  await page.goto(studio.server.address);
  await expect(page.evaluate((html) => (document.body.innerHTML = html), HTML)).rejects.toThrow(/TrustedHTML/);
  const breach = await page.evaluate(
    () =>
      new Promise((report) => {
        addEventListener("securitypolicyviolation", (event) => report(event.effectiveDirective));
        new Image().src = location.origin.replace("127.0.0.1", "localhost");
      }),
  );
  expect(breach).toBe("img-src");
});

test("the token leaves the address bar, reaches a new tab, and can be typed in", async ({ studio, page, context }) => {
  await page.goto(`${studio.server.address}#token=${encodeURIComponent(TOKEN)}`);
  await expect(page.getByText("administrator")).toBeVisible();
  expect(page.url()).toMatch(/#\/(\?ns=default)?$/);
  const other = await context.newPage();
  await other.goto(studio.server.address);
  await other.getByRole("button", { name: "Sign out" }).click();

  await studio.field("Token").fill("wrong");
  await studio.button("Sign in").click();
  await expect(page.getByRole("alert")).toHaveText("The server does not know that token.");
  await studio.field("Token").fill(TOKEN);
  await studio.button("Sign in").click();
  await expect(page.getByRole("heading", { name: "Pipelines" })).toBeVisible();
});

test("a user's draft does not get the administrator's access by being opened", async ({ studio, page }) => {
  const { token } = await studio.call("PUT", `/users/${studio.namespace}`);
  await studio.call("PUT", `privileges/${studio.namespace}`, ["write"]);
  await studio.call(
    "PUT",
    "drafts/p",
    { pipeline: `stages: [{type: read-file, path: ${studio.write("private.csv", "a\nhidden\n")}}]` },
    token,
  );
  await studio.visit("pipelines/p");
  await expect(studio.field("Data")).toContainText("has given the namespace no folder");
  await page.getByRole("button", { name: "Give it the administrator's access" }).click();
  await studio.expectRows(["hidden"]);
});

test("a server that is out of reach is said to be, and can be tried again", async ({ studio, page }) => {
  await studio.visit();
  await page.route("**/runs?*", (route) => route.abort());
  await page.getByRole("link", { name: "Runs" }).click();
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await page.unrouteAll();
  // It also tries by itself, every few seconds.
  await expect(page.getByText("Nothing has run yet")).toBeVisible();
});

test("unsaved edits do not pass to the next user of the tab", async ({ studio }) => {
  await studio.edit("stages: [{name: in, type: read-file, path: first.csv}]");
  await studio.field("path").fill("second.csv");
  await studio.button("Sign out").click();
  await studio.visit("pipelines/p");
  await expect(studio.field("path")).toHaveValue("first.csv");
});
