// What the page gives back: downloads, links and the benchmark's table.

import { proxy } from "comlink";
import { strToU8, zipSync } from "fflate";
import { download, find, messageOf, onClick, say, setShare } from "./dom.js";
import { linkTo } from "./link.js";
import type { Progress } from "./protocol.js";
import type { Session } from "./session.js";

/** A result has at most this many lines in view. */
const MAX_ROWS = 20;

const dialog = find<HTMLDialogElement>("#job");
const result = find<HTMLTextAreaElement>("#job textarea");

onClick("#copy", async () => {
  result.select();
  await navigator.clipboard.writeText(result.value);
  find("#copy").textContent = "Copied";
});

/** With no `text`, it shows progress. */
function show(heading: string, note: string, text?: string): void {
  find("#job h2").textContent = heading;
  find("#job p").textContent = note;
  find("#job progress").hidden = text !== undefined;
  find("#job [type=submit]").textContent = text === undefined ? "Cancel" : "Close";
  Object.assign(find("#copy"), { hidden: !text, textContent: "Copy" });
  Object.assign(result, {
    hidden: !text,
    value: text ?? "",
    rows: Math.min(1 + (text ?? "").split("\n").length, MAX_ROWS),
  });
  if (!dialog.open) dialog.showModal();
}

/** Gives nothing if the work fails, which it shows, or if the dialog is closed first, which ends the work. */
async function withProgress<T>(session: Session, heading: string, work: (progress: Progress) => Promise<T>) {
  let isOver = false;
  const cancel = () => {
    isOver = true;
    session.stage.call((calls) => calls.cancel()).catch(() => {});
  };
  show(heading, "Starting");
  setShare(find("#job progress"));
  dialog.addEventListener("close", cancel, { once: true });
  const progress: Progress = (stage, share) => {
    if (isOver) return;
    find("#job p").textContent = stage[0].toUpperCase() + stage.slice(1);
    setShare(find("#job progress"), share);
  };
  try {
    const outcome = await work(proxy(progress));
    return isOver ? undefined : outcome;
  } catch (error) {
    if (!isOver) show(heading, messageOf(error), "");
    return undefined;
  } finally {
    isOver = true;
    dialog.removeEventListener("close", cancel);
  }
}

export async function share(session: Session): Promise<void> {
  const { name, files, editor, isOriginal } = session;
  const link = isOriginal ? `${location.origin}${location.pathname}?example=${name}` : await linkTo(editor.text);
  const note =
    files.size > 0
      ? "The link holds the text, but not your own files. Send those too, or download the scene, which has them."
      : "Anyone who opens this link gets the scene as it is now. Nothing is uploaded.";
  show("Share", note, link);
}

/** A scene that reads files comes in a zip with them, so that it opens anywhere. */
export async function downloadScene(session: Session): Promise<void> {
  const { name, editor, stage } = session;
  const files =
    session.isPlaying && !stage.hasFailed ? await stage.call((calls) => calls.filesInUse()) : [...session.files];
  if (files.length === 0) return download(`${name}.toml`, editor.text);
  // A full path cannot be had in a zip. Materials and textures are also looked for by their bare names.
  const relative = (path: string) => path.replaceAll("\\", "/").replace(/^([a-z]:)?\/(.*\/)?/i, "");
  const depth = Math.max(...files.map(([path]) => relative(path).split("../").length - 1));
  const folder = "scenes/".repeat(depth).split("/").slice(0, -1);
  const inZip = (path: string) => {
    const steps = [...folder];
    for (const step of relative(path).split("/")) {
      if (step === "..") steps.pop();
      else if (step !== "." && step !== "") steps.push(step);
    }
    return steps.join("/");
  };
  const entries: [string, Uint8Array][] = [[`${name}.toml`, strToU8(editor.text)], ...files];
  // Stored as they are, since packing a large mesh would hold up the page.
  download(
    `${name}.zip`,
    zipSync(Object.fromEntries(entries.map(([path, bytes]) => [inZip(path), bytes])), { level: 0 }),
  );
}

export async function downloadPicture({ name, stage }: Session): Promise<void> {
  download(`${name}.png`, await stage.call((calls) => calls.picture()));
}

export async function downloadClip(session: Session): Promise<void> {
  const question = find<HTMLDialogElement>("#clip");
  question.returnValue = "";
  question.showModal();
  await new Promise((resolve) => question.addEventListener("close", resolve, { once: true }));
  if (question.returnValue !== "bake") return;
  const form = new FormData(find<HTMLFormElement>("#clip form"));
  const options = {
    seconds: Number(form.get("seconds")),
    fps: Number(form.get("fps")),
    colliders: form.has("colliders"),
  };
  const { name, stage } = session;
  const baked = await withProgress(session, "Baking", (progress) =>
    stage.call((it) => it.bake(name, options, progress)),
  );
  if (!baked) return;
  dialog.close();
  download(`${name}.glb`, baked.glb);
  if (baked.warnings.length > 0) say(baked.warnings.join("\n"));
}

export async function benchmark(session: Session): Promise<void> {
  const table = await withProgress(session, "Benchmark", (progress) =>
    session.stage.call((it) => it.benchmark(progress)),
  );
  if (table) show("Benchmark", "The smallest sizes of the suite, as Markdown.", `${navigator.userAgent}\n${table}`);
}
