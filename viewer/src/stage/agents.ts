import { Batch, packStyle, type ShaderInputs } from "./batch";
import type { MatchedFrame } from "./matched-frame";

// An item is: position, size; heading as three bytes, colour, packed style, opacity of a body at rest.
const vertex = `
out vec2 local;
flat out vec4 tint;
// The radius in pixels; the share of its length that a dart keeps, or 0 at rest; the glow's radius; the shade of
// a dart, whose sign picks the lower half.
flat out vec4 form;

void main() {
  int item = gl_VertexID / 3;
  vec4 body = itemPart(item, 0), look = itemPart(item, 1);
  vec4 clip = toClip(body.xyz);
  vec3 heading = (unpackBytes(look.x) - 128.0) / 127.0;
  bool moving = dot(heading, heading) > 0.25;
  vec3 style = unpackStyle(look.z);
  float radius = radiusOf(body.w, style, moving, clip);
  vec2 seen = (viewMatrix * vec4(heading, 0.0)).xy;
  vec2 ahead = length(seen) > 0.01 ? normalize(seen) : vec2(1.0, 0.0);
  // The corners of a triangle round the shape, with a pixel to spare for its soft edge.
  int corner = gl_VertexID % 3;
  local = corner == 0 ? vec2(2.0, 0.0) : vec2(-1.0, corner == 1 ? 1.7321 : -1.7321);
  local *= max(style.z, 1.15) + 1.0 / radius;
  gl_Position = nudge(clip, radius * (local.x * ahead + local.y * vec2(-ahead.y, ahead.x)));
  tint = vec4(unpackBytes(look.y) / 255.0, clarity(clip) * (moving ? 1.0 : body.w > 0.0 ? look.w : restingOpacity));
  float shade = moving && radius > shadedRadius ? (ahead.x < 0.0 ? -dartShade : dartShade) : 0.0;
  form = vec4(radius, moving ? max(length(seen), shortestDart) : 0.0, style.z, shade);
}`;

const fragment = `
uniform float glow;
in vec2 local;
flat in vec4 tint;
flat in vec4 form;

// The outward normals of a dart's leading and trailing edges.
const vec2 leading = normalize(vec2(dartWing, dartNose - dartTail));
const vec2 trailing = normalize(vec2(-dartWing, dartTail - dartNotch));

// The distance from a dart's outline; negative inside.
float dart(vec2 at) {
  at.y = abs(at.y);
  return max(dot(at - vec2(dartNose, 0.0), leading), dot(at - vec2(dartNotch, 0.0), trailing));
}

void main() {
  bool moving = form.y > 0.0;
  float outside = moving ? dart(vec2(local.x / form.y, local.y)) : length(local) - 1.0;
  float body = clamp(0.5 - outside * form.x, 0.0, 1.0);
  float fade = form.z > 0.0 ? max(0.0, 1.0 - length(local) / form.z) : 0.0;
  float halo = glow * fade * fade;
  float shade = 1.0 - abs(form.w) * clamp(0.5 - local.y * form.x * sign(form.w), 0.0, 1.0);
  result = vec4(tint.rgb * mix(1.0, shade, body), max(body, halo) * tint.a);
}`;

/** Draws an agent that moves as a dart, and one at rest as a disc. */
export class Agents {
  private readonly batch: Batch;

  constructor(inputs: ShaderInputs) {
    this.batch = new Batch(3, { vertex, fragment }, inputs);
    this.batch.mesh.renderOrder = 2;
  }

  get mesh(): Batch["mesh"] {
    return this.batch.mesh;
  }

  update(current: MatchedFrame, colours: Float32Array, lag: number): void {
    const { count, dimensions, positions, headings, sizes, hasSizes } = current.frame;
    this.batch.fill(count, (data) => {
      // The agents at rest come first, so that those that move are drawn over them.
      let [nextResting, nextMoving] = [0, current.resting];
      for (const { start, end, style } of current.layers()) {
        const packedStyle = packStyle(style);
        for (let index = start; index < end; index++) {
          const out = 8 * (current.isResting(index) ? nextResting++ : nextMoving++);
          const at = index * dimensions;
          data[out + 2] = 0;
          for (let axis = 0; axis < dimensions; axis++) {
            data[out + axis] = positions[at + axis] - (current.matched ? lag * current.moves[at + axis] : 0);
          }
          data[out + 3] = hasSizes ? sizes[index] : 0;
          const up = dimensions === 3 ? headings[at + 2] : 0;
          data[out + 4] = ((headings[at] + 128) << 16) | ((headings[at + 1] + 128) << 8) | (up + 128);
          data[out + 5] = colours[index];
          data[out + 6] = packedStyle;
          data[out + 7] = style.restingBodyOpacity;
        }
      }
      return count;
    });
  }
}
