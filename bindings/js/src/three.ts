// Soft bodies for three.js.

import { type BufferGeometry, type InterleavedBuffer, Matrix4, type Mesh, Quaternion, Vector3 } from "three";
import { InputError } from "./errors.js";
import { fill, meshKeys, type Plain, plain, refine, STRIDE, softGeometry } from "./geometry.js";
import type { Thing } from "./handles.js";
import type { BodyKeys, ColliderKeys, Running, SceneKeys, Which } from "./keys.js";
import type { Mesh as Surface } from "./records.js";
import type { Scene } from "./scene.js";
import { Simulation, type StartOptions } from "./simulation.js";

/** An update takes at most this many steps. A machine that needs more plays in slow motion. */
const MAX_STEPS = 2;
const VERTEX_BYTES = STRIDE * Float32Array.BYTES_PER_ELEMENT;

/** A mesh gives these itself. */
type FromMesh<Keys> = Omit<Running<Keys>, "shape" | "position" | "rotation" | "size" | "scale">;

/** What is needed of a `WebGPURenderer`. It keeps each vertex buffer with the data that it was made from. */
interface Backend {
  device?: GPUDevice;
  get(data: object): { buffer?: GPUBuffer };
}

interface Shown {
  /** Of its body, skin or character. */
  name: string;
  /** The thing that was added for it, and the geometry that that was made from. */
  body?: Thing;
  source?: Plain;
  /** What the mesh had before. */
  before: Pick<Mesh, "geometry" | "frustumCulled" | "matrixWorldAutoUpdate">;
  /** While the thing is in the world. */
  live?: { vertices: InterleavedBuffer; firstVertex: number };
}

/** A simulation whose bodies are drawn by three.js meshes. */
export class SoftWorld {
  readonly simulation: Simulation;
  readonly #renderer: { backend?: Backend };
  readonly #shown = new Map<Mesh, Shown>();
  readonly #colliders = new Map<Mesh, { thing: Thing; last: Matrix4 }>();
  /** Of the meshes that were last read. */
  #meshVersion: number | undefined;
  #updating: Promise<void> | undefined;
  #clock: number | undefined;
  /** Simulated seconds that are due. */
  #owed = 0;

  /** With a `WebGPURenderer` on the simulation's device, vertices stay on the GPU. For any other they are read back. */
  constructor(renderer: object, simulation: Simulation) {
    this.#renderer = renderer;
    this.simulation = simulation;
  }

  /** With a new simulation. The default scene is a floor at y = 0. */
  static async start(renderer: object, scene?: Scene | SceneKeys, options?: StartOptions): Promise<SoftWorld> {
    return new SoftWorld(renderer, await Simulation.start(scene ?? { collider: [{ shape: "plane" }] }, options));
  }

  /** Whether the vertices stay on the GPU. It is known once the renderer has been initialised. */
  get sharesDevice(): boolean {
    return this.#renderer.backend?.device === this.simulation.device;
  }

  /**
   * Makes a mesh soft, where it stands. The `keys` are those of a `[[body]]`. The mesh gets a geometry of its own, in
   * world coordinates, and its transform no longer counts.
   */
  async addBody(mesh: Mesh, keys: FromMesh<BodyKeys> = {}): Promise<Thing> {
    this.#admit(mesh);
    const position = new Vector3().setFromMatrixPosition(mesh.matrixWorld);
    const source = transformed(mesh.geometry, mesh.matrixWorld.clone().setPosition(0, 0, 0));
    refine(source);
    const body = await this.simulation.addBody({ ...keys, shape: { mesh: meshKeys(source) }, position });
    await this.#show(mesh, { name: body.name, body, source });
    return body;
  }

  /** Has a mesh draw a body, skin or character of the simulation, whenever that is in the world. */
  async bind(mesh: Mesh, thing: Which): Promise<void> {
    this.#admit(mesh);
    const name = typeof thing === "string" ? thing : thing.name;
    await this.#show(mesh, { name });
    if (!this.#shown.get(mesh)?.live)
      console.warn(`no body is called "${name}" yet; if none is to come, check the name`);
  }

  /** Makes a mesh an obstacle. It follows the mesh's position and rotation, but not a later change of scale. */
  async addCollider(mesh: Mesh, keys: FromMesh<ColliderKeys> = {}): Promise<Thing> {
    this.#admit(mesh);
    const last = mesh.matrixWorld.clone();
    const { position, rotation, scale } = poseOf(last);
    const shape = { mesh: { ...meshKeys(transformed(mesh.geometry, new Matrix4().scale(scale))), uvs: undefined } };
    const thing = await this.simulation.addCollider({ ...keys, shape, position });
    await this.simulation.teleportCollider(thing, position, rotation);
    this.#colliders.set(mesh, { thing, last });
    return thing;
  }

  /** Takes out what was added for a mesh, and gives it back its own geometry and transform. */
  async remove(mesh: Mesh): Promise<void> {
    const shown = this.#shown.get(mesh);
    const thing = shown?.body ?? this.#colliders.get(mesh)?.thing;
    this.#shown.delete(mesh);
    this.#colliders.delete(mesh);
    if (shown) {
      if (mesh.geometry !== shown.before.geometry) mesh.geometry.dispose();
      Object.assign(mesh, shown.before);
    }
    // A reset may have taken it already.
    if (!thing || (await this.simulation.find(thing.name)) !== thing) return;
    await (shown ? this.simulation.removeBody(thing) : this.simulation.removeCollider(thing));
  }

  /**
   * Steps by the real time since the last call, or by these `seconds`, and moves the meshes. Call it once for each
   * picture. You need not await it: while one update is under way, another only adds to the time that is due.
   */
  update(seconds?: number): Promise<void> {
    const now = performance.now() / 1000;
    if (seconds !== undefined && !(seconds >= 0 && Number.isFinite(seconds))) {
      return Promise.reject(new InputError(`cannot update by ${seconds} s; give a finite time from 0 on`));
    }
    const most = MAX_STEPS * this.simulation.frameTime;
    this.#owed = seconds === undefined ? Math.min(this.#owed + now - (this.#clock ?? now), most) : this.#owed + seconds;
    this.#clock = now;
    this.#updating ??= this.#advance().finally(() => {
      this.#updating = undefined;
    });
    return this.#updating;
  }

  async #advance(): Promise<void> {
    // Rounding keeps a display at the frame rate from alternating between no step and two.
    const steps = Math.max(0, Math.round(this.#owed / this.simulation.frameTime));
    this.#owed -= steps * this.simulation.frameTime;
    await Promise.all([...this.#moveColliders(), this.simulation.step(steps)]);
    if (!(this.sharesDevice && (await this.#copyOnGpu()))) await this.#readBack();
  }

  *#moveColliders(): Iterable<Promise<void>> {
    for (const [mesh, { thing, last }] of this.#colliders) {
      mesh.updateWorldMatrix(true, false);
      if (last.equals(mesh.matrixWorld)) continue;
      const { position, rotation } = poseOf(last.copy(mesh.matrixWorld));
      yield this.simulation.moveCollider(thing, position, rotation);
    }
  }

  /** It cannot if the meshes have changed, or one has yet to be drawn. */
  async #copyOnGpu(): Promise<boolean> {
    const source = await this.simulation.vertexBuffer();
    if (this.simulation.meshVersion !== this.#meshVersion) return false;
    const { device } = this.simulation;
    const encoder = device.createCommandEncoder();
    for (const [mesh, { live }] of this.#shown) {
      if (!live) continue;
      const target = this.#renderer.backend?.get(live.vertices).buffer;
      if (target) {
        encoder.copyBufferToBuffer(
          source,
          VERTEX_BYTES * live.firstVertex,
          target,
          0,
          VERTEX_BYTES * live.vertices.count,
        );
      } else if (mesh.visible) {
        return false;
      }
    }
    device.queue.submit([encoder.finish()]);
    return true;
  }

  async #readBack(): Promise<void> {
    // If it changes meanwhile, that only costs one more reading.
    const version = this.simulation.meshVersion;
    const surfaces = new Map((await this.simulation.meshes()).map((surface) => [surface.name, surface]));
    const isNew = version !== this.#meshVersion || version !== this.simulation.meshVersion;
    for (const [mesh, shown] of this.#shown) {
      draw(mesh, shown, surfaces.get(shown.name), isNew);
      if (shown.live) this.#upload(shown.live.vertices);
    }
    this.#meshVersion = version;
  }

  /** three.js would upload only at its next picture, over whatever newer vertices had been copied by then. */
  #upload(vertices: InterleavedBuffer): void {
    const target = this.sharesDevice && this.#renderer.backend?.get(vertices).buffer;
    if (target) this.simulation.device.queue.writeBuffer(target, 0, vertices.array as Float32Array<ArrayBuffer>);
    else vertices.needsUpdate = true;
  }

  #admit(mesh: Mesh): void {
    if (!mesh?.isMesh) throw new InputError("expected a three.js Mesh; for a loaded model, give one of its meshes");
    if ("isInstancedMesh" in mesh || "isSkinnedMesh" in mesh || "isBatchedMesh" in mesh) {
      throw new InputError("this mesh has instances or a skeleton; give a plain Mesh, or use `addCharacter`");
    }
    if (this.#shown.has(mesh) || this.#colliders.has(mesh)) {
      throw new InputError("this mesh is in the world already; remove it first, or give a clone");
    }
    mesh.updateWorldMatrix(true, false);
  }

  #show(mesh: Mesh, shown: Omit<Shown, "before">): Promise<void> {
    const { geometry, frustumCulled, matrixWorldAutoUpdate } = mesh;
    this.#shown.set(mesh, { ...shown, before: { geometry, frustumCulled, matrixWorldAutoUpdate } });
    return this.#readBack();
  }
}

/** `mayDiffer` says whether its triangles may have changed. */
function draw(mesh: Mesh, shown: Shown, surface: Surface | undefined, mayDiffer: boolean): void {
  const isOwn = mesh.geometry !== shown.before.geometry;
  if (!surface) {
    if (isOwn) mesh.geometry.setDrawRange(0, 0);
    shown.live = undefined;
    return;
  }
  const triangles = mesh.geometry.index?.array;
  const isAlike = () =>
    shown.live?.vertices.count === surface.sources.length &&
    triangles?.length === surface.triangles.length &&
    surface.triangles.every((vertex, corner) => vertex === triangles[corner]);
  if (!shown.live || (mayDiffer && !isAlike())) {
    if (isOwn) mesh.geometry.dispose();
    const { geometry, vertices } = softGeometry(surface, shown.source);
    // Its bounds would need every vertex on the CPU.
    Object.assign(mesh, { geometry, frustumCulled: false, matrixWorldAutoUpdate: false });
    mesh.matrixWorld.identity();
    shown.live = { vertices, firstVertex: 0 };
  }
  shown.live.firstVertex = surface.firstVertex;
  fill(shown.live.vertices, surface);
  mesh.geometry.boundingSphere = null;
  mesh.geometry.boundingBox = null;
}

function transformed(geometry: BufferGeometry, matrix: Matrix4): Plain {
  const mesh = plain(geometry);
  const point = new Vector3();
  for (let first = 0; first < mesh.positions.length; first += 3) {
    point.fromArray(mesh.positions, first).applyMatrix4(matrix).toArray(mesh.positions, first);
  }
  return mesh;
}

function poseOf(matrix: Matrix4) {
  const pose = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };
  matrix.decompose(pose.position, pose.rotation, pose.scale);
  return pose;
}
