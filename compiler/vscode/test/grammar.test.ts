import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { tokenize } from "./tokenizer";

/** Each case is a source, and the scopes that some of its tokens must have. */
function cases(language: string, list: [string, Record<string, string>][]): void {
  for (const [source, expected] of list) {
    test(`${language}: ${source}`, async () => {
      const { tokens } = await tokenize(language, source);
      const scopeOf = (text: string) => tokens.find((token) => token.text === text)?.scope;
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, scopeOf(text)])), expected);
    });
  }
}

cases("ud", [
  ["on interact() {}", { on: "storage.type", interact: "entity.name.function" }],
  ["let on = class as bool;", { on: "variable.other", class: "variable.other", bool: "support.type.primitive" }],
  ["pub let mut 速さ = 1.5e-3f32;", { mut: "storage.modifier", 速さ: "variable.other", "1.5e-3f32": "constant.numeric" }],
  ["fn 開く(self) -> Vec<T>", { 開く: "entity.name.function", self: "variable.language", Vec: "entity.name.type" }],
  ["extern behaviour Video {}", { behaviour: "storage.type", Video: "entity.name.type" }],
  ["audio.loop = this.play();", { loop: "variable.other.member", this: "variable.language", play: "entity.name.function" }],
  ["wait(MAX_TIME).await", { wait: "entity.name.function", MAX_TIME: "variable.other.constant", await: "keyword.control" }],
  ["0..10; 2.max(a.3.4)", { 0: "constant.numeric", 10: "constant.numeric", 2: "constant.numeric", 4: "variable.other.member" }],
  ["0xFF_u8 + r#type", { "0xFF_u8": "constant.numeric", "r#type": "variable.other" }],
  ["'outer: loop { f('\"', b'\\'') }", { "'outer": "entity.name.label", "'\"'": "string.quoted.single", "b'\\''": "string.quoted.single" }],
  ["test::add::<Door>()", { test: "entity.name.namespace", add: "entity.name.function" }],
  ['#[range(0, "]")] a', { range: "entity.other.attribute-name", 0: "constant.numeric", a: "variable.other" }],
  [
    'println!("{{ {点:>5.2} \\u{1F600} \\q // a", b != c)',
    {
      "println!": "entity.name.function.macro",
      "{{": "constant.character.escape",
      "{点:>5.2}": "constant.other.placeholder",
      "\\u{1F600}": "constant.character.escape",
      "\\q": "invalid.illegal.escape",
      " // a": "string.quoted.double",
      b: "variable.other",
    },
  ],
  ['r#"a"\n\\"# + b', { "\\": "string.quoted.other.raw", b: "variable.other" }],
  ["/* a /* b */\nc*/ d /**/ e", { c: "comment.block", d: "variable.other", e: "variable.other" }],
  ["/// a\n//// b", { "/// a": "comment.line.documentation", "//// b": "comment.line.double-slash" }],
  ["a\u3000= b；", { "\u3000": "invalid.illegal.full-width", "；": "invalid.illegal.full-width" }],
]);

cases("uasm", [
  [".export _start # a", { ".export": "keyword.other.directive", _start: "variable.other", "# a": "comment.line.number-sign" }],
  ["n: %SystemInt32, -5", { n: "variable.other", "%SystemInt32": "entity.name.type", "-5": "constant.numeric" }],
  ["@after: JUMP, 0xFFFFFFFC", { "@after": "entity.name.function", JUMP: "keyword.control", "0xFFFFFFFC": "constant.numeric" }],
  ['EXTERN, "a#b\\" PUSH', { "a#b\\": "string.quoted.double", PUSH: "keyword.other.instruction" }],
  ['e"a\\"b" null', { '\\"': "constant.character.escape", b: "string.quoted.double", null: "constant.language" }],
  ['`a b`: %"A.B, C", &1 {typeof(%T)}', { "a b": "variable.other", '%"A.B, C"': "entity.name.type", typeof: "support.function" }],
]);

test("every keyword of the compiler's lexer is coloured", async () => {
  const lexer = readFileSync("../syntax/src/lexer/token.rs", "utf8");
  const keywords = [...lexer.matchAll(/#\[token\("([A-Za-z]+)"\)\]/g)].map((match) => match[1] ?? "");
  assert.ok(keywords.length > 30);
  for (const keyword of keywords) {
    const { tokens } = await tokenize("ud", keyword);
    assert.match(tokens[0]?.scope ?? "", /^(keyword|storage|constant\.language|variable\.language)/, keyword);
  }
});

for (const [language, folders] of Object.entries({ ud: ["examples", "stdlib/std", "tests/conformance/full"], uasm: ["examples", "tests/bench"] })) {
  test(`the repository's .${language} files have nothing marked wrong or left open`, async () => {
    const files = folders
      .map((folder) => path.join("../..", folder))
      .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => path.join(folder, name)))
      .filter((file) => file.endsWith(`.${language}`));
    assert.ok(files.length > 0);
    for (const file of files) {
      const { tokens, isOpen } = await tokenize(language, readFileSync(file, "utf8"));
      assert.deepEqual({ isOpen, wrong: tokens.filter((it) => it.scope.startsWith("invalid")) }, { isOpen: false, wrong: [] }, file);
    }
  });
}
