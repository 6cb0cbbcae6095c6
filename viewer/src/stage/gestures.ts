import { MathUtils } from "three";
import type { Stage } from "./stage";

/** What a tool does with a press on the stage, in pixels. */
export interface Stroke {
  move(x: number, y: number): void;
  end(): void;
}

export interface Hand {
  /** Whether a press takes hold of an agent, and so must last. */
  readonly holds: boolean;
  /** Gives nothing to leave the press to the camera. */
  press(x: number, y: number): Stroke | undefined;
  click(x: number, y: number): void;
  hover(at: { x: number; y: number } | undefined): void;
}

const clickSlack = 5;
const gripRadius = 9;
const arrows: Record<string, [number, number] | undefined> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
};

/** Turns the pointer, fingers, wheel and keys into moves of the camera, or hands them to the tool. */
export function listenForGestures(stage: Stage, hand: Hand): void {
  const { root, camera } = stage;
  const pointers = new Map<number, { x: number; y: number }>();
  let stroke: Stroke | undefined;
  let travelled = 0;
  /** Where the keyboard holds an agent, in the place of a pointer. */
  let grip: { x: number; y: number } | undefined;

  const setGrip = (at: typeof grip): void => {
    grip = at;
    stage.brush = at && { ...at, radius: gripRadius };
    stage.invalidate();
  };
  const endStroke = (): void => {
    stroke?.end();
    stroke = undefined;
    if (grip) setGrip(undefined);
  };
  const useTool = (): void => {
    if (stroke) return endStroke();
    const at = (hand.holds && stage.chosenSpot()) || { x: camera.width / 2, y: camera.height / 2 };
    stroke = hand.press(at.x, at.y);
    if (!stroke) hand.click(at.x, at.y);
    else if (hand.holds) setGrip(at);
    else endStroke();
  };
  const moveGrip = (from: { x: number; y: number }, right: number, down: number): void => {
    const x = MathUtils.clamp(from.x + right, 0, camera.width);
    const y = MathUtils.clamp(from.y + down, 0, camera.height);
    setGrip({ x, y });
    stroke?.move(x, y);
  };

  const moveView = (right: number, down: number, slide: boolean): void => {
    if (camera.solid && !slide) camera.orbit(right, down);
    else {
      stage.following = false;
      camera.pan(right, down);
    }
    stage.invalidate();
  };
  const zoom = (factor: number, x?: number, y?: number): void => {
    camera.zoom(factor, x, y);
    stage.invalidate();
  };

  root.addEventListener("pointerdown", (event) => {
    root.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    endStroke();
    const plain = event.button === 0 && !event.shiftKey && pointers.size === 1;
    stroke = plain ? hand.press(event.offsetX, event.offsetY) : undefined;
    travelled = plain ? 0 : Infinity;
  });
  root.addEventListener("pointermove", (event) => {
    const at = { x: event.offsetX, y: event.offsetY };
    if (!grip) hand.hover(at);
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, at);
    travelled += Math.hypot(at.x - last.x, at.y - last.y);
    const other = [...pointers.values()].find((each) => each !== at);
    if (stroke) stroke.move(at.x, at.y);
    else if (other) {
      const spread = ({ x, y }: typeof at): number => Math.hypot(x - other.x, y - other.y) + 1;
      zoom(spread(at) / spread(last), other.x, other.y);
    } else if (travelled > clickSlack) moveView(at.x - last.x, at.y - last.y, event.shiftKey || event.buttons > 1);
  });
  for (const name of ["pointerup", "pointercancel"] as const) {
    root.addEventListener(name, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      if (stroke) endStroke();
      else if (name === "pointerup" && travelled <= clickSlack) hand.click(event.offsetX, event.offsetY);
    });
  }
  root.addEventListener("pointerleave", () => grip ?? hand.hover(undefined));
  root.addEventListener("blur", endStroke);
  root.addEventListener("contextmenu", (event) => event.preventDefault());
  root.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), event.offsetX, event.offsetY);
  });
  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = arrows[event.key];
    // The view goes against an arrow, and a grip with it.
    if (arrow && grip) moveGrip(grip, -arrow[0] / 2, -arrow[1] / 2);
    else if (arrow) moveView(...arrow, event.shiftKey);
    else if (event.key === "+" || event.key === "=") zoom(1.25);
    else if (event.key === "-") zoom(0.8);
    else if (event.key === "Escape" && grip) endStroke();
    else if (event.key !== "Enter") return;
    else if (!event.repeat || !hand.holds) useTool();
    event.preventDefault();
  });
}
