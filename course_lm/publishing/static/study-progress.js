// What the student has done: kept in the browser, and shown for a chapter and for the course.
"use strict";
{
  const { element } = Study;
  // Courses on one host, or on one disk, share their storage. Their folders keep them apart.
  const PREFIX = `course-lm ${Study.root.pathname} `;
  const STATES = { solved: ["✓", "solved"], tried: ["…", "started"], open: ["", "not started"] };
  const PAGES_ARE_APART = location.protocol === "file:" && navigator.userAgent.includes("Firefox/");
  const ONLY_THIS_PAGE =
    "When a site is opened from disk, Firefox keeps each page's answers apart. " +
    "So this list, Export and Reset reach only the page that you are on.";
  const unsaved = new Map(); // what the browser refused to keep, for as long as the page is open

  function inStorage(action) {
    try {
      return action(localStorage);
    } catch {
      return undefined; // blocked, full, or holding something else
    }
  }

  Study.recall = (id) => {
    const record = unsaved.get(id) ?? inStorage((all) => JSON.parse(all.getItem(PREFIX + id)));
    return Array.isArray(record?.answer) ? record : { answer: [] };
  };

  Study.keep = (id, record) => {
    unsaved.set(id, record);
    inStorage((all) => {
      all.setItem(PREFIX + id, JSON.stringify(record));
      if (all.getItem(PREFIX + id)) unsaved.delete(id);
    });
    showChapter();
  };

  function forgetAll() {
    unsaved.clear();
    inStorage((all) => {
      for (const key of Object.keys(all)) if (key.startsWith(PREFIX)) all.removeItem(key);
    });
  }

  const canKeep = () =>
    !unsaved.size &&
    inStorage((all) => {
      all.setItem(PREFIX, "");
      const isKept = all.getItem(PREFIX) !== null;
      all.removeItem(PREFIX);
      return isKept;
    });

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
    if (!canKeep()) box.append(warning());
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

  function overview({ course, chapters }, draw) {
    const exercises = chapters.flatMap((chapter) => chapter.exercises);
    const reset = () => {
      if (!confirm(`Delete all your answers and ticks in “${course}”? This cannot be undone.`)) return;
      forgetAll();
      showAgain();
      draw();
    };
    return [
      element("p", {}, element("strong", {}, tally(exercises)), ". ✓ is solved, and … is started."),
      canKeep() ? "" : warning(),
      PAGES_ARE_APART ? element("p", { className: "course-unsaved" }, ONLY_THIS_PAGE) : "",
      element(
        "p",
        { className: "course-buttons" },
        element("button", { onclick: () => exportAll(course, exercises) }, "Export my answers"),
        element("button", { onclick: reset }, "Reset"),
      ),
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
    const draw = () => outline && body.replaceChildren(...overview(outline, draw));
    const close = element("button", { onclick: () => dialog.close() }, "Close");
    const top = element("header", { className: "course-buttons" }, element("h2", {}, "Your progress"), close);
    const dialog = element("dialog", { className: "course-progress", ariaLabel: "Your progress" }, top, body);
    dialog.addEventListener("click", ({ target }) => target.closest("a") && dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    draw();
    document.body.append(dialog);
    dialog.showModal();
  }

  for (const link of document.querySelectorAll(".course-open-progress")) {
    link.addEventListener("click", openOverview);
    link.addEventListener("keydown", (event) => event.key === " " && openOverview(event));
  }
  // Another tab has changed something, or this page comes back from the browser's history.
  addEventListener("storage", ({ key }) => key !== PREFIX && (key ?? PREFIX).startsWith(PREFIX) && showAgain());
  addEventListener("pageshow", (event) => event.persisted && showAgain());
  showChapter();
}
