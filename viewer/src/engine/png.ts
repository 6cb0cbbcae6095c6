// A map in PNG for the engine, which has no libpng in WebAssembly. It must give the numbers that src/host/png.cc gives.
import { decode, type DecodedPng } from "fast-png";
import { Unzlib } from "fflate";

interface Picture {
  width: number;
  height: number;
  /** From 0 to 255, or in a picture of 16 bits to 65,535. Empty if the shape is not the wanted one. */
  rgba: Uint16Array;
}

/** Of each pass, its first pixel and its steps. */
const adam7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** The samples of one pixel. Those of fewer than 8 bits share bytes, and each row begins with a new byte. */
function samplesAt({ data, width, depth, channels }: DecodedPng, x: number, y: number): number[] {
  if (depth >= 8) return [...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels)];
  const byte = data[y * Math.ceil((width * depth) / 8) + ((x * depth) >> 3)];
  return [(byte >> (8 - depth - ((x * depth) & 7))) & (2 ** depth - 1)];
}

function colourOf(samples: number[], { depth, transparency }: DecodedPng, palette?: number[][]): number[] {
  if (palette) {
    const [red, green, blue, opacity = 1] = palette[samples[0]] ?? [0, 0, 0];
    return [red, green, blue, opacity];
  }
  const isKeyed = transparency !== undefined && samples.every((sample, index) => sample === transparency[index]);
  const opacity = samples.length % 2 === 0 ? samples.at(-1)! : Number(!isKeyed);
  const grey = depth < 8 ? (samples[0] * 255) / (2 ** depth - 1) : samples[0];
  return samples.length < 3 ? [grey, grey, grey, opacity] : [...samples.slice(0, 3), opacity];
}

/** The decoder makes zeros of pixels that are missing from the last row. */
function holdsLastRow(
  bytes: Uint8Array,
  { width, height, depth, channels }: DecodedPng,
  isInterlaced: boolean,
): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  let size = 0;
  const inflater = new Unzlib(({ length }) => (size += length));
  for (let at = 8; at + 12 <= bytes.length; at += 12 + view.getUint32(at)) {
    const kind = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (kind === "IDAT") inflater.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  // Each row begins with its filter's number. An interlaced picture has rows in seven passes.
  const passes = isInterlaced ? adam7 : [[0, 0, 1, 1]];
  const bytesOf = ([x, y, across, down]: number[]): number => {
    const [columns, rows] = [Math.ceil((width - x) / across), Math.ceil((height - y) / down)];
    return columns > 0 ? rows * (1 + Math.ceil((columns * channels * depth) / 8)) : 0;
  };
  return size >= passes.reduce((sum, pass) => sum + bytesOf(pass), 0);
}

/** Gives the cause if the picture is refused. */
export function decodePng(bytes: Uint8Array, columns: number, rows: number): Picture | string {
  try {
    // The header has a fixed place, so a picture of another size need not be unpacked.
    const header = new DataView(bytes.buffer, bytes.byteOffset + 16, 13);
    const [width, height] = [header.getUint32(0), header.getUint32(4)];
    const [depth, isIndexed, isInterlaced] = [header.getUint8(8), header.getUint8(9) === 3, header.getUint8(12) !== 0];
    if (width !== columns || height !== rows) return { width, height, rgba: new Uint16Array() };
    if (isInterlaced && depth < 8)
      return "a browser's covey cannot read an interlaced PNG of fewer than 8 bits. Save it without interlacing.";
    const png = decode(bytes, { checkCrc: true });
    if (!holdsLastRow(bytes, png, isInterlaced)) throw new Error("it is cut short");
    const rgba = new Uint16Array(4 * width * height);
    for (let pixel = 0; pixel < width * height; pixel++) {
      const samples = samplesAt(png, pixel % width, Math.floor(pixel / width));
      rgba.set(colourOf(samples, png, isIndexed ? png.palette : undefined), 4 * pixel);
    }
    return { width, height, rgba };
  } catch (error) {
    return `this PNG is damaged: ${(error as Error).message}`;
  }
}
