// Usage: node client.mjs FIDELITY CAPTURE, where the capture is of the sample notes application.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [fidelity, capture] = process.argv.slice(2);
const serve = ["serve", "--evidence", capture];

async function withClient(transport, use) {
  const client = new Client({ name: "check", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  try {
    const result = await use(client);
    assert.deepEqual(errors, []);
    return result;
  } finally {
    await client.close();
  }
}

async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return result.structuredContent;
}

const readNote = (client, id) => call(client, "get_notes_by_id", { id });

// createNote lists the tools, makes a note, reads it back, and returns its id.
async function createNote(client) {
  const { tools } = await client.listTools();
  const read = tools.find((tool) => tool.name === "get_notes_by_id");
  assert.deepEqual(read.inputSchema.required, ["id"]);
  assert.equal(read.annotations.readOnlyHint, true);

  const made = await call(client, "post_notes", { body: { title: "Tides", body: "high at six" } });
  assert.equal(made.status, 201);
  const id = String(made.body.id);
  const note = await readNote(client, id);
  assert.equal(note.body.title, "Tides");
  assert.equal(note.state.view, "item");

  const refused = await client.callTool({ name: "get_notes_by_id", arguments: {} });
  assert.equal(refused.isError, true);
  assert.match(refused.content[0].text, /^Invalid arguments: /);
  return id;
}

// playTask seeds a state, acts in it as an agent would, grades the episode by its changes, and resets it.
async function playTask(address, over) {
  const headers = { "Fidelity-State": "task" };
  const control = async (method, params) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    return (await fetch(new URL("/agentenv", address), { method: "POST", headers, body })).json();
  };
  const note = (id, title) => ({ type: "/api/notes", id, fields: { id, title, body: "", created_at: "2026-11-01T08:00:00.125Z" } });
  const reward = async () => {
    const { changes } = (await control("data/changes")).result;
    const done = changes.map(({ change, id, fields, after }) => [change, id, fields, after?.title]);
    return Number(isDeepStrictEqual(done, [["updated", "41", ["title"], "Tides"]]));
  };

  const wrong = await control("data/seed", { version: 1, entities: [{ ...note(40, "Winds"), id: 4 }] });
  assert.match(wrong.error.message, /entity "4" of \/api\/notes: its key, the field id, is "40"/);
  assert.deepEqual((await control("data/seed", { version: 1, entities: [note(40, "Winds"), note(41, "Tieds")] })).result, {});
  assert.equal(await reward(), 0);

  // The task: mend the misspelt title, and touch nothing else.
  await withClient(over(headers), async (client) => {
    const { id } = (await call(client, "get_notes", {})).body.find(({ title }) => title === "Tieds");
    await call(client, "patch_notes_by_id", { id, body: { title: "Tides" } });
    assert.equal(await reward(), 1);
    await call(client, "delete_notes_by_id", { id: 40 });
    assert.equal(await reward(), 0, "a stray write costs the reward");
  });
  const { calls, grade, unanswered } = (await control("data/calls")).result;
  assert.deepEqual(calls.map(({ tool }) => tool), ["get_notes", "patch_notes_by_id", "delete_notes_by_id"]);
  assert.equal(unanswered, 0);
  assert.equal(grade, ["assumed", "seen", "confirmed"].find((weakest) => calls.some((made) => made.grade === weakest)) ?? "some grade");

  await control("data/reset");
  assert.deepEqual((await control("data/changes")).result, { changes: [] });
  assert.deepEqual((await control("data/calls")).result.calls, []);
  const titles = await withClient(over(headers), async (client) => (await call(client, "get_notes", {})).body.map(({ title }) => title));
  assert.deepEqual(titles, ["Winds", "Tieds"], "a reset returns to the seed");
}

await withClient(new StdioClientTransport({ command: fidelity, args: [...serve, "--mcp"] }), createNote);
console.log("ok: standard input and output");

const server = spawn(fidelity, [...serve, "--listen", "0"], { stdio: ["ignore", "pipe", "inherit"] });
const exit = once(server, "exit");
try {
  const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const address = line.replace("listening on ", "");
  const over = (headers) => new StreamableHTTPClientTransport(new URL("/mcp", address), { requestInit: { headers } });
  const statusOf = (id, headers) => withClient(over(headers), async (client) => (await readNote(client, id)).status);

  const id = await withClient(over({}), createNote);
  assert.equal(await statusOf(id, {}), 200, "a second client shares the state");
  assert.equal(await statusOf(id, { "Fidelity-State": "apart" }), 404, "an isolated state does not");
  await fetch(new URL("/agentenv", address), { method: "POST", body: '{"jsonrpc":"2.0","id":1,"method":"data/reset"}' });
  assert.equal(await statusOf(id, {}), 404, "a reset removes the note");
  await playTask(address, over);
} finally {
  server.kill();
}
assert.deepEqual(await exit, [0, null]);
console.log("ok: streamable HTTP, and a task from seed to reset");
