"use strict";
// Whatever comes from the robot goes into the page as textContent, and never as markup.
const token = new URLSearchParams(location.search).get("token");
const POLL_MS = 200, LOST_MS = 1000;
const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let state = null;

function ask(route, timeoutMs, options = {}) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  return fetch(`api/${route}`, { headers, signal: AbortSignal.timeout(timeoutMs), ...options });
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A button that is made anew between press and release would lose its click.
function fill(id, data, make) {
  const key = JSON.stringify(data), parent = byId(id);
  if (parent.shown !== key) parent.replaceChildren(...data.map(make));
  parent.shown = key;
}

function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

async function order(name, text = "") {
  let reply;
  try {
    const response = await ask(name, 5000, { method: "POST", body: JSON.stringify({ text }) });
    const isJson = response.headers.get("Content-Type").includes("json");
    reply = isJson ? await response.json() : { ok: false, message: await response.text() };
  } catch {
    reply = { ok: false, message: "This did not reach the robot." };
  }
  if (!reply.ok && name === "stop") reply.message += " Use the robot's emergency stop.";
  say("notice", reply.ok ? "" : reply.message);
  byId("arm_uncertified").hidden = reply.ok || !reply.message.includes("--uncertified");
  return reply.ok;
}

function showScore(id, score, threshold) {
  const row = byId(id), isKnown = score !== null && score !== undefined;
  row.className = isKnown && score < threshold ? "low" : "";
  row.querySelector("output").textContent = isKnown ? `${score.toFixed(2)}, needs ${threshold.toFixed(2)}` : "none";
  row.querySelector("i").style.width = `${100 * (score ?? 0)}%`;
  row.querySelector("u").style.left = `${100 * (threshold ?? 0)}%`;
  row.querySelector("u").hidden = !isKnown;
}

function planView(plan, number) {
  const steps = plan.steps.map((text, at) =>
    element("li", plan.broken.includes(at) ? "broken" : at === plan.current ? "current" : "", text));
  const rules = plan.rules.filter((rule) => number === 0 || !rule.kept)
    .map((rule) => element("li", rule.kept ? "kept" : "violated", rule.text));
  const reason = plan.rules.every((rule) => rule.kept) ? plan.reason : "";
  return element("article", plan.approved ? "" : "rejected",
    element("h3", "", plan.approved ? "Approved" : "Rejected"), element("ol", "", ...steps),
    element("p", "small", reason), element("ul", "small", ...rules));
}

function choiceView(choice) {
  const button = element("button", "main", choice);
  button.onclick = () => order("answer", choice);
  return button;
}

function show() {
  document.body.dataset.mood = state.mood;
  say("headline", state.headline);
  say("mode", state.mode);
  say("speed", `${state.speed_mps.toFixed(1)} m/s`);
  say("command", state.command || "No command yet.");
  say("understood", state.understood);
  say("rest", state.resume && `Resume would do this: ${state.resume}`);
  say("question-text", state.question?.text ?? "");
  byId("question").hidden = !state.question;
  byId("text").placeholder = state.question ? "Or type an answer" : "Type a command";
  byId("arm").disabled = state.mode === "armed";
  byId("shadow").disabled = state.mode === "shadow";
  byId("cancel").disabled = state.phase === "idle";
  byId("resume").disabled = !state.resume;
  fill("choices", state.question?.choices ?? [], choiceView);
  const blind = state.scene ? state.scene.fault : "no fresh scene";
  const facts = blind ? [{ text: blind, state: "error" }] : state.scene.facts;
  fill("facts", facts, (fact) => element("li", fact.state, blind || `${fact.text}: ${fact.state}`));
  showScore("perception-score", state.scene?.score, state.perception_threshold);
  showScore("decision-score", state.plans[0]?.score, state.plans[0]?.threshold);
  fill("plans", state.plans, planView);
  fill("nodes", state.nodes, (node) => element("li", node.level, node.name));
  fill("problems", state.nodes.filter((node) => node.text), (node) => element("li", "", `${node.name}: ${node.text}`));
  for (const name of Object.keys(state.cameras)) if (!byId(`camera-${name}`)) film(name);
}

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
  state.candidates.forEach((box, at) => {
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
  const [box] = state.candidates.filter(([left, top, right, bottom]) => left <= x && x <= right && top <= y && y <= bottom)
    .sort((one, other) => area(one) - area(other));
  if (box) order("answer", state.question.choices[state.candidates.indexOf(box)]);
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
        if (name === "front") (state.candidates.length ? drawCandidates : drawBoxes)(pen, picture.width, picture.height);
        picture.close();
        isLive = true;
      }
    } catch { /* The headline tells of a lost connection. */ }
    figure.className = isLive ? "" : "stale";
    caption.textContent = isLive ? name : `${name}: off`;
  }
}

async function poll() {
  for (;; await pause(POLL_MS)) {
    let why = "Connection lost. What you see is old. Trying again.";
    try {
      // Only a page that can be seen is a sign of life.
      const response = await ask(document.hidden ? "state" : "state?watching", LOST_MS);
      if (response.ok) {
        state = await response.json();
        show();
        continue;
      }
      why = await response.text();
    } catch { /* Shown below. */ }
    document.body.dataset.mood = "lost";
    say("headline", why);
  }
}

for (const name of ["stop", "arm", "arm_uncertified", "shadow", "cancel", "resume"]) byId(name).onclick = () => order(name);
addEventListener("keydown", (key) => { if (key.key === "Escape" && !key.repeat) order("stop"); });
byId("form").onsubmit = async (submit) => {
  submit.preventDefault();
  if (await order(state?.question ? "answer" : "command", byId("text").value)) byId("text").value = "";
};
poll();
