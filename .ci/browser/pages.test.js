// The live page and the report, used as a person would use them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { EII = "eii", CHROMIUM, SCREENSHOTS } = process.env;
const FINDER = "<img src=x onerror=alert(1)>";
const cwd = mkdtempSync(join(tmpdir(), "eii-"));

/** @type {(line: string, ...more: string[]) => any} */
const eii = (line, ...more) =>
  JSON.parse(execFileSync(EII, ["--json", ...line.split(" "), ...more], { cwd, encoding: "utf8", stdio: "pipe" }));

const server = spawn(EII, ["serve", "--port", "0", "--json"], { cwd, stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
/** @type {{url: string}} */
const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });

after(async () => {
  await browser.close();
  server.kill("SIGINT");
  assert.deepEqual(await once(server, "exit"), [0, null]);
  rmSync(cwd, { recursive: true });
});

/** @typedef {import("playwright-core").Page} Page */

/**
 * Uses a page, which must raise no error, ask for nothing from elsewhere, and fit a phone.
 * @param {string} address
 * @param {string} name of the screenshot
 * @param {(page: Page) => Promise<void>} use
 */
async function visit(address, name, use) {
  const page = await browser.newPage({ viewport: { width: 1240, height: 900 } });
  page.setDefaultTimeout(90_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address.split("#")[0]) || faults.push(request.url()));
  await page.goto(address);
  await use(page);
  assert.equal(await page.locator("#error:visible").count(), 0);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}-phone.png`), fullPage: true });
  assert.deepEqual(faults, []);
  await page.close();
}

/**
 * Presses a tab's Run, and gives each entry's best board.
 * @param {Page} page
 * @param {string} tab
 */
async function run(page, tab) {
  await Promise.all([page.waitForResponse(/api\/(orders|slips)/), page.click(`#${tab}-run`)]);
  await page.waitForSelector(`#${tab}-run:enabled`);
  const rows = await page.locator(`#${tab}-result tr:has(td)`).allInnerTexts();
  return Object.fromEntries(rows.map((row) => row.split("\t")));
}

/**
 * Presses a tab's Save, runs the commands that the page shows, and gives the file and the summary.
 * @param {Page} page
 * @param {string} tab
 */
async function saveAndSolve(page, tab, out = tab) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#${tab}-save`)]);
  const file = join(cwd, download.suggestedFilename());
  await download.saveAs(file);
  const commands = (await page.innerText(`#${tab}-command`)).split("\n").map((line) => line.replace(/^eii /, ""));
  const solve = commands.pop();
  commands.forEach((command) => eii(command));
  // These are the page's eight starts, so they must find what it found.
  const runs = [0, 1, 2, 3, 4, 5, 6, 7].map((unit) => eii(`${solve} --seed 1 --unit ${unit} --nodes 125k --out ${out}`));
  return { text: readFileSync(file, "utf8"), summary: runs.at(-1) };
}

test("the page follows a hunt while it runs", () =>
  visit(url, "watch", async (page) => {
    await page.waitForSelector("#waiting");
    const flags = ["solve", "--time", "forever", "--width", "300", "--threads", "1", "--seed", "1", "--json"];
    const hunt = spawn(EII, [...flags, "--finder", "Ada"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
    try {
      const first = await page.innerText("#headline dl");
      await page.waitForFunction((old) => document.querySelector("dl")?.innerText !== old, first);
      await page.waitForSelector("#forecast .forecast");
    } finally {
      hunt.kill("SIGINT");
    }
    const { best } = JSON.parse((await once(createInterface(hunt.stdout), "line"))[0]);
    await page.waitForSelector(`h1:text-is("${best.score}/480, all five clues")`);
    assert.equal(await page.getAttribute("#boards a", "href"), best.url);
  }));

test("the report stands alone, and a finder's name stays text", () => {
  eii("solve --width 100 --nodes 3M --threads 1 --seed 2 --out friend --finder", FINDER);
  const merged = eii("merge eii-run friend --out merged");
  writeFileSync(join(cwd, "merged/broken.eii"), "no boards here");
  eii("report merged --out report.html");
  return visit(pathToFileURL(join(cwd, "report.html")).href, "report", async (page) => {
    assert.equal(await page.innerText("h1"), `${merged.best.score}/480, all five clues`);
    assert.equal(await page.locator("#boards figure > svg").count(), 6);
    assert.equal(await page.locator(".chart:visible").count(), 3);
    assert.match(await page.innerText("#forecast"), new RegExp(`${merged.best.score + 1} in [^]*forecast from`));
    assert.ok((await page.innerText("#finders")).includes(FINDER));
    assert.match(await page.innerText("#problems"), /broken\.eii/);
  });
});

test("a backtracker can be stepped, played and solved", () =>
  visit(`${url}#step`, "step", async (page) => {
    const picture = () => page.evaluate(() => document.querySelector("canvas")?.toDataURL());
    await page.waitForSelector("#step-move:text-is('An empty board')");
    const empty = await picture();
    await page.click("#step-next");
    assert.match(await page.innerText("#step-move"), /^Piece \d+ goes on A1$/);
    assert.notEqual(await picture(), empty);
    await page.click("#step-back");
    assert.equal(await picture(), empty);
    await page.selectOption("#step-speed", "1000");
    await page.click("#step-play");
    await page.waitForSelector("#step-move:text-is('Solved')");
    assert.match(await page.innerText("#step-state"), /: 40\/40$/);
    await page.fill("#step-at", "30");
    assert.match(await page.innerText("#step-state"), /^Move 30 of/);
  }));

test("an order can be sketched, run beside the built-in ones, and saved", () =>
  visit(`${url}#order`, "order", async (page) => {
    await page.selectOption("#nodes", "1000000");
    await page.waitForSelector("#order-grid button");
    const untouched = await run(page, "order");
    assert.equal(untouched.yours, untouched.rows);
    for (const column of [1, 2, 3, 4, 5, 9]) {
      await page.hover(`#order-grid [title="A${column}"]`);
      await page.mouse.down();
      await page.hover(`#order-grid [title="P${column}"]`);
      await page.mouse.up();
    }
    await page.click("#order-undo");
    await page.press('#order-grid [title="P6"]', "Enter");
    assert.equal(await page.locator("#order-grid .shaded").count(), 81);
    const results = await run(page, "order");
    assert.deepEqual(Object.keys(results), ["yours", "rows", "comb", "Blackwood's", "spiral", "frame first"]);
    assert.notEqual(results.yours, results.rows);
    const { text, summary } = await saveAndSolve(page, "order");
    assert.match(text, /cells = \[\s*0, 16, 32,/);
    assert.ok(results.yours.includes(`, ${summary.best.placed} pieces`), results.yours);
  }));

test("slips can be placed, and buy score", () =>
  visit(`${url}#slips`, "slips", async (page) => {
    await page.selectOption("#nodes", "1000000");
    await page.waitForSelector("#slips-grid .marked");
    await page.click("#slips-clear");
    const bare = await run(page, "slips");
    assert.equal(bare.yours, bare.none);
    await page.click("#slips-preset");
    for (const depth of [186, 209]) await page.click(`#slips-grid :text-is("${depth}")`);
    const results = await run(page, "slips");
    assert.ok(parseInt(results.yours) > parseInt(results.none), JSON.stringify(results));
    const { text, summary } = await saveAndSolve(page, "slips");
    assert.match(text, /opens = \[186, 193, 202, 214,/);
    assert.equal(summary.best.score, parseInt(results.yours));

    await page.selectOption("#puzzle", "8");
    await page.waitForSelector("#slips-grid > :last-child[title=H8]");
    assert.equal((await saveAndSolve(page, "slips", "small")).summary.best.placed, 64);
    await page.selectOption("#puzzle", "starter_clue");
    await page.waitForSelector("#slips-grid [title=P16]");
    await run(page, "slips");
  }));

test("a page of another site is refused", async (context) => {
  const other = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  context.after(() => other.close());
  await once(other, "listening");
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${Object(other.address()).port}/`);
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  // The other site's own icon may be answered first; only the program sends a content policy.
  const answer = new Promise((resolve) =>
    session.on("Network.responseReceivedExtraInfo", (info) => {
      if ("content-security-policy" in info.headers) resolve(info);
    }),
  );
  await page.evaluate((to) => fetch(to, { method: "POST", body: "{}" }).catch(() => {}), `${url}api/orders`);
  assert.equal(Object(await answer).statusCode, 403);
  await page.close();
});
