// A line may break on either side of a formula. Keep the formula with its brackets and punctuation.
function keepWithPunctuation({ display, typesetRoot }) {
  const formula = typesetRoot?.closest("span.math") ?? typesetRoot;
  if (display || !formula?.parentElement || formula.parentElement.matches(".course-unbroken")) return;
  const { previousSibling: before, nextSibling: after } = formula;
  const opening = /[\p{Ps}\p{Pi}]+$/u.exec(before?.nodeValue ?? "");
  const closing = /^\p{P}+/u.exec(after?.nodeValue ?? "");
  if (!opening && !closing) return;
  const whole = Object.assign(document.createElement("span"), { className: "course-unbroken" });
  formula.before(whole);
  whole.append(opening?.[0] ?? "", formula, closing?.[0] ?? "");
  if (opening) before.deleteData(opening.index, opening[0].length);
  if (closing) after.deleteData(0, closing[0].length);
}

// Load MathJax in parts. Its menu, a third of the whole, is left out; screen readers still get MathML.
window.MathJax = {
  ...window.MathJax,
  loader: { load: ["input/tex", "output/chtml", "a11y/assistive-mml"] },
  chtml: { matchFontHeight: false, scale: 1.05 }, // a formula in a closed fold cannot be measured
  options: {
    ...window.MathJax?.options,
    renderActions: { punctuation: [201, (page) => [...page.math].forEach(keepWithPunctuation), ""] }, // 200 inserts them
  },
};
