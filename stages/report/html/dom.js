"use strict";
// Helpers for the other scripts. Recorded text enters the page only as text nodes, through el.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en-US");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

// visible spells the characters that would hide, pass for a space, or reorder the text around them.
const visible = (text) =>
  text.replace(/(?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu, (c) => {
    const hex = c.codePointAt(0).toString(16);
    return hex.length <= 2 ? "\\x" + hex.padStart(2, "0") : "\\u" + hex.padStart(4, "0");
  });

// onSide labels a cell with its side, which a narrow page shows in the place of a heading.
function onSide(cell, side) {
  cell.dataset.side = side;
  return cell;
}

// el("td.number", {title}, ...children) makes an element. Children that are false or null are left out.
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const child of children.flat()) {
    if (typeof child === "string") node.append(visible(child));
    else if (child instanceof Node) node.append(child);
    else if (child) Object.assign(node, child);
  }
  return node;
}

function table(spec, headings, rows) {
  return el(spec, el("thead", el("tr", headings.map((heading) => el("th", heading)))), el("tbody", rows));
}

// paged appends a page of items to parent, and returns a button for the next page.
function paged(parent, items, pageSize, render, sizeOf = () => 1) {
  let shown = 0;
  const button = el("button.more", { onclick: showNext });
  function showNext() {
    const last = parent.lastChild;
    showPage();
    last?.nextSibling?.querySelector("button")?.focus(); // The button may be gone, and the keyboard goes on from what is new.
  }
  function showPage() {
    for (let size = 0; shown < items.length && size < pageSize; shown++) {
      parent.append(render(items[shown]));
      size += sizeOf(items[shown]);
    }
    button.textContent = `Show more (${count(items.length - shown)} left)`;
    button.hidden = shown === items.length;
  }
  showPage();
  return button;
}

function pagedTable(headings, items, pageSize, render) {
  const node = table("table", headings, []);
  return [node, paged(node.tBodies[0], items, pageSize, render)];
}

// contrast returns text with the part that is not in other marked.
function contrast(text, other) {
  const [mine, theirs] = [[...text], [...other]];
  const most = Math.min(mine.length, theirs.length);
  let start = 0, end = 0;
  while (start < most && mine[start] === theirs[start]) start++;
  while (end < most - start && mine.at(-1 - end) === theirs.at(-1 - end)) end++;
  const isWord = (c) => c !== undefined && /[\p{L}\p{N}]/u.test(c);
  if (text === other) return [text];
  while (isWord(mine[start - 1])) start--;
  while (end > 0 && isWord(mine[mine.length - end])) end--;
  const part = (from, to) => mine.slice(from, to).join("");
  return [part(0, start), el("mark", part(start, mine.length - end)), part(mine.length - end)];
}
