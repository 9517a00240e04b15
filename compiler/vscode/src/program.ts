import { homedir } from "node:os";
import * as path from "node:path";

/** The program that the setting `udonc.path` names. A bare name is left for the `PATH` to find. */
export function programOf(setting: string, workspace: string | undefined): string {
  // Explorer's "Copy as path" adds the quotes.
  const program = setting.trim().replace(/^"(.*)"$/, "$1") || "udonc";
  if (/^~[\\/]/.test(program)) {
    return path.join(homedir(), program.slice(2));
  }
  return /[\\/]/.test(program) ? path.resolve(workspace ?? homedir(), program) : program;
}
