// Whatever may scroll sideways on a narrow screen must be reachable by keyboard.
const scrollers = ".cell_output .output, .highlight pre, div.math, table.table";
const markScrollers = () => {
  for (const box of document.querySelectorAll(scrollers)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
};
new ResizeObserver(markScrollers).observe(document.querySelector("article") ?? document.body);
