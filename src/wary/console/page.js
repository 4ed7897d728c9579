// Whatever comes from the robot goes into the page as textContent, and never as markup.
const token = new URLSearchParams(location.search).get("token");
const POLL_MS = 200, LOST_MS = 1000;
const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const STAGES = { running: "Approved, and under way", finished: "Carried out", ended: "Not carried out to its end", rejected: "Rejected" };
const candidates = () => state?.question?.candidates ?? [];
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
  const rules = plan.rules.filter((rule) => (number === 0 && plan.stage === "running") || !rule.kept)
    .map((rule) => element("li", rule.kept ? "kept" : "violated", rule.text));
  const reason = plan.rules.every((rule) => rule.kept) && ["running", "rejected"].includes(plan.stage) ? plan.reason : "";
  return element("article", plan.stage,
    element("h3", "", STAGES[plan.stage]), element("ol", "", ...steps),
    element("p", "small", reason), element("ul", "small", ...rules));
}

function choiceView(choice, at) {
  const button = element("button", "main", at < candidates().length ? `${at + 1}: ${choice}` : choice);
  button.onclick = () => choose(at);
  return button;
}

function show() {
  document.body.dataset.mood = state.mood;
  say("headline", state.headline);
  say("mode", state.mode);
  say("speed", `${state.speed_mps.toFixed(1)} m/s`);
  say("command", state.command || "No command yet.");
  say("understood", state.understood);
  byId("understood").className = state.is_unread ? "unread" : "";
  say("rest", state.resume ? `Resume would go on with this: ${state.resume}` : state.no_resume);
  byId("ending").hidden = !state.ending;
  byId("ending").className = state.ending?.mood ?? "";
  say("ending-title", state.ending?.title ?? "");
  say("ending-text", `${state.ending?.reason ?? ""} ${state.ending?.advice ?? ""}`.trim());
  byId("clear").hidden = state.cause !== "unseen";
  byId("asked-for").hidden = !state.pictures.length;
  fill("pictures", state.pictures, pictureView);
  fill("legs", state.legs, (leg) => element("li", leg.state, leg.text));
  noteQuestion();
  drawAbove();
  say("question-text", state.question?.text ?? "");
  say("question-time", state.question ? `At most ${state.question.left_s} s are left to answer.` : "");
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

byId("above").onclick = tapAbove;
listenToOrders();
poll();
