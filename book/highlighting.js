// Highlights Couplet with the highlight.js 10 that comes with mdBook. The words are those of src/syntax/scan.rs.
"use strict";

hljs.registerLanguage("couplet", () => {
  const keywords = {
    keyword: "let fn do if then else for in while match try and or not assert use pub as memo",
    literal: "true false none",
  };
  const number = { className: "number", begin: /\b\d[\d_]*(\.\d+)?/ };
  const braces = { begin: /\{/, end: /\}/, keywords };
  const interpolation = { ...braces, className: "subst" };
  const escape = { begin: /\\(u\{\w*\}|.)/ };
  const string = { className: "string", begin: /["“]/, end: /["”]|$/, contains: [escape, interpolation] };
  braces.contains = [string, number, "self"];
  interpolation.contains = [string, number, braces];
  return {
    keywords,
    contains: [
      { className: "comment", begin: /#/, end: /$/ },
      string,
      number,
      // `test` is also a common name for a parameter.
      { className: "keyword", begin: /\btest(?= +")/ },
      { beginKeywords: "fn", end: /(?=\()|$/, contains: [{ className: "title", begin: /\w+/ }] },
      // A declaration, such as `game squares(n) {`, starts with its kind and its name.
      { className: "keyword", begin: /^[\w.]+(?= +\w+(\(.*\))? *\{)/ },
    ],
  };
});

// A line that starts with a prompt is code, and any other line is output.
hljs.registerLanguage("couplet-transcript", () => ({
  contains: [
    { className: "prompt", begin: /^(>>>|\.\.\.)( |$)/, starts: { end: /$/, subLanguage: "couplet" } },
    { className: "output", begin: /^./, end: /$/ },
  ],
}));

hljs.registerLanguage("shell-transcript", () => ({
  contains: [
    { className: "prompt", begin: /^\$ /, starts: { end: /$/, subLanguage: "bash" } },
    { className: "output", begin: /^./, end: /$/ },
  ],
}));

function languageOf(block) {
  // The transcripts in the reference have no mark.
  if (block.textContent.startsWith(">>> ") && !block.matches(".language-python, .language-pycon")) {
    return "couplet-transcript";
  }
  if (block.matches(".language-console")) {
    return "shell-transcript";
  }
  return block.matches(".language-couplet") ? "couplet" : null;
}

// mdBook has highlighted the page before it loads this script, so these blocks are done again.
for (const block of document.querySelectorAll("pre > code")) {
  const language = languageOf(block);
  if (language) {
    block.innerHTML = hljs.highlight(language, block.textContent, true).value;
  }
}
