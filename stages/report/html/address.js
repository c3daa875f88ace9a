
// The page's address holds the filters and the open step, so that a link, a reload and Back all work:
//
//   #text=title&cause=2&probe=0&step=14

let restoring = false;

function stateNow() {
  const state = new URLSearchParams();
  for (const [name, filter] of Object.entries(filters)) if (filter.value) state.set(name, filter.value);
  if (narrowed.cause) state.set("cause", data.causes.indexOf(narrowed.cause));
  if (narrowed.excused) state.set("excused", narrowed.excused);
  if (narrowed.unverified) state.set("unverified", 1);
  if (dialog.open) {
    state.set("probe", data.probes.indexOf(openedStep.probe));
    state.set("step", openedStep.n);
  }
  return state;
}

// remember adds an entry to the history, or with amend changes the last one, so that Back skips single keystrokes.
function remember(amend = false) {
  const address = `#${stateNow()}`;
  if (restoring || address === (location.hash || "#")) return;
  // A sandboxed viewer refuses a history, and the page works without one.
  try { history[amend ? "replaceState" : "pushState"](null, "", address); } catch { /* nothing to do */ }
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  restoring = true;
  for (const [name, filter] of Object.entries(filters)) filter.value = state.get(name) ?? "";
  narrowed = { cause: data.causes[state.get("cause")], excused: state.get("excused"), unverified: state.has("unverified") };
  applyFilters();
  const step = data.probes[state.get("probe")]?.steps.find((s) => String(s.n) === state.get("step"));
  if (step) openStep(step, listed.includes(step) ? listed : undefined);
  else dialog.close();
  restoring = false;
}

addEventListener("popstate", restore);
restore();
if (isFiltered()) byId("steps").scrollIntoView();
