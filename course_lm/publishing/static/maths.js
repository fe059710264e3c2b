// Load MathJax in parts. Its menu, a third of the whole, is left out; screen readers still get MathML.
window.MathJax = {
  ...window.MathJax,
  loader: { load: ["input/tex", "output/chtml", "a11y/assistive-mml"] },
  chtml: { matchFontHeight: false, scale: 1.05 }, // a formula in a closed fold cannot be measured
};
