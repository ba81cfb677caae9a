// Writes the files of the package that the compiler does not.

import { copyFileSync, writeFileSync } from "node:fs";

import { grammar } from "./grammar";

writeFileSync("out/couplet.tmLanguage.json", `${JSON.stringify(grammar, null, 2)}\n`);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(`../../${licence}`, licence);
}
