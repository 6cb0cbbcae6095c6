import { Vector3 } from "three";
import type { Theme, World } from "../protocol";
import { Batch, type ShaderInputs } from "./batch";
import type { MatchedFrame } from "./matched-frame";

// An item is a link, or the piece of one between wrapped edges: its start, colour; its end, and 1 if it has a head.
// Six vertices make the line, and three the head.
const vertex = `
uniform float opacity;
out float across;
out vec4 tint;

void main() {
  int item = gl_VertexID / 9, corner = gl_VertexID % 9;
  vec4 start = itemPart(item, 0), end = itemPart(item, 1);
  vec4 from = toClip(start.xyz), to = toClip(end.xyz);
  vec2 way = 0.5 * (to.xy / to.w - from.xy / from.w) * viewport;
  vec2 ahead = normalize(way + 1e-9), aside = vec2(-ahead.y, ahead.x);
  vec4 clip;
  if (corner < 6) {
    clip = corner == 1 || corner == 2 || corner == 4 ? to : from;
    across = (corner == 2 || corner == 4 || corner == 5 ? 1.0 : -1.0) * (linkWidth + 1.0) / 2.0;
    gl_Position = nudge(clip, across * aside);
  } else {
    clip = mix(from, to, linkHeadPlace);
    across = 0.0;
    vec2 at = corner == 6 ? vec2(0.5, 0.0) : vec2(-0.5, corner == 7 ? linkBarb : -linkBarb);
    float head = end.w * min(linkHead, length(way) / 3.0);
    gl_Position = nudge(clip, (head > 1.0 ? head : 0.0) * (at.x * ahead + at.y * aside));
  }
  if (min(from.w, to.w) <= 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  tint = vec4(unpackBytes(start.w) / 255.0, opacity * clarity(clip));
}`;

const fragment = `
in float across;
in vec4 tint;

void main() { result = vec4(tint.rgb, tint.a * clamp((linkWidth + 1.0) / 2.0 - abs(across), 0.0, 1.0)); }`;

/**
 * Writes a link from `data[out]` on, cut where it leaves the world over a wrapped edge to go on from the opposite one.
 * Returns where the next would start. `period` is 0 along an axis that does not wrap, and `from` is used up.
 */
function writePieces(data: Float32Array, out: number, from: number[], to: number[], period: number[]): number {
  for (let cut = 0; cut < 3; cut++) {
    let crossed = -1;
    let share = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const rest = shortest(to[axis] - from[axis], period[axis]);
      if (rest === to[axis] - from[axis]) continue;
      const untilEdge = rest === 0 ? 0 : ((rest > 0 ? period[axis] : 0) - from[axis]) / rest;
      if (untilEdge < share) [share, crossed] = [untilEdge, axis];
    }
    if (crossed < 0) break;
    const upward = from[crossed] > to[crossed];
    for (let axis = 0; axis < 3; axis++) {
      data[out + axis] = from[axis];
      data[out + 4 + axis] = from[axis] += share * shortest(to[axis] - from[axis], period[axis]);
    }
    from[crossed] = upward ? 0 : period[crossed];
    out += 8;
  }
  for (let axis = 0; axis < 3; axis++) {
    data[out + axis] = from[axis];
    data[out + 4 + axis] = to[axis];
  }
  return out + 8;
}

function shortest(offset: number, period: number): number {
  return Math.abs(offset) > period / 2 ? offset - Math.sign(offset) * period : offset;
}

function lengthAt(data: Float32Array, at: number): number {
  return Math.hypot(data[at + 4] - data[at], data[at + 5] - data[at + 1], data[at + 6] - data[at + 2]);
}

/** Draws links as thin lines under the agents. A directed one has a head on its longest piece. */
export class Links {
  private readonly batch: Batch;
  private readonly opacity = { value: 1 };
  /** What the batch holds, which a moving camera does not change. */
  private filled: unknown[] = [];

  constructor(inputs: ShaderInputs) {
    const uniforms = { ...inputs.uniforms, opacity: this.opacity };
    this.batch = new Batch(9, { vertex, fragment }, { ...inputs, uniforms });
  }

  get mesh(): Batch["mesh"] {
    return this.batch.mesh;
  }

  /** `scale` is the pixels to one unit of the world. */
  update(current: MatchedFrame, world: World, theme: Theme, lag: number, scale: number): void {
    const { linkWidth, linkOpacity, linkCover, faintestLink } = world.marks;
    const cover = Math.max(((current.frame.links?.density ?? 0) * linkWidth) / scale, linkCover);
    this.opacity.value = Math.max(linkOpacity * Math.sqrt(linkCover / cover), faintestLink);
    const wanted = [current, theme, current.matched ? lag : 0];
    if (wanted.some((part, index) => part !== this.filled[index])) this.fill(current, world, theme, lag);
    this.filled = wanted;
  }

  private fill(current: MatchedFrame, { geometry, links, dimensions }: World, theme: Theme, lag: number): void {
    const { linkEnds, links: layer } = current.frame;
    const period = geometry.edgesByAxis.map((edges, axis) =>
      geometry.bounded && edges === "wrap" && axis < dimensions ? geometry.size[axis] : 0,
    );
    const mostPieces = 1 + period.filter(Boolean).length;
    const [point, from, to] = [new Vector3(), [0, 0, 0], [0, 0, 0]];
    this.batch.fill((mostPieces * linkEnds.length) / 2, (data) => {
      let [out, end] = [0, 0];
      layer?.drawn.forEach((drawn, kind) => {
        const colour = parseInt(links[kind].color[theme].slice(1), 16);
        for (let link = 0; link < drawn; link++) {
          current.position(linkEnds[end++], lag, point).toArray(from);
          current.position(linkEnds[end++], lag, point).toArray(to);
          let longest = out;
          for (const next = writePieces(data, out, from, to, period); out < next; out += 8) {
            data[out + 3] = colour;
            data[out + 7] = 0;
            if (out > longest && lengthAt(data, out) > lengthAt(data, longest)) longest = out;
          }
          if (links[kind].directed) data[longest + 7] = 1;
        }
      });
      return out / 8;
    });
  }
}
