// What the operator sends.
const ORDER_MS = 5000, DOUBLE_CLICK_MS = 700, EXPIRED_MS = 20000;
const pending = new Set();
let isStopping = false, latest = Promise.resolve();
// The question that the typed text is for, and the last one that was asked, with when it was seen.
let answering = null, lastQuestion = { number: null, at: -Infinity };

async function post(name, body, timeoutMs) {
  try {
    const response = await ask(name, timeoutMs, { method: "POST", body: JSON.stringify(body) });
    const isJson = response.headers.get("Content-Type").includes("json");
    return isJson ? await response.json() : { ok: false, message: await response.text() };
  } catch {
    return { ok: false, message: "The robot has not confirmed this. It may not have got there." };
  }
}

// It is sent until the robot confirms it, also after a reload.
async function stop() {
  if (isStopping) return;
  isStopping = true;
  sessionStorage.stopping = "yes";
  const alarm = setTimeout(() => { byId("alarm").hidden = false; }, document.body.dataset.mood === "lost" ? 0 : 300);
  while (!(await post("stop", {}, LOST_MS)).ok) await pause(POLL_MS);
  clearTimeout(alarm);
  delete sessionStorage.stopping;
  byId("alarm").hidden = true;
  isStopping = false;
  say("notice", "");
}

// Orders go out in turn, and a double click is one order.
async function order(name, body = {}) {
  if (pending.has(name)) return false;
  if (isStopping) {
    say("notice", "The stop has not been confirmed yet.");
    return false;
  }
  pending.add(name);
  const send = post.bind(null, name, { ...body, seen_s: state?.time_s ?? 0 }, ORDER_MS);
  const reply = await (latest = name === "cancel" ? send() : latest.then(send));
  say("notice", reply.ok ? "" : reply.message);
  byId("arm_uncertified").hidden = reply.ok || !(["arm", "resume"].includes(name) && state?.is_uncertified && state.mode !== "armed");
  pending.delete(name);
  return reply.ok;
}

let chosenAt = -Infinity;
async function choose(at) {
  // The second click of two may land on the next question's button.
  if (performance.now() - chosenAt < DOUBLE_CLICK_MS) return;
  chosenAt = performance.now();
  if (await order("answer", { text: state.question.choices[at], question: state.question.number })) lastQuestion.at = -Infinity;
}

function noteQuestion() {
  if (state.question) lastQuestion = { number: state.question.number, at: performance.now() };
}

// Words that were begun for a question stay an answer, however late they are sent.
function noteTyping() {
  const hasExpired = state?.ending?.outcome === "unclear" && performance.now() - lastQuestion.at < EXPIRED_MS;
  if (!byId("text").value) answering = null;
  else if (answering === null && (state?.question || hasExpired)) answering = lastQuestion.number;
  if (answering === null) byId("as_command").hidden = true;
}

// Typing over all of the words is the same as deleting them first.
function noteReplacing({ target: input }) {
  if (input.selectionEnd - input.selectionStart === input.value.length) answering = null;
}

async function send(name) {
  const input = byId("text"), text = input.value, question = answering ?? state?.question?.number;
  if (!text.trim()) return;
  const isTaken = await order(name, name === "answer" ? { text, question } : { text, needs_arming: true });
  if (isTaken && input.value === text) input.value = "";
  if (isTaken) lastQuestion.at = -Infinity;
  noteTyping();
  byId("as_command").hidden = !input.value || name !== "answer";
}

function listenToOrders() {
  for (const name of ["arm", "arm_uncertified", "shadow", "cancel", "resume", "clear"]) byId(name).onclick = () => order(name);
  byId("stop").onclick = stop;
  addEventListener("keydown", (key) => { if (key.key === "Escape") stop(); });
  byId("text").onbeforeinput = noteReplacing;
  byId("text").oninput = noteTyping;
  byId("as_command").onclick = () => send("command");
  byId("form").onsubmit = (submit) => {
    submit.preventDefault();
    send(answering !== null || state?.question ? "answer" : "command");
  };
  if (sessionStorage.stopping) stop();
}
