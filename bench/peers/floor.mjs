// The least that a comparison in Node must do: read each HAR, parse it, and parse each JSON body. It compares nothing.
//
//	node floor.mjs FILE_OR_FOLDER...
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const files = process.argv
  .slice(2)
  .flatMap((path) => (statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path]));

let entries = 0;
let bodies = 0;
for (const file of files) {
  for (const { request, response } of JSON.parse(readFileSync(file, "utf8")).log.entries) {
    entries++;
    for (const body of [request.postData, response.content]) {
      if (body?.text && body.mimeType.includes("json")) {
        JSON.parse(body.text);
        bodies++;
      }
    }
  }
}
console.log(`${entries} entries and ${bodies} bodies parsed`);
