import type { Vector3 } from "three";
import type { MatchedFrame } from "./matched-frame";
import type { Pen } from "./pen";

const mostAtOnce = 60;

/** A widening ring where an agent has just died, been eaten or left, which would otherwise pass unseen. */
export class Ripples {
  private rings: { at: Vector3; step: number; color: string }[] = [];

  get any(): boolean {
    return this.rings.length > 0;
  }

  clear(): void {
    this.rings = [];
  }

  add(before: MatchedFrame, colours: Float32Array, after: MatchedFrame): void {
    if (!before.matched || !after.matched) return;
    const { ids, step } = before.frame;
    ids.forEach((id, index) => {
      if (this.rings.length >= mostAtOnce || after.indexOf(id) >= 0) return;
      this.rings.push({ at: before.position(index), step, color: `#${colours[index].toString(16).padStart(6, "0")}` });
    });
  }

  /** `now` and `life` are in steps. */
  draw(pen: Pen, now: number, life: number, size: number): void {
    this.rings = this.rings.filter(({ step }) => now - step < life);
    for (const { at, step, color } of this.rings) {
      const age = Math.max(0, now - step) / life;
      const { x, y, scale } = pen.camera.project(at);
      if (scale) pen.ring(x, y, size * (1 + 3 * Math.sqrt(age))).stroke(color, 1.5, 0.8 * (1 - age));
    }
  }
}
