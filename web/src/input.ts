// A canvas's mouse, fingers and keys, as the viewer takes them.

import type { Input } from "./protocol.js";

/** A phone's third pixel for each point is hardly seen, and more than doubles the work. */
const MAX_SCALE = 2;
/** The pixels of a wheel that counts in lines. */
const LINE_HEIGHT = 20;
/** Browsers report a touchpad's pinch as a wheel with Ctrl, and this many pixels for doubling. */
const PINCH_PIXELS = 100;
const LEFT = 0;
const RIGHT = 2;
/** With Ctrl or Cmd, these are the viewer's, and every other key is the browser's. */
const SHORTCUTS = new Set(["s", "o", "z", "y", "a"]);

type Send = (...inputs: Input[]) => void;

export function listen(canvas: HTMLCanvasElement, send: Send): void {
  new ResizeObserver(() => send(sizeOf(canvas))).observe(canvas);
  listenToMouse(canvas, send);
  listenToFingers(canvas, send);
  listenToKeys(canvas, send);
  canvas.addEventListener("pointerdown", ({ pointerId }) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("blur", () => send({ type: "cancel" }));
}

export function sizeOf(canvas: HTMLCanvasElement): Input {
  const scale = Math.min(devicePixelRatio, MAX_SCALE);
  const { width, height } = canvas.getBoundingClientRect();
  return { type: "resize", size: [Math.round(width * scale), Math.round(height * scale)], scale };
}

function press(button: number, isDown: boolean, withShift = false): Input {
  return { type: "button", button, isDown, withShift };
}

function listenToMouse(canvas: HTMLCanvasElement, send: Send): void {
  const move = (event: MouseEvent): Input => ({ type: "move", x: event.offsetX, y: event.offsetY, isTouch: false });
  const onMouse = (type: "pointermove" | "pointerleave" | "pointercancel", input: (event: PointerEvent) => Input) =>
    canvas.addEventListener(type, (event) => event.pointerType !== "touch" && send(input(event)));
  onMouse("pointermove", move);
  onMouse("pointerleave", () => ({ type: "leave" }));
  onMouse("pointercancel", () => ({ type: "cancel" }));
  // Unlike a pointer's events, these come for a second button too.
  canvas.addEventListener("mousedown", (event) => send(move(event), press(event.button, true, event.shiftKey)));
  canvas.addEventListener("mouseup", (event) => send(move(event), press(event.button, false)));
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const delta = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_HEIGHT);
    send(move(event), event.ctrlKey ? { type: "pinch", growth: -delta / PINCH_PIXELS } : { type: "wheel", delta });
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** One finger is the left button. Two are the right one, held between them, and zoom as they spread. */
function listenToFingers(canvas: HTMLCanvasElement, send: Send): void {
  const fingers = new Map<number, { x: number; y: number }>();
  /** After two fingers, the one that stays down holds nothing. */
  let held: number | undefined;
  const move = (): Input => {
    const [first, second = first] = fingers.values();
    return { type: "move", x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, isTouch: true };
  };
  const spread = () => {
    const [first, second] = fingers.values();
    return Math.max(1, Math.hypot(first.x - second.x, first.y - second.y));
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    // A tap would otherwise come again as a click of the mouse.
    event.preventDefault();
    if (fingers.size === 2) return;
    fingers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    held = fingers.size === 1 ? LEFT : RIGHT;
    send({ type: "cancel" }, move(), press(held, true));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = held === RIGHT ? spread() : undefined;
    fingers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    if (held !== undefined) send(move());
    if (before) send({ type: "pinch", growth: Math.log(spread() / before) });
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      if (!fingers.delete(event.pointerId) || held === undefined) return;
      if (type === "pointercancel") send({ type: "cancel" });
      send(press(held, false), { type: "leave" });
      held = undefined;
    });
  }
}

function listenToKeys(canvas: HTMLCanvasElement, send: Send): void {
  const onKey = (event: KeyboardEvent) => {
    const { key, code, repeat: isRepeat, shiftKey: withShift, altKey: withAlt } = event;
    const withCommand = event.ctrlKey || event.metaKey;
    // Tab has to lead out of the canvas, for those who have no mouse.
    const isBrowsers = key === "Tab" || /^F([2-9]|1\d)$/.test(key) || (withAlt && key.startsWith("Arrow"));
    if (isBrowsers) return;
    if (!withCommand || SHORTCUTS.has(key.toLowerCase())) event.preventDefault();
    const keystroke = { key, code, isRepeat, withCommand, withShift, withAlt };
    send({ type: "key", keystroke, isDown: event.type === "keydown" });
  };
  canvas.addEventListener("keydown", onKey);
  canvas.addEventListener("keyup", onKey);
  canvas.addEventListener("paste", (event) =>
    send({ type: "paste", text: event.clipboardData?.getData("text") ?? "" }),
  );
}
