// The main flows, in headless Chromium. No test depends on which line the models choose.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { HEADLINE, PHONE, QUIPDESK, checkLayout, launch, press, serve, visit } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const headlines = ["Bakers raise the price of bread", "Farmers welcome the rain"];
const site = createServer((_, response) => {
  const items = headlines.map((title, at) => `<item><title>${title}</title><link>https://news.test/${at}</link></item>`);
  response.end(`<rss version="2.0"><channel><title>News</title>${items.join("")}</channel></rss>`);
}).listen(0, "127.0.0.1");
await once(site, "listening");
const siteHost = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}`;
const [desk, browser] = await Promise.all([serve(["--allow-fetch", siteHost]), launch()]);

after(async () => {
  desk.stop();
  site.close();
  await browser.close();
});

/** @type {(page: Page, act: () => Promise<unknown>) => Promise<any>} The request that an act leads to. */
async function requestAfter(page, act) {
  const [response] = await Promise.all([page.waitForResponse("**/wordplay"), act()]);
  return response.request().postDataJSON();
}

/** @param {import("playwright-core").BrowserContextOptions} options */
async function withLines(options = {}) {
  const page = await visit(browser, desk.url, options);
  await page.fill("#story", HEADLINE);
  await page.waitForSelector("#lines .card");
  return page;
}

test("a line is edited, copied, starred and exported from the keyboard, and stays text", async () => {
  const [page, line] = [await withLines({ permissions: ["clipboard-read", "clipboard-write"] }), "<b>Fee</b> for all"];
  for (const key of ["Escape", "ArrowDown", "e"]) await page.keyboard.press(key);
  await page.fill("#lines input", line);
  for (const key of ["Enter", "c", "s"]) await page.keyboard.press(key);
  await page.waitForSelector("#lines [aria-pressed=true]");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), line);
  await page.getByRole("link", { name: "Starred" }).click();
  assert.equal(await page.textContent("#star-list .line"), line);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  assert.ok(readFileSync(await file.path(), "utf8").includes(line));
});

test("the writer steers by word, by example and by length", async () => {
  const page = await withLines();
  assert.deepEqual((await requestAfter(page, () => page.click("#headline :text('legroom')"))).about, ["legroom"]);
  await page.waitForSelector("#headline [aria-pressed=true]");
  assert.equal((await requestAfter(page, () => press(page, "More like this"))).used_sources.length, 1);
  assert.equal((await requestAfter(page, () => page.fill("#limit", "18"))).max_chars, 18);
});

test("an own expression is bent, and its swapped word has alternatives", async () => {
  const page = await withLines();
  await page.getByRole("link", { name: "Expressions" }).click();
  await page.fill("#expression", "Money doesn't grow on bushes");
  await press(page, "Add");
  await press(page, "Bend it to the story");
  await page.waitForSelector("#lines cite:text('bushes')");
  await page.click("#lines .line button");
  const alternative = await page.textContent(".alternatives button");
  await page.click(".alternatives button");
  assert.equal(await page.textContent("#lines .line"), alternative);
});

test("an override holds for one story only", async () => {
  const page = await visit(browser, desk.url);
  await page.fill("#story", "Dozens killed in bus crash");
  await press(page, "Write for this story anyway");
  await page.waitForSelector("#lines .card");
  await page.fill("#story", "Hundreds killed in earthquake");
  assert.match(await page.innerText("#notices :text('Withheld')"), /killed|earthquake/);
  assert.equal(await page.locator("#lines .card").count(), 0);
});

test("a common error is given in the page's language", async () => {
  const page = await visit(browser, desk.url, PHONE);
  await page.fill("#story", "Die Regierung erhöht die Steuern");
  assert.match(await page.innerText("#notices .notice"), /não parece estar em português/);
  await page.fill("#story", "Bancos sobem as comissões");
  await press(page, "Sátira");
  assert.match(await page.innerText("#stage .notice"), /precisa de um servidor de chat/);
});

test("a story is picked from a feed", async () => {
  const page = await visit(browser, desk.url);
  await page.fill("#story", `http://${siteHost}/feed`);
  await page.keyboard.press("Enter");
  assert.equal((await requestAfter(page, () => press(page, headlines[1]))).text, headlines[1]);
});

test("the bot's line is edited, approved and then rejected", async () => {
  const config = join(desk.home, "bot.toml");
  writeFileSync(config, `feeds = [{ url = "http://${siteHost}/feed" }]
    accounts = [{ service = "mastodon", server = "http://${siteHost}", token_env = "TOKEN" }]
    post = { min_score = 0 }`);
  const pass = () => promisify(execFile)(QUIPDESK, ["bot", "--once", "-c", config], { env: { ...desk.env, TOKEN: "t" } });
  await pass();
  headlines.push(HEADLINE);
  await pass();
  const page = await visit(browser, `${desk.url}#outbox`);
  await press(page, "Edit");
  await page.fill("#post-list input", "Scot fee");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#post-list :text('Scot fee')");
  await press(page, "Approve");
  await page.waitForSelector("#post-list b:text('Approved')");
  await press(page, "Reject");
  assert.equal(await page.textContent("#post-list .empty"), "Nothing here yet.");
});

test("a desk with a token asks for it", async (context) => {
  const token = "a-token-for-these-tests";
  const locked = await serve([], token);
  context.after(locked.stop);
  const page = await visit(browser, locked.url);
  await page.fill("#token", token);
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  await page.fill("#story", HEADLINE);
  assert.ok(await page.textContent("#lines .line"));
});

test("it is accessible and fits, light in English and dark on a Portuguese phone", async () => {
  for (const [options, tab] of /** @type {const} */ ([[{}, "Desk"], [PHONE, "Mesa"]])) {
    const page = await withLines(options);
    assert.equal(await page.textContent("nav [aria-current=true]"), tab);
    await checkLayout(page);
  }
});
