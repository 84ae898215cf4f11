import { guarded, sharedDevice } from "./engine.js";
import { InputError } from "./errors.js";
import * as engine from "./generated/engine.js";
import { type Checkpoint, INNER, type Prefab, Thing, type ThingRecord } from "./handles.js";
import type * as keys from "./keys.js";
import type { Rotation, Running, Vector, Which } from "./keys.js";
import type { Bone, Hit, Load, Mesh, Pose, SimulationEvent, Snapshot, Structure } from "./records.js";
import { Scene } from "./scene.js";
import { Session } from "./session.js";

export interface StartOptions {
  /** Measures the forces between things from the start. */
  forces?: boolean;
  /** Compiles the shaders for every kind of body and contact now, so that nothing that you add later waits for that. */
  everyFeature?: boolean;
  /** Default: `console.warn`. */
  onWarning?: (warning: string) => void;
}

/** The flags of `wobble render`. Each view but `skin` starts off. */
export interface RenderOptions {
  /** Default: `[640, 360]`. */
  size?: readonly [number, number];
  quality?: "draft" | "standard" | "high";
  samples?: number;
  transparent?: boolean;
  /** In place of the scene's. */
  camera?: keys.CameraKeys;
  skin?: boolean;
  springs?: boolean;
  particles?: boolean;
  cage?: boolean;
  strain?: boolean;
  sensors?: boolean;
  contacts?: boolean;
  pins?: boolean;
  forces?: boolean;
}

/** A record as the engine gives it, where `Key` is not yet a `Thing`. */
type Raw<T, Key extends keyof T> = Omit<T, Key> & Record<Key, ThingRecord>;

/**
 * A world that runs on the GPU.
 *
 * Every call gives a promise, and calls take effect in the order in which they were made. So you need await only those
 * whose answer you want, and an event handler may call at any time. The properties are as the last call left them.
 */
export class Simulation {
  /** The one that it runs on. */
  readonly device: GPUDevice;
  readonly #session: Session;

  private constructor(session: Session, device: GPUDevice) {
    this.#session = session;
    this.device = device;
  }

  /** Starts a scene, the keys of one, or an empty world. It resolves once the scene has settled. */
  static async start(scene: Scene | keys.SceneKeys = {}, options: StartOptions = {}): Promise<Simulation> {
    const { forces = false, everyFeature = false, onWarning = console.warn, ...unknown } = options;
    for (const key of Object.keys(unknown)) {
      throw new InputError(`there is no option "${key}"; use forces, everyFeature or onWarning`);
    }
    const { scene: own, library } = await (scene instanceof Scene ? scene : await Scene.create(scene))[INNER]();
    const device = await sharedDevice();
    const started = await guarded(() => engine.Simulation.start(own, device, forces, everyFeature));
    return new Simulation(new Session(started, library, onWarning), await guarded(() => device.handle()));
  }

  /** Seconds since the start. */
  get time(): number {
    return this.#session.status.time;
  }

  /** The number of frames since the start. */
  get frame(): number {
    return this.#session.status.frame;
  }

  /** The length of a frame, s. */
  get frameTime(): number {
    return this.#session.status.frameTime;
  }

  /** The number of substeps in the last frame. */
  get substeps(): number {
    return this.#session.status.substeps;
  }

  /** How many numbers its vectors have. */
  get dimensions(): 2 | 3 {
    return this.#session.status.dimensions;
  }

  /** The names of the bodies that went non-finite and were stopped. `teleport` mends one. */
  get frozen(): string[] {
    return [...this.#session.status.frozen];
  }

  /** Goes up whenever the `meshes` or the `vertexBuffer` are no longer what they were, other than by moving. */
  get meshVersion(): number {
    return this.#session.status.meshVersion;
  }

  /** Advances, and resolves when the last frame has run. */
  step(frames = 1): Promise<void> {
    return this.#session.call("step", { frames });
  }

  /** Goes back to time 0, without the things that were added. Values that were set stay. */
  reset(): Promise<void> {
    return this.#session.call("reset");
  }

  /** Keeps a copy of everything. */
  save(): Promise<Checkpoint> {
    return this.#session.run({}, async (it) => ({ [INNER]: await it.save(), time: this.time }));
  }

  /** Goes to a checkpoint that this simulation saved. The same calls then give the same bits. */
  async restore(checkpoint: Checkpoint): Promise<void> {
    const own = checkpoint?.[INNER];
    if (!(own instanceof engine.Checkpoint)) throw new InputError("expected a checkpoint; await one from `save`");
    return this.#session.run({}, (it) => it.restore(own));
  }

  /** Lets go of its memory. Any later call is an error. */
  dispose(): Promise<void> {
    return this.#session.dispose();
  }

  async #thing(method: string, values: object): Promise<Thing> {
    return this.#session.thing(await this.#session.call(method, values));
  }

  /** Adds a body with the keys of a `[[body]]`. It takes part from the next frame on. */
  addBody(keys: Running<keys.BodyKeys>): Promise<Thing> {
    return this.#thing("addBody", { keys });
  }

  /** Adds a collider with the keys of a `[[collider]]`. */
  addCollider(keys: Running<keys.ColliderKeys>): Promise<Thing> {
    return this.#thing("addCollider", { keys });
  }

  /** Adds a character with the keys of a `[[character]]`. It is a collider too. */
  addCharacter(keys: Running<keys.CharacterKeys>): Promise<Thing> {
    return this.#thing("addCharacter", { keys });
  }

  /** Adds a skin with the keys of a `[[skin]]`. Place it round its body as that was added. */
  addSkin(keys: keys.SkinKeys): Promise<Thing> {
    return this.#thing("addSkin", { keys });
  }

  /** Takes hold of a part of a body where that is now, with the keys of an `[[attachment]]`. */
  addAttachment(keys: Running<keys.AttachmentKeys>): Promise<Thing> {
    return this.#thing("addAttachment", { keys });
  }

  /** Builds a body once, for many copies. */
  prefab(keys: Running<keys.BodyKeys>): Promise<Prefab> {
    return this.#session.run({ keys }, (it, json) => ({ [INNER]: it.prefab(json) }));
  }

  /** Adds a copy of a prefab, with nothing to build. */
  async addCopy(prefab: Prefab, position: Vector, rotation?: Rotation): Promise<Thing> {
    const own = prefab?.[INNER];
    if (!(own instanceof engine.Prefab)) throw new InputError("expected a prefab; await one from `prefab`");
    return this.#session.thing(await this.#session.run({ position, rotation }, (it, json) => it.addCopy(own, json)));
  }

  /** Adds a copy of a character, and of all that it wears. */
  copyCharacter(character: Which, position: Vector, rotation?: Rotation): Promise<Thing> {
    return this.#thing("copyCharacter", { character, position, rotation });
  }

  /** The body, collider, character, skin or attachment with this name, if that is in the world. */
  async find(name: string): Promise<Thing | undefined> {
    const found = await this.#session.call<ThingRecord | undefined>("find", { name });
    return found && this.#session.thing(found);
  }

  /** Removes a body, with its skins and attachments. */
  removeBody(body: Which): Promise<void> {
    return this.#session.call("removeBody", { body });
  }

  /** Removes a collider or a character, with all that rides on it or is attached to it. */
  removeCollider(collider: Which): Promise<void> {
    return this.#session.call("removeCollider", { collider });
  }

  removeSkin(skin: Which): Promise<void> {
    return this.#session.call("removeSkin", { skin });
  }

  removeAttachment(attachment: Which): Promise<void> {
    // It may have no name.
    const id = attachment instanceof Thing && attachment.kind === "attachment" ? `${attachment[INNER]}` : undefined;
    return this.#session.call("removeAttachment", { attachment, id });
  }

  /** Changes what a track could, such as `"cube.material.young"` or `"world.wind"`. */
  set(path: string, value: number | Vector): Promise<void> {
    return this.#session.call("set", { path, value });
  }

  /** Where a collider is, with its tracks and parents applied. */
  pose(collider: Which): Promise<Pose> {
    return this.#session.call("pose", { collider });
  }

  /** Moves a collider there steadily during the next frame. With no rotation, it keeps the one that it has. */
  moveCollider(collider: Which, position: Vector, rotation?: Rotation): Promise<void> {
    return this.#session.call("moveCollider", { collider, position, rotation });
  }

  /** Puts a collider there at once, hitting nothing on the way. */
  teleportCollider(collider: Which, position: Vector, rotation: Rotation): Promise<void> {
    return this.#session.call("teleportCollider", { collider, position, rotation });
  }

  /** Moves one of a body's pins, counted from 0, to this far from where it started. */
  movePin(body: Which, pin: number, position: Vector, rotation?: Rotation): Promise<void> {
    return this.#session.call("movePin", { body, pin, position, rotation });
  }

  /** Puts a body there at once, still and in its rest shape. */
  teleport(body: Which, position: Vector, rotation?: Rotation): Promise<void> {
    return this.#session.call("teleport", { body, position, rotation });
  }

  /** Replaces all of a body's motion with a velocity, m/s, and a spin, degrees a second. */
  setVelocity(body: Which, velocity: Vector, spin?: number | Vector): Promise<void> {
    return this.#session.call("setVelocity", { body, velocity, spin });
  }

  /** Gives a body an impulse, N·s, at a point in the world, or else at its centre of mass. */
  push(body: Which, impulse: Vector, at?: Vector): Promise<void> {
    return this.#session.call("push", { body, impulse, at });
  }

  async #cast(method: string, origin: Vector, direction?: Vector): Promise<Hit | undefined> {
    const hit = await this.#session.call<Raw<Hit, "body"> | undefined>(method, { origin, direction });
    return hit && { ...hit, body: this.#session.thing(hit.body) };
  }

  /** The first body along a ray. In a flat scene, leave out the direction for the body at a point. */
  castRay(origin: Vector, direction?: Vector): Promise<Hit | undefined> {
    return this.#cast("castRay", origin, direction);
  }

  /** Takes hold of the body that `castRay` would find, for `dragTo`. */
  grab(origin: Vector, direction?: Vector): Promise<Hit | undefined> {
    return this.#cast("grab", origin, direction);
  }

  /** Pulls what was grabbed towards a point. */
  dragTo(point: Vector): Promise<void> {
    return this.#session.call("dragTo", { point });
  }

  /** Lets go of what was grabbed. */
  release(): Promise<void> {
    return this.#session.call("release");
  }

  /** Tells the blobs that have `follow_cursor` where to go, or with no point to stay. */
  setCursor(point?: Vector): Promise<void> {
    return this.#session.call("setCursor", { point });
  }

  /** Cuts through a flat convex area: all bodies, or only its `body`. Gives those that the blade went through. */
  async cut({ body, ...keys }: keys.BladeKeys): Promise<Thing[]> {
    return (await this.#session.call<ThingRecord[]>("cut", { keys, body })).map((it) => this.#session.thing(it));
  }

  bones(character: Which): Promise<Bone[]> {
    return this.#session.call("bones", { character });
  }

  /** Poses a character in place of its clip, with a matrix for each of its `bones`, as their `rest` is. */
  setBones(character: Which, matrices: Float32Array | readonly Iterable<number>[]): Promise<void> {
    return this.#session.call("setBones", { character, matrices });
  }

  /** Gives a weight to a character's morph target. */
  setMorph(character: Which, name: string, weight: number): Promise<void> {
    return this.#session.call("setMorph", { character, name, weight });
  }

  /** Puts all that a character wears back at its skinned place, as after a respawn. */
  resetCharacter(character: Which): Promise<void> {
    return this.#session.call("resetCharacter", { character });
  }

  /** Measures the world. Without `full`, the arrays of particles and vertices are empty. */
  async read({ full = true }: { full?: boolean } = {}): Promise<Snapshot> {
    type Bodies = { bodies: Raw<Snapshot["bodies"][number], "id">[] };
    const raw = await this.#session.call<Omit<Snapshot, "bodies"> & Bodies>("read", { full });
    const bodies = raw.bodies.map((body) => ({ ...body, id: this.#session.thing(body.id) }));
    // They are not enumerable, so that a snapshot can still be cloned or posted.
    return Object.defineProperties(
      { ...raw, bodies },
      {
        body: { value: (wanted: Which) => named(bodies, "body", wanted) },
        skin: { value: (wanted: Which) => named([...raw.skins, ...raw.characters], "skin", wanted) },
      },
    );
  }

  /** The bodies', skins' and characters' meshes as they are now, ready to draw. */
  meshes(): Promise<Mesh[]> {
    return this.#session.call("meshes");
  }

  /**
   * The same vertices with no copy to the CPU, 32 bytes each: the position and the normal as three `f32` at bytes 0
   * and 16, and the strain at byte 12. Call it after each step, and `meshes` again when the `meshVersion` has changed.
   */
  vertexBuffer(): Promise<GPUBuffer> {
    return this.#session.run({}, (it) => it.vertexBuffer());
  }

  /** A body's masses and springs. */
  structure(body: Which): Promise<Structure> {
    return this.#session.call("structure", { body });
  }

  /** The events since the last call, oldest first. */
  takeEvents(): Promise<SimulationEvent[]> {
    return this.#session.call("takeEvents");
  }

  /** Measures the forces between things from the next frame on, or stops doing so. */
  measureForces(wanted: boolean): Promise<void> {
    return this.#session.call("measureForces", { wanted });
  }

  /** The mean force of the last frame's contacts on a thing, and their torque about a point. */
  forceOn(thing: Which, about?: Vector): Promise<Load> {
    return this.#session.call("forceOn", { thing, about });
  }

  /** A picture of the present moment, as the viewer draws it, for `putImageData`. */
  async render(options: RenderOptions = {}): Promise<ImageData> {
    const { data, width } = await this.#session.run(options, (it, json) => it.render(json));
    return new ImageData(data, width);
  }
}

/** A message lists at most this many names. */
const LISTED = 12;

function named<T extends { name: string }>(states: T[], what: string, wanted: Which): T {
  const name = wanted instanceof Thing ? wanted.name : wanted;
  const found = states.find((state) => state.name === name);
  if (found) return found;
  const names = states.slice(0, LISTED).map((state) => `"${state.name}"`);
  throw new InputError(`this snapshot has no ${what} "${name}"; it has ${names.join(", ") || "none"}`);
}
