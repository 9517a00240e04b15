// VS Code's own tokenizer, with the grammars that the manifest names.

import { readFileSync } from "node:fs";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

export interface Token {
  text: string;
  /** The innermost scope, without the language's name. */
  scope: string;
}

const grammars: { scopeName: string; path: string }[] = JSON.parse(readFileSync("package.json", "utf8")).contributes
  .grammars;

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: async (scopeName) => {
    const grammar = grammars.find((it) => it.scopeName === scopeName);
    return grammar && parseRawGrammar(readFileSync(grammar.path, "utf8"), grammar.path);
  },
});

/** The tokens of a text, and whether a string, a comment or an attribute is open at its end. */
export async function tokenize(language: string, text: string): Promise<{ tokens: Token[]; isOpen: boolean }> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  if (!grammar) {
    throw new Error(`there is no grammar for ${language}`);
  }
  const tokens: Token[] = [];
  let stack = INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      const scope = (scopes.at(-1) ?? "").replace(/\.\w+$/, "");
      tokens.push({ text: line.slice(startIndex, endIndex), scope });
    }
  }
  return { tokens, isOpen: stack.depth > 1 };
}
