// The search page. lunr.js ranks the sections that search.py has listed.
(() => {
  const MOST_HITS = 30;
  const EXCERPT_WORDS = 45;
  const FORMULA = /(\\\(.*?\\\))/;

  // "R²", "R^2" and "r2" are one word, and so is "4.2". A hyphen, a dash or a dot parts words.
  const wordsOf = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/\\[a-z]+/g, " ").replace(/['’]s\b|[\p{M}^]/gu, "")
      .match(/\d+(?:\.\d+)+|[\p{L}\p{N}_]+/gu) ?? [];
  const known = new Map();
  const stem = (word) => known.get(word) ?? known.set(word, `${lunr.stemmer(new lunr.Token(word))}`).get(word);
  const stemsOf = (text) => wordsOf(text).map(stem);
  const phraseOf = (text) => ` ${stemsOf(text).join(" ")} `;

  const fields = courseSections.map((section, id) => ({
    id,
    title: stemsOf(section.title),
    text: stemsOf(section.passages.join(" ")),
  }));

  window.findSections = (query) => {
    const wanted = stemsOf(query);
    const phrase = phraseOf(query);
    const index = lunr(function () {
      this.pipeline.reset();
      this.searchPipeline.reset();
      this.field("title", { boost: 4 });
      this.field("text");
      // Only words that could match are kept apart. A section keeps its length, and indexing is quick.
      const blanked = (stems) => stems.map((each) => (wanted.some((w) => each.startsWith(w)) ? each : "-"));
      for (const { id, title, text } of fields) this.add({ id, title: blanked(title), text: blanked(text) });
    });
    const search = (options) => index.query((q) => wanted.forEach((word) => q.term(word, options)));
    const presence = lunr.Query.presence.REQUIRED;
    let hits = search({ presence });
    if (!hits.length) hits = search({ presence, wildcard: lunr.Query.wildcard.TRAILING });
    if (!hits.length) hits = search({});
    const hasPhrase = ({ title, text }) => [title, text].some((stems) => ` ${stems.join(" ")} `.includes(phrase));
    const ranked = hits.map((hit) => fields[hit.ref]).sort((a, b) => hasPhrase(b) - hasPhrase(a));
    const named = (spell) => courseSections.filter(({ names }) => names.some((name) => spell(name) === spell(query)));
    const first = [...named((text) => wordsOf(text).join("")), ...named(phraseOf)];
    return [...new Set([...first, ...ranked.map(({ id }) => courseSections[id])])];
  };

  function make(name, properties, ...children) {
    const element = Object.assign(document.createElement(name), properties);
    element.append(...children);
    return element;
  }

  // The passage that has most of the query, cut around it. A formula is kept whole.
  function excerpt({ passages }, query) {
    const wanted = stemsOf(query).filter((word, _, all) => all.length === 1 || lunr.stopWordFilter(word));
    const matches = (text) => stemsOf(text).filter((word) => wanted.includes(word));
    const worth = (text) => new Set(matches(text)).size + phraseOf(text).includes(phraseOf(query));
    const best = passages.reduce((a, b) => (worth(b) > worth(a) ? b : a), passages[0] ?? "");
    const pieces = best.split(FORMULA).flatMap((part, i) => (i % 2 ? [part] : part.match(/\s*\S+\s*|\s+/g) ?? []));
    const firstMatch = pieces.findIndex((piece) => matches(piece).length);
    const start = firstMatch < EXCERPT_WORDS - 10 ? 0 : firstMatch - 12;
    const shown = pieces.slice(start, start + EXCERPT_WORDS).map((piece) => {
      if (FORMULA.test(piece)) return make("span", { className: "math" }, piece);
      return matches(piece).length ? make("mark", {}, piece) : piece;
    });
    return make("p", { className: "tex2jax_ignore" }, start ? "… " : "", ...shown, start + EXCERPT_WORDS < pieces.length ? "…" : "");
  }

  const typed = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const query = typed.replace(/^exercise\s+(?=\d)/i, "");
  for (const box of document.querySelectorAll("input[name=q]")) box.value = typed;
  if (!typed) return;
  const found = wordsOf(query).length ? findSections(query) : [];
  const items = found.slice(0, MOST_HITS).map((section) =>
    make("li", {}, make("a", { href: section.address }, section.title), make("small", {}, section.page), excerpt(section, query)));
  const count = found.length > MOST_HITS ? `The best ${MOST_HITS} of ${found.length} sections` : `${found.length || "No"} section${found.length === 1 ? "" : "s"}`;
  document.getElementById("search-results").replaceChildren(
    make("p", { role: "status", className: "tex2jax_ignore" }, `${count} for “${typed}”.`),
    make("ul", { className: "search" }, ...items),
  );
})();
