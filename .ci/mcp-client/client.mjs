// Usage: node client.mjs FIDELITY CAPTURE, where the capture is of the sample notes application.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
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
} finally {
  server.kill();
}
assert.deepEqual(await exit, [0, null]);
console.log("ok: streamable HTTP");
