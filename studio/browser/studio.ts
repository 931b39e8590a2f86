import { test as base, expect, type Page } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { env } from "node:process";
import { createInterface } from "node:readline";

export const TOKEN = "a token/with+signs";

interface Server {
  address: string;
  folder: string;
}

/** A user at the studio, in a namespace that starts empty. */
export class Studio {
  constructor(
    readonly page: Page,
    readonly server: Server,
    readonly namespace: string,
  ) {}

  async call(method: string, path: string, body?: unknown, token = TOKEN) {
    const response = await fetch(
      `${this.server.address}v3/${path.startsWith("/") ? path.slice(1) : `namespaces/${this.namespace}/${path}`}`,
      {
        method,
        headers: { Authorization: `Bearer ${token}` },
        body: typeof body === "string" ? body : JSON.stringify(body),
      },
    );
    const answer = await response.json();
    expect(response.status, answer.message).toBe(200);
    return answer;
  }

  /** Puts a file in the server's working directory. */
  write(name: string, text: string) {
    writeFileSync(join(this.server.folder, name), text);
    return join(this.server.folder, name);
  }

  async visit(path = "") {
    await this.page.goto(`${this.server.address}#token=${encodeURIComponent(TOKEN)}`);
    await this.page.getByLabel("Namespace").waitFor();
    await this.page.goto(`${this.server.address}#/${path}${path.includes("?") ? "&" : "?"}ns=${this.namespace}`);
  }

  /** Saves a draft, and opens it. */
  async edit(pipeline: string) {
    await this.call("PUT", "drafts/p", { pipeline });
    await this.visit("pipelines/p");
  }

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  tab = (name: string | RegExp) => this.page.getByRole("tab", { name }).click();
  field = (name: string) => this.page.getByLabel(name, { exact: true });
  stage = (name: string) => this.field(`Stage ${name}`);
  edge = (from: string, to: string) => this.field(`${from} to ${to}`);
  submit = (name: string) => this.page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

  async menu(button: string, item: string) {
    await this.button(button).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** Waits until the data is that of the last edit. */
  settled = () => expect(this.field("Data")).toHaveAttribute("aria-busy", "false");

  async column(name: string, item: string) {
    // A dialog makes its edit only once the server has checked it.
    await expect(this.page.getByRole("dialog")).toHaveCount(0);
    await this.settled();
    await this.menu(`Column ${name}`, item);
  }

  async expectRows(...rows: string[][]) {
    const shown = () =>
      this.field("Records")
        .locator(".record")
        .evaluateAll((records) =>
          records.map((record) => [...record.querySelectorAll("[role=gridcell]")].map((cell) => cell.textContent)),
        );
    await expect.poll(shown).toEqual(rows);
  }

  async downloaded(start: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  }

  yaml = () => this.downloaded(() => this.menu("More actions", "Download the YAML"));
}

export const test = base.extend<{ studio: Studio }, { server: Server }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for the fixtures that this one needs.
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "weir-studio-"));
      const [command, ...rest] = env.WEIR_COMMAND?.split("\n") ?? [resolve("../bin/weir")];
      const child = spawn(command, [...rest, "serve", "--port", "0"], {
        cwd: folder,
        env: { ...env, WEIR_HOME: join(folder, "home"), WEIR_TOKEN: TOKEN },
        stdio: ["ignore", "pipe", "inherit"],
      });
      const [line] = await once(createInterface(child.stdout), "line");
      await use({ address: line.replace("Weir is at ", ""), folder });
      child.kill();
      await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],

  /** Every test also fails on an error in the page, a breach of its policy, or a request to anywhere else. */
  studio: async ({ page, server }, use, { testId, repeatEachIndex }) => {
    const faults: string[] = [];
    page.on("dialog", (dialog) => (dialog.type() === "beforeunload" ? dialog.accept() : faults.push(dialog.message())));
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on(
      "console",
      (message) =>
        message.type() === "error" &&
        !message.text().startsWith("Failed to load resource") &&
        faults.push(message.text()),
    );
    page.on("request", (request) => request.url().includes(server.address) || faults.push(request.url()));
    const studio = new Studio(page, server, `n${testId.slice(-8)}${repeatEachIndex}`);
    await studio.call("PUT", `/namespaces/${studio.namespace}`);
    await use(studio);
    expect(faults).toEqual([]);
  },
});

export { expect };
