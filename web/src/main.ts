// Joins the page's buttons to the scene that is open.

import EMPTY from "../../assets/empty.toml?raw";
import EMPTY_FLAT from "../../assets/empty-flat.toml?raw";
import { attempt, find, messageOf, onClick, say } from "./dom.js";
import { listenForFiles, pickFiles } from "./intake.js";
import * as jobs from "./jobs.js";
import { hasScene, sceneIn } from "./link.js";
import type { Request } from "./protocol.js";
import { Session } from "./session.js";
import * as shelf from "./shelf.js";

const FIRST_SCENE = "staircase";
/** From these widths on, the text and then the panel start open beside the picture, px. */
const ROOM_FOR_TEXT = 801;
const ROOM_FOR_BOTH = 1200;

const scenes = find<HTMLSelectElement>("#scenes");

const REQUESTS: Record<Request, () => unknown> = {
  download: () => jobs.downloadScene(session),
  picture: () => jobs.downloadPicture(session),
  pickBody: () => pickFiles(),
  pickCollider: () => pickFiles(true),
  reload: () => session.load(),
};

const session: Session = new Session({
  changed: describeScene,
  turned({ time, isPaused, showsSprings }) {
    const label = isPaused ? "Play" : "Pause";
    if (find("#pause").textContent !== label) find("#pause").textContent = label;
    find("#springs").ariaPressed = String(showsSprings);
    find("#stage").dataset.time = String(time);
  },
  requested: (request) => attempt(REQUESTS[request]),
  refused(error, isNew) {
    if (isNew) showText(true);
    else if (find("#text").hidden) say(error.split("\n")[0]);
  },
  staged: () => showPanel(isOn("#show-panel")),
});

function isOn(button: string): boolean {
  return find(button).ariaPressed === "true";
}

/** On a phone there is room for only one of the two. */
function showText(isShown: boolean): void {
  find("#show-text").ariaPressed = String(isShown);
  find("#text").hidden = !isShown;
  if (isShown && innerWidth < ROOM_FOR_TEXT) showPanel(false);
}

function showPanel(isShown: boolean): void {
  find("#show-panel").ariaPressed = String(isShown);
  session.stage.send({ type: "showPanel", isShown });
  if (isShown && innerWidth < ROOM_FOR_TEXT) showText(false);
}

function describeScene(): void {
  const { name, isKept, isOriginal } = session;
  const isOwn = !shelf.GALLERY.has(name);
  const group = (label: string, names: Iterable<string>) => {
    const element = Object.assign(document.createElement("optgroup"), { label });
    element.append(...[...new Set(names)].map((name) => new Option(name, name)));
    return element.children.length > 0 ? [element] : [];
  };
  const own = [...shelf.ownNames(), ...(isOwn ? [name] : [])];
  scenes.replaceChildren(...group("Yours", own), ...group("Gallery", shelf.GALLERY.keys()));
  scenes.value = name;
  document.title = `${name} - wobble`;
  const kept = isKept ? "Kept in this browser" : "Not kept in this browser";
  find("#kept").textContent = isOriginal ? "Edit the text, and the scene reloads" : kept;
  find("#discard").hidden = isOriginal || !isKept;
  find("#discard").textContent = isOwn ? "Delete" : "Restore the original";
}

async function discard(): Promise<void> {
  const { name } = session;
  const isExample = shelf.GALLERY.has(name);
  if (!confirm(isExample ? `Discard your edits to ${name}?` : `Delete ${name} from this browser?`)) return;
  await shelf.forget(name);
  await session.openKept(isExample ? name : FIRST_SCENE);
}

async function openAddress(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const name = query.get("example") ?? query.get("scene") ?? FIRST_SCENE;
  try {
    if (hasScene(location)) return await session.openShared(await sceneIn(location));
    if (shelf.textOf(name) !== undefined) return await session.openKept(name);
    const remedy = query.has("example") ? "Choose one from the list." : "Its owner can send it with Share.";
    say(`There is no scene called "${name.slice(0, 80)}" in this browser. ${remedy}`);
  } catch (error) {
    say(messageOf(error));
  }
  await session.openKept(FIRST_SCENE);
}

/** The keys go back to the viewer, so that Space does not press the button again. */
function onControl(selector: string, action: () => unknown): void {
  onClick(selector, action);
  find(selector).addEventListener("click", ({ detail: clicks }) => clicks > 0 && session.stage.focus());
}

onControl("#pause", () => session.stage.send({ type: "togglePause" }));
onControl("#reset", () => session.stage.send({ type: "reset" }));
onControl("#springs", () => session.stage.send({ type: "toggleSprings" }));
onControl("#show-text", () => showText(!isOn("#show-text")));
onControl("#show-panel", () => showPanel(!isOn("#show-panel")));
onClick("#share", () => jobs.share(session));
onClick("#pick", () => pickFiles());
onClick("#pick-folder", () => find("#folder").click());
onClick("#new", () => session.openNew("untitled", EMPTY));
onClick("#new-flat", () => session.openNew("untitled", EMPTY_FLAT));
onClick("#download-scene", REQUESTS.download);
onClick("#download-picture", REQUESTS.picture);
onClick("#download-clip", () => jobs.downloadClip(session));
onClick("#benchmark", () => jobs.benchmark(session));
onClick("#discard", discard);
onClick("#restart", () => session.restart());
onClick("#menu", () => find("#menu").hidePopover());
scenes.addEventListener("change", () => {
  session.stage.focus();
  attempt(() => session.openKept(scenes.value));
});
find("#editor").addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  attempt(REQUESTS.download);
});
document.addEventListener("visibilitychange", () => session.stage.followVisibility());
addEventListener("hashchange", () => attempt(openAddress));
listenForFiles(session);

showText(innerWidth >= ROOM_FOR_TEXT);
showPanel(innerWidth >= ROOM_FOR_BOTH);
session.stage.focus();
attempt(openAddress);
