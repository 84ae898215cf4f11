// Files that are dropped or picked.

import { fromEvent } from "file-selector";
import { attempt, find, say } from "./dom.js";
import type { FileSet } from "./protocol.js";
import type { Session } from "./session.js";
import { stemOf } from "./shelf.js";

/** The viewer reads the first four, and explains the others. */
const MESH = /\.(obj|stl|gltf|glb|fbx|ply|dae|3ds|3mf|off|blend|usd|usda|usdz)$/i;
const SCENE = /\.toml(\.txt)?$/i;
/** WebAssembly has 4 GiB in all, and a mesh takes several times its file's size there. */
const MAX_BYTES = 500e6;

/** Whether a mesh that is picked next is added as a collider. */
let picksCollider = false;

export function pickFiles(asCollider = false): void {
  picksCollider = asCollider;
  find("#files").click();
}

export function listenForFiles(session: Session): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  const onDrag = (event: DragEvent) => {
    if (!hasFiles(event)) return;
    // The editor would paste a file's text, and the browser would leave the page for it.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") attempt(async () => take(session, await read(event), false));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true });
  for (const input of [find<HTMLInputElement>("#files"), find<HTMLInputElement>("#folder")]) {
    input.addEventListener("change", (event) =>
      attempt(async () => {
        const asCollider = picksCollider;
        picksCollider = false;
        // So that the same file can be picked again.
        const files = await read(event).finally(() => Object.assign(input, { value: "" }));
        await take(session, files, asCollider);
      }),
    );
  }
}

async function read(event: Event): Promise<FileSet> {
  const found = (await fromEvent(event)).filter((item) => item instanceof File);
  const size = found.reduce((sum, file) => sum + file.size, 0);
  if (size > MAX_BYTES) {
    const sizes = `${Math.round(size / 1e6)} MB, and the page takes ${MAX_BYTES / 1e6}`;
    throw new Error(`These files have ${sizes}. Choose only the scene's own, or use the desktop program.`);
  }
  const pathOf = (file: File & { path?: string }) => (file.path ?? file.name).replace(/^\.?\//, "");
  return new Map(await Promise.all(found.map(async (file) => [pathOf(file), await bytesOf(file)] as const)));
}

async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

async function take(session: Session, files: FileSet, asCollider: boolean): Promise<void> {
  const paths = [...files.keys()].sort();
  if (paths.length === 0) throw new Error("That had no files in it. Give a mesh, or a scene with its files.");
  const scenes = paths.filter((path) => SCENE.test(path));
  const open = async (path: string, own: FileSet) => {
    const text = await session.stage.call((calls) => calls.textOfFile(path, files.get(path) ?? new Uint8Array()));
    await session.openNew(stemOf(path.replace(/\.txt$/i, "")), text, own);
  };
  if (scenes.length > 0) {
    if (scenes.length > 1) say(`Opened ${scenes[0]}, the first of ${scenes.length} scenes.`);
    return open(scenes[0], new Map([...files].filter(([path]) => !SCENE.test(path))));
  }
  // A mesh that the text names already is only a missing file, or a newer one.
  const words = new Set(session.editor.text.toLowerCase().split(/["'/\\]/));
  const isNamed = (path: string) => words.has(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
  const meshes = paths.filter((path) => MESH.test(path) && !isNamed(path));
  if (meshes.length > 0 && (session.isFlat || !session.isPlaying)) return open(meshes[0], files);
  await session.addFiles(files);
  session.stage.send(...meshes.map((path) => ({ type: "addMesh" as const, path, isCollider: asCollider })));
  if (meshes.length === 0) say(`The scene has ${paths.length === 1 ? paths[0] : `these ${paths.length} files`} now.`);
}
