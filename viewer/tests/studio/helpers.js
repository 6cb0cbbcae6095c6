import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { deflateSync } from "node:zlib";
import { run } from "../../scripts/programs.js";
import { button, openTab, studioAddress } from "../fixtures.js";

export const field = (page) => page.getByLabel("Scenario text");
export const legend = (page) => page.getByLabel("Legend");
export const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const nativeHash = (...words) => JSON.parse(run(...words, "--json")).state_hash;

/** The hash that the page shows once it stands at this step. */
export async function shownHash(page, step) {
  const line = (await openTab(page, "Model")).locator(".state-hash");
  await expect(line).toHaveText(new RegExp(`^[0-9a-f]{16} at step ${step}$`));
  return line.locator("code").textContent();
}

export async function runTo(page, step) {
  await openTab(page, "Model");
  await page.getByLabel("Step to run to").fill(String(step));
  await button(page, "Run to step").click();
  return shownHash(page, step);
}

export async function apply(page, text) {
  await openTab(page, "Text");
  await field(page).fill(text);
  await button(page, "Apply").click();
}

/** Drops files on the page, as from a file manager. */
export async function drop(page, ...paths) {
  const files = paths.map((path) => [basename(path), readFileSync(path).toString("base64")]);
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new globalThis.DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new globalThis.File([Uint8Array.fromBase64(bytes)], name));
    return transfer;
  }, files);
  await page.locator(".stage").dispatchEvent("drop", { dataTransfer });
}

/** A link as docs/studio.md describes it. */
export const linkTo = (model) => `${studioAddress}#model=${deflateSync(JSON.stringify(model)).toString("base64url")}`;
