// What scripts/studio.js supplies when it bundles the studio and the library.

/** Emscripten's loader. */
declare module "built:loader" {
  export default function (settings: object): Promise<unknown>;
}

/** The WebAssembly, as base 64 of gzip. */
declare module "built:wasm" {
  const packed: string;
  export default packed;
}

/** The bundle of worker.ts. */
declare module "built:worker" {
  const script: string;
  export default script;
}

/** docs/tutorial.md. */
declare module "built:tutorial" {
  const markdown: string;
  export default markdown;
}
