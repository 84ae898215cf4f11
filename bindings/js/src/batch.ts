import { InputError } from "./errors.js";
import type { Snapshot } from "./records.js";
import type { Scene } from "./scene.js";
import { Simulation, type StartOptions } from "./simulation.js";

/** Independent copies of a scene that step together, on one device and with one set of shaders. */
export class Batch {
  /** Each has its own clock, and gives the bits that it would alone. */
  readonly copies: readonly Simulation[];

  private constructor(copies: Simulation[]) {
    this.copies = copies;
  }

  /** `copies` is a count, or for each copy the values in which it differs, by their paths. */
  static async start(scene: Scene, copies: number | Record<string, unknown>[], options?: StartOptions): Promise<Batch> {
    const values = typeof copies === "number" ? Array.from({ length: copies }, () => ({})) : copies;
    if (!Array.isArray(values) || values.length === 0) {
      throw new InputError("a batch needs at least one copy; give a count above 0, or a list of values");
    }
    return new Batch(await Promise.all(values.map((own) => Simulation.start(scene.withValues(own), options))));
  }

  async step(frames = 1): Promise<void> {
    await Promise.all(this.copies.map((copy) => copy.step(frames)));
  }

  /** A snapshot of each. */
  read(options?: { full?: boolean }): Promise<Snapshot[]> {
    return Promise.all(this.copies.map((copy) => copy.read(options)));
  }
}
