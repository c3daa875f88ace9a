
// The dialog that shows one step.

const dialog = byId("step");
const stepName = (step) => `${step.probe.label} #${step.n}`;
const stepCall = (step) => `${step.method} ${step.path}${step.query ? "?" + step.query : ""}`;
const toolTitle = (tool) => data.titles[tool] ?? tool;
let neighbours = {}, openedStep;

// openStep shows a step. Previous and Next move through the list that it was picked from.
function openStep(step, among = step.probe.steps) {
  const at = among.indexOf(step), from = document.activeElement;
  openedStep = step;
  neighbours = { among, previous: among[at - 1], next: among[at + 1] };
  byId("previous").disabled = !neighbours.previous;
  byId("next").disabled = !neighbours.next;
  byId("step-title").textContent = visible(stepCall(step));
  const body = byId("step-body");
  body.replaceChildren(...[verdictOf(step), differencesOf(step), findingsOf(step), detailsOf(step)].flat().filter(Boolean));
  if (!dialog.open) dialog.showModal();
  body.scrollTop = 0;
  // Next stays under the keyboard for as long as there is a next.
  (dialog.contains(from) && from.matches("nav button:enabled") ? from : body).focus();
  remember();
}

function verdictOf(step) {
  const write = step.probe.steps.find((other) => other.n === step.follows);
  return el("p",
    step.differs ? el("span.tag.bad", "× differs") : el("span.tag.good", "✓ agrees"),
    ` ${stepName(step)} · ${step.tool ? toolTitle(step.tool) : "no tool"}`,
    write && [" · follows from ", el("button.link", { onclick: () => openStep(write) }, `#${write.n} ${stepCall(write)}`)],
    step.graded && ` · ${step.graded}`,
    step.ignored && ` · the tool does not take: ${step.ignored.join(", ")}`);
}

function differencesOf(step) {
  if (!step.differences) return [];
  const value = (text, other, otherwise) => el("td", text ? el("code", other ? contrast(text, other) : text) : el("span.muted", otherwise));
  const cause = narrowed.cause; // Its differences go first.
  const all = cause ? [...step.differences].sort((a, b) => fitsCause(b, cause) - fitsCause(a, cause)) : step.differences;
  const row = (d) => el("tr",
    el("td", el("span.tag.bad", d.category)), el("td", el("code", d.pointer), d.message && el("div.muted", d.message)),
    onSide(value(d.live, d.env, d.env && d.category !== "refused" ? "absent" : ""), data.liveSide),
    onSide(value(d.env, d.live, d.live ? "absent" : data.meanings[d.category]), data.otherSide));
  const FIRST = 4; // so that the bodies are in view
  const node = table("table.differences", ["Difference", "Pointer", data.liveSide, data.otherSide], all.slice(0, FIRST).map(row));
  const listAll = () => {
    node.tBodies[0].append(...all.slice(FIRST).map(row));
    rest.remove();
    byId("step-body").focus({ preventScroll: true });
  };
  const rest = el("button.link", { onclick: listAll }, step.total > step.differences.length ? `List the first ${step.differences.length}` : "List them");
  return [node, step.total > node.tBodies[0].rows.length &&
    el("p.muted", `${plural(step.total, "difference")} in all. `, step.differences.length > FIRST && rest)];
}

// findingsOf lists what checks noted.
function findingsOf(step) {
  if (!step.notes) return [];
  const row = (d) => el("tr",
    el("td", el("span.tag", d.category)), el("td", el("code", d.pointer), d.message && el("div.muted", d.message)),
    onSide(el("td", el("code", d.live ?? "")), data.liveSide), onSide(el("td", el("code", d.env ?? "")), data.otherSide));
  return [
    el("h3", "Noted by checks, at no cost to agreement"),
    table("table.differences", ["Check", "Pointer", data.liveSide, data.otherSide], step.notes.map(row)),
  ];
}

// excusesOf says what each tag on an excused value means.
function excusesOf(step) {
  if (!step.excused) return [];
  const toMap = step.probe.ids && el("button.link", { onclick: () => showIdMapOf(step.probe) }, "See this probe's id map");
  return [
    el("ul.excuses", step.excused.map((by) => el("li", el("span.tag", by), " ", data.excuses[by] ?? "")),
      step.unverified && el("li", el("span.tag", "unverified"), " accepted, though nothing in the probe shows that the two stand for each other")),
    toMap && el("p", toMap),
  ];
}

function detailsOf(step) {
  const statuses = [`${data.liveSide} · ${step.live}`, `${data.otherSide} · ${step.env ?? "no answer"}`];
  if (!step.details) {
    const why = data.detailed ? "To stay quick, this page left out this step's bodies." : "Bodies are in a report only with --details.";
    return [el("p", "Status: " + statuses.join(", ")), el("p.notice", why)];
  }
  const { url, translatedURL, marks = [], bodies: [sent, translated, live, env] } = step.details;
  const side = (path) => ({ label: step.method + " ", text: path });
  const request = [{ depth: 0, live: side(url), env: translatedURL ? side(translatedURL) : null }];
  const rows = request.concat(sent.kind === "none" ? [] : bodyRows(sent, translated, []));
  for (const row of rows) {
    row.sides = ["recorded", "translated"];
    if (row.live && row.env && row.live.text !== row.env.text) Object.assign(row, { mark: { excused_by: "translated" }, tagged: true });
  }
  return [
    el("h3", "Request"), sideBySide(["as recorded", "as translated"], rows),
    el("h3", "Answer"), [live, env].some((body) => body.cut) && el("p.notice", "This page holds only the start of these bodies."),
    step.details.someMarks && el("p.notice", `This page marks only ${count(marks.length)} of the places that differ or were excused.`),
    sideBySide(statuses, bodyRows(live, env, marks)), ...excusesOf(step),
  ];
}

const move = (way) => neighbours[way] && openStep(neighbours[way], neighbours.among);
byId("previous").onclick = () => move("previous");
byId("next").onclick = () => move("next");
byId("close").onclick = () => dialog.close();
// The keyboard goes back to the step that was open last, which may not be the one that was opened first.
dialog.onclose = () => {
  if (dialog.open) return; // Back and Forward opened another before this event came.
  remember();
  if (byId("ids").contains(document.activeElement)) return;
  const isIts = (node) => node.step === openedStep;
  const [row, cell] = ["#list button", "#grid .cell"].map((selector) => [...document.querySelectorAll(selector)].find(isIts));
  (neighbours.among === openedStep.probe.steps ? cell ?? row : row ?? cell)?.focus();
};
dialog.onclick = (event) => { if (event.target === dialog) dialog.close(); };
dialog.onkeydown = (event) => {
  if (!event.altKey && !event.shiftKey) move({ ArrowLeft: "previous", ArrowRight: "next" }[event.key]);
};
