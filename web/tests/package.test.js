// The JavaScript package, from `npm pack` in an empty Vite project, and its examples.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import validator from "gltf-validator";
import { build, createServer } from "vite";
import * as tools from "./browser.js";

const { isBlue, isGreen, isRed, patch, picture, ROOT, until } = tools;
const PACKAGE = join(ROOT, "bindings/js");

/** Gives the tests in a page the package and three.js by these names. */
const BENCH = `import * as wobble from "wobble-physics";
import { SoftWorld } from "wobble-physics/three";
import * as THREE from "three/webgpu";
import { WebGLRenderer } from "three";
const failure = (promise) => promise.then(() => "no error", (it) => it instanceof wobble.WobbleError && \`\${it}\`);
Object.assign(window, { wobble, SoftWorld, THREE, WebGLRenderer, failure });
`;

let browser, host, developing, project, visitor, page;

before(async () => {
  project = mkdtempSync(join(tmpdir(), "wobble-package-"));
  const npm = (cwd, ...words) => execFileSync("npm", [...words, "--ignore-scripts", "--loglevel=error"], { cwd });
  const tarball = npm(PACKAGE, "pack", "--pack-destination", project).toString().trim();
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  npm(project, "install", "--offline", "--no-audit", `./${tarball}`);
  for (const name of ["three", "@types"])
    symlinkSync(join(PACKAGE, "node_modules", name), join(project, "node_modules", name));
  cpSync(join(PACKAGE, "examples/three"), project, { recursive: true });
  writeFileSync(join(project, "bench.js"), BENCH);
  writeFileSync(
    join(project, "bench.html"),
    '<link rel="icon" href="data:,"><script type="module" src="bench.js"></script>',
  );
  cpSync(join(ROOT, "tests/readers"), join(project, "public/models"), {
    recursive: true,
    filter: (it) => /(readers|gem\.\w+)$/.test(it),
  });
  cpSync(join(ROOT, "assets/meshes/runner.glb"), join(project, "public/runner.glb"));
  cpSync(join(ROOT, "bindings/same-bits/scene.toml"), join(project, "public/scene.toml"));

  // The example runs as it is built for a host, and everything else on the development server.
  await build({ root: project, logLevel: "error" });
  developing = await (
    await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })
  ).listen();
  [browser, host] = await Promise.all([
    tools.launch(),
    tools.serve({ "/site/": tools.SITE, "/": join(project, "dist") }),
  ]);
  visitor = await tools.visit(browser, { viewport: { width: 620, height: 420 } });
  page = visitor.page;
  // The site's tests run the software schedule. These run the one that visitors' GPUs get.
  await page.addInitScript(() =>
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false }),
  );
  await page.goto(`${developing.resolvedUrls.local[0]}bench.html`);
  await page.waitForFunction(() => window.wobble);
});

after(async () => {
  await Promise.all([browser.close(), developing.close()]);
  host.close();
  rmSync(project, { recursive: true });
});

function assertNear(actual, expected, tolerance) {
  const isNear =
    actual.length === expected.length && actual.every((it, at) => Math.abs(it - expected[at]) <= tolerance);
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}

test("a body ends where the native run has it, and the same on every run", async (t) => {
  const lines = execFileSync(tools.WOBBLE, ["run", "public/scene.toml", "--seconds", "1.5", "--json"], {
    cwd: project,
  });
  const native = JSON.parse(lines.toString().trim().split("\n").at(-1));
  const [first, second] = await page.evaluate(async () => {
    window.simulation = await wobble.Simulation.start(await wobble.Scene.load("scene.toml"));
    const run = async () => {
      await simulation.reset();
      await simulation.step(90);
      const state = await simulation.read();
      return { time: state.time, center: state.body("cube").center, particles: [...state.bodies[0].particles] };
    };
    return [await run(), await run()];
  });
  t.diagnostic(`${first.center} beside ${native.bodies[0].center}`);
  assertNear([first.time], [native.time], 1e-9);
  assert.ok(first.center[1] < 0.3, "it has gone down a step");
  assertNear(first.center, native.bodies[0].center, 1e-3);
  assert.deepEqual(second, first);
});

test("calls that are not awaited take effect in order, with their arguments as they were", async () => {
  const seen = await page.evaluate(async () => {
    const position = [3, 2, 0];
    simulation.reset();
    simulation.teleport("cube", position);
    position[0] = 99;
    simulation.setVelocity("cube", new Float32Array([1, 0, 0]));
    const saved = simulation.save();
    simulation.step(6);
    const first = (await simulation.read({ full: false })).body("cube");
    await simulation.restore(await saved);
    const time = simulation.time;
    simulation.step(6);
    const hit = await simulation.castRay(new THREE.Vector3(3.1, 5, 0), [0, -1, 0]);
    const again = (await simulation.read()).body(hit.body);
    return { first: first.center, again: again.center, time, isOne: hit.body === first.id, top: hit.point[1] };
  });
  assertNear(seen.first, [3.1, 2 - 0.5 * 9.81 * 0.1 ** 2, 0], 2e-3);
  assertNear([seen.top], [seen.first[1] + 0.075], 5e-3);
  assert.deepEqual([seen.again, seen.time, seen.isOne], [seen.first, 0, true]);
});

test("mistakes are errors of wobble's that name a remedy, and later calls go on", async () => {
  const said = await page.evaluate(async () => {
    const other = await wobble.Simulation.start(await wobble.Scene.load("scene.toml"));
    const [cube, foreign] = [await simulation.find("cube"), await other.find("cube")];
    await other.dispose();
    const calls = [
      simulation.addBody({ shape: { box: [1, 1, 1] }, materal: "jelly" }),
      simulation.push(cube, [0, Number.NaN, 0]),
      simulation.step(-1),
      simulation.addBody({ shape: { mesh: "absent.obj" } }),
      simulation.addBody({ shape: { mesh: { positions: new Float32Array(4), triangles: [] } } }),
      simulation.push(foreign, [0, 1, 0]),
      other.step(),
      simulation.removeBody(cube),
      simulation.push(cube, [0, 1, 0]),
      wobble.Scene.parse("[[body]]\nshape = 3"),
      wobble.Scene.load("absent.toml"),
    ];
    return Promise.all(calls.map(failure));
  });
  const expected = [
    /^InputError: .*did you mean `material`/,
    /^InputError: impulse: expected \[x, y, z\], all finite/,
    /^InputError: frames: expected a whole number/,
    /^InputError: .*absent.obj: no such file/,
    /^InputError: positions: 4 numbers do not make rows of 3/,
    /^InputError: .*another simulation/,
    /^InputError: .*disposed of/,
    /^no error/,
    /^InputError: .*"cube" has been removed/,
    /^InputError: scene:2: /,
    /^InputError: cannot fetch .*absent.toml/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(said[index], pattern);
  visitor.faults.length = 0;
});

test("a mesh is fetched with its material and its texture, and is baked with them", async () => {
  const { bytes, materials } = await page.evaluate(async () => {
    const scene = await wobble.Scene.load("scene.toml");
    scene.set("cube.shape", { mesh: "models/gem.obj" });
    const simulation = await wobble.Simulation.start(scene);
    const [{ materials }] = await simulation.meshes();
    return { bytes: [...(await scene.bake({ seconds: 0.1 }))], materials: materials.map((it) => it.name) };
  });
  const named = [...readFileSync(join(project, "public/models/gem.mtl"), "utf8").matchAll(/^newmtl (.*)/gm)];
  assert.deepEqual(materials.sort(), named.map((it) => it[1]).sort());
  const { issues, info } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual([issues.numErrors, info.animationCount, info.hasTextures], [0, 1, true]);
});

test("a three.js mesh falls and keeps its materials, on the shared device and read back", async () => {
  const seen = await page.evaluate(async () => {
    const webgpu = await new THREE.WebGPURenderer({ device: await wobble.device() }).init();
    const results = [];
    for (const renderer of [webgpu, new WebGLRenderer()]) {
      renderer.setSize(100, 100);
      const world = await SoftWorld.start(renderer, await wobble.Scene.load("scene.toml"));
      const colors = ["blue", "blue", "blue", "blue", "red", "blue"];
      const box = new THREE.BoxGeometry(1, 1, 1);
      const mesh = new THREE.Mesh(
        box,
        colors.map((color) => new THREE.MeshBasicMaterial({ color })),
      );
      mesh.scale.setScalar(0.4);
      mesh.position.y = 2;
      const group = new THREE.Group().translateX(5).add(mesh);
      await world.addBody(mesh, { resolution: 3 });
      // Two metres are a hundred pixels, from 0.5 m up.
      const camera = new THREE.OrthographicCamera(4, 6, 2.5, 0.5, -9, 9);
      const heightOfRed = () => {
        renderer.render(group, camera);
        const context = new OffscreenCanvas(100, 100).getContext("2d");
        context.drawImage(renderer.domElement, 0, 0);
        const column = context.getImageData(50, 0, 1, 100).data;
        const rows = Array.from({ length: 100 }, (_, row) => row).filter((row) => column[4 * row] > 200);
        return 2.5 - (rows[0] + rows.at(-1) + 1) / 100;
      };
      const start = heightOfRed();
      await world.update(0);
      await world.update(0.3);
      const lowest = Math.min(...mesh.geometry.attributes.position.data.array.filter((_, at) => at % 8 === 1));
      results.push({ heights: [start, heightOfRed()], isShared: world.sharesDevice, isReadBack: lowest < 1.7 });
      await world.remove(mesh);
      if (mesh.geometry !== box) throw new Error("the mesh did not get its geometry back");
    }
    return results;
  });
  for (const { heights } of seen) assertNear(heights, [2, 2 - 0.5 * 9.81 * 0.3 ** 2], 0.025);
  assert.deepEqual(
    seen.map((it) => [it.isShared, it.isReadBack]),
    [
      [true, false],
      [false, true],
    ],
  );
  assert.deepEqual(visitor.faults, []);
});

test("things are added, moved, held, felt and pictured", async () => {
  const seen = await page.evaluate(async () => {
    const scene = await wobble.Scene.load("scene.toml");
    scene.set("cube.position", [3, 0.075, 0]);
    scene.set("cube.material.damping_ratio", 1);
    const batch = await wobble.Batch.start(scene, [{}, { "cube.material.density": 2000 }], { forces: true });
    await batch.step(40);
    const [it] = batch.copies;
    const weights = await Promise.all(batch.copies.map(async (copy) => (await copy.forceOn("cube")).force[1]));
    const masses = (await batch.read()).map((state) => state.body("cube").mass);
    const { masses: own } = await it.structure("cube");
    const events = (await it.takeEvents()).map((event) => `${event.kind} ${event.between}`);
    const camera = { position: [3, 0.075, 1], target: [3, 0.075, 0] };
    const { width, data } = await it.render({ size: [16, 16], camera, transparent: true, quality: "draft" });

    const prefab = await it.prefab({
      shape: { box: [0.1, 0.1, 0.1] },
      resolution: 2,
      pin: [{ min: [-1, 0, -1], max: [1, 1, 1] }],
    });
    const copy = await it.addCopy(prefab, [6, 1, 0], [0, 90, 0]);
    const wall = await it.addCollider({ shape: { sphere: 0.1 }, position: [9, 1, 0] });
    const skin = await it.addSkin({ body: "cube", shape: { sphere: 0.02 }, position: [3, 0.075, 0] });
    it.set("world.gravity", [0, 0, 0]);
    it.moveCollider(wall, [9, 2, 0]);
    it.movePin(copy, 0, [0, 0.01, 0]);
    await it.grab([3, 1, 0], [0, -1, 0]);
    it.dragTo([3, 0.4, 0]);
    await it.step(10);
    const state = await it.read();
    const { position } = await it.pose(wall);
    await Promise.all([it.release(), it.removeSkin(skin), it.removeCollider(wall)]);
    const heights = [state.body("cube").center[1], state.body(copy).center[1], state.skin(skin).vertices[1]];
    const picture = [width, data[3], data[4 * (8 * 16 + 8) + 3]];
    const left = [await it.find(skin.name), await it.find(wall.name)];
    return { weights, masses, sum: own.reduce((a, b) => a + b), events, picture, position, heights, left };
  });
  assertNear(
    seen.weights,
    seen.masses.map((mass) => 9.81 * mass),
    0.1 * 9.81 * seen.masses[0],
  );
  assertNear([seen.sum, seen.masses[1]], [seen.masses[0], 2000 * 0.15 ** 3], 1e-3);
  assert.match(seen.events[0], /^begin .*cube/);
  assert.deepEqual(
    [seen.picture[0], seen.picture[2], seen.position, seen.left],
    [16, 255, [9, 2, 0], [undefined, undefined]],
  );
  assert.ok(seen.heights[0] > 0.1 && seen.heights[2] > 0.1, `the cube and its skin were lifted: ${seen.heights}`);
  assertNear([seen.heights[1]], [1.01], 3e-3);
});

test("a three.js mesh is cut, and a character is posed", { skip: !process.env.WOBBLE_SLOW && "slow" }, async () => {
  const seen = await page.evaluate(async () => {
    const world = await SoftWorld.start(new WebGLRenderer(), { world: { gravity: [0, 0, 0] } });
    const { simulation } = world;
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(0.4, 0.4, 0.4)).translateX(5);
    mesh.geometry.setAttribute("color", new THREE.BufferAttribute(new Float32Array(72).fill(0.5), 3));
    const body = await world.addBody(mesh, { resolution: 4 });
    const whole = mesh.geometry.attributes.color.count;
    const corners = [
      [5.03, -1, -1],
      [5.03, 1, -1],
      [5.03, 1, 1],
      [5.03, -1, 1],
    ];
    const [cut] = await simulation.cut({ corners });
    await simulation.removeAttachment(await simulation.addAttachment({ body, indices: [0], to: [5, 1, 0] }));
    await world.update(1 / 60);
    const colors = mesh.geometry.attributes.color;

    const hero = await simulation.addCharacter({ mesh: "runner.glb" });
    const top = async () => Math.max(...(await simulation.read()).skin(hero).vertices.filter((_, at) => at % 3 === 1));
    const standing = await top();
    const lift = new THREE.Matrix4().makeTranslation(0, 0.5, 0);
    const bones = await simulation.bones(hero);
    simulation.setBones(
      hero,
      bones.map(({ rest }) => new THREE.Matrix4().fromArray(rest).premultiply(lift).elements),
    );
    simulation.resetCharacter(hero);
    await simulation.step();
    const rise = (await top()) - standing;
    const twin = await simulation.copyCharacter(hero, [2, 0, 0]);
    const { pieces } = (await simulation.read()).body(body);
    return { facts: [cut === body, pieces, colors.count > whole, [...new Set(colors.array)], twin.kind], rise };
  });
  assert.deepEqual(seen.facts, [true, 2, true, [0.5], "collider"]);
  assertNear([seen.rise], [0.5], 1e-3);
});

test("the programs of the manual's page have the right types, and a wrong key has not", () => {
  const manual = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
  const programs = [...manual.matchAll(/```js\n(.*?)```/gs)].map((it) => it[1]);
  assert.ok(programs.length >= 3);
  const wrong = '// @ts-expect-error\nsimulation.addBody({ shape: "plane", materal: "jelly" });';
  writeFileSync(join(project, "manual.ts"), [...programs, wrong].join("\n"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--skipLibCheck"];
  execFileSync(join(PACKAGE, "node_modules/.bin/tsc"), [...flags, "manual.ts"], { cwd: project, stdio: "inherit" });
});

test("the p5.js sketch is the manual's, and its blobs fall", async () => {
  const sketch = readFileSync(join(PACKAGE, "examples/p5/sketch.js"), "utf8").replace(/^(\/\*\*|\/\/ biome).*\n/gm, "");
  assert.ok(readFileSync(join(ROOT, "docs/flat.md"), "utf8").includes(sketch));
  // p5.js looks for translations of its messages, here and on the internet.
  await page.route(/\.json$/, (route) => route.fulfill({ json: {} }));
  await page.goto(`${host.address}/site/p5/`);
  const hasLanded = (it) => [isBlue, isGreen, isRed].every((color) => patch(it, color).y > 250);
  await until("they have landed", async () => hasLanded(await picture(page, ".p5Canvas")));
  assert.deepEqual(visitor.faults, []);
});

test("the three.js staircase plays", async () => {
  await page.goto(`${host.address}/`);
  const hasBodies = (it) => [isRed, isGreen, isBlue].every((color) => patch(it, color).count > 100) && it;
  const start = patch(await until("its bodies are seen", async () => hasBodies(await picture(page))), isGreen);
  await until("the cube has fallen", async () => patch(await picture(page), isGreen).y > start.y + 3);
  assert.deepEqual(visitor.faults, []);
});
