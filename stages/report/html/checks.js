
// What checks add to a step's dialog. A page has this script only if its run had a check.

// findingsOf lists the differences that a check explains in words, and the notes.
function findingsOf(step) {
  const row = (tag) => (d) => el("tr",
    el("td", el(tag, d.category)), el("td", el("code", d.pointer)),
    el("td", el("code", d.live ?? "")), el("td", el("code", d.env ?? "")), el("td", d.message ?? ""));
  const explained = (step.differences ?? []).filter((d) => d.message);
  const rows = [...explained.map(row("span.tag.bad")), ...(step.notes ?? []).map(row("span.tag"))];
  if (!rows.length) return [];
  return [
    el("h3", "Found by checks"), table("table.differences", ["Check", "Pointer", "live", data.otherSide, "Why"], rows),
    step.notes && el("p.muted", "A finding that is not red is a note, and costs no agreement."),
  ];
}

const answerDifferencesOf = differencesOf;
differencesOf = (step) => [...answerDifferencesOf(step), ...findingsOf(step)];

for (const row of document.querySelectorAll("#notes [data-row]")) {
  row.querySelector("button").onclick = () => openExample(data.notes[row.dataset.row]);
}
