import { MathUtils, Vector3 } from "three";
import type { Geometry, Inspection, Look, NamedValue } from "../protocol";
import type { Spot } from "./camera";
import { arc, type Pen } from "./pen";

const longestArrow = 130;
const shortestArrow = 42;

export const senseColour = (look: Look, index: number): string => look.palette[index % look.palette.length];

/** Arrows take the palette from its other end, to differ from the senses. */
export const arrowColour = (look: Look, index: number): string => look.palette.at(-1 - (index % look.palette.length))!;

export function vectorLets({ lets }: Inspection): NamedValue[] {
  return lets.filter(({ value }) => Array.isArray(value));
}

function traceSense(pen: Pen, at: Vector3, heading: Vector3, radius: number, viewDegrees: number): Pen {
  if (viewDegrees >= 360) return pen.outline(at, radius);
  const half = MathUtils.degToRad(viewDegrees / 2);
  // A cone is shown by its section in the plane that faces the eye most squarely.
  const sight = pen.camera.three.getWorldDirection(new Vector3());
  const side = heading.clone().cross(sight).normalize();
  return pen.trace([at, ...arc(at, radius, heading, side, -half, half), at]);
}

function drawConeRim(pen: Pen, at: Vector3, heading: Vector3, radius: number, degrees: number, color: string): void {
  const half = MathUtils.degToRad(degrees / 2);
  const u = new Vector3(heading.y - heading.z, heading.z - heading.x, heading.x - heading.y + 1e-6).normalize();
  const centre = at.clone().addScaledVector(heading, radius * Math.cos(half));
  pen.trace(arc(centre, radius * Math.sin(half), u, u.clone().cross(heading))).stroke(color, 1, 0.6, [3, 4]);
}

/** The image of `point` that is nearest to `from`. */
function nearestImage(point: Vector3, from: Vector3, { edgesByAxis, size }: Geometry): Vector3 {
  const laps = (offset: number, axis: number): number =>
    edgesByAxis[axis] === "wrap" ? Math.round(offset / size[axis] || 0) * size[axis] : 0;
  return point.clone().sub(new Vector3(...point.clone().sub(from).toArray().map(laps)));
}

/** A dashed line to the nearest point of each wall, and a square there. */
function drawWallPoints(pen: Pen, at: Vector3, points: Vector3[], color: string): void {
  pen.trace(...points.map((point) => [at, point])).stroke(color, 1.25, 0.8, [4, 4]);
  pen.context.beginPath();
  for (const { x, y, scale } of points.map((point) => pen.camera.project(point))) {
    if (scale) pen.context.rect(x - 4, y - 4, 8, 8);
  }
  pen.fill(color);
}

function drawArrow({ context }: Pen, from: Spot, angle: number, length: number): void {
  const [x, y] = [from.x + length * Math.cos(angle), from.y + length * Math.sin(angle)];
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(x, y);
  for (const barb of [-0.45, 0.45]) {
    context.moveTo(x, y);
    context.lineTo(x - 10 * Math.cos(angle + barb), y - 10 * Math.sin(angle + barb));
  }
}

/** Writes labels, each moved away from the agent, at height `centre`, until it is clear of those before. */
function labeller(pen: Pen, look: Look, centre: number): (text: string, x: number, y: number, color: string) => void {
  const taken: { x: number; y: number; half: number }[] = [];
  return (text, x, wanted, color) => {
    const half = 4 * text.length;
    const away = wanted > centre ? 1 : -1;
    const clear = (y: number): boolean =>
      taken.every((box) => Math.abs(box.y - y) >= 15 || Math.abs(box.x - x) > box.half + half);
    const y = [0, 15, 30, 45, 60].map((shift) => wanted + shift * away).find(clear) ?? wanted;
    taken.push({ x, y, half });
    pen.label(text, x, y, color, look.floor);
  };
}

/** Draws why an agent turns: its senses, whom it senses, and its vectors. `locate` gives where an agent is drawn. */
export function drawExplanation(
  pen: Pen,
  inspection: Inspection,
  at: Vector3,
  locate: (id: number) => Vector3 | undefined,
  geometry: Geometry,
  look: Look,
): void {
  const { camera } = pen;
  const spot = camera.project(at);
  if (!spot.scale) return;
  const heading = new Vector3(...inspection.heading);
  const label = labeller(pen, look, spot.y);
  const labels: Parameters<typeof label>[] = [];

  inspection.senses.forEach(({ name, kind, radius, viewDegrees, count, neighbours, wallCount, walls }, index) => {
    const color = senseColour(look, index);
    if (radius !== null) {
      // Where something else chooses the neighbours, the radius is only a limit.
      traceSense(pen, at, heading, radius, viewDegrees);
      if (kind) pen.stroke(color, 1, 0.6, [3, 5]);
      else pen.fill(color, 0.025).stroke(color, 1.5, 0.85);
      if (camera.solid && viewDegrees < 360) drawConeRim(pen, at, heading, radius, viewDegrees, color);
      labels.push([`${name} ${count + wallCount}`, spot.x, spot.y - radius * spot.scale - 11, color]);
    }
    const others = neighbours.flatMap((id) => (id !== inspection.id && locate(id)) || []);
    const images = others.map((other) => nearestImage(other, at, geometry));
    pen
      .trace(...images.map((image) => [at, image]))
      .stroke(color, kind ? 1.75 : 1, (others.length > 20 ? 0.2 : 0.45) * (kind ? 2 : 1));
    const wallPoints = walls.map((point) => new Vector3(...point));
    drawWallPoints(pen, at, wallPoints, color);
    if (radius === null && (kind || wallCount)) {
      const top = Math.min(spot.y, ...[...images, ...wallPoints].map((point) => camera.project(point).y));
      labels.push([`${name} ${count + wallCount}`, spot.x, Math.max(top, spot.y - longestArrow) - 22, color]);
    }
    for (const other of others) {
      const { x, y, scale } = camera.project(other);
      if (scale) pen.ring(x, y, others.length > 20 ? 5 : 8).stroke(color, 1.25, 0.75);
    }
  });

  const vectors = vectorLets(inspection).map(({ name, value }) => ({
    name,
    vector: new Vector3(...(value as number[])),
  }));
  const most = Math.max(...vectors.map(({ vector }) => vector.length() || 0));
  vectors.forEach(({ name, vector }, index) => {
    if (!(vector.length() > 0)) return;
    const seen = vector.clone().transformDirection(camera.three.matrixWorldInverse);
    const length = Math.max(shortestArrow, (longestArrow * vector.length() * Math.hypot(seen.x, seen.y)) / most);
    const angle = Math.atan2(-seen.y, seen.x);
    const color = arrowColour(look, index);
    drawArrow(pen, spot, angle, length);
    pen.stroke(look.floor, 5.5, 0.8).stroke(color, 2.5);
    const reach = length + 10 + 4 * name.length * Math.abs(Math.cos(angle));
    labels.unshift([name, spot.x + reach * Math.cos(angle), spot.y + reach * Math.sin(angle), color]);
  });
  for (const each of labels) label(...each);
}
