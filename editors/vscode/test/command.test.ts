import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { after, test } from "node:test";

import { checkProgram, findProgram, serverArguments } from "../src/command";

const home = mkdtempSync(join(tmpdir(), "couplet-"));
after(() => rmSync(home, { recursive: true }));

function file(name: string, mode = 0o755, text = ""): string {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
  return path;
}

const installed = file("bin/couplet");
const local = file("work/couplet");
const folder = dirname(local);
const usual = { folder, home, trusted: true, searchPath: dirname(installed) };

test("a name is looked for on PATH, past what cannot be run", () => {
  const decoys = [dirname(file("text/couplet", 0o644)), dirname(dirname(file("source/couplet/main")))];
  const searchPath = [...decoys, usual.searchPath].join(delimiter);
  assert.equal(findProgram("couplet", { ...usual, searchPath }), installed);
  assert.equal(findProgram("", usual), installed);
});

test("a path may be absolute, or start at home or at the workspace", () => {
  for (const setting of [local, "~/work/couplet", "./couplet"]) {
    assert.equal(findProgram(setting, usual), local);
  }
});

test("a missing program is named", () => {
  assert.throws(() => findProgram("cuplet", usual), /"cuplet" is not on your PATH/);
  assert.throws(() => findProgram("~/absent", usual), { message: `There is no program at ${join(home, "absent")}.` });
});

test("a program without a language server is refused", async () => {
  await assert.doesNotReject(checkProgram(file("new", 0o755, '#!/bin/sh\necho "Usage: couplet $1"')));
  await assert.rejects(checkProgram(file("old", 0o755, "#!/bin/sh\necho Usage: couplet")), /too old/);
  await assert.rejects(checkProgram(file("other", 0o755, "#!/bin/sh\nexit 1")), /another program/);
});

test("a workspace that is not trusted cannot supply the program", () => {
  const untrusted = { ...usual, trusted: false };
  assert.throws(() => findProgram("./couplet", untrusted), /folder that you trust/);
  assert.throws(() => findProgram("couplet", { ...untrusted, searchPath: relative(".", folder) }), /not on your PATH/);
  assert.equal(findProgram("couplet", untrusted), installed);
});

test("a workspace that is not trusted cannot change any setting", () => {
  const { capabilities, contributes } = JSON.parse(readFileSync("package.json", "utf8"));
  const settings = Object.keys(contributes.configuration.properties);
  assert.deepEqual(capabilities.untrustedWorkspaces.restrictedConfigurations, settings);
});

test("each folder of libraries is passed with -I", () => {
  const libraries = ["my games", "~/shared"];
  const shared = ["-I", join(home, "shared")];
  assert.deepEqual(serverArguments(libraries, usual), ["lsp", "-I", join(folder, "my games"), ...shared]);
  assert.deepEqual(serverArguments(libraries, { ...usual, folder: undefined }), ["lsp", ...shared]);
});
