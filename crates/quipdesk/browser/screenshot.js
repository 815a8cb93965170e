// Takes the picture in docs/desk.png.

import { join } from "node:path";
import { launch, serve, visit } from "./harness.js";

const [desk, browser] = await Promise.all([serve(), launch()]);
try {
  const page = await visit(browser, desk.url, { viewport: { width: 1200, height: 760 } });
  await page.fill("#story", "Cheese sales hit record high");
  await page.getByRole("button", { name: "Star" }).first().click();
  await page.getByRole("button", { name: "Star", pressed: true }).waitFor();
  await page.screenshot({ path: join(import.meta.dirname, "../../../docs/desk.png") });
} finally {
  desk.stop();
  await browser.close();
}
