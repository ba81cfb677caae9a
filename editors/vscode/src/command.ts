// From the settings to a command line. Nothing here needs VS Code, so that it can be tested alone.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Surroundings {
  /** The first folder of the workspace. */
  folder: string | undefined;
  trusted: boolean;
  home: string;
  /** The value of PATH. */
  searchPath: string;
}

function absolute(written: string, home: string, base: string | undefined): string | undefined {
  if (/^~([/\\]|$)/.test(written)) {
    return path.join(home, written.slice(1));
  }
  if (path.isAbsolute(written)) {
    return written;
  }
  return base === undefined ? undefined : path.join(base, written);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The absolute path of the program, or an error for the user. The search is not left to the system, which may look in
 * the working folder, and so run a file of a workspace that is not trusted.
 */
export function findProgram(setting: string, { folder, trusted, home, searchPath }: Surroundings): string {
  const written = setting.trim() || "couplet";
  const isName = path.basename(written) === written;
  const file = absolute(written, home, trusted ? folder : undefined);
  let candidates: string[];
  if (isName) {
    const folders = searchPath.split(path.delimiter).filter((entry) => path.isAbsolute(entry));
    candidates = folders.map((entry) => path.join(entry, written));
  } else if (file !== undefined) {
    candidates = [file];
  } else {
    throw new Error(`"${written}" is a relative path, which needs an open folder that you trust.`);
  }
  const endings = process.platform === "win32" ? [".exe", ""] : [""];
  const found = candidates.flatMap((candidate) => endings.map((ending) => candidate + ending)).find(isProgram);
  if (found === undefined) {
    throw new Error(isName ? `The command "${written}" is not on your PATH.` : `There is no program at ${file}.`);
  }
  return found;
}

/** Fails with an error for the user. The client would restart a wrong program five times, or wait for it forever. */
export async function checkProgram(program: string): Promise<void> {
  const help = await promisify(execFile)(program, ["lsp", "--help"], { timeout: 10_000 }).catch(() => undefined);
  // A Couplet without the server succeeds too, with its general help.
  if (!/\blsp\b/.test(help?.stdout ?? "")) {
    throw new Error(`${program} has no command "lsp", so it is too old, or another program.`);
  }
}

/** With no folder open, a relative folder of libraries means nothing, and is left out. */
export function serverArguments(libraries: readonly string[], { folder, home }: Surroundings): string[] {
  const folders = libraries.flatMap((library) => absolute(library, home, folder) ?? []);
  return ["lsp", ...folders.flatMap((library) => ["-I", library])];
}
