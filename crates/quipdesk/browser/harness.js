// Starts quipdesk and Chromium. QUIPDESK and CHROMIUM name other programs than the usual ones, and
// QUIPDESK_ASSETS a folder to take the page's files from, which saves a build after each change.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const QUIPDESK = process.env.QUIPDESK ?? join(import.meta.dirname, "../../../target/release/quipdesk");
export const HEADLINE = "Airlines raise baggage fees again as legroom shrinks";
/** @type {import("playwright-core").BrowserContextOptions} */
export const PHONE = { locale: "pt-PT", colorScheme: "dark", viewport: { width: 360, height: 740 } };

/** @type {(page: import("playwright-core").Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name }).first().click();

/**
 * @param {string[]} options
 * @param {string} token
 */
export async function serve(options = [], token = "") {
  const home = mkdtempSync(join(tmpdir(), "quipdesk-"));
  const env = { ...process.env, QUIPDESK_HOME: home, QUIPDESK_TOKEN: token };
  const server = spawn(QUIPDESK, ["serve", "--port", "0", ...options], { env, stdio: ["ignore", "pipe", "inherit"] });
  const [greeting] = await once(server.stdout, "data");
  const stop = () => {
    server.kill();
    rmSync(home, { recursive: true });
  };
  return { url: String(greeting).replace(/.* /, "").trim(), home, env, stop };
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"] });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage({ locale: "en-GB", ...options });
  page.setDefaultTimeout(10_000);
  const assets = process.env.QUIPDESK_ASSETS;
  if (assets) {
    await page.route(/\/(\w+\.(js|css))?$/, (route) =>
      route.fulfill({ path: join(assets, new URL(route.request().url()).pathname.slice(1) || "index.html") }));
  }
  await page.goto(url);
  return page;
}

/**
 * Checks that a page fits its window and breaks none of axe's accessibility rules.
 * @param {import("playwright-core").Page} page
 */
export async function checkLayout(page) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate("axe.run().then(({ violations }) => violations.map(({ id }) => id))"), []);
}
