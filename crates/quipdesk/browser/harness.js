// Starts quipdesk and Chromium. QUIPDESK and CHROMIUM name other programs than the usual ones, and
// QUIPDESK_ASSETS a folder to take the page's files from, which saves a build after each change.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

export const QUIPDESK = process.env.QUIPDESK ?? join(import.meta.dirname, "../../../target/release/quipdesk");
export const HEADLINE = "Airlines raise baggage fees again as legroom shrinks";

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
