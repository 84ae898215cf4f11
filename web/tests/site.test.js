// The site, as a visitor uses it. Shaders take the software driver long, so the tests take turns on one page, in order.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import validator from "gltf-validator";
import { PNG } from "pngjs";
import * as tools from "./browser.js";

const { difference, isBlue, isGreen, isRed, patch, picture, until } = tools;

/** A cube at rest, with room beside it. */
const SMALL = `[camera]
position = [0, 1, 4]
target = [0, 0.8, 0]

[[collider]]
shape = "plane"

[[body]]
name = "cube"
shape = { box = [0.5, 0.5, 0.5] }
resolution = 3
position = [-0.9, 0.25, 0]
color = "#35c759"
self_contact = false
`;
const WEDGE =
  "mtllib wedge.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const WEDGE_FILES = { "wedge.obj": WEDGE, "wedge.mtl": "newmtl paint\nKd 1 0 1\n" };
/** The gizmo has red, green and blue. */
const isMagenta = (r, g, b) => r > g + 90 && b > g + 90;

let browser, host, visitor, page, folder;

before(async () => {
  folder = mkdtempSync(join(tmpdir(), "wobble-site-"));
  [browser, host] = await Promise.all([tools.launch(), tools.serve({ "/any/folder/": tools.SITE })]);
  visitor = await tools.visit(browser);
  page = visitor.page;
});

after(async () => {
  await browser.close();
  host.close();
  rmSync(folder, { recursive: true });
});

const home = () => `${host.address}/any/folder/`;
const time = async () => Number(await page.locator("#stage").getAttribute("data-time"));
const playing = (name) => page.locator(`#stage[data-playing="${name}"]`).waitFor();
const text = () => page.evaluate(() => localStorage.getItem(`wobble:scene:${document.querySelector("#scenes").value}`));
const linkTo = (scene) => `${home()}#scene=${deflateSync(scene).toString("base64url")}`;
const shownOnce = (what, isShown) => until(what, () => picture(page).then((it) => isShown(it) && it));

async function setPaused(isPaused) {
  const [now, wanted] = isPaused ? ["Pause", "Play"] : ["Play", "Pause"];
  if ((await page.locator("#pause").textContent()) === now) await page.click("#pause");
  await page.locator("#pause", { hasText: wanted }).waitFor();
}

async function type(scene) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(scene);
}

async function drop(files) {
  const entries = Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]);
  await page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of entries) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, entries);
}

async function choose(entry) {
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("button", { name: entry }).click();
}

async function downloaded(action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** In the page's coordinates. */
async function placeOf(isOfColor) {
  const [{ x, y }, box] = [patch(await picture(page), isOfColor), await page.locator("canvas").boundingBox()];
  return { x: box.x + x, y: box.y + y };
}

test("the staircase plays, after at most 5 MB", async () => {
  await page.goto(`${home()}?example=staircase`);
  await playing("staircase");
  const hasBodies = (it) => [isRed, isGreen, isBlue].every((color) => patch(it, color).count > 100);
  const start = patch(await shownOnce("its three bodies are seen", hasBodies), isGreen);
  await shownOnce("the cube has fallen", (it) => patch(it, isGreen).y > start.y + 3);
  const files = visitor.requests.map((url) => new URL(url).pathname.replace("/any/folder/", "") || "index.html");
  assert.ok(files.some((file) => file.endsWith(".wasm")));
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(join(tools.SITE, file))).length, 0);
  assert.ok(bytes <= 5e6, `${bytes} bytes`);
});

test("W and a drag change the picture", async () => {
  await setPaused(true);
  const plain = await picture(page);
  await page.keyboard.press("w");
  await shownOnce("the bodies are pale", (it) => patch(it, isGreen).count < patch(plain, isGreen).count / 2);
  await page.keyboard.press("w");
  await shownOnce("the springs are gone", (it) => patch(it, isGreen).count > patch(plain, isGreen).count * 0.8);
  await page.mouse.move(800, 150);
  await page.mouse.down();
  await page.mouse.move(650, 150, { steps: 3 });
  await page.mouse.up();
  await shownOnce("the view has turned", (it) => Math.abs(patch(it, isGreen).x - patch(plain, isGreen).x) > 20);
  assert.ok(difference(plain, await picture(page)) > 0.02);
});

test("a downloaded gallery scene comes with its mesh, and opens natively", async () => {
  const { name, bytes } = await downloaded(() => choose("Download the scene"));
  assert.equal(name, "staircase.zip");
  const entries = unzipSync(bytes);
  assert.ok("meshes/gummy-bear.obj" in entries);
  writeFileSync(join(folder, name), bytes);
  execFileSync("python3", ["-m", "zipfile", "-e", name, "."], { cwd: folder });
  assert.match(execFileSync(tools.WOBBLE, ["check", "scenes/staircase.toml"], { cwd: folder }).toString(), /bear/);
});

test("a broken edit shows its line, and the last good scene stays", async () => {
  await type(SMALL.replace("resolution", "resolutoin"));
  await page.locator("#problem", { hasText: /^staircase\.toml:11: .*did you mean `resolution`/ }).waitFor();
  assert.match(
    await page
      .locator(".cm-lintRange-error")
      .allTextContents()
      .then((all) => all.join("")),
    /resolutoin = 3/,
  );
  assert.ok(patch(await picture(page), isBlue).count > 100);
});

test("a link's text stays text, fetches nothing, and is limited", async () => {
  const fetched = visitor.requests.length;
  const hostile = `"<img src=/x onerror=alert(1)>" = 1\n`;
  await page.goto(linkTo(hostile).replace("#", "?example=staircase#"));
  await page.locator("#problem", { hasText: "<img src=/x onerror=alert(1)>" }).waitFor();
  await page.evaluate(
    (link) => location.assign(link),
    new URL(linkTo(`[[body]]\nshape = { mesh = "${home()}a.obj" }`)).hash,
  );
  await page.locator("#problem", { hasText: /a\.obj: no such file/ }).waitFor();
  assert.equal(await page.locator("main img:not(.cm-widgetBuffer)").count(), 0);
  for (const [link, complaint] of [
    [linkTo("#".repeat(1e7)), "too long"],
    [linkTo(SMALL).slice(0, -9), "cut short"],
  ]) {
    await page.evaluate((hash) => location.assign(hash), new URL(link).hash);
    await page.locator("#toast", { hasText: complaint }).waitFor();
  }
  assert.deepEqual(
    visitor.requests.slice(fetched).filter((url) => !url.endsWith(".svg")),
    [],
  );
  assert.match(await text(), /resolutoin/, "the visitor's own edit was kept");
});

test("the text reloads as it is typed, and its link leads back to it", async () => {
  await page.locator("#problem", { hasText: "resolutoin" }).waitFor();
  await type(SMALL);
  await playing("staircase");
  await shownOnce("only the cube is there", (it) => patch(it, isGreen).count > 500 && patch(it, isRed).count === 0);
  assert.ok(await page.locator("#problem").isHidden());
  await page.click("#share");
  const link = await page.locator("#job textarea").inputValue();
  await page.keyboard.press("Escape");
  await page.evaluate((hash) => location.assign(hash), new URL(link).hash);
  await playing("shared");
  assert.equal((await downloaded(() => choose("Download the scene"))).bytes.toString(), SMALL);
});

test("a body can be grabbed and lifted", async () => {
  await setPaused(false);
  const { x, y } = await placeOf(isGreen);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 100, { steps: 3 });
  await until("the cube has risen", async () => (await placeOf(isGreen)).y < y - 15);
  await page.mouse.up();
});

test("a dropped mesh joins the text, and falls", async () => {
  await setPaused(true);
  await drop(WEDGE_FILES);
  await until("the text names it", async () => (await text())?.includes('mesh = "wedge.obj"'));
  const start = patch(await shownOnce("the wedge is there", (it) => patch(it, isMagenta).count > 100), isMagenta);
  await setPaused(false);
  await shownOnce("it has fallen", (it) => patch(it, isMagenta).y > start.y + 20);
  await setPaused(true);
});

test("a picture and a clip are downloaded", async () => {
  const png = await downloaded(() => choose("Download a picture"));
  assert.equal(png.name, "shared.png");
  assert.ok(patch(PNG.sync.read(png.bytes), isGreen).count > 500);
  await choose("Download a .glb");
  await page.getByLabel("Seconds").fill("0.2");
  const glb = await downloaded(() => page.getByRole("button", { name: "Bake" }).click());
  const { issues, info } = await validator.validateBytes(new Uint8Array(glb.bytes));
  assert.equal(issues.numErrors, 0);
  assert.ok(info.animationCount === 1 && info.hasMorphTargets);
});

test("a hidden tab gives the GPU no work", async () => {
  const worker = page.workers().at(-1);
  await worker.evaluate(() => {
    const { submit } = GPUQueue.prototype;
    self.submissions = 0;
    GPUQueue.prototype.submit = function (work) {
      self.submissions++;
      submit.call(this, work);
    };
  });
  const submissions = () => worker.evaluate(() => self.submissions);
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await setPaused(false);
  await setHidden(true);
  // The turn that is under way may end first. One that plays on never passes this.
  const resting = await until("it rests", async () => {
    const [earlier, then] = [await submissions(), await time()];
    await page.waitForTimeout(2000);
    return (await submissions()) === earlier && { then };
  });
  await setHidden(false);
  await until("it plays on", async () => (await time()) > resting.then);
  await setPaused(true);
});

test("on a phone, a finger orbits, two zoom, and the panel edits the text", async () => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.click("#show-text");
  const client = await visitor.context.newCDPSession(page);
  const touch = (type, ...points) =>
    client.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const swipe = async (from, to) => {
    await touch("touchStart", ...from);
    await touch("touchMove", ...to);
    await touch("touchEnd");
  };
  await page.click("#reset");
  await until("it is at its start", async () => (await time()) === 0);
  const isWhole = (it) => it.width === 360 && patch(it, isGreen).count > 100;
  const start = patch(await shownOnce("the picture fits", isWhole), isGreen);
  await swipe(
    [
      [150, 140],
      [210, 140],
    ],
    [
      [130, 140],
      [230, 140],
    ],
  );
  const near = patch(await shownOnce("it is nearer", (it) => patch(it, isGreen).count > 1.5 * start.count), isGreen);
  await swipe([[40, 140]], [[320, 140]]);
  await shownOnce("it has turned", (it) => Math.abs(patch(it, isGreen).x - near.x) > 20);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.click("#show-panel");
  const isDark = (r, g, b) => r + g + b < 150;
  await shownOnce("the panel is under the picture", (it) => patch(it, isDark).count > 0.25 * it.width * it.height);
  const box = await page.locator("canvas").boundingBox();
  // The first button at the panel's foot keeps the view.
  await touch("touchStart", [40, box.y + box.height - 24]);
  await touch("touchEnd");
  await until("the text has the new camera", async () => !(await text()).includes("position = [0, 1, 4]"));
  await page.click("#show-panel");
});

test("a lost device is explained", async () => {
  await page
    .workers()
    .at(-1)
    .evaluate(() => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function (descriptor) {
        this.destroy();
        return createCommandEncoder.call(this, descriptor);
      };
    });
  await page.click("#springs");
  await page.locator("#failure", { hasText: /taken the GPU away.*Your scene is kept/s }).waitFor();
});

test("the text and the files survive a reload of the page", async () => {
  await page.setViewportSize({ width: 900, height: 420 });
  await page.reload();
  await playing("shared");
  await shownOnce("the cube and the wedge are back", (it) =>
    [isGreen, isMagenta].every((color) => patch(it, color).count > 50),
  );
  await setPaused(true);
});

test("a picked scene finds its files, in whatever encoding it was saved", async () => {
  const scene = `${SMALL}\n# modèle\n[[body]]\nshape = { mesh = 'Meshes\\WEDGE.obj' }\nresolution = 2\nself_contact = false\n`;
  const files = { "mine.toml": Buffer.from(`\ufeff${scene.replaceAll("\n", "\r\n")}`, "utf16le"), ...WEDGE_FILES };
  const picked = Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) }));
  await page.locator("#files").setInputFiles(picked);
  await playing("mine");
  assert.equal(await text(), scene);
  await shownOnce("its wedge has its colour", (it) => patch(it, isMagenta).count > 500);
  assert.deepEqual(visitor.faults, []);
});

test("the benchmark gives a table", { skip: !process.env.WOBBLE_SLOW && "slow" }, async () => {
  await choose("Run the benchmark");
  await page.getByRole("button", { name: "Copy" }).waitFor();
  assert.match(await page.locator("#job textarea").inputValue(), /\| staircase +\| +2058 \|/);
});

test("without WebGPU it says so, and names browsers", async () => {
  const other = await tools.visit(browser);
  await other.context.addInitScript(() => delete Navigator.prototype.gpu);
  await other.page.goto(home());
  await other.page.locator("#failure", { hasText: /needs WebGPU.*Chrome.*Safari.*Firefox/s }).waitFor();
  assert.ok(!other.requests.some((url) => url.endsWith(".wasm")));
  assert.deepEqual(other.faults, []);
});
