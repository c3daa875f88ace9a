let cards = [];

function call(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  if (localStorage.token) headers.Authorization = "Bearer " + localStorage.token;
  return fetch(path, { method, headers, body: JSON.stringify(body) });
}

async function load() {
  const answer = await call("GET", "/board?_=" + Date.now());
  document.body.className = answer.status === 401 ? "logged-out" : "";
  cards = answer.ok ? (await answer.json()).cards : [];
  const items = cards.map((card) => Object.assign(document.createElement("li"), { textContent: card.text }));
  document.querySelector("ul").replaceChildren(...items);
}

async function logIn(password) {
  const answer = await call("POST", "/session", { user: "ann", password });
  localStorage.token = (await answer.json()).token;
  await load();
}

async function add(text) {
  await call("POST", "/board", { cards: [...cards, { id: crypto.randomUUID(), text }] });
}

const ready = load();
