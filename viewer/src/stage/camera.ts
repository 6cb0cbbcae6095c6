import {
  type Camera as ThreeCamera,
  MathUtils,
  OrthographicCamera,
  PerspectiveCamera,
  Plane,
  Ray,
  Vector3,
} from "three";
import type { Frame, World } from "../protocol";

export interface Spot {
  x: number;
  y: number;
  /** Pixels to one unit of the world there; 0 behind the eye. */
  scale: number;
}

const fieldOfView = 32;
/** Pixels kept clear for the title, the tools and the play bar. */
const margin = { x: 64, y: 76 };

/** Looks straight down on a flat world, and orbits a solid one with z up. */
export class Camera {
  readonly target = new Vector3();
  /** Pixels to one unit of the world at the target. */
  scale = 1;
  width = 1;
  height = 1;
  /** Larger text needs wider margins. */
  textScale = 1;
  hasMargins = true;
  /** Whether it keeps the whole world, or in an edgeless one the whole flock, in view. */
  fitting = true;
  solid = false;
  private yaw = -1.05;
  private pitch = 0.38;
  private readonly flat = new OrthographicCamera();
  private readonly deep = new PerspectiveCamera(fieldOfView);

  get three(): ThreeCamera {
    return this.solid ? this.deep : this.flat;
  }

  get distance(): number {
    return this.solid ? this.height / this.scale / 2 / Math.tan(MathUtils.degToRad(fieldOfView / 2)) : 1;
  }

  /** Goes the given share of the way to the view that shows everything, and says whether any way is left. */
  fit({ geometry }: World, frame: Frame, share: number): boolean {
    const low = geometry.bounded ? new Vector3() : new Vector3(...frame.low);
    const high = new Vector3(...(geometry.bounded ? geometry.size : frame.high));
    const size = high.clone().sub(low);
    if (size.length() === 0) size.set(...geometry.size);
    if (!geometry.bounded) size.multiplyScalar(1.25);
    const cornered = geometry.bounded && !geometry.round;
    if (this.solid) size.setScalar(cornered ? size.length() * 0.92 : Math.max(size.x, size.y, size.z));
    const margins = this.hasMargins ? 2 * this.textScale : 0.25;
    const across = Math.max(this.width - margins * margin.x, this.width * 0.8);
    const down = Math.max(this.height - margins * margin.y, this.height * 0.7);
    const scale = Math.min(across / size.x, down / size.y);
    const centre = low.lerp(high, 0.5);
    const left = centre.distanceTo(this.target) * scale + Math.abs(Math.log(scale / this.scale)) * this.height;
    // A flock that travels must not outrun the camera, but its breathing should not shake the picture.
    this.target.lerp(centre, geometry.bounded ? share : Math.min(1, share * 2));
    this.scale *= (scale / this.scale) ** (geometry.bounded || share === 1 ? share : share / 4);
    return left > 0.5;
  }

  pan(right: number, down: number): void {
    this.fitting = false;
    this.target.add(new Vector3(-right, down, 0).divideScalar(this.scale).applyQuaternion(this.three.quaternion));
  }

  orbit(right: number, down: number): void {
    this.yaw -= right / 200;
    this.pitch = MathUtils.clamp(this.pitch + down / 200, -1.5, 1.5);
  }

  /** Keeps the point under (x, y) where it is. */
  zoom(factor: number, x = this.width / 2, y = this.height / 2): void {
    this.pan(this.width / 2 - x, this.height / 2 - y);
    this.scale = MathUtils.clamp(this.scale * factor, 1e-12, 1e12);
    this.pan(x - this.width / 2, y - this.height / 2);
  }

  update(): void {
    const { flat, deep, distance, yaw, pitch } = this;
    if (this.solid) {
      deep.up.set(0, 0, 1);
      deep.position.set(Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch));
      deep.position.multiplyScalar(distance).add(this.target);
      deep.lookAt(this.target);
      Object.assign(deep, { aspect: this.width / this.height, near: distance / 50, far: distance * 200 });
      deep.updateProjectionMatrix();
    } else {
      const [right, top] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
      Object.assign(flat, { left: -right, right, top, bottom: -top, near: 0, far: 2 });
      flat.position.copy(this.target).setZ(1);
      flat.updateProjectionMatrix();
    }
    this.three.updateMatrixWorld();
  }

  project(point: Vector3): Spot {
    const seen = point.clone().applyMatrix4(this.three.matrixWorldInverse);
    const scale = !this.solid ? this.scale : -seen.z < this.deep.near ? 0 : (this.scale * this.distance) / -seen.z;
    return { x: this.width / 2 + seen.x * scale, y: this.height / 2 - seen.y * scale, scale };
  }

  /** The line of sight through (x, y). Along a row or a column of pixels, it changes by equal steps. */
  sight(x: number, y: number): { eye: Vector3; ray: Vector3 } {
    const point = new Vector3(x - this.width / 2, this.height / 2 - y, 0).divideScalar(this.scale);
    point.applyQuaternion(this.three.quaternion).add(this.target);
    if (!this.solid) return { eye: point.setZ(1), ray: new Vector3(0, 0, -1) };
    return { eye: this.deep.position.clone(), ray: point.sub(this.deep.position) };
  }

  /** The point under (x, y); in 3D the one that is as far from the eye as `beside`. */
  unproject(x: number, y: number, beside = this.target): Vector3 {
    const point = new Vector3(x - this.width / 2, this.height / 2 - y, 0).divideScalar(this.scale);
    point.applyQuaternion(this.three.quaternion).add(this.target);
    if (!this.solid) return point;
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.deep.getWorldDirection(new Vector3()), beside);
    const sight = new Ray(this.deep.position, point.clone().sub(this.deep.position).normalize());
    return sight.intersectPlane(plane, new Vector3()) ?? point;
  }
}
