// Values on their way to the engine, which reads them as it does a scene file's.

import { InputError } from "./errors.js";
import { Thing } from "./handles.js";

/** The keys whose rows may come as one flat typed array, with the length of a row. */
const ROW_LENGTHS = new Map(Object.entries({ positions: 3, triangles: 3, uvs: 2, matrices: 16 }));
/** The keys whose values, if they are text, name files. */
const FILE_KEYS = new Set(["mesh", "font", "texture", "environment"]);

export interface Written {
  json: string;
  /** Those that stand in it by their names. */
  things: Thing[];
  /** The paths of the files that it names. */
  paths: string[];
}

export function write(value: unknown): Written {
  const things: Thing[] = [];
  const paths: string[] = [];
  const replace = (key: string, it: unknown): unknown => {
    if (it instanceof Thing) {
      things.push(it);
      return it.name;
    }
    // The key may be a whole path, such as `bear.shape.mesh`.
    const last = key.slice(key.lastIndexOf(".") + 1);
    if (typeof it === "string" && FILE_KEYS.has(last)) paths.push(it);
    if (typeof it !== "object" || it === null || Array.isArray(it) || !(Symbol.iterator in it)) return it;
    const numbers = Array.from(it as Iterable<unknown>);
    const length = ROW_LENGTHS.get(last);
    return length && ArrayBuffer.isView(it) ? rows(key, numbers, length) : numbers;
  };
  return { json: JSON.stringify(value, replace), things, paths };
}

function rows(key: string, numbers: unknown[], length: number): unknown[][] {
  if (numbers.length % length !== 0) {
    throw new InputError(`${key}: ${numbers.length} numbers do not make rows of ${length}; check the array's length`);
  }
  return Array.from({ length: numbers.length / length }, (_, row) => numbers.slice(row * length, (row + 1) * length));
}
