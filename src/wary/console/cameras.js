// The cameras, and the pictures that a command asked for.

function drawBoxes(pen, width, height) {
  const size = Math.max(width / 45, 12);
  pen.font = `600 ${size}px system-ui, sans-serif`;
  for (const seen of state.scene?.objects ?? []) {
    const [left, top, right, bottom] = seen.box.map((share, at) => share * (at % 2 ? height : width));
    const colour = !seen.matters ? "#fff8" : seen.score < state.perception_threshold ? "#ffb300" : "#35e0ff";
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: seen.matters ? size / 6 : 1 });
    pen.strokeRect(left, top, right - left, bottom - top);
    if (!seen.matters) continue;
    const label = `${seen.label.replaceAll("_", " ")} ${seen.score?.toFixed(2) ?? ""}`;
    const wide = pen.measureText(label).width + 8;
    const x = Math.max(Math.min(left, width - wide), 0), y = Math.max(top - size - 6, 0);
    pen.fillRect(x, y, wide, size + 5);
    pen.fillStyle = "#000";
    pen.fillText(label, x + 4, y + size);
  }
}

function drawCandidates(pen, width, height) {
  const size = Math.max(width / 25, 16);
  pen.font = `700 ${size}px system-ui, sans-serif`;
  candidates().forEach(({ box }, at) => {
    const [left, top, right, bottom] = box.map((share, side) => share * (side % 2 ? height : width));
    Object.assign(pen, { strokeStyle: "#ff4fd8", fillStyle: "#ff4fd8", lineWidth: size / 6 });
    pen.strokeRect(left, top, right - left, bottom - top);
    pen.fillRect(left, bottom, size, size * 1.2);
    pen.fillStyle = "#000";
    pen.fillText(at + 1, left + size / 5, bottom + size);
  });
}

// Of boxes that overlap, the smallest is the one that was aimed at.
function tapCandidate(tap) {
  const x = tap.offsetX / tap.target.clientWidth, y = tap.offsetY / tap.target.clientHeight;
  const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
  const boxes = candidates().map((own) => own.box);
  const [box] = boxes.filter(([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom)
    .sort((one, other) => area(one) - area(other));
  if (box) choose(boxes.indexOf(box));
}

async function film(name) {
  const canvas = Object.assign(element("canvas", ""), { width: 640, height: 480 });
  const caption = element("figcaption", "", name), figure = element("figure", "stale", canvas, caption);
  figure.id = `camera-${name}`;
  byId("cameras").append(figure);
  if (name === "front") canvas.onclick = tapCandidate;
  for (;; await pause(name === "front" ? 100 : POLL_MS)) {
    let isLive = false;
    try {
      const response = state.cameras[name] && !document.hidden && await ask(`camera/${encodeURIComponent(name)}`, 2 * LOST_MS);
      if (response.status === 200) {
        const picture = await createImageBitmap(await response.blob());
        Object.assign(canvas, { width: picture.width, height: picture.height });
        const pen = canvas.getContext("2d");
        pen.drawImage(picture, 0, 0);
        if (name === "front") (candidates().length ? drawCandidates : drawBoxes)(pen, picture.width, picture.height);
        picture.close();
        isLive = true;
      }
    } catch { /* The headline tells of a lost connection. */ }
    figure.className = isLive ? "" : "stale";
    caption.textContent = isLive ? name : `${name}: off`;
  }
}

function pictureView(name, at, names) {
  const canvas = element("canvas", "");
  const figure = element("figure", "", canvas, element("figcaption", "", at === names.length - 1 ? "latest" : "earlier"));
  figure.onclick = () => figure.classList.toggle("large");
  ask(`camera/${name}`, 5 * LOST_MS).then((response) => response.blob()).then(createImageBitmap).then((picture) => {
    Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d").drawImage(picture, 0, 0);
  }).catch(() => { byId("pictures").shown = null; });
  return figure;
}
