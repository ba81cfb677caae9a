// Runs the built grammar on the engine that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

import { PLAYERS, RESERVED } from "../grammar";

const ROOT = "../..";
const read = (file: string): string => readFileSync(join(ROOT, file), "utf8");
const pest = read("grammar/couplet.pest");

let grammar: IGrammar;
before(async () => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const [{ path, scopeName }] = JSON.parse(readFileSync("package.json", "utf8")).contributes.grammars;
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: async () => parseRawGrammar(readFileSync(path, "utf8"), path),
  });
  grammar = (await registry.loadGrammar(scopeName)) ?? assert.fail("the grammar does not load");
});

interface Token {
  text: string;
  scopes: string[];
}

/** The tokens that are not blank, and whether a line after them would be at the top level. */
function tokenize(source: string): { tokens: Token[]; closed: boolean } {
  const tokens: Token[] = [];
  let stack = INITIAL;
  for (const line of [...source.split("\n"), ""]) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push({ text: line.slice(startIndex, endIndex).trim(), scopes });
    }
  }
  return { tokens: tokens.filter(({ text }) => text !== ""), closed: stack.depth === 1 };
}

/** Asserts, for each scope, all the tokens whose innermost scope it is, and that nothing is left open. */
function check(source: string, expected: Record<string, string[]>): void {
  const { tokens, closed } = tokenize(source);
  for (const [scope, texts] of Object.entries(expected)) {
    const found = tokens.filter(({ scopes }) => scopes.at(-1) === `${scope}.couplet`).map(({ text }) => text);
    assert.deepEqual(found, texts, `${scope} in ${source}: found ${JSON.stringify(found)}`);
  }
  assert.ok(closed, `something is left open after ${source}`);
}

/** The quoted strings in the first group of a pattern. */
function literals(text: string, pattern: RegExp): string[] {
  const part = pattern.exec(text)?.[1] ?? assert.fail(`nothing fits ${pattern}`);
  return [...part.matchAll(/"([^"]+)"/g)].map((match) => match[1] ?? "");
}

test("comments, and doc comments only at the start of a line", () => {
  check('# let "a\n  ## Doc {\nx ## aside\n"# text"', {
    "comment.line.number-sign": ['let "a', "# aside"],
    "comment.line.documentation": ["Doc {"],
    "string.quoted.double": ["# text"],
  });
});

test("an example has code, then output up to an empty line", () => {
  const lines = [">>> f(1,", "... 2)", "3", "... 4", ">>> g(5)", "6", "", "Prose 7", "... 8"];
  check(`${lines.map((line) => `## ${line}\n`).join("")}fn h()`, {
    "punctuation.definition.prompt": [">>>", "...", ">>>"],
    "entity.name.function.call": ["f", "g"],
    "constant.numeric": ["1", "2", "5"],
    "markup.raw.output": ["3", "... 4", "6"],
    "comment.line.documentation": ["Prose 7", "... 8"],
    "entity.name.function": ["h"],
  });
});

test("an unfinished example does not reach the code below", () => {
  const { tokens } = tokenize('## >>> f(["a {\nx');
  assert.deepEqual(tokens.at(-1), { text: "x", scopes: ["source.couplet", "variable.other.couplet"] });
});

test("escapes", () => {
  check(String.raw`"\{ \} \" \\ \n \t \r \u{1b} \q"`, {
    "constant.character.escape": String.raw`\{ \} \" \\ \n \t \r \u{1b}`.split(" "),
    "invalid.illegal.escape": ["\\q"],
    "punctuation.definition.template-expression.begin": [],
  });
});

test("a curly string ends at either quote, a straight one only at its own, and both with the line", () => {
  check('“a” b “c" d "e”f" g "h\ni', {
    "string.quoted.double": ["a", "c", "e”f", "h"],
    "variable.other": ["b", "d", "g", "i"],
  });
});

test("interpolations nest, hold braces and may span lines", () => {
  check('"a {f(“b {{1, x}} c”,\n  y)} d" z', {
    "string.quoted.double": ["a", "b", "c", "d"],
    "variable.other": ["x", "y", "z"],
    "punctuation.definition.template-expression.end": ["}", "}"],
    "punctuation.section.braces.end": ["}"],
  });
});

test("numbers", () => {
  check("1_000 + 2.5 + x1 + 3..4 + 5..<n + 1e5 + 6_", {
    "constant.numeric": ["1_000", "2.5", "3", "4", "5"],
    "invalid.illegal.number": ["1e5", "6_"],
    "variable.other": ["x1", "n"],
  });
});

test("imports", () => {
  check('pub use games.nim as n # c\nuse "a.cpl" (\n  b as c,\n  as\n); f(as)', {
    "storage.modifier": ["pub"],
    "keyword.control.import": ["use", "as", "use", "as"],
    "entity.name.namespace": ["games", "nim", "n"],
    "variable.other": ["b", "c", "as", "as"],
    "entity.name.function.call": ["f"],
  });
});

test("the words that begin statements are names elsewhere", () => {
  check("test + use\nuse in pub\nmemo(as)\nfor test in memo { tests }", {
    "variable.other": ["test", "use", "use", "pub", "as", "test", "memo", "tests"],
    "entity.name.function.call": ["memo"],
  });
});

test("functions, their parameters and their calls", () => {
  check("memo fn f(a, by: g(b, c),\n  ...more) = lib.h(a, size: r.size)\nfn k() { (d) }", {
    "entity.name.function": ["f", "k"],
    "variable.parameter": ["a", "by", "more"],
    "entity.name.function.call": ["g", "h"],
    "variable.parameter.named": ["size"],
    "variable.other.property": ["size"],
    "variable.other": ["b", "c", "lib", "a", "r", "d"],
  });
});

test("declarations and their fields", () => {
  check("game bar(m, n: 2) {\n  let k = {m: 1}\n  parts: k, moves: f(by: n)\n}\nlib.board b { edges: [] }", {
    "storage.type.declaration": ["game", "lib.board"],
    "entity.name.type": ["bar", "b"],
    "variable.parameter": ["m", "n"],
    "variable.other.property": ["parts", "moves", "edges"],
    "variable.other": ["k", "m", "k", "n"],
  });
});

test("a keyword beside a name makes no declaration", () => {
  check("match game { _ -> 1 }\nfor x in xs { x and (y) }\nassert f(x)", { "storage.type.declaration": [] });
});

test("multisets", () => {
  check("{* 1^^2, 3 * 4 *} | {**}", {
    "punctuation.section.multiset.begin": ["{*", "{*"],
    "punctuation.section.multiset.end": ["*}", "*}"],
    "keyword.operator": ["^^", "*", "|"],
  });
});

test("names in any script, which may hold a keyword", () => {
  check("α·β + ifé + éif + 数 + e\u0301 + _in + Makers", {
    "variable.other": ["α", "β", "ifé", "éif", "数", "e\u0301", "_in", "Makers"],
  });
});

test("the reserved words are those of the parser", () => {
  assert.deepEqual(Object.values(RESERVED).flat().sort(), literals(pest, /^reserved\s*=([^}]*)/m).sort());
  for (const [scope, words] of Object.entries(RESERVED)) {
    check(words.join("\n"), { [scope]: words });
  }
});

test("the other keywords are those of the parser", () => {
  const reserved = Object.values(RESERVED).flat();
  const expected = [...pest.matchAll(/^kw_\w+\s*= @\{ "(\w+)"/gm)].map((match) => match[1] ?? "");
  const { tokens } = tokenize('pub use a as b\ntest "c" { memo fn d() }');
  const found = tokens.filter(({ scopes }) => /^(keyword|storage)/.test(scopes.at(-1) ?? "")).map(({ text }) => text);
  const others = (words: string[]): string[] => words.filter((word) => !reserved.includes(word)).sort();
  assert.deepEqual(others(found), others(expected));
});

test("each operator of the parser is one token", () => {
  // The parser reads these only to say what to write instead.
  const foreign = ["**", "&&", "||"];
  const listed = literals(pest, /^ascii_operator = _\{(.*?)^postfix/ms).filter((sign) => !/[a-z}]/.test(sign));
  const signs = [...listed.filter((sign) => !foreign.includes(sign)), "|>", "->", "...", "^^", "!", "="];
  check(signs.join(" "), { "keyword.operator": signs });
});

test("the players are those of the interpreter", () => {
  assert.deepEqual(PLAYERS, literals(read("src/model/player.rs"), /const NAMES[^=]*= \[([^\]]*)/));
  check(PLAYERS.join(", "), { "constant.language.player": PLAYERS });
  check("(Left: r.Right)", { "constant.language.player": [] });
});

for (const folder of ["stdlib", "examples"]) {
  test(`every file in ${folder} is understood, and ends at the top level`, () => {
    const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
    const files = names.filter((name) => name.endsWith(".cpl"));
    assert.notEqual(files.length, 0);
    for (const file of files) {
      const { tokens, closed } = tokenize(read(join(folder, file)));
      assert.ok(closed, `something is left open in ${file}`);
      const strays = tokens.filter(({ scopes }) => /^(source|invalid)/.test(scopes.at(-1) ?? ""));
      assert.deepEqual(strays, [], `${file} has tokens that are invalid or have no scope`);
    }
  });
}
