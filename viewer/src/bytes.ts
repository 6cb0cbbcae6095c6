export type Bytes = Uint8Array<ArrayBuffer>;

/** Takes both alphabets: the usual one, and that for addresses. */
export function fromBase64(text: string): Bytes {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** In the alphabet for addresses, without padding. */
export function toBase64(bytes: Uint8Array): string {
  const piece = 8192;
  let characters = "";
  for (let at = 0; at < bytes.length; at += piece) characters += String.fromCharCode(...bytes.subarray(at, at + piece));
  return btoa(characters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function pack(content: BlobPart, format: CompressionFormat): Promise<Bytes> {
  const packed = new Blob([content]).stream().pipeThrough(new CompressionStream(format));
  return new Uint8Array(await new Response(packed).arrayBuffer());
}

/** Throws a `RangeError` as soon as there are more than `limit` bytes, and a `TypeError` for damaged ones. */
export async function unpack(packed: BlobPart, format: CompressionFormat, limit = Infinity): Promise<Bytes> {
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream(format)).getReader();
  const parts: Uint8Array[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if ((size += part.value.length) > limit) throw new RangeError(`is larger than the limit of ${limit / 2 ** 20} MiB`);
    parts.push(part.value);
  }
  const bytes = new Uint8Array(size);
  parts.reduce((start, part) => (bytes.set(part, start), start + part.length), 0);
  return bytes;
}
