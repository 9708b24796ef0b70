import { byId, call, element } from "./shared.js";

const SCALES = {
  fluency: {
    name: "Fluency",
    question: "How well is it written, whatever it says?",
    steps: ["Gibberish", "Broken", "Awkward", "Good", "Flawless"],
  },
  correctness: {
    name: "Semantic correctness",
    question: "Does it say what the data says?",
    steps: ["Not at all", "Barely", "Partly", "Mostly", "Fully"],
  },
  ability: {
    name: "Overall ability",
    question: "How good is it as sports commentary?",
    steps: ["Terrible", "Bad", "Average", "Good", "Excellent"],
  },
};

// Milliseconds after which a request is reported as slow.
const SLOW = 1000;

// The name lasts as long as the tab, so the next person at this computer gives their own.
let judge = sessionStorage.getItem("judge");
let state;
let busy = false;

function scale(key) {
  const { name, question, steps } = SCALES[key];
  const choices = steps.map((step, at) => {
    const [value, checked] = [at + 1, state.task.scores[key] === at + 1];
    const button = element("input", { type: "radio", name: key, value, checked, required: true });
    return element("label", {}, button, ` ${value} ${step}`);
  });
  const legend = element("legend", {}, element("strong", {}, `${name}. `), question);
  return element("fieldset", {}, legend, element("div", { className: "choices" }, ...choices));
}

function record({ title, fields }) {
  const rows = fields.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  return element("div", {}, title ? element("h3", {}, title) : "", element("dl", {}, ...rows));
}

function showTask({ labelled, input, text }) {
  // Without labels, one record to a line.
  const plain = element("pre", {}, input.replaceAll("); ", ")\n"));
  const key = element("p", { className: "faint" }, state.key);
  byId("records").replaceChildren(key, ...(labelled.length ? labelled.map(record) : [plain]));
  byId("records").scrollTop = 0;
  byId("text").textContent = text;
  byId("scales").replaceChildren(...state.scales.map(scale));
  focusOn(byId("scales").firstChild, { preventScroll: true });
}

function focusOn(fieldset, options) {
  (fieldset.querySelector(":checked") ?? fieldset.querySelector("input")).focus(options);
}

function show() {
  const arriving = byId("desk").hidden;
  sessionStorage.setItem("judge", judge);
  byId("welcome").hidden = true;
  byId("briefing").hidden = !state.instructions;
  byId("instructions").textContent = state.instructions;
  byId("desk").hidden = false;
  byId("name").textContent = judge;
  byId("progress").textContent = `${state.done} of ${state.total} rated`;
  byId("back").disabled = state.place === 0;
  byId("task").hidden = !state.task;
  byId("finished").hidden = Boolean(state.task);
  if (state.task) showTask(state.task);
  // A judge who has just arrived starts at the instructions.
  if (!arriving) byId("desk").scrollIntoView();
}

// A failure leaves the form as it is, so that the judge can try again.
async function send(path, body, slow = "Still loading…") {
  if (busy) return;
  busy = true;
  byId("problem").textContent = "";
  const timer = setTimeout(() => (byId("waiting").textContent = slow), SLOW);
  try {
    state = await call(path, { judge, ...body });
    show();
  } catch (error) {
    byId("problem").textContent = error.message;
  }
  clearTimeout(timer);
  byId("waiting").textContent = "";
  busy = false;
}

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  judge = byId("judge").value;
  send("api/next", {});
});

byId("verdict").addEventListener("submit", (event) => {
  event.preventDefault();
  const given = [...new FormData(event.target)].map(([key, score]) => [key, Number(score)]);
  send("api/ratings", { task: state.task.key, scores: Object.fromEntries(given) }, "Still saving…");
});

byId("back").addEventListener("click", () => send("api/next", { place: state.place - 1 }));

byId("leave").addEventListener("click", () => {
  sessionStorage.removeItem("judge");
  location.reload();
});

// A digit scores the scale that has the focus, and moves on.
document.addEventListener("keydown", (event) => {
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if (!state?.task || busy || chord || event.repeat || !/^[1-5]$/.test(event.key)) return;
  const scales = [...byId("scales").children];
  const blank = scales.find((each) => !each.querySelector(":checked"));
  const current = event.target.closest("fieldset") ?? blank ?? scales.at(-1);
  current.querySelectorAll("input")[event.key - 1].checked = true;
  if (current.nextSibling) focusOn(current.nextSibling);
  else byId("save").focus();
});

if (judge) send("api/next", {});
