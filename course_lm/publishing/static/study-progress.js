// What the student has done: kept in the browser, and shown for a chapter and for the course.
"use strict";
{
  const { element } = Study;
  const STATES = { solved: ["✓", "solved"], tried: ["…", "started"], open: ["", "not started"] };
  let stored = { texts: {}, canKeep: true };
  const unsaved = new Map(); // what the browser has not kept, for as long as the page is open
  const textOf = (id) => (unsaved.has(id) ? unsaved.get(id) : stored.texts[id]) ?? null;

  const changeStored = openStorage((now) => {
    const ids = Object.keys({ ...stored.texts, ...now.texts });
    const before = ids.map(textOf);
    for (const [id, text] of unsaved) if ((now.texts[id] ?? null) === text) unsaved.delete(id);
    stored = now;
    if (ids.some((id, i) => textOf(id) !== before[i])) showAgain();
    else showChapter();
  });

  // A record of null deletes.
  function keepAll(records) {
    for (const [id, record] of records) unsaved.set(id, record && JSON.stringify(record));
    changeStored(Object.fromEntries(unsaved));
  }

  // Storage and an imported file may hold anything. Return a record that a box can show.
  function asRecord(found) {
    if (!Array.isArray(found?.answer)) return { answer: [] };
    return {
      answer: found.answer.map((text) => (typeof text === "string" ? text : "")),
      verdict: typeof found.verdict === "string" ? found.verdict : undefined,
      solved: found.solved === true,
      version: Number.isInteger(found.version) ? found.version : 0,
      ticked: Array.isArray(found.ticked) ? found.ticked.map(Boolean) : undefined,
    };
  }

  function parsed(text) {
    try {
      return JSON.parse(text);
    } catch {
      return null;
    }
  }

  Study.recall = (id) => asRecord(parsed(textOf(id)));
  Study.keep = (id, record) => keepAll([[id, record]]);

  function stateOf({ id }) {
    const { solved, answer } = Study.recall(id);
    return solved ? "solved" : answer.some(Boolean) ? "tried" : "open";
  }

  function tally(exercises) {
    const solved = exercises.filter((each) => stateOf(each) === "solved").length;
    return `${solved} of ${exercises.length} solved`;
  }

  function ticks(exercises, page = "") {
    const links = exercises.map((each) => {
      const state = stateOf(each);
      const [mark, words] = STATES[state];
      const title = `${each.number} ${each.title}: ${words}`;
      const link = { href: `${page}#${each.anchor}`, className: state, title, ariaLabel: title };
      return element("a", link, `${each.number} ${mark}`.trim());
    });
    return element("div", { className: "course-ticks" }, ...links);
  }

  const warning = () =>
    element("p", { className: "course-unsaved" }, "This browser is not keeping your answers. They go when you leave the page.");

  const onThisPage = [...document.querySelectorAll("form.course-answer")].map((form) =>
    JSON.parse(form.dataset.entry),
  );

  function showChapter() {
    if (!onThisPage.length) return;
    const box = document.querySelector(".course-chapter-progress");
    box.replaceChildren(element("strong", {}, tally(onThisPage)), ticks(onThisPage));
    if (!stored.canKeep) box.append(warning());
    for (const each of onThisPage) {
      const marks = document.getElementById(each.anchor);
      marks.querySelector(".solved")?.remove();
      if (stateOf(each) === "solved") marks.append(element("span", { className: "solved" }, "✓ Solved"));
    }
  }

  function showAgain() {
    showChapter();
    document.dispatchEvent(new Event("course-progress-changed"));
  }

  function exportAll(course, exercises) {
    const started = exercises.filter((each) => stateOf(each) !== "open");
    const answers = started.map(({ id, number, title }) => ({ ...Study.recall(id), id, number, title }));
    Study.save("progress.json", JSON.stringify({ course, answers }, null, 1));
  }

  // Add a file's answers to those here. Return what to tell the student.
  function importAll(text, exercises) {
    const answers = parsed(text)?.answers;
    if (!Array.isArray(answers)) return "This is not a file from “Export my answers”. Nothing was changed.";
    const inFile = new Map(answers.map((each) => [each?.id, asRecord(each)]));
    const known = exercises.filter(({ id }) => inFile.get(id)?.answer.length || inFile.get(id)?.solved);
    const differs = ({ id }) => JSON.stringify(Study.recall(id).answer) !== JSON.stringify(inFile.get(id).answer);
    const clashes = known.filter((each) => Study.recall(each.id).answer.some(Boolean) && differs(each));
    const question = `This browser has other answers to ${clashes.map((each) => each.number).join(", ")}. Replace them? Cancel keeps them, and imports the rest.`;
    const taken = !clashes.length || confirm(question) ? known : known.filter((each) => !clashes.includes(each));
    keepAll(taken.map(({ id }) => [id, { ...inFile.get(id), solved: inFile.get(id).solved || Study.recall(id).solved }]));
    showAgain();
    const others = known.length < answers.length ? " Some are for exercises that this course does not have." : "";
    return `Answers imported: ${taken.length} of ${answers.length}.${others}`;
  }

  function actions(course, exercises) {
    const said = element("p", { role: "status" });
    const file = element("input", { type: "file", accept: ".json", hidden: true });
    file.onchange = async () => {
      said.textContent = importAll(await file.files[0].text(), exercises);
      file.value = ""; // so that the same file can be chosen again
    };
    const reset = () => {
      if (!confirm(`Delete all your answers and ticks in “${course}”? This cannot be undone.`)) return;
      keepAll([...Object.keys(stored.texts), ...unsaved.keys()].map((id) => [id, null]));
      said.textContent = "";
      showAgain();
    };
    const buttons = [
      element("button", { onclick: () => exportAll(course, exercises) }, "Export my answers"),
      element("button", { onclick: () => file.click() }, "Import"),
      element("button", { onclick: reset }, "Reset"),
    ];
    return [element("p", { className: "course-buttons" }, ...buttons, file), said];
  }

  function overview(chapters, exercises) {
    return [
      element("p", {}, element("strong", {}, tally(exercises)), ". ✓ is solved, and … is started."),
      stored.canKeep ? "" : warning(),
      ...chapters.flatMap((chapter) => [
        element("h3", {}, `${chapter.title} `, element("small", {}, tally(chapter.exercises))),
        ticks(chapter.exercises, new URL(chapter.page, Study.root)),
      ]),
    ];
  }

  async function openOverview(event) {
    event.preventDefault();
    const outline = await Study.load("practice/outline.js").catch(() => null);
    const body = element("div", {}, "The list of exercises did not load. Check your connection.");
    const close = element("button", { onclick: () => dialog.close() }, "Close");
    const top = element("header", { className: "course-buttons" }, element("h2", {}, "Your progress"), close);
    const dialog = element("dialog", { className: "course-progress", ariaLabel: "Your progress" }, top, body);
    dialog.addEventListener("click", ({ target }) => target.closest("a") && dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    if (outline) {
      const exercises = outline.chapters.flatMap((chapter) => chapter.exercises);
      const draw = () => body.replaceChildren(...overview(outline.chapters, exercises));
      top.after(...actions(outline.course, exercises));
      document.addEventListener("course-progress-changed", draw);
      dialog.addEventListener("close", () => document.removeEventListener("course-progress-changed", draw));
      draw();
    }
    document.body.append(dialog);
    dialog.showModal();
  }

  for (const link of document.querySelectorAll(".course-open-progress")) {
    link.addEventListener("click", openOverview);
    link.addEventListener("keydown", (event) => event.key === " " && openOverview(event));
  }
  addEventListener("pageshow", (event) => event.persisted && keepAll([])); // back from the browser's history
  keepAll([]);
}
