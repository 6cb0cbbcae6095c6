// Finds and starts the programs that the tests and scripts drive.
import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const covey = process.env.COVEY_BINARY ?? fileURLToPath(new URL("../../build/covey", import.meta.url));

/** A file that `make studio` leaves. */
export const built = (name) => fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));

export const findProgram = (...names) =>
  names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome"),
  args: ["--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-accelerated-2d-canvas"],
};

/** Runs covey to its end, and gives what it printed. */
export function run(...words) {
  return execFileSync(covey, words.map(String), { encoding: "utf8", stdio: "pipe" });
}

/** Starts `covey view`. `command` does what the page would, and `header` gives the header of the present frame. */
export async function serve(...words) {
  const server = spawn(covey, ["view", ...words.map(String), "--no-browser"]);
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  const address = await new Promise((resolve, reject) => {
    createInterface(server.stdout).once("line", resolve);
    server.once("error", reject).once("close", () => reject(new Error(complaints)));
  });
  const [base, token] = address.split("#token=");
  const get = (path) => fetch(`${base}api/${path}`);
  return {
    address,
    pid: server.pid,
    get,
    stop: () => server.kill(),
    stopped: new Promise((resolve) => server.once("close", resolve)),
    async command(command) {
      const options = { method: "POST", headers: { "X-Covey-Token": token }, body: JSON.stringify(command) };
      return (await fetch(`${base}api/command`, options)).json();
    },
    header: async (query = "") => headerOf(await (await get(`frame${query}`)).arrayBuffer()),
  };
}

/** As `serve` gives, for the studio that is open in a Playwright page. */
export function workerOf(page) {
  const ask = async (path, body) => {
    const bytes = await page.evaluate(
      async ([path, body]) => (await (await globalThis.coveyProgram(path, body)).bytes()).toBase64(),
      [path, body],
    );
    return new Response(Buffer.from(bytes, "base64"));
  };
  return {
    get: (path) => ask(path),
    command: async (command) => (await ask("command", JSON.stringify(command))).json(),
    header: async (query = "") => headerOf(await (await ask(`frame${query}`)).arrayBuffer()),
  };
}

export function headerOf(frame) {
  const bytes = Buffer.from(frame);
  return JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32LE(0)).toString());
}
