// Answer boxes. Python has worked out the table; this only looks the reader's answer up in it.
function readAnswer(form) {
  const boxes = [...form.querySelectorAll("input[type=text]")];
  if (!boxes.length) return form.querySelector("input:checked")?.value;
  const numbers = boxes.map((box) => Number(box.value.replace("−", "-").trim() || NaN));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

function matches(row, answer) {
  if (typeof answer === "string") return answer === row.value;
  return answer.every((given, i) => Math.abs(given - row.value[i]) <= row.tolerance[i]);
}

for (const form of document.querySelectorAll("form.course-answer")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { rows, otherwise } = JSON.parse(form.dataset.check);
    const answer = readAnswer(form);
    const status = form.querySelector("[role=status]");
    const row = answer && rows.find((row) => matches(row, answer));
    status.dataset.verdict = answer ? (row?.verdict ?? "wrong") : "blank";
    if (answer) status.innerHTML = row?.message ?? otherwise;
    else if (form.elements.choice) status.textContent = "Choose a letter first.";
    else status.textContent = "Type a number in each box, with a decimal point and no commas: 1234.5";
    window.MathJax?.typesetPromise?.([status]);
  });
}

// Whatever may scroll sideways on a narrow screen must be reachable by keyboard.
const scrollers = ".cell_output .output, .highlight pre, div.math, table.table";
const markScrollers = () => {
  for (const box of document.querySelectorAll(scrollers)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
};
new ResizeObserver(markScrollers).observe(document.querySelector("article") ?? document.body);
