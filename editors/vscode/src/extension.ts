import { homedir } from "node:os";

import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { type Executable, LanguageClient, type Middleware } from "vscode-languageclient/node";

import { checkProgram, findProgram, serverArguments } from "./command";

// Notebook cells have a scheme of their own, and are left out: alone, a cell lacks the names of those above it.
const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "couplet" }));

// The server's colours are for editors without a grammar. Here they would paint over escapes and examples.
const middleware: Middleware = {
  provideDocumentSemanticTokens: () => null,
  provideDocumentRangeSemanticTokens: () => null,
};

let client: LanguageClient | undefined;
/** Starts and stops take turns, since a client cannot be stopped while it starts. */
let turns = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Couplet", { log: true });
  const restart = (): Promise<void> => (turns = turns.then(stop).then(() => start(log)));
  context.subscriptions.push(
    log,
    commands.registerCommand("couplet.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("couplet.path") || change.affectsConfiguration("couplet.libraries")) {
        void restart();
      }
    }),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return turns.then(stop);
}

async function server(): Promise<Executable> {
  // Until the workspace is trusted, VS Code hides its values of these settings: see `restrictedConfigurations`.
  const settings = workspace.getConfiguration("couplet");
  const program = settings.get<unknown>("path");
  const libraries = settings.get<unknown>("libraries");
  if (typeof program !== "string" || !Array.isArray(libraries) || libraries.some((one) => typeof one !== "string")) {
    throw new Error("The setting couplet.path must be a string, and couplet.libraries a list of strings.");
  }
  const first = workspace.workspaceFolders?.[0]?.uri;
  const surroundings = {
    folder: first?.scheme === "file" ? first.fsPath : undefined,
    trusted: workspace.isTrusted,
    home: homedir(),
    searchPath: process.env["PATH"] ?? "",
  };
  const command = findProgram(program, surroundings);
  await checkProgram(command);
  // Naming the transport would add the argument `--stdio`.
  return { command, args: serverArguments(libraries, surroundings) };
}

async function start(log: LogOutputChannel): Promise<void> {
  try {
    const options = { documentSelector, middleware, outputChannel: log };
    client = new LanguageClient("couplet", "Couplet", await server(), options);
  } catch (error) {
    void offerSettings(error instanceof Error ? error.message : String(error));
    return;
  }
  // The client shows its own failures.
  await client.start().catch(() => undefined);
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // This fails if the server never started or does not answer, and the client then ends the process by force.
  await old?.dispose().catch(() => undefined);
}

async function offerSettings(problem: string): Promise<void> {
  const message = `Couplet's language server cannot start. ${problem} Install Couplet, or correct the settings.`;
  const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "couplet.");
  } else if (choice === "Try Again") {
    await commands.executeCommand("couplet.restart");
  }
}
