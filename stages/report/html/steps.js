
// The filters, the grid of probes by steps, and the lists below them.

const steps = data.probes.flatMap((probe) => probe.steps.map((step) => Object.assign(step, { probe })));
const filters = { text: byId("text"), tool: byId("tool"), category: byId("category") };
const grid = byId("grid");
// narrowed holds the filters that a click sets: a cause, a pass or rule that excused something, or unverified.
let narrowed = {}, listed = [];

const fitsPattern = (text, pattern) => {
  const [tokens, wanted] = [text.split("/"), pattern.split("/")];
  return tokens.length === wanted.length && wanted.every((token, i) => token === "*" || token === tokens[i]);
};

// A cause of many tools is one change of type, which the first characters of its example's values show.
const typeOf = (text = "") => (text[0] === '"' ? "string" : /^(true|false)$/.test(text) ? "boolean" : Number.isNaN(Number(text)) ? "" : "number");
const isRetypedAs = (d, like) => typeOf(d.live) === typeOf(like.live) && typeOf(d.env) === typeOf(like.env);
const fitsCause = (d, cause) =>
  d.category === cause.category && (cause.tool === "*" ? isRetypedAs(d, cause.example.difference) : fitsPattern(d.pointer, cause.pointer));

// hasCause reports whether a step is charged to a cause, itself or through the failed write that it follows from.
function hasCause(step, cause) {
  const charged = step.follows === undefined ? step : step.probe.steps.find((write) => write.n === step.follows) ?? step;
  const isOfTool = charged.tool === null ? fitsPattern(`${charged.method} ${charged.path}`, cause.tool) : [charged.tool, "*"].includes(cause.tool);
  const all = charged.differences ?? [];
  if (!isOfTool || !all.length) return false;
  if (charged !== step) return fitsCause(all[0], cause);
  // Under other statuses, the bodies count for nothing.
  if (all[0].category === "status" && cause.category in data.meanings) return fitsCause(all[0], cause);
  if (all.some((d) => fitsCause(d, cause))) return true;
  // Past the differences that are listed, only marks can tell. Without them the step may have the cause.
  return step.total > all.length && cause.tool !== "*" &&
    (step.details?.marks?.some((mark) => !mark.excused_by && fitsCause({ category: mark.category, pointer: mark.live }, cause)) ??
      step.categories.includes(cause.category));
}

function matches(step, text, tool, category) {
  if (narrowed.cause && !hasCause(step, narrowed.cause)) return false;
  if (narrowed.excused && !step.excused?.includes(narrowed.excused)) return false;
  if (narrowed.unverified && !step.unverified) return false;
  if (tool && step.tool !== tool) return false;
  if (category && !step.categories?.includes(category)) return false;
  if (!text) return true;
  step.words ??= [stepName(step), stepCall(step), decoded(step.query ?? ""), step.tool, ...(step.differences ?? []).flatMap(Object.values)]
    .join("\n").toLowerCase();
  return step.words.includes(text);
}

const decoded = (query) => [...new URLSearchParams(query)].map((pair) => pair.join("=")).join("&");
const isFiltered = () => [...Object.values(narrowed), ...Object.values(filters).map((filter) => filter.value.trim())].some(Boolean);

function narrowing() {
  const { cause, excused, unverified } = narrowed;
  if (cause) return ` the cause: ${toolTitle(cause.tool)} ${cause.category} ${cause.pointer}`;
  if (excused) return `: a value excused by ${excused}`;
  return unverified ? ": a value that is unverified" : "";
}

function applyFilters() {
  const wanted = [filters.text.value.trim().toLowerCase(), filters.tool.value, filters.category.value];
  const filtered = isFiltered();
  for (const step of steps) step.matches = matches(step, ...wanted);
  listed = steps.filter((step) => (filtered ? step.matches : step.differs));
  byId("matching").textContent = `${count(listed.length)} of ${count(steps.length)} ${filtered ? "match" : "differ"}${visible(narrowing())}`;
  byId("clear").disabled = !filtered;
  showGrid(data.probes.filter((probe) => !filtered || probe.steps.some((step) => step.matches)));
  const headings = ["Step", "Call", narrowed.cause ? "This cause" : "First difference"];
  byId("list").replaceChildren(...(listed.length ? pagedTable(headings, listed, 10, listRow) : []));
}

function showGrid(probes) {
  const rows = el("div");
  grid.replaceChildren(rows, paged(rows, probes, 1500, gridRow, (probe) => probe.steps.length + 1));
  grid.querySelector(".cell")?.setAttribute("tabindex", 0);
}

function gridRow(probe) {
  const agreeing = probe.steps.filter((step) => !step.differs).length;
  return el("div.probe", el("span", { title: probe.label }, probe.label),
    el("span.number.muted", `${agreeing}/${probe.steps.length}`), el("div.cells", probe.steps.map(gridCell)));
}

function gridCell(step) {
  const state = !step.differs ? "agrees" : step.follows !== undefined ? "follows" : step.env === null ? "unanswered" : "differs";
  const title = `#${step.n} ${stepCall(step)}: ${step.categories?.join(", ") ?? state}`;
  return el(`button.cell.${state}${step.matches ? "" : ".unmatched"}`, { step, title, ariaLabel: title, tabIndex: -1 });
}

function listRow(step) {
  return el("tr", { onclick: () => openStep(step, listed) },
    el("td", el("button.link", { step }, stepName(step))), el("td", el("code", stepCall(step))), el("td", summaryOf(step)));
}

// summaryOf shows a step's first difference or, in the list of a cause, the one that it is listed for.
function summaryOf(step) {
  const { cause } = narrowed;
  if (cause && step.follows !== undefined) return el("span.muted", `follows from #${step.follows}`);
  const d = cause ? step.differences.find((other) => fitsCause(other, cause)) ?? cause : step.differences?.[0];
  if (!d) return el("span.tag.good", "agrees");
  const values = [d.live, d.env].filter(Boolean).join(" ≠ ") || data.meanings[d.category];
  return [el("span.tag.bad", d.category), " ", el("code", d.pointer), " ", el("code.muted.values", values)];
}

// The grid is one stop for Tab; arrow keys move inside it.
grid.onkeydown = (event) => {
  const cell = event.target;
  if (!cell.step) return;
  const cells = cell.parentElement.children;
  const inRow = (row) => row?.lastChild.children[Math.min([...cells].indexOf(cell), row.lastChild.children.length - 1)];
  const beside = (way) => {
    let row = cell.closest(".probe")[way];
    while (row && !inRow(row)) row = row[way];
    return inRow(row);
  };
  const target = {
    ArrowLeft: () => cell.previousSibling, ArrowRight: () => cell.nextSibling, Home: () => cells[0], End: () => cells[cells.length - 1],
    ArrowUp: () => beside("previousSibling"), ArrowDown: () => beside("nextSibling"),
  }[event.key];
  if (!target) return;
  event.preventDefault();
  target()?.focus();
};
grid.addEventListener("focusin", ({ target }) => {
  if (!target.step) return;
  grid.querySelector(".cell[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
});
grid.onclick = ({ target }) => target.step && openStep(target.step);

function setFilters({ tool = "", ...only }) {
  narrowed = only;
  filters.text.value = filters.category.value = "";
  filters.tool.value = tool;
  applyFilters();
  remember();
}

function showStepsOf(only) {
  setFilters(only);
  byId("steps").scrollIntoView();
  (byId("list").querySelector("button") ?? filters.text).focus({ preventScroll: true });
}

function openExample({ example, category }) {
  const step = steps.find((s) => s.n === example.ordinal && s.probe.label === example.probe && s.categories?.includes(category));
  if (step) openStep(step);
}

for (const button of byId("tools").querySelectorAll("button")) button.onclick = () => showStepsOf({ tool: data.tools[button.dataset.row].tool });
for (const row of document.querySelectorAll("#causes [data-row]")) {
  const [all, example] = row.querySelectorAll("button");
  all.onclick = () => showStepsOf({ cause: data.causes[row.dataset.row] });
  example.onclick = () => openExample(data.causes[row.dataset.row]);
}

for (const row of document.querySelectorAll("#notes [data-row]")) row.querySelector("button").onclick = () => openExample(data.notes[row.dataset.row]);
for (const button of document.querySelectorAll("[data-excused]")) button.onclick = () => showStepsOf({ excused: data.excusers[button.dataset.excused] });
for (const button of document.querySelectorAll("[data-goes]")) button.onclick = () => byId(button.dataset.goes).focus();
byId("unverified")?.addEventListener("click", () => showStepsOf({ unverified: true }));

function showUncompared() {
  const records = data.probes.flatMap((probe) => (probe.unobserved ?? []).map((record) => [`${probe.label} #${record.ordinal}`, record.reason]));
  if (records.length) byId("records").append(...pagedTable(["Record", "Reason"], records, 100, (cells) => el("tr", cells.map((c) => el("td", c)))));
}

const mappedProbes = data.probes.filter((probe) => probe.ids);

function showIdMapOf(probe) {
  dialog.close();
  const picker = byId("ids").querySelector("select");
  picker.selectedIndex = mappedProbes.indexOf(probe);
  picker.onchange();
  byId("ids").scrollIntoView();
  picker.focus();
}

function showIdMaps() {
  const probes = mappedProbes;
  if (!probes.length) return;
  const pairs = el("div.scroll");
  const row = (pair) => el("tr", el("td", pair.collection || el("span.muted", "whole probe")), el("td", el("code", pair.live)), el("td", el("code", pair.env)));
  const show = () => pairs.replaceChildren(...pagedTable(["Collection", data.liveSide, data.otherSide], probes[picker.selectedIndex].ids, 200, row));
  const picker = el("select", { ariaLabel: "Probe", onchange: show }, probes.map((probe) => el("option", `${probe.label} (${plural(probe.ids.length, "id")})`)));
  byId("ids").append(el("p", picker), pairs);
  byId("ids").hidden = false;
  show();
}

const addOptions = (select, names, title = (name) => name) =>
  [...new Set(names)].sort().forEach((name) => select.append(el("option", { value: name }, title(name))));
addOptions(filters.tool, steps.flatMap((step) => step.tool ?? []), toolTitle);
addOptions(filters.category, steps.flatMap((step) => step.categories ?? []));
for (const filter of Object.values(filters)) {
  filter.oninput = () => {
    const wasTyping = filter === filters.text && location.hash.includes("text=");
    applyFilters();
    remember(wasTyping);
  };
}
byId("clear").onclick = () => { setFilters({}); filters.text.focus(); };
document.onkeydown = (event) => {
  if (event.key !== "/" || dialog.open || event.target === filters.text) return;
  event.preventDefault();
  filters.text.focus();
};
showUncompared();
showIdMaps();
