import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const { wordPattern, indentationRules } = JSON.parse(readFileSync("language-configuration.json", "utf8"));

test("words are names in any script, and numbers", () => {
  const words = "größe_2 + α·β - 1_000.5 * xs[1..n].数".match(new RegExp(wordPattern.pattern, `g${wordPattern.flags}`));
  assert.deepEqual(words, ["größe_2", "α", "β", "1_000.5", "xs", "1", "n", "数"]);
});

test("a line that ends by opening a bracket indents the next", () => {
  const opens = new RegExp(indentationRules.increaseIndentPattern);
  for (const line of ["game g(n) {", "  edges: [", "let m = {*", "f( # why", 'test "#1 \\"a" {']) {
    assert.match(line, opens);
  }
  for (const line of ["# game g {", "f(x) # {", "let s = {1}", 'let s = "(#"', "let p = 2 *"]) {
    assert.doesNotMatch(line, opens);
  }
});

test("a line that starts by closing a bracket moves back", () => {
  const closes = new RegExp(indentationRules.decreaseIndentPattern);
  for (const line of ["  }", "  *}", "  ])"]) {
    assert.match(line, closes);
  }
  assert.doesNotMatch("  * 2", closes);
});
