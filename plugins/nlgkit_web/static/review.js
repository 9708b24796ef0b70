import { byId, call, element } from "./shared.js";

const TYPING_PAUSE_MS = 200;
// Lines that the book needs, and that nobody edits.
const BOOKKEEPING = /^(model \{|learned |usage |\s*$)/;
const SENTENCE = /^\s*\+/;

// The file as it was opened, and its lines as they are now: { text, saved, view }.
let opened;
let lines = [];
let typing;
let latest;

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const kept = () => lines.filter((line) => line.text.trim() || !line.view);
const bookText = () => kept().map((line) => line.text).join("\n");

function fit(box) {
  box.style.height = "0";
  box.style.height = `${box.scrollHeight + 2}px`;
}

function editor(line) {
  const box = element("textarea", { value: line.text, rows: 1, spellcheck: false });
  box.addEventListener("input", () => {
    // Enter, or a paste of several lines, adds lines.
    const [first, ...rest] = box.value.split("\n");
    line.text = first;
    if (rest.length) {
      box.value = first;
      rest.reduce(addAfter, line);
    }
    fit(box);
    edited();
  });
  return element("div", { className: "line" }, element("span"), box, element("div"));
}

function addAfter(before, text) {
  const line = { text, saved: null };
  line.view = editor(line);
  lines.splice(lines.indexOf(before) + 1, 0, line);
  before.view.after(line.view);
  fit(line.view.children[1]);
  line.view.children[1].focus();
  line.view.children[1].setSelectionRange(text.length, text.length);
  return line;
}

function number() {
  for (const { view } of lines) view?.firstChild.replaceChildren();
  kept().forEach(({ view }, at) => {
    if (!view) return;
    view.id = `line-${at + 1}`;
    view.firstChild.textContent = at + 1;
    view.children[1].ariaLabel = `Line ${at + 1}`;
  });
  for (const line of lines.filter((each) => each.view)) {
    line.view.classList.toggle("edited", line.text !== line.saved);
    if (line.text.trim()) continue;
    line.view.id = "";
    line.view.children[1].ariaLabel = "Deleted line";
    line.view.lastChild.replaceChildren();
  }
}

function edited() {
  number();
  latest = null;
  byId("save").disabled = true;
  clearTimeout(typing);
  typing = setTimeout(() => send("api/preview", { text: bookText() }, show), TYPING_PAUSE_MS);
}

// Shows the server's answer, unless the book was edited meanwhile.
async function send(path, body, use) {
  const question = (latest = Symbol());
  let problem = "";
  try {
    const answer = await call(path, body);
    if (path === "api/save") opened = answer;
    if (latest === question) use(answer);
  } catch (error) {
    problem = error.message;
  }
  if (latest !== question && path !== "api/save") return;
  byId("problem").textContent = problem;
  for (const view of document.querySelectorAll(".faulty")) view.classList.remove("faulty");
  byId(`line-${problem.match(/^line (\d+):/)?.[1]}`)?.classList.add("faulty");
  byId("save").disabled = !opened || (problem && path !== "api/save") || bookText() === opened.text;
}

// The words that differ, between those that both texts start and end with.
function difference(before, after) {
  const [a, b] = [before, after].map((text) => (text ?? "(refused)").split(/(?<=\s)/));
  let [start, end] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  const middle = (words) => words.slice(start, words.length - end).join("");
  const changed = [element("del", {}, middle(a)), element("ins", {}, middle(b))];
  return [a.slice(0, start).join(""), ...changed, a.slice(a.length - end).join("")];
}

function rowView(row, words = [row.text ?? ""]) {
  const links = row.lines.flatMap((n) => [" ", element("a", { href: `#line-${n}` }, `line ${n}`)]);
  const cells = element("p", { className: "faint" }, row.cells.join(" · "));
  const about = element("details", { open: !row.text }, element("summary", {}, row.where, ...links), cells);
  return element("article", {}, element("p", { dir: "auto" }, ...words), about);
}

function panel(id, title, views) {
  byId(id).hidden = !views.length;
  byId(id).firstChild.textContent = title;
  byId(id).lastChild.replaceChildren(...views);
}

function show(overview) {
  const { rows, written, changed, changes, refused, tour } = overview;
  byId("summary").textContent = `${written.toLocaleString("en")} of ${count(rows, "row")} have a text`;
  kept().forEach(({ text, view }, at) => {
    const { uses = 0, samples = [] } = overview.lines[at + 1] ?? {};
    const fault = overview.unusable[at + 1] ?? text.match(/## (unconfirmed: .*)/)?.[1] ?? "";
    const notes = [
      element("p", {}, element("b", {}, count(uses, "row")), " ", samples.join(" · ")),
      element("p", { className: "problem" }, fault),
    ];
    view?.lastChild.replaceChildren(...(SENTENCE.test(text) ? notes : []));
  });
  const first = changed > changes.length ? `: the first ${changes.length}` : "";
  const differences = changes.map((row) => rowView(row, difference(row.before, row.text)));
  panel("changes", `${count(changed, "text")} changed${first}`, differences);
  const reasons = refused.map((each) => {
    const heading = element("h3", {}, `${count(each.count, "row")}: ${each.reason}.`);
    return element("article", {}, heading, ...each.rows.map((row) => rowView(row)));
  });
  panel("refused", "Refused rows", reasons);
  panel("tour", `Every line and branch in use, in ${count(tour.length, "row")}`, tour.map((row) => rowView(row)));
}

function fitAll() {
  for (const box of document.querySelectorAll("textarea")) fit(box);
}

function open(book) {
  opened = book;
  byId("file").textContent = book.name;
  lines = book.text.split("\n").map((text) => ({ text, saved: text }));
  const shown = lines.filter((line) => !BOOKKEEPING.test(line.text));
  for (const line of shown) line.view = editor(line);
  const views = (wanted) => shown.filter((l) => SENTENCE.test(l.text) === wanted).map((l) => l.view);
  byId("sentences").replaceChildren(...views(true));
  byId("definitions").replaceChildren(...views(false));
  number();
  show(book.overview);
  fitAll();
}

byId("add").addEventListener("click", () => {
  addAfter(lines.find((line) => line.view === byId("sentences").lastChild), "+ ");
  number();
});

byId("save").addEventListener("click", () => {
  byId("save").disabled = true;
  send("api/save", { text: bookText(), version: opened.version }, (book) => {
    const place = scrollY;
    open(book);
    scrollTo(0, place);
    byId("summary").append(". Saved.");
  });
});

byId("download").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([bookText()], { type: "text/plain" }));
  element("a", { href, download: opened.name.replace(/(\.\w+)?$/, ".txt") }).click();
  URL.revokeObjectURL(href);
});

document.querySelector("details").addEventListener("toggle", fitAll);
addEventListener("resize", fitAll);
addEventListener("beforeunload", (event) => {
  if (opened && bookText() !== opened.text) event.preventDefault();
});

send("api/book", null, open);
