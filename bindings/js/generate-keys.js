// Writes the types of a scene's keys, from the JSON Schema that the engine itself checks them against.

import { readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";
import { initSync, schema } from "./src/generated/engine.js";

const folder = new URL("src/generated/", import.meta.url);
initSync({ module: await readFile(new URL("engine_bg.wasm", folder)) });

// A reference with a description beside it would get a copy of its type, with a number for a name.
const tables = JSON.parse(schema(), (_, it) =>
  it?.$ref ? { description: it.description, allOf: [{ $ref: it.$ref }] } : it,
);
const options = { bannerComment: "", additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
await writeFile(new URL("keys.ts", folder), await compile({ ...tables, title: "Scene" }, "Scene", options));
