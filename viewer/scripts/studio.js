// Bundles dist/covey-studio.html and dist/covey.mjs, with its types, around the engine in build-wasm/.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const read = (path) => readFileSync(at(path), "utf8");

/** A file that keeps its date need not be built into the command again. */
function writeIfChanged(path, text) {
  if (!existsSync(at(path)) || read(path) !== text) writeFileSync(at(path), text);
}

const engineCredits =
  "covey is under the MIT licence. It holds Emscripten and musl (MIT), LLVM's libc++ (Apache 2.0 with exceptions), " +
  "Highway (c) Google LLC (Apache 2.0), xxHash (c) Yann Collet (BSD 2-clause), UTF8-CPP (c) Nemanja Trifunovic (Boost), " +
  "and under the MIT licence {fmt} (c) " +
  "Victor Zverovich, toml++ (c) Mark Gillard, fast_float (c) its authors, JSON for Modern C++ (c) Niels Lohmann, " +
  "fast-png and iobuffer (c) Michaël Zasso, and fflate (c) Arjun Barrett.";
const pageCredits =
  "Also three.js (c) three.js authors, uPlot (c) Leon Sorokin, and CodeMirror and Lezer (c) Marijn Haverbeke and " +
  "others, each under the MIT licence.";

/** The modules that src/engine/built.d.ts declares. */
const built = {
  loader: { loader: "js", contents: read("build-wasm/engine.js") },
  wasm: { loader: "base64", contents: gzipSync(readFileSync(at("build-wasm/engine.wasm")), { level: 9 }) },
  tutorial: { loader: "text", contents: read("docs/tutorial.md") },
};

/** Gives the script, and then any style sheet. */
async function bundle(entry, format) {
  const supplier = {
    name: "built",
    setup(hooks) {
      hooks.onResolve({ filter: /^built:/ }, ({ path }) => ({ path: path.slice("built:".length), namespace: "built" }));
      hooks.onLoad({ filter: /./, namespace: "built" }, ({ path }) => built[path]);
    },
  };
  const options = { bundle: true, minify: true, target: "es2022", legalComments: "none", write: false, outdir: "." };
  const { outputFiles } = await build({ ...options, entryPoints: [at(entry)], format, plugins: [supplier] });
  return outputFiles.map(({ text }) => text);
}

mkdirSync(at("dist"), { recursive: true });
const [library] = await bundle("viewer/src/library/covey.ts", "esm");
writeIfChanged("dist/covey.mjs", `/*! ${engineCredits} */\n${library}`);
const declare = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--target", "es2022", "--module", "preserve"];
const sources = ["--rootDir", "src", "src/library/covey.ts", "--outDir", at("build-wasm/types")];
execFileSync("tsc", [...declare, ...sources], { cwd: at("viewer"), stdio: "inherit" });
writeIfChanged("dist/covey.d.mts", read("build-wasm/types/library/covey.d.ts"));

built.worker = { loader: "text", contents: (await bundle("viewer/src/engine/worker.ts", "iife"))[0] };
const [script, style] = await bundle("viewer/src/studio/main.ts", "iife");
const parts = { credits: `${engineCredits} ${pageCredits}`, style, script };
writeIfChanged(
  "dist/covey-studio.html",
  read("viewer/src/studio/page.html").replace(/\/\* (\w+) \*\//g, (_, name) => parts[name]),
);
