// The view from above. The robot faces up, and a place is [metres ahead, metres to the left].
const ABOVE_PX = 640, TAP_PX = 45;
const GROUND = { 0: [236, 241, 236], 100: [45, 52, 62], "-1": [165, 172, 182] };
const SIGNALS = { go: "#0c8a3e", stop: "#d41818", unsure: "#c77700", none: "#556" };

function toPixels([ahead, left]) {
  const ground = state.above.ground, scale = ABOVE_PX / (ground.columns * ground.cell_m);
  return [ABOVE_PX / 2 - left * scale, (ground.ahead_m - ahead) * scale];
}

// What lies beyond the view is shown at its rim.
const withinView = (place) => toPixels(place).map((own) => Math.min(Math.max(own, 24), ABOVE_PX - 24));

function drawGround(pen, { runs, columns }) {
  const cells = runs.flatMap(([value, count]) => Array(count).fill(value));
  const image = new ImageData(columns, cells.length / columns);
  cells.forEach((value, at) => image.data.set([...GROUND[value], 255], 4 * at));
  const small = new OffscreenCanvas(image.width, image.height);
  small.getContext("2d").putImageData(image, 0, 0);
  pen.drawImage(small, 0, 0, ABOVE_PX, ABOVE_PX * image.height / columns);
}

function drawPath(pen, places, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const place of places) pen.lineTo(...toPixels(place));
  pen.stroke();
  pen.setLineDash([]);
}

function drawLabel(pen, text, [x, y], colour) {
  Object.assign(pen, { font: "600 22px system-ui, sans-serif", textAlign: "center", fillStyle: colour, strokeStyle: "#fff", lineWidth: 5 });
  const half = pen.measureText(text).width / 2 + 4, inside = Math.min(Math.max(x, half), ABOVE_PX - half);
  pen.strokeText(text, inside, y);
  pen.fillText(text, inside, y);
}

function drawThing(pen, thing) {
  const [x, y] = toPixels(thing.place), colour = thing.is_seen ? "#0b62d6" : "#c77700";
  if (Math.min(x, y) < 0 || Math.max(x, y) > ABOVE_PX || !(thing.label || thing.velocity.some(Boolean))) return;
  const radius = Math.max((toPixels([0, 0])[0] - toPixels([0, Math.min(thing.width_m, 2)])[0]) / 2, 7);
  Object.assign(pen, { fillStyle: `${colour}${thing.is_seen ? "aa" : "55"}` });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  const inTwoSeconds = thing.place.map((own, axis) => own + 2 * thing.velocity[axis]);
  drawPath(pen, [thing.place, inTwoSeconds], colour, 5);
  drawLabel(pen, thing.label + (thing.is_seen ? "" : "?"), [x, y - radius - 6], colour);
}

const placedCandidates = () => candidates().map((own, at) => ({ ...own, at })).filter((own) => !own.place.includes(null));

function drawAbove() {
  const canvas = byId("above"), above = state.above, limit = above?.limit;
  canvas.classList.toggle("stale", !above);
  const most = !limit || limit.speed_mps === null ? "" : limit.speed_mps ? `At most ${limit.speed_mps.toFixed(1)} m/s. ` : "Held. ";
  say("limit", !above ? "No fresh view from above." : limit ? most + limit.text : "No plan runs.");
  byId("limit").dataset.cause = limit?.cause ?? "";
  canvas.dataset.signal = above?.line.length ? above.signal.state : "";
  if (!above) return;
  const pen = Object.assign(canvas, { width: ABOVE_PX, height: ABOVE_PX }).getContext("2d");
  drawGround(pen, above.ground);
  drawPath(pen, above.route, "#12a150", 6);
  drawPath(pen, above.room_end, "#7a3cc9", 5, [7, 5]);
  drawPath(pen, above.line, SIGNALS[above.signal.state], 10);
  for (const thing of above.things) drawThing(pen, thing);
  drawPath(pen, above.outline, "#000", 2);
  pen.fillStyle = "#ffd60a";
  pen.fill();
  if (above.line.length) {
    const [x, y] = withinView(above.line[0].map((own, axis) => (own + above.line[1][axis]) / 2));
    drawLabel(pen, above.signal.text, [x, Math.max(y - 18, 24)], SIGNALS[above.signal.state]);
  }
  for (const { place, at } of placedCandidates()) {
    const [x, y] = withinView(place);
    pen.fillStyle = "#ff4fd8";
    pen.fillRect(x - 18, y - 18, 36, 36);
    drawLabel(pen, `${at + 1}`, [x, y + 8], "#000");
  }
}

function tapAbove(tap) {
  if (!state?.above) return;
  const x = tap.offsetX * ABOVE_PX / tap.target.clientWidth, y = tap.offsetY * ABOVE_PX / tap.target.clientHeight;
  const gap = ({ place }) => Math.hypot(withinView(place)[0] - x, withinView(place)[1] - y);
  const [nearest] = placedCandidates().filter((own) => gap(own) < TAP_PX).sort((one, other) => gap(one) - gap(other));
  if (nearest) choose(nearest.at);
}
