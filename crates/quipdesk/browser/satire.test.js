// Satire in headless Chromium, written by a mock chat server and so with no model.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { HEADLINE, PHONE, checkLayout, launch, press, serve, visit } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const ARCHIVED = "Baggage Is Offered A <i>Window</i> Seat";
const FIRST = ["Legroom now sold by the inch to taller passengers", "Baggage offered window seat"];
const LATER = "Report: airlines charge extra for landing";

let script = FIRST;
const chat = createServer((request, response) => {
  const content = script.map((line, at) => `${at + 1}. ${line}`).join("\n");
  const completion = { choices: [{ message: { content }, finish_reason: "stop" }] };
  request.resume().on("end", () => response.end(JSON.stringify(request.method === "GET" ? { data: [] } : completion)));
}).listen(0, "127.0.0.1");
await once(chat, "listening");

const folder = mkdtempSync(join(tmpdir(), "quipdesk-"));
/** @type {(name: string, text: string) => string} */
const saved = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
const items = ["https://news.test/1", "ftp://news.test/2"].map((url, at) => ({
  id: url, url, title: `${HEADLINE}, part ${at + 1}`,
  content_text: `Airlines raise baggage fees for the ${["second", "third"][at]} time as legroom shrinks.`,
}));
const options = [
  ...["--endpoint", `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (chat.address()).port}`],
  ...["--archive", saved("archive.txt", ARCHIVED), "--plain-judge", "--no-models"],
  ...["--feed", saved("wire.json", JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: "Wire", items }))],
];
const [desk, browser] = await Promise.all([serve(options), launch()]);

after(async () => {
  desk.stop();
  chat.close();
  rmSync(folder, { recursive: true });
  await browser.close();
});

/** @param {import("playwright-core").BrowserContextOptions} options */
async function withWordplay(options = {}) {
  script = FIRST;
  const page = await visit(browser, desk.url, options);
  await page.fill("#story", HEADLINE);
  await page.waitForSelector("#lines .card");
  return page;
}

/** @type {(page: Page, act: () => Promise<unknown>) => Promise<any>} The request that an act leads to, once it is shown. */
async function roundAfter(page, act) {
  const [response] = await Promise.all([page.waitForResponse("**/v1/satire"), act()]);
  await page.waitForSelector("progress", { state: "detached" });
  return response.request().postDataJSON();
}

test("satire is labelled, flagged and sourced, and stays labelled when it is kept", async () => {
  const page = await withWordplay();
  await roundAfter(page, () => page.keyboard.press("Control+Enter"));
  assert.deepEqual(await page.locator("#lines .label").allTextContents(), ["Satire", "Satire"]);
  assert.deepEqual((await page.locator("#lines cite").allTextContents()).sort(), ["baggage", "legroom"]);
  assert.match(await page.innerText("#lines .flag"), /archive: “Baggage Is Offered/);
  assert.equal(await page.locator("#passages li").count(), 2);
  assert.equal(await page.getAttribute("#passages a >> visible=true", "href", { strict: true }), items[0].url);

  for (const key of ["Escape", "e"]) await page.keyboard.press(key);
  await page.fill("#lines input", "Knees Sold Separately");
  for (const key of ["Enter", "s"]) await page.keyboard.press(key);
  await page.waitForSelector("#lines [aria-pressed=true]");
  await page.getByRole("link", { name: "Starred" }).click();
  assert.equal(await page.textContent("#star-list .label"), "Satire");
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  assert.ok(readFileSync(await file.path(), "utf8").includes("Knees Sold Separately,satire,"));
});

test("more adds a new seed's lines, which outlast a look at wordplay but not the story", async () => {
  const page = await withWordplay();
  assert.equal((await roundAfter(page, () => press(page, "Satire"))).seed, 0);
  script = [FIRST[0], LATER];
  assert.equal((await roundAfter(page, () => press(page, "More lines"))).seed, 1);
  await press(page, "Wordplay");
  await page.waitForSelector("#lines .label", { state: "detached" });
  await press(page, "Satire");
  assert.equal(await page.locator("#lines .label").count(), 3);
  await page.fill("#story", "Bakers raise the price of bread");
  await page.waitForSelector("#wordplay[aria-pressed=true]");
});

test("the writer steers satire by word, by opening and by length", async () => {
  const page = await withWordplay();
  await roundAfter(page, () => press(page, "Satire"));
  script = [...FIRST, LATER];
  assert.deepEqual((await roundAfter(page, () => page.click("#headline :text('Airlines')"))).about, ["Airlines"]);
  assert.equal((await roundAfter(page, () => page.fill("#opening", "Report:"))).start, "Report:");
  assert.equal((await roundAfter(page, () => page.fill("#limit", "50"))).max_chars, 50);
  assert.deepEqual((await page.locator("#lines .line").allTextContents()).map((line) => line.toLowerCase()), [LATER.toLowerCase()]);
});

test("a download is shown, and a failed one is explained in Portuguese and tried again", async () => {
  const page = await withWordplay(PHONE);
  await page.route("**/desk/download", (route) => route.fulfill({ json: { model: "a/writer", done: 2e8, total: 7e8 } }));
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => page.route("**/v1/satire", hold, { times: 1 }));
  await press(page, "Sátira");
  await page.waitForSelector("#meter :text('a/writer')");
  assert.equal(await page.getAttribute("progress", "value"), "200000000");
  await checkLayout(page);
  await (await held).fulfill({ status: 503, json: { error: "the connection closed", code: "not_loaded" } });
  assert.match(await page.innerText("#stage .notice"), /^Não foi possível carregar um modelo \(the connection closed\)/);
  assert.equal((await roundAfter(page, () => press(page, "Tentar de novo"))).seed, 0);
  assert.equal(await page.textContent("#lines .label"), "Sátira");
  await checkLayout(page);
});
