// A rater's visit, in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { HEADLINE, QUIPDESK, checkLayout, launch, serve, visit } from "./harness.js";

const [desk, browser] = await Promise.all([serve([], "a-token-that-no-rater-has"), launch()]);
const LINES = ["<b>fee</b> for all", "up in the fare", "excess baggage"];
const rows = LINES.map((line, at) => `${HEADLINE},secret-${at},${line}`);
writeFileSync(join(desk.home, "lines.csv"), ["story,system,line", ...rows].join("\n"));

after(async () => {
  desk.stop();
  await browser.close();
});

/** @param {string[]} args */
const survey = (...args) => String(execFileSync(QUIPDESK, ["survey", ...args], { env: desk.env, cwd: desk.home }));

/** @type {(name: string, form: string) => string} A new survey's link for one rater. */
function linkTo(name, form) {
  survey("create", name, "lines.csv", "--form", form);
  return survey("links", name, "ana", "--url", desk.url).split("\t")[1];
}

/** @type {(page: import("playwright-core").Page, done: number) => Promise<unknown>} */
const hasRated = (page, done) => page.waitForSelector(`#count:has-text("Rated: ${done}")`);

test("a rater works from the keyboard, stops, resumes and corrects an answer", async () => {
  const page = await visit(browser, linkTo("keys", "judging"));
  const seen = [];
  for (const done of [0, 1, 2]) {
    await hasRated(page, done);
    const line = await page.textContent("#shown p");
    await page.reload();
    assert.equal(await page.textContent("#shown p"), line);
    assert.ok(!(await page.content()).includes("secret"));
    seen.push(line);
    // An unfinished answer is not sent.
    for (const key of ["1", "Enter", "3", "2", "1", "Enter"]) await page.keyboard.press(key);
  }
  await page.getByText("Thank you").waitFor();
  assert.deepEqual(seen.toSorted(), LINES.toSorted());

  await page.getByRole("button", { name: "Change my last answer" }).click();
  await page.getByLabel("Unrelated").check();
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByText("Thank you").waitFor();
  const ratings = survey("export", "keys", "--ratings");
  assert.deepEqual(seen.map((line) => ratings.split(`${line},`)[1].slice(0, 7)), ["1,3,2,1", "1,3,2,1", "1,1,2,1"]);
});

test("answers stay on the screen while the server is away, and a bad link says so", async () => {
  const page = await visit(browser, linkTo("away", "pairwise"));
  await page.getByLabel("The second").check();
  await page.route("**/turn", (route) => route.abort(), { times: 1 });
  await page.click("#next");
  await page.getByText("did not answer").waitFor();
  await page.click("#next");
  await hasRated(page, 1);
  await page.goto(`${desk.url}rate#wrong`);
  await page.getByText("opens no survey").waitFor();
});

test("the page and the report are accessible in each language, theme and width", async () => {
  const link = linkTo("looks", "teco-adaptation");
  const phone = { locale: "pt-PT", colorScheme: /** @type {const} */ ("dark"), viewport: { width: 360, height: 740 } };
  survey("report", "keys", "--html", "report.html");
  for (const [options, question] of /** @type {const} */ ([[{}, "Is it funny?"], [phone, "Tem graça?"]])) {
    const page = await visit(browser, link, options);
    await page.getByRole("group", { name: question }).waitFor();
    await checkLayout(page);
    await page.goto(`file://${join(desk.home, "report.html")}`);
    await checkLayout(page);
  }
});
