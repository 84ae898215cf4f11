// Chromium with WebGPU on its own software driver, and a plain host for static files.

import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = join(ROOT, "out/web");
/** The native program, to compare with. */
export const WOBBLE = process.env.WOBBLE ?? join(ROOT, "target/debug/wobble");
/** Only a test that fails waits this long, ms. The software driver takes a while over its shaders. */
const PATIENCE = 240_000;

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--disable-quic",
];
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("there is no `chromium` on the path; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Serves each folder under its prefix. */
export async function serve(folders) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const prefix = Object.keys(folders).find((prefix) => path.startsWith(prefix));
    const file = prefix && join(folders[prefix], path.slice(prefix.length));
    if (!file || !existsSync(file) || !statSync(file).isFile()) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** A page of a new visitor. It notes what it fetches, and what goes wrong in it. */
export async function visit(browser, options = {}) {
  const context = await browser.newContext({ viewport: { width: 900, height: 420 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const [requests, faults] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  return { context, page, requests, faults };
}

/** Gives the first answer that is not false. */
export async function until(what, ask) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; ) {
    const answer = await ask();
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`waited in vain until ${what}`);
}

export async function picture(page, selector = "canvas") {
  return PNG.sync.read(await page.screenshot({ clip: await page.locator(selector).boundingBox() }));
}

/** The share of their pixels in which two pictures clearly differ. */
export function difference(one, other) {
  let count = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    if ([0, 1, 2].some((part) => Math.abs(one.data[at + part] - other.data[at + part]) > 40)) count++;
  }
  return count / (one.width * one.height);
}

/** How many pixels have a colour that passes the test, and where their middle is. */
export function patch({ data, width }, isOfColor) {
  const found = { count: 0, x: 0, y: 0 };
  for (let pixel = 0; 4 * pixel < data.length; pixel++) {
    if (!isOfColor(...data.subarray(4 * pixel, 4 * pixel + 3))) continue;
    found.count++;
    found.x += pixel % width;
    found.y += Math.floor(pixel / width);
  }
  return { count: found.count, x: found.x / found.count, y: found.y / found.count };
}

export const isRed = (r, g, b) => r > g + 70 && r > b + 60;
export const isGreen = (r, g, b) => g > r + 40 && g > b + 30;
export const isBlue = (r, g, b) => b > r + 70 && b > g + 25;
