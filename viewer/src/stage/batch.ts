import {
  BufferGeometry,
  DataTexture,
  DoubleSide,
  FloatType,
  GLSL3,
  type IUniform,
  Mesh,
  RawShaderMaterial,
  RGBAFormat,
} from "three";
import type { SpeciesStyle } from "../protocol";

/** What the shaders of a stage share. `defines` holds the world's `marks` as GLSL constants, from the first draw on. */
export interface ShaderInputs {
  uniforms: Record<string, IUniform>;
  defines: Record<string, string>;
}

/** The parts of a style that `radiusOf` and the glow need, as three bytes that count tenths. */
export function packStyle({ markerScale, smallestMarker, glowRadius }: SpeciesStyle): number {
  return [markerScale, smallestMarker, glowRadius].reduce((bits, part) => (bits << 8) | Math.round(10 * part), 0);
}

const texelsInRow = 2048;

const vertexPrelude = `
precision highp float;
precision highp int;
uniform mat4 projectionMatrix, viewMatrix;
uniform highp sampler2D items;
uniform vec2 viewport;
uniform float scale, eyeDistance, depthRange, marker;

vec4 itemPart(int item, int part) {
  int texel = 2 * item + part;
  return texelFetch(items, ivec2(texel % ${texelsInRow}, texel / ${texelsInRow}), 0);
}
vec3 unpackBytes(float packed) {
  int bits = int(packed);
  return vec3(bits >> 16, (bits >> 8) & 255, bits & 255);
}
vec3 unpackStyle(float bits) { return unpackBytes(bits) / 10.0; }
// In pixels. An agent of size 0 is drawn as a marker.
float radiusOf(float size, vec3 style, bool moving, vec4 clip) {
  float nearness = eyeDistance / clip.w;
  if (size > 0.0) return max(size * scale * nearness, min(marker, smallestBody));
  return max(marker * style.x, style.y) * (moving ? 1.0 : restingScale) * nearness;
}
vec4 toClip(vec3 point) { return projectionMatrix * (viewMatrix * vec4(point, 1.0)); }
vec4 nudge(vec4 clip, vec2 pixels) { return clip + vec4(2.0 * pixels / viewport * clip.w, 0.0, 0.0); }
// Far things fade, which is the eye's main cue to depth in a cloud of points.
float clarity(vec4 clip) {
  if (depthRange <= 0.0) return 1.0;
  return 1.0 - fog * clamp(((clip.w - eyeDistance) / depthRange - fogStart) / (fogEnd - fogStart), 0.0, 1.0);
}
`;

/**
 * Many like shapes in one draw call. Each has eight numbers in a texture, which its vertices look up. Instancing would
 * do the same, but is many times slower where WebGL runs without a graphics card.
 */
export class Batch {
  readonly mesh: Mesh<BufferGeometry, RawShaderMaterial>;
  private data = new Float32Array();
  private readonly items: IUniform<DataTexture | null> = { value: null };

  constructor(
    private readonly verticesEach: number,
    shaders: { vertex: string; fragment: string },
    { uniforms, defines }: ShaderInputs,
  ) {
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: vertexPrelude + shaders.vertex,
      fragmentShader: `precision highp float;\nout vec4 result;\n${shaders.fragment}`,
      uniforms: { ...uniforms, items: this.items },
      defines,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
    this.mesh = new Mesh(new BufferGeometry(), material);
    this.mesh.frustumCulled = false;
    this.mesh.visible = false;
  }

  /** `write` fills in up to `most` shapes and returns their number. */
  fill(most: number, write: (data: Float32Array) => number): void {
    const rows = Math.ceil((2 * most) / texelsInRow) || 1;
    const held = this.data.length / (4 * texelsInRow);
    if (rows > held || rows < held / 4) {
      const roomy = Math.floor(rows * 1.2);
      this.data = new Float32Array(roomy * 4 * texelsInRow);
      this.items.value?.dispose();
      this.items.value = new DataTexture(this.data, texelsInRow, roomy, RGBAFormat, FloatType);
    }
    const count = write(this.data);
    this.items.value!.needsUpdate = true;
    this.mesh.geometry.setDrawRange(0, count * this.verticesEach);
    this.mesh.visible = count > 0;
  }
}
