import { guarded, loadEngine, sharedDevice } from "./engine.js";
import { attempt, InputError } from "./errors.js";
import { fetchBytes, Library, pageAddress } from "./files.js";
import * as engine from "./generated/engine.js";
import { INNER } from "./handles.js";
import { write } from "./json.js";
import type { AttachmentKeys, BodyKeys, CharacterKeys, ColliderKeys, SceneKeys, SkinKeys } from "./keys.js";

/** Files that are not to be fetched, by the paths that the scene has for them. */
export type SceneFiles = Record<string, Blob | ArrayBuffer | Uint8Array<ArrayBuffer> | string>;

/** The flags of `wobble bake`. */
export interface BakeOptions {
  /** Default: 4. */
  seconds?: number;
  /** The time at which the clip begins, s. */
  start?: number;
  /** Default: 30. */
  fps?: number;
  /** Names. Default: all. */
  bodies?: readonly string[];
  colliders?: boolean;
  /** The animation's name. */
  clip?: string;
  inPlace?: "all" | "horizontal";
  loop?: boolean;
  /** Of a loop, s. */
  fade?: number;
  /** The most morph targets for a body. */
  targets?: number;
  /** The most bones for a body, which then take the place of morph targets. */
  bones?: number;
  /** mm. */
  tolerance?: number;
  /** Hears of each stage, and of the share of it that is done. */
  onProgress?: (stage: string, share: number) => void;
  /** Default: `console.warn`. */
  onWarning?: (warning: string) => void;
  signal?: AbortSignal;
}

/** The names of the built-in scenes. */
export async function examples(): Promise<string[]> {
  await loadEngine();
  return engine.examples();
}

/** The description of a world, checked and ready to simulate. Its files are fetched when it starts. */
export class Scene {
  readonly #scene: engine.Scene;
  readonly #library: Library;
  /** The files that its keys have named. */
  readonly #paths: Set<string>;

  private constructor(scene: engine.Scene, library: Library, paths: Iterable<string> = []) {
    this.#scene = scene;
    this.#library = library;
    this.#paths = new Set(paths);
  }

  static async #open(base: string | URL, given: SceneFiles): Promise<Library> {
    await loadEngine();
    const library = new Library(base);
    for (const [path, contents] of Object.entries(given)) {
      library.files.insert(path, new Uint8Array(await new Blob([contents]).arrayBuffer()));
    }
    return library;
  }

  static async #withItsFiles(library: Library, read: () => engine.Scene): Promise<Scene> {
    const scene = await guarded(read);
    await library.fetchRequested(() => scene.requestFiles(library.files));
    return new Scene(scene, library);
  }

  /** From the tables of a scene file: `{ world: {...}, body: [{...}] }`. Its paths start from the page. */
  static async create(keys: SceneKeys = {}, files: SceneFiles = {}): Promise<Scene> {
    const { json, paths } = write(keys);
    const library = await Scene.#open(pageAddress(), files);
    return new Scene(await guarded(() => engine.Scene.ofKeys(json, library.files)), library, paths);
  }

  /** From TOML. Its paths start from the page. */
  static async parse(text: string, files: SceneFiles = {}): Promise<Scene> {
    if (typeof text !== "string") throw new InputError("a scene's TOML is text; for its keys, use Scene.create");
    const library = await Scene.#open(pageAddress(), files);
    return Scene.#withItsFiles(library, () => engine.Scene.parse(text, library.files));
  }

  /** Fetches a scene file. A mesh file gives a scene that throws it down a staircase. */
  static async load(address: string | URL): Promise<Scene> {
    const url = new URL(address, pageAddress());
    const [library, bytes] = await Promise.all([Scene.#open(url, {}), fetchBytes(url)]);
    const name = url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
    return Scene.#withItsFiles(library, () => engine.Scene.ofFile(name, bytes, library.files));
  }

  /** One of the built-in scenes that `examples()` lists. */
  static async example(name: string): Promise<Scene> {
    const library = await Scene.#open(pageAddress(), {});
    return new Scene(await guarded(() => engine.Scene.example(String(name), library.files)), library);
  }

  /** Replaces or adds the value at a path such as `"cube.material.young"`. An error changes nothing. */
  set(path: string, value: unknown): void {
    this.#setAll({ [path]: value });
  }

  /** A copy with these values, by their paths. */
  withValues(values: Record<string, unknown>): Scene {
    const copy = new Scene(this.#scene.copy(), this.#library, this.#paths);
    copy.#setAll(values);
    return copy;
  }

  #setAll(values: Record<string, unknown>): void {
    const missing = Object.keys(values).find((path) => values[path] === undefined);
    if (missing !== undefined) throw new InputError(`cannot set ${missing} to undefined; give a value`);
    this.#change(values, (json) => this.#scene.set(json));
  }

  #change<T>(keys: object, change: (json: string) => T): T {
    const { json, paths } = write(keys);
    const outcome = attempt(() => change(json));
    for (const path of paths) this.#paths.add(path);
    return outcome;
  }

  #add(list: string, keys: object): string {
    return this.#change(keys, (json) => this.#scene.add(list, json)) ?? "";
  }

  /** Adds a `[[body]]`, and returns its name. */
  addBody(keys: BodyKeys): string {
    return this.#add("body", keys);
  }

  /** Adds a `[[collider]]`, and returns its name. */
  addCollider(keys: ColliderKeys): string {
    return this.#add("collider", keys);
  }

  /** Adds a `[[character]]`, and returns its name. */
  addCharacter(keys: CharacterKeys): string {
    return this.#add("character", keys);
  }

  /** Adds a `[[skin]]`, and returns its name. */
  addSkin(keys: SkinKeys): string {
    return this.#add("skin", keys);
  }

  /** Adds an `[[attachment]]`. */
  addAttachment(keys: AttachmentKeys): void {
    this.#add("attachment", keys);
  }

  /** Simulates from the start, and gives the bytes of a `.glb`. */
  async bake(options: BakeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const { inPlace, onProgress, onWarning = console.warn, signal, ...flags } = options;
    const [{ scene }, device] = await Promise.all([this[INNER](), sharedDevice()]);
    const listener = (stage: string, share: number) => {
      signal?.throwIfAborted();
      onProgress?.(stage, share);
    };
    const baking = guarded(() => scene.bake(device, write({ ...flags, in_place: inPlace }).json, listener));
    const { glb, warnings } = await baking.finally(() => signal?.throwIfAborted());
    for (const warning of warnings) onWarning(warning);
    return glb as Uint8Array<ArrayBuffer>;
  }

  /** A copy of it as it is now, once its files are here. */
  async [INNER](): Promise<{ scene: engine.Scene; library: Library }> {
    const scene = this.#scene.copy();
    await this.#library.fetchPaths(this.#paths);
    return { scene, library: this.#library };
  }
}
