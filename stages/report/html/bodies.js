
// Two bodies side by side. A row is {live, env, depth, mark, parent}; a side is {label, text}, or null if it has no such line.

const MAX_DEPTH = 200;

// parseJSON keeps numbers as they are written, and reads as much as there is of a text that was cut.
function parseJSON(text) {
  const tokens = text.match(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]]|[^\s"{}[\],:]+/g) ?? [];
  const unquote = (token) => { try { return JSON.parse(token); } catch { return token; } };
  let at = 0;
  function value(pointer, label, depth) {
    const start = at, open = tokens[at++] ?? "…";
    if (open !== "{" && open !== "[") return { pointer, label, text: open };
    if (depth > MAX_DEPTH) throw new RangeError("too deep to lay out");
    const children = [];
    while (at < tokens.length && tokens[at] !== "}" && tokens[at] !== "]") {
      const written = open === "{" ? tokens[at++] : String(children.length);
      const token = (open === "{" ? String(unquote(written)) : written).replaceAll("~", "~0").replaceAll("/", "~1");
      children.push({ ...value(`${pointer}/${token}`, `${written}: `, depth + 1), token });
    }
    const end = ++at;
    return { pointer, label, open, close: open === "{" ? "}" : "]", children, whole: () => tokens.slice(start, end).join(" ") };
  }
  return value("", "", 0);
}

// indexMarks finds marks by either side's pointer, and learns from them which items the judge paired.
function indexMarks(marks) {
  const index = { live: new Map(), env: new Map(), partner: new Map() };
  const keep = (map, pointer, mark) => { if (!map.has(pointer) || !mark.excused_by) map.set(pointer, mark); };
  for (const mark of marks) {
    if (["status", "unmapped-id", "refused", "not-served", "no-tool"].includes(mark.category)) continue;
    if (mark.category === "extra-field") keep(index.env, mark.env, mark);
    else keep(index.live, mark.live, mark);
    const [live, env] = [mark.live.split("/"), mark.env.split("/")];
    for (let n = Math.min(live.length, env.length); n > 1; n--) index.partner.set(live.slice(0, n).join("/"), env[n - 1]);
  }
  return index;
}

// pairChildren pairs as the marks say, then members by name and items by content, then the other items in order.
function pairChildren(live, env, marks) {
  const free = new Map(env.children.map((child) => [child.token, child]));
  const take = (child) => { if (child) free.delete(child.token); return child; };
  const partners = live.children.map((child) => take(free.get(marks.partner.get(child.pointer))));
  const fill = (find) => live.children.forEach((child, i) => { partners[i] ??= take(find(child)); });
  if (live.open === "{") {
    fill((child) => free.get(child.token));
  } else {
    const content = (node) => node.text ?? node.whole();
    const alike = new Map();
    for (const child of free.values()) {
      const key = content(child);
      alike.get(key)?.push(child) ?? alike.set(key, [child]);
    }
    fill((child) => alike.get(content(child))?.shift());
    if (marks.live.get(live.pointer)?.category !== "length") fill(() => free.values().next().value);
  }
  return [...live.children.map((child, i) => [child, partners[i]]), ...[...free.values()].map((child) => [undefined, child])];
}

function jsonRows(liveRoot, envRoot, marks) {
  const rows = [];
  const line = (node, text) => (node ? { label: node.label, text: text(node) } : null);
  function walk(live, env, depth, parent, inherited, mark) {
    mark ??= marks.live.get(live?.pointer) ?? marks.env.get(env?.pointer);
    const row = { depth, parent, mark: mark ?? inherited, tagged: Boolean(mark) };
    const isOpen = (node) => node?.children?.length > 0;
    if (live && env && live.open !== env.open && (isOpen(live) || isOpen(env))) {
      walk(live, undefined, depth, parent, inherited, mark);
      walk(undefined, env, depth, parent, inherited, mark);
    } else if (!isOpen(live) && !isOpen(env)) {
      const text = (node) => node.text ?? node.open + node.close;
      rows.push({ ...row, live: line(live, text), env: line(env, text) });
    } else {
      rows.push(Object.assign(row, { live: line(live, (node) => node.open), env: line(env, (node) => node.open) }));
      const pairs = live && env ? pairChildren(live, env, marks) : live?.children.map((c) => [c]) ?? env.children.map((c) => [undefined, c]);
      const ofList = ["order", "length"].includes(mark?.category) && live && env; // such a mark covers only the items with no partner
      for (const [a, b] of pairs) walk(a, b, depth + 1, row, ofList && a && b ? inherited : row.mark);
      const close = (node) => (node ? { label: "", text: node.close } : null);
      rows.push({ depth, parent, mark: ofList ? inherited : row.mark, live: close(live), env: close(env) });
    }
  }
  walk(liveRoot, envRoot, 0);
  return rows;
}

// textRows marks the lines that differ. markOf gives the mark for one, by its number on the live side.
function textRows(live, env, markOf) {
  const [a, b] = [live.split(/\r?\n/), env.split(/\r?\n/)];
  let end = 0;
  while (end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
  const total = Math.max(a.length, b.length);
  const lineAt = (lines, i) => (i >= total - end ? lines[i - total + lines.length] : i < lines.length - end ? lines[i] : undefined);
  const side = (text) => (text === undefined ? null : { label: "", text });
  return Array.from({ length: total }, (_, i) => {
    const [x, y] = [lineAt(a, i), lineAt(b, i)];
    return { depth: 0, live: side(x), env: side(y), mark: x === y ? undefined : markOf(i + 1), tagged: x !== y };
  });
}

function bodyRows(live, env, marks) {
  const index = indexMarks(marks);
  const text = (body) => data.texts[body.text] ||
    { none: "(no body)", unrecorded: "(not recorded)", binary: `(${plural(body.bytes, "byte")}, not text)` }[body.kind] || "";
  const tree = (body) => (body.kind === "json" ? parseJSON(text(body)) : { pointer: "", label: "", text: text(body) });
  try {
    if (live.kind === "json" || env.kind === "json") return jsonRows(tree(live), tree(env), index);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  // The marks of a text are on its lines, on places in its structure, or on the whole.
  const ofWhole = marks.find((mark) => !mark.excused_by) ?? marks[0];
  return textRows(text(live), text(env), (line) => index.live.get(`/line ${line}`) ?? ofWhole);
}

function sideCell(row, side, other) {
  const indent = { style: `padding-left: ${22 + 14 * Math.min(row.depth, 20)}px` };
  if (!side) return el("td.absent");
  if (!row.mark) return el("td", indent, side.label + side.text);
  const { excused_by: by, unverified, category } = row.mark;
  const tag = row.tagged && el("span.tag", { title: data.excuses[by] ?? "" }, unverified ? `${by}, unverified` : by || category);
  if (row.mark.excused_by) return el("td.excused", indent, side.label + side.text, tag);
  return el("td.changed", indent, side.label, other ? contrast(side.text, other.text) : side.text, tag);
}

function rowElement(row) {
  const isSame = row.live && row.env && row.live.label === row.env.label && row.live.text === row.env.text;
  const [liveName, envName] = row.sides ?? [data.liveSide, data.otherSide];
  return el(isSame ? "tr.same" : "tr", onSide(sideCell(row, row.live, row.env), liveName), onSide(sideCell(row, row.env, row.live), envName));
}

// worthShowing keeps the differences with a little around them, or the start of a body that has none.
function worthShowing(rows) {
  const CONTEXT = 3, SHORT = 60, LONGEST_RUN = 14, MOST = 1500;
  const differs = (row) => row?.mark && !row.mark.excused_by;
  if (rows.length <= SHORT || !rows.some(differs)) return new Set(rows.slice(0, SHORT));
  const shown = new Set();
  let sinceTag = 0;
  rows.forEach((row, i) => {
    sinceTag = row.tagged || !differs(row) ? 0 : sinceTag + 1;
    if (!differs(row) || sinceTag > LONGEST_RUN || shown.size > MOST) return;
    for (const near of rows.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1)) shown.add(near);
    for (let above = row.parent; above; above = above.parent) shown.add(above);
  });
  return shown;
}

function fold(rows) {
  const PAGE = 500;
  if (rows.length < 3) return rows.map(rowElement);
  const marked = (excused) => rows.filter((row) => row.mark && Boolean(row.mark.excused_by) === excused).length;
  const label = [plural(rows.length, "more line"), marked(false) && `${count(marked(false))} differing`, marked(true) && `${count(marked(true))} excused`];
  const unfold = () => {
    node.replaceWith(...rows.slice(0, PAGE).map(rowElement), ...fold(rows.slice(PAGE)));
    byId("step-body").focus({ preventScroll: true });
  };
  const node = el("tr", el("td.fold", { colSpan: 2 }, el("button.link", { onclick: unfold }, label.filter(Boolean).join(", "))));
  return [node];
}

function sideBySide(headings, rows) {
  const shown = worthShowing(rows), elements = [];
  let hidden = [];
  for (const row of rows) {
    if (shown.has(row)) elements.push(...fold(hidden.splice(0)), rowElement(row));
    else hidden.push(row);
  }
  return table("table.sides", headings, [...elements, ...fold(hidden)]);
}
