// The page's own elements. Whatever is shown in them is set as text, never as markup.

/** How long a line of news stays, and how much longer for each of its characters, ms. */
const TOAST_TIME = 2500;
const READING_TIME = 45;
/** A download has begun by then, so its bytes can go, ms. */
const DOWNLOAD_TIME = 60_000;

export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function say(news: string): void {
  const toast = find("#toast");
  toast.textContent = news;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.toggleAttribute("hidden", true), TOAST_TIME + READING_TIME * news.length);
}

/** Runs something that the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  (async () => action())().catch((error) => say(messageOf(error)));
}

export function onClick(selector: string, action: () => unknown): void {
  find(selector).addEventListener("click", () => attempt(action));
}

/** With no share, the bar only shows that something goes on. */
export function setShare(bar: HTMLProgressElement, share?: number): void {
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export function download(name: string, contents: Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}
