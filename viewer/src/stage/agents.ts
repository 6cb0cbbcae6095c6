import { shapeOf, shapes } from "../protocol";
import { Batch, packStyle, type ShaderInputs } from "./batch";
import type { MatchedFrame } from "./matched-frame";

// An item is: position, size; heading as three bytes, colour, packed style, and the opacity of a body at
// rest. One that has a look, or stands on cells or among links, is *bold*: it does not fade, and has -1 minus its
// shape for that last.
const vertex = `
out vec2 local;
flat out vec4 tint;
// The radius in pixels; the share of its length that a dart keeps, or 0 at rest; the glow's radius; the shade of
// a dart, whose sign picks the lower half.
flat out vec4 form;
flat out int isSquare;
// In pixels.
flat out float rim;

void main() {
  int item = gl_VertexID / 3;
  vec4 body = itemPart(item, 0), look = itemPart(item, 1);
  vec4 clip = toClip(body.xyz);
  vec3 heading = (unpackBytes(look.x) - 128.0) / 127.0;
  bool bold = look.w < 0.0;
  int shape = bold ? int(-1.0 - look.w) : ${shapes.usual};
  bool moving = dot(heading, heading) > 0.25 && shape <= ${shapes.dart};
  isSquare = int(shape == ${shapes.square});
  vec3 style = unpackStyle(look.z);
  float radius = radiusOf(body.w, style, moving || bold, clip);
  rim = bold && isSquare == 0 && radius > rimmedRadius ? rimWidth * min(1.0, radius / 6.0) : 0.0;
  vec2 seen = (viewMatrix * vec4(heading, 0.0)).xy;
  vec2 ahead = length(seen) > 0.01 && isSquare == 0 ? normalize(seen) : vec2(1.0, 0.0);
  // The corners of a triangle round the shape, with a pixel to spare for its soft edge.
  int corner = gl_VertexID % 3;
  local = corner == 0 ? vec2(2.0, 0.0) : vec2(-1.0, corner == 1 ? 1.7321 : -1.7321);
  local *= max(style.z, isSquare == 1 ? 1.4 : 1.15) + (1.0 + 2.0 * rim) / radius;
  gl_Position = nudge(clip, radius * (local.x * ahead + local.y * vec2(-ahead.y, ahead.x)));
  if (shape == ${shapes.none}) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  tint = vec4(unpackBytes(look.y) / 255.0, clarity(clip) * (moving || bold ? 1.0 : body.w > 0.0 ? look.w : restingOpacity));
  float shade = moving && radius > shadedRadius ? (ahead.x < 0.0 ? -dartShade : dartShade) : 0.0;
  form = vec4(radius, moving ? max(length(seen), shortestDart) : 0.0, style.z, shade);
}`;

const fragment = `
uniform float glow;
in vec2 local;
flat in vec4 tint;
flat in vec4 form;
flat in int isSquare;
flat in float rim;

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
  // Squares meet without a seam, but large ones keep a gap.
  if (isSquare == 1) body = step((max(abs(local.x), abs(local.y)) - 1.0) * form.x, form.x > 4.0 ? -0.5 : 0.01);
  float fade = form.z > 0.0 ? max(0.0, 1.0 - length(local) / form.z) : 0.0;
  float halo = glow * fade * fade;
  float shade = 1.0 - abs(form.w) * clamp(0.5 - local.y * form.x * sign(form.w), 0.0, 1.0);
  result = vec4(tint.rgb * mix(1.0, shade, body), max(body, halo) * tint.a);
  if (rim > 0.0) {
    float under = rimOpacity * clamp(0.5 + rim - outside * form.x, 0.0, 1.0) * tint.a * (1.0 - body);
    float opacity = under + result.a * (1.0 - under);
    bool isDark = dot(pow(tint.rgb, vec3(2.2)), vec3(0.2126, 0.7152, 0.0722)) < 0.05;
    result = vec4(mix(result.rgb, vec3(isDark), under / max(opacity, 1e-6)), opacity);
  }
}`;

/** Draws an agent in the shape of its look; without one, as a dart if it moves and as a disc at rest. */
export class Agents {
  private readonly batch: Batch;

  constructor(inputs: ShaderInputs) {
    this.batch = new Batch(3, { vertex, fragment }, inputs);
    this.batch.mesh.renderOrder = 2;
  }

  get mesh(): Batch["mesh"] {
    return this.batch.mesh;
  }

  update(current: MatchedFrame, colours: Float32Array, lag: number, allBold: boolean): void {
    const { count, dimensions, positions, headings, sizes, hasSizes, looks } = current.frame;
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
          const look = looks.length ? looks[index] : 0;
          data[out + 7] = look || allBold ? -1 - shapeOf(look) : style.restingBodyOpacity;
        }
      }
      return count;
    });
  }
}
