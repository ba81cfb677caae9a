// Puts the entry for a shipped name first among the results of a search for that name.
// mdBook's search is made for prose: it drops `all` and `after` as common words, and reads `solve(g,` as one word.
"use strict";

const searchProse = elasticlunr.Index.prototype.search;

elasticlunr.Index.prototype.search = function (query, options) {
  const name = query.split("(")[0].trim();
  const entries = Object.values(this.documentStore.docs)
    .filter((section) => section.title.split("(")[0] === name)
    .map((section) => ({ ref: section.id, doc: section }));
  const others = searchProse.call(this, query, options);
  return [...entries, ...others.filter((other) => entries.every((entry) => entry.ref !== other.ref))];
};
