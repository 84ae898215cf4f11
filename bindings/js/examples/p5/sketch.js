// biome-ignore-all lint/correctness/noUnusedVariables: p5.js calls them.
// Blobs of liquid, jelly and rubber. Drag one about, or click beside them for another.

const PIXELS_PER_METRE = 100;
const COLORS = ["#38bdf8", "#4ade80", "#fb7185", "#fde047", "#c084fc"];

/** @type {import("wobble-physics").Simulation} */
let world;

async function setup() {
  createCanvas(600, 400);
  const { Simulation } = await import("wobble-physics");
  world = await Simulation.start({ world: { dimensions: 2, bounds: { min: [0, 0], max: [6, 4] } } });
  addBlob([1.3, 2.2], 0);
  addBlob([3, 2.2], 0.5);
  addBlob([4.7, 2.2], 1);
}

/** @type {(position: number[], firmness: number) => void} */
function addBlob(position, firmness) {
  world.addBody({ shape: { blob: { radius: 0.55, points: 40 } }, position, firmness });
}

async function draw() {
  world.step();
  const { bodies } = await world.read();
  background("#f8fafc");
  stroke("#1e293b");
  strokeWeight(3);
  bodies.forEach(({ particles }, index) => {
    fill(COLORS[index % COLORS.length]);
    beginShape();
    for (let i = 0; i < particles.length; i += 2) {
      vertex(particles[i] * PIXELS_PER_METRE, height - particles[i + 1] * PIXELS_PER_METRE);
    }
    endShape(CLOSE);
  });
}

// wobble works in metres, and its y points up.
function mouse() {
  return [constrain(mouseX, 0, width) / PIXELS_PER_METRE, (height - constrain(mouseY, 0, height)) / PIXELS_PER_METRE];
}

async function mousePressed() {
  const [x, y] = mouse();
  if (world && !(await world.grab([x, y]))) addBlob([constrain(x, 0.6, 5.4), constrain(y, 0.6, 3.4)], random());
}

function mouseDragged() {
  world?.dragTo(mouse());
}

function mouseReleased() {
  world?.release();
}
