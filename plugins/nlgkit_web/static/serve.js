import { byId, call, element } from "./shared.js";

const VARIANTS = 5;
const TYPING_PAUSE_MS = 120;

let model;
let showVariants = false;
let typing;
const hues = new Map();
const latest = {};
// The row as the user last typed it: by field, or in a domain's notation.
const typed = { cells: new Map(), notation: new Map() };
const PANELS = {
  text: "#text, #legend, #variants, #variants-note",
  parse: "#parsed",
  forecast: "#periods, #credit",
};

// Empties a panel whose question has changed, and ignores any answer that is on its way.
function clear(panel) {
  delete latest[panel];
  for (const each of document.querySelectorAll(`${PANELS[panel]}, #${panel}-problem`)) {
    each.replaceChildren();
  }
}

// Asks the model and shows its answer in a panel, unless a later question has overtaken it.
async function ask(panel, action, makeBody, show) {
  const question = (latest[panel] = Symbol());
  const path = `api/models/${encodeURIComponent(model.name)}/${action}`;
  let answer = null;
  let problem = "";
  try {
    answer = await call(path, await makeBody());
  } catch (error) {
    problem = error.message;
  }
  if (latest[panel] !== question) return;
  byId(`${panel}-problem`).textContent = problem;
  show(answer);
}

function mark(label, text) {
  // Steps of the golden angle keep neighbours apart.
  if (!hues.has(label)) hues.set(label, (205 + 137.5 * hues.size) % 360);
  const made = element("mark", { title: label }, text);
  made.style.setProperty("--hue", hues.get(label));
  return made;
}

function labelOf(span) {
  if (span.field === null) return span.type;
  return model.form.fields ? span.field : `${span.type}.${span.field}`;
}

// Each character takes the colour of the narrowest span over it. Offsets count code points.
function coloured({ text, spans }) {
  const characters = [...text];
  const labels = characters.map(() => null);
  const widestFirst = [...spans].sort((a, b) => b.end - b.start - (a.end - a.start));
  for (const span of widestFirst) labels.fill(labelOf(span), span.start, span.end);
  const runs = [];
  characters.forEach((character, at) => {
    if (at && labels[at] === labels[at - 1]) runs.at(-1).text += character;
    else runs.push({ label: labels[at], text: character });
  });
  return runs.map((run) => (run.label === null ? run.text : mark(run.label, run.text)));
}

function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`This is not valid JSON: ${error.message}`);
  }
}

function currentInput() {
  if (model.form.fields) {
    const boxes = [...byId("fields").querySelectorAll("input")];
    return Object.fromEntries(boxes.map((box) => [box.name, box.value]));
  }
  const text = byId("notation").value.trim();
  return /^[[{]/.test(text) ? parseJson(text) : text;
}

function generate() {
  const body = () => ({ input: currentInput(), variants: showVariants ? VARIANTS : 1 });
  ask("text", "generate", body, (answer) => {
    byId("text").replaceChildren(...(answer ? coloured(answer) : []));
    const used = new Set([...byId("text").querySelectorAll("mark")].map((each) => each.title));
    byId("legend").replaceChildren(...(model.form.fields ? [] : [...used].map((l) => mark(l, l))));
    byId("legend").hidden = !byId("legend").childElementCount;
    const others = answer?.variants ?? [];
    byId("variants").replaceChildren(...others.map((each) => element("li", {}, ...coloured(each))));
    const alone = answer && showVariants && !others.length;
    byId("variants-note").textContent = alone ? "The model has no other way to say this." : "";
    if (answer?.unsaid.length) {
      byId("text-problem").textContent = `Left unsaid: ${answer.unsaid.join(", ")}.`;
    }
  });
}

function fieldEditor({ name, type, choices, said }, number) {
  const id = `field-${number}`;
  const box = element("input", { id, name, title: type, dir: "auto", autocomplete: "off" });
  box.value = typed.cells.get(name) ?? model.form.example[name] ?? "";
  box.classList.toggle("unsaid", !said);
  box.setAttribute("list", `${id}-choices`);
  const options = choices.map((value) => element("option", { value }));
  const list = element("datalist", { id: `${id}-choices` }, ...options);
  const label = said ? [mark(name, name)] : [name, element("small", {}, "never said")];
  return [element("label", { htmlFor: id }, ...label), box, list];
}

function notation(example) {
  if (!Array.isArray(example)) return example ?? "";
  return `[\n${example.map((record) => JSON.stringify(record)).join(",\n")}\n]`;
}

function choose(chosen) {
  model = chosen;
  hues.clear();
  Object.keys(PANELS).forEach(clear);
  clearTimeout(typing);
  for (const section of document.querySelectorAll("[data-needs]")) {
    section.hidden = !model.abilities.includes(section.dataset.needs);
  }
  byId("about").textContent = `${model.learner}, trained on ${model.domain} data`;
  const { fields, example } = model.form;
  byId("fields").replaceChildren(...(fields ?? []).flatMap(fieldEditor));
  byId("notation").hidden = Boolean(fields);
  byId("notation").value = fields ? "" : (typed.notation.get(model.domain) ?? notation(example));
  if (model.abilities.includes("generate")) generate();
}

function showForecast(answer) {
  const rows = (answer?.periods ?? []).flatMap((period) => [
    element(
      "dt",
      {},
      period.name,
      ...[period.date, period.place].map((each) => element("small", { className: "faint" }, each)),
    ),
    period.problem
      ? element("dd", { className: "problem" }, period.problem)
      : element("dd", {}, ...coloured(period)),
  ]);
  byId("periods").replaceChildren(...rows);
  byId("credit").textContent = answer
    ? `Data: ${answer.credit}. The wording is a model's, and is no official forecast.`
    : "";
}

function onSubmit(form, act) {
  byId(form).addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = byId(form).querySelector("button");
    button.disabled = true;
    await act();
    button.disabled = false;
  });
}

byId("parse").addEventListener("input", () => clear("parse"));
for (const form of ["live", "saved"]) byId(form).addEventListener("input", () => clear("forecast"));

byId("editor").addEventListener("input", () => {
  if (!model.form.fields) typed.notation.set(model.domain, byId("notation").value);
  for (const box of byId("fields").querySelectorAll("input")) typed.cells.set(box.name, box.value);
  if (!byId("sentence").value.trim()) clear("parse");
  byId("results").scrollTop = byId("output").scrollTop = 0;
  clearTimeout(typing);
  typing = setTimeout(generate, TYPING_PAUSE_MS);
});

byId("vary").addEventListener("click", () => {
  showVariants = !showVariants;
  byId("vary").textContent = showVariants ? "Hide variants" : "Show variants";
  generate();
});

onSubmit("parse", () => {
  const body = () => ({ text: byId("sentence").value.trim() || byId("text").textContent });
  return ask("parse", "parse", body, (answer) => {
    byId("parsed").textContent = answer ? answer.notation || "This text has no parse." : "";
  });
});

onSubmit("live", () => {
  const body = () => ({
    service: byId("service").value,
    latitude: byId("latitude").valueAsNumber,
    longitude: byId("longitude").valueAsNumber,
  });
  return ask("forecast", "forecast", body, showForecast);
});

onSubmit("saved", () => {
  const body = async () => ({
    response: parseJson(await byId("response").files[0].text()),
    timezone: byId("timezone").value.trim() || null,
  });
  return ask("forecast", "forecast", body, showForecast);
});

const models = await call("api/models");
byId("model").append(...models.map((each) => element("option", {}, each.name)));
byId("model").addEventListener("change", () => choose(models[byId("model").selectedIndex]));
choose(models[0]);
