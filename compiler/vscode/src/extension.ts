import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { programOf } from "./program";

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that quick changes to the setting leave one server. */
let turns = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("udonc", { log: true });
  const restart = () => inTurn(() => stop().then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("udonc.restartServer", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("udonc.path")) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}

function inTurn(step: () => Promise<void>): Promise<void> {
  turns = turns.then(step, step);
  return turns;
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const setting = vscode.workspace.getConfiguration("udonc").get("path", "");
  const command = programOf(setting, vscode.workspace.workspaceFolders?.[0]?.uri.fsPath);
  // Windows looks for a program in the working folder first, so that must not be the workspace.
  const options = { cwd: homedir() };
  try {
    await promisify(execFile)(command, ["--version"], { ...options, timeout: 30_000 });
  } catch (error) {
    outputChannel.error(String(error));
    void offerSettings(command);
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "ud" }));
  const server = { command, args: ["lsp"], options };
  client = new LanguageClient("udonc", "udonc", server, { documentSelector, outputChannel });
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that has crashed cannot be asked to stop, and need not be.
  await running?.dispose().catch(() => {});
}

async function offerSettings(command: string): Promise<void> {
  const message = `Cannot run "${command}". Put udonc on your PATH, or say where it is in the setting udonc.path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "udonc.path");
  }
}
