
// The filters, the grid of probes by steps, and the lists below them.

const steps = data.probes.flatMap((probe) => probe.steps.map((step) => Object.assign(step, { probe })));
const filters = { text: byId("text"), tool: byId("tool"), category: byId("category") };
const grid = byId("grid");
let cause; // one more filter, which a click in the list of causes sets

const fitsPattern = (text, pattern) => {
  const [tokens, wanted] = [text.split("/"), pattern.split("/")];
  return tokens.length === wanted.length && wanted.every((token, i) => token === "*" || token === tokens[i]);
};

// hasCause reports whether a step is charged to the cause, itself or through the failed write that it follows from.
function hasCause(step) {
  const charged = step.follows === undefined ? step : step.probe.steps.find((write) => write.n === step.follows) ?? step;
  const isOfTool = charged.tool === null ? fitsPattern(stepCall(charged), cause.tool) : charged.tool === cause.tool;
  const all = charged.differences ?? [];
  const fits = (category, pointer) => category === cause.category && fitsPattern(pointer, cause.pointer);
  if (!isOfTool || !all.length) return false;
  if (charged !== step || step.live !== step.env) return fits(all[0].category, all[0].pointer);
  if (all.some((d) => fits(d.category, d.pointer))) return true;
  // Past the differences that are listed, only marks can tell. Without them the step may have the cause.
  return step.total > all.length &&
    (step.details?.marks?.some((mark) => !mark.excused_by && fits(mark.category, mark.live)) ?? step.categories.includes(cause.category));
}

function matches(step, text, tool, category) {
  if (cause && !hasCause(step)) return false;
  if (tool && step.tool !== tool) return false;
  if (category && !step.categories?.includes(category)) return false;
  if (!text) return true;
  step.words ??= [stepName(step), stepCall(step), step.tool, ...(step.differences ?? []).flatMap(Object.values)].join("\n").toLowerCase();
  return step.words.includes(text);
}

function applyFilters() {
  const wanted = [filters.text.value.trim().toLowerCase(), filters.tool.value, filters.category.value];
  const filtered = Boolean(cause) || wanted.some(Boolean);
  for (const step of steps) step.matches = matches(step, ...wanted);
  const listed = steps.filter((step) => (filtered ? step.matches : step.differs));
  byId("matching").textContent = `${count(listed.length)} of ${count(steps.length)} ${filtered ? "match" : "differ"}` +
    (cause ? visible(` the cause: ${cause.tool} ${cause.category} ${cause.pointer}`) : "");
  byId("clear").disabled = !filtered;
  showGrid(data.probes.filter((probe) => !filtered || probe.steps.some((step) => step.matches)));
  byId("list").replaceChildren(...(listed.length ? pagedTable(["Step", "Call", "First difference"], listed, 10, (step) => listRow(step, listed)) : []));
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

function listRow(step, listed) {
  const first = step.differences?.[0];
  const values = first && ([first.live, first.env].filter(Boolean).join(" ≠ ") || data.meanings[first.category]);
  return el("tr", { onclick: () => openStep(step, listed) },
    el("td", el("button.link", stepName(step))), el("td", el("code", stepCall(step))),
    el("td", first ? [el("span.tag.bad", first.category), " ", el("code", first.pointer), " ", el("code.muted.values", values)] : el("span.tag.good", "agrees")));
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

function setFilters(only) {
  cause = only.cause;
  filters.text.value = filters.category.value = "";
  filters.tool.value = only.tool ?? "";
  applyFilters();
}

function showStepsOf(only) {
  setFilters(only);
  byId("steps").scrollIntoView();
  filters.tool.focus({ preventScroll: true });
}

function openExample({ example, category }) {
  const step = steps.find((s) => s.n === example.ordinal && s.probe.label === example.probe && s.categories?.includes(category));
  if (step) openStep(step);
}

for (const button of byId("tools").querySelectorAll("button")) button.onclick = () => showStepsOf(data.tools[button.dataset.row]);
for (const row of document.querySelectorAll("#causes [data-row]")) {
  const [all, example] = row.querySelectorAll("button");
  all.onclick = () => showStepsOf({ cause: data.causes[row.dataset.row] });
  example.onclick = () => openExample(data.causes[row.dataset.row]);
}

function showUncompared() {
  const records = data.probes.flatMap((probe) => (probe.unobserved ?? []).map((record) => [`${probe.label} #${record.ordinal}`, record.reason]));
  if (records.length) byId("records").append(...pagedTable(["Record", "Reason"], records, 100, (cells) => el("tr", cells.map((c) => el("td", c)))));
}

function showIdMaps() {
  const probes = data.probes.filter((probe) => probe.ids);
  if (!probes.length) return;
  const pairs = el("div.scroll");
  const row = (pair) => el("tr", el("td", pair.collection || el("span.muted", "whole probe")), el("td", el("code", pair.live)), el("td", el("code", pair.env)));
  const show = () => pairs.replaceChildren(...pagedTable(["Collection", "live", data.otherSide], probes[picker.selectedIndex].ids, 200, row));
  const picker = el("select", { ariaLabel: "Probe", onchange: show }, probes.map((probe) => el("option", `${probe.label} (${plural(probe.ids.length, "id")})`)));
  byId("ids").append(el("p", picker), pairs);
  byId("ids").hidden = false;
  show();
}

const addOptions = (select, names) => [...new Set(names)].sort().forEach((name) => select.append(el("option", { value: name }, name)));
addOptions(filters.tool, steps.flatMap((step) => step.tool ?? []));
addOptions(filters.category, steps.flatMap((step) => step.categories ?? []));
for (const filter of Object.values(filters)) filter.oninput = applyFilters;
byId("clear").onclick = () => { setFilters({}); filters.text.focus(); };
document.onkeydown = (event) => {
  if (event.key !== "/" || dialog.open || event.target === filters.text) return;
  event.preventDefault();
  filters.text.focus();
};
applyFilters();
showUncompared();
showIdMaps();
