// node validate.js FILE...: fails if Khronos's validator finds an error or a warning in a GLB file.
import { readFileSync } from "node:fs";
import process from "node:process";
import validator from "gltf-validator";

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)));
  if (issues.numErrors + issues.numWarnings > 0) {
    process.stderr.write(`${file}: ${JSON.stringify(issues.messages, null, 2)}\n`);
    process.exitCode = 1;
  }
}
