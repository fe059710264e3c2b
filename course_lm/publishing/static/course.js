// Answer boxes. Python has worked out the table; this only looks the reader's answer up in it.
function readAnswer(form) {
  const boxes = [...form.querySelectorAll("input[type=text]")];
  if (!boxes.length) return form.querySelector("input:checked")?.value;
  const numbers = boxes.map((box) => Number(box.value.replace("−", "-").trim() || NaN));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

function rightParts(row, answer) {
  if (typeof answer === "string") return [answer === row.value];
  return answer.map((given, i) => Math.abs(given - row.value[i]) <= row.tolerance[i]);
}

// The same steps as look_up in check_table.py. The first row is the right answer.
function lookUp({ rows, otherwise, swapped, labels }, answer) {
  const matches = (row, given) => rightParts(row, given).every(Boolean);
  const known = rows.find((row) => matches(row, answer));
  const found = known ?? { verdict: "wrong", message: otherwise };
  if (found.verdict === "right" || !labels.length) return found;
  const places = labels.map((_, i) => i).sort((i, j) => rows[0].value[i] - rows[0].value[j]);
  const sorted = [...answer].sort((a, b) => a - b);
  const inOrder = labels.map((_, i) => sorted[places.indexOf(i)]);
  if (!known && matches(rows[0], inOrder)) return { verdict: "slip", message: swapped };
  const right = rightParts(rows[0], answer);
  const named = (wanted) => labels.filter((_, i) => right[i] === wanted).join(", ");
  return { ...found, parts: named(true) && ` Right: ${named(true)}. Not right: ${named(false)}.` };
}

for (const form of document.querySelectorAll("form.course-answer")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const answer = readAnswer(form);
    const status = form.querySelector("[role=status]");
    const found = answer && lookUp(JSON.parse(form.dataset.check), answer);
    status.dataset.verdict = found ? found.verdict : "blank";
    if (found) {
      status.innerHTML = found.message;
      status.append(found.parts ?? "");
    } else if (form.elements.choice) status.textContent = "Choose a letter first.";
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
