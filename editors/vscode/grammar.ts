// The TextMate grammar, which follows grammar/couplet.pest. It is code so that its rules can share the form of a name.
//
// The rule that matches furthest left wins, and then the one listed first. Some rule takes every word whole, so no
// pattern has to look for the start of one.

interface Rule {
  name?: string;
  contentName?: string;
  include?: string;
  match?: string;
  begin?: string;
  end?: string;
  captures?: Record<number, Rule>;
  beginCaptures?: Record<number, Rule>;
  endCaptures?: Record<number, Rule>;
  patterns?: Rule[];
}

/** The words that are never names, by scope. */
export const RESERVED = {
  "storage.type": ["let", "fn"],
  "keyword.control": ["do", "if", "then", "else", "for", "in", "while", "match", "try", "assert"],
  "keyword.operator.expression": ["and", "or", "not"],
  "constant.language": ["true", "false", "none"],
  "invalid.illegal.reserved": ["where", "yield"],
};

export const PLAYERS = [
  "First", "Second", "Draw", "Maker", "Breaker", "Chooser", "Picker", "Avoider", "Enforcer", "Black", "White",
  "Waiter", "Client", "Left", "Right",
];

const re = String.raw;

// Unicode allows a middle dot in a name, but here it multiplies.
const LETTER = re`[\p{XID_Continue}&&[^·]]`;
const word = (...words: string[]): string => `(?:${words.join("|")})(?!${LETTER})`;
const NAME = re`(?!${word(...Object.values(RESERVED).flat())})[_\p{XID_Start}]${LETTER}*+`;
const DIGITS = "[0-9]+(?:_[0-9]+)*";

const scope = (name: string): Rule => ({ name: `${name}.couplet` });
const token = (name: string, match: string): Rule => ({ ...scope(name), match });
const include = (...keys: string[]): Rule[] => keys.map((key) => ({ include: `#${key}` }));

/** The rules of a pattern's groups, in order. A string is a scope. */
function groups(...rules: (string | Rule)[]): Record<number, Rule> {
  return Object.fromEntries(rules.map((rule, index) => [index + 1, typeof rule === "string" ? scope(rule) : rule]));
}

function between(punctuation: string, open: string, close: string, patterns: Rule[]): Rule {
  return {
    begin: `(${open})`,
    beginCaptures: groups(`punctuation.${punctuation}.begin`),
    end: `(${close})`,
    endCaptures: groups(`punctuation.${punctuation}.end`),
    patterns,
  };
}

/** A string that is left open ends with its line. */
function string(open: string, close: string): Rule {
  return {
    ...scope("string.quoted.double"),
    ...between("definition.string", open, `${close}|$`, [
      token("constant.character.escape", re`\\(?:[{}"\\ntr]|u\{\h{1,6}\})`),
      token("invalid.illegal.escape", re`\\.`),
      {
        ...between("definition.template-expression", re`\{`, re`\}`, include("code")),
        contentName: "meta.embedded.interpolation.couplet",
      },
    ]),
  };
}

const label = (name: string): Rule => token(name, re`${NAME}(?=\s*:)`);

const DOC = re`^\s*(##) ?`;
const DOC_SCOPE = scope("comment.line.documentation");
const DOC_MARK = "punctuation.definition.comment";
const END_OF_EXAMPLE = re`^(?!\s*##(?! ?>>>)\s*\S)`;
// The code is a group of its line, so that a bracket left open in it cannot reach the program below.
const EXAMPLE_LINE = groups(DOC_MARK, "punctuation.definition.prompt", {
  ...scope("meta.embedded.example"),
  patterns: include("code"),
});

const repository: Record<string, Rule> = {
  code: {
    patterns: include("comments", "strings", "statements", "words", "numbers", "brackets", "signs"),
  },

  comments: {
    patterns: [
      {
        ...DOC_SCOPE,
        begin: `${DOC}(>>>)(.*)`,
        beginCaptures: EXAMPLE_LINE,
        end: END_OF_EXAMPLE,
        patterns: [
          { match: re`${DOC}(\.\.\.) (.*)`, captures: EXAMPLE_LINE },
          // Once the output has begun, `...` is more of it.
          {
            begin: `${DOC}(.*)`,
            beginCaptures: groups(DOC_MARK, "markup.raw.output"),
            end: END_OF_EXAMPLE,
            patterns: [{ match: `${DOC}(.*)`, captures: groups(DOC_MARK, "markup.raw.output") }],
          },
        ],
      },
      { ...DOC_SCOPE, match: `${DOC}.*`, captures: groups(DOC_MARK) },
      { ...token("comment.line.number-sign", "(#).*"), captures: groups(DOC_MARK) },
    ],
  },

  strings: { patterns: [string('"', '"'), string("“", '[”"]')] },

  // In an expression, a name is never followed by a name, a string or `fn`. That tells these statements from
  // expressions which use `test` or `game` as a name.
  statements: {
    patterns: [
      {
        begin: re`(?:(pub)\s+)?(use)(?=\s+${NAME}|\s*["“])`,
        beginCaptures: groups("storage.modifier", "keyword.control.import"),
        end: "(?=[;}])|$",
        patterns: [
          ...include("comments", "strings", "alias"),
          token("entity.name.namespace", NAME),
          token("punctuation.accessor", re`\.`),
          between("section.parens", re`\(`, re`\)`, [
            ...include("comments", "alias", "signs"),
            token("variable.other", NAME),
          ]),
        ],
      },
      token("keyword.control.test", re`test(?=\s*["“])`),
      token("storage.modifier", re`memo(?=\s+${word("fn")})`),
      {
        begin: re`(fn)\s+(${NAME})`,
        beginCaptures: groups("storage.type", "entity.name.function"),
        end: re`(?!\s*\()`,
        patterns: include("parameters"),
      },
      {
        begin: re`(${NAME}(?:\.${NAME})?)\s+(${NAME})(?=\s*[({])`,
        beginCaptures: groups("storage.type.declaration", "entity.name.type"),
        end: re`(?!\s*[({])`,
        patterns: [
          ...include("parameters"),
          between("section.braces", re`\{`, re`\}`, [label("variable.other.property"), ...include("code")]),
        ],
      },
    ],
  },

  alias: token("keyword.control.import", re`as(?=\s+${NAME})`),

  parameters: between("section.parens", re`\(`, re`\)`, [
    token("variable.parameter", NAME),
    { begin: "(:)", beginCaptures: groups("punctuation.separator"), end: "(?=[,)])", patterns: include("code") },
    ...include("comments", "signs"),
  ]),

  words: {
    patterns: [
      ...Object.entries(RESERVED).map(([name, words]) => token(name, word(...words))),
      token("constant.language.player", word(...PLAYERS)),
      token("entity.name.function.call", re`${NAME}(?=\()`),
      token("variable.other", NAME),
      {
        match: re`(\.)(?:(${NAME})(?=\()|(${NAME}))`,
        captures: groups("punctuation.accessor", "entity.name.function.call", "variable.other.property"),
      },
    ],
  },

  numbers: {
    patterns: [
      token("constant.numeric", word(re`${DIGITS}(?:\.${DIGITS})?`)),
      token("invalid.illegal.number", `[0-9]${LETTER}*`),
    ],
  },

  // Only round brackets have labels: in braces, what stands before a colon is an expression, the key of a map.
  brackets: {
    patterns: [
      between("section.parens", re`\(`, re`\)`, [label("variable.parameter.named"), ...include("code")]),
      between("section.brackets", re`\[`, re`\]`, include("code")),
      between("section.multiset", re`\{\*`, re`\*\}`, include("code")),
      between("section.braces", re`\{`, re`\}`, include("code")),
    ],
  },

  signs: {
    patterns: [
      token("keyword.operator", re`\.\.[.<]?|->|\|>|[=!<>]=|\+\+|//|\^\^|[-+*/%^&|!<>=−×·⋅≤≥≠∈∉∪∩]`),
      token("punctuation.separator", "[,:;]"),
    ],
  },
};

export const grammar = { name: "Couplet", scopeName: "source.couplet", patterns: include("code"), repository };
