// Takes a simulation's calls to the engine one at a time, in the order in which they were made.

import { guarded } from "./engine.js";
import { InputError } from "./errors.js";
import type { Library } from "./files.js";
import type * as engine from "./generated/engine.js";
import { INNER, OWNER, Thing, type ThingRecord } from "./handles.js";
import { write } from "./json.js";

export interface Status {
  time: number;
  frame: number;
  frameTime: number;
  substeps: number;
  dimensions: 2 | 3;
  meshVersion: number;
  frozen: string[];
  warnings: string[];
}

export class Session {
  /** As the last call that has ended left it. */
  status: Status;
  #simulation: engine.Simulation | undefined;
  #last: Promise<unknown> = Promise.resolve();
  readonly #library: Library;
  readonly #onWarning: (warning: string) => void;
  readonly #things = new Map<string, Thing>();

  constructor(simulation: engine.Simulation, library: Library, onWarning: (warning: string) => void) {
    this.#simulation = simulation;
    this.#library = library;
    this.#onWarning = onWarning;
    this.status = this.#hear(simulation);
  }

  #hear(simulation: engine.Simulation): Status {
    const status: Status = simulation.status();
    for (const warning of status.warnings) this.#onWarning(warning);
    return status;
  }

  /** The `values` are read now, and `work` gets them as JSON once every earlier call has ended. */
  async run<T>(values: object, work: (simulation: engine.Simulation, json: string) => T | Promise<T>): Promise<T> {
    const { json, things, paths } = write(values);
    return this.#queue(async () => {
      const simulation = this.#simulation;
      if (!simulation) throw new InputError("this simulation has been disposed of; start another");
      await this.#library.fetchPaths(paths);
      return guarded(async () => {
        for (const thing of things) this.#check(simulation, thing);
        try {
          return await work(simulation, json);
        } finally {
          this.status = this.#hear(simulation);
        }
      });
    });
  }

  #queue<T>(work: () => T | Promise<T>): Promise<T> {
    const outcome = this.#last.then(work);
    // The caller hears of an error, and later calls go on.
    this.#last = outcome.catch(() => {});
    return outcome;
  }

  #check(simulation: engine.Simulation, thing: Thing): void {
    if (thing[OWNER] !== this) {
      throw new InputError(`the ${thing.kind} "${thing.name}" belongs to another simulation; give its name instead`);
    }
    simulation.check(thing.kind, thing.name, thing[INNER]);
  }

  /** One of the engine's calls by name. */
  call<T = void>(method: string, values: object = {}): Promise<T> {
    return this.run(values, (simulation, json) => simulation.call(method, json));
  }

  /** The one handle of what the engine has described. */
  thing(record: ThingRecord): Thing {
    const key = `${record.kind} ${record.id}`;
    const thing = this.#things.get(key) ?? new Thing(record, this);
    this.#things.set(key, thing);
    return thing;
  }

  dispose(): Promise<void> {
    return this.#queue(() => {
      this.#simulation?.free();
      this.#simulation = undefined;
    });
  }
}
