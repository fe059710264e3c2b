// The answer boxes: check an answer, keep it, and change an exercise to other numbers.
"use strict";
{
  const { element } = Study;

  // MathJax may load after this script, which at once shows the answers that were kept.
  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  async function typeset(part) {
    await loaded;
    await window.MathJax?.startup?.promise;
    await window.MathJax?.typesetPromise?.([part]);
  }

  class AnswerBox {
    constructor(form) {
      this.form = form;
      this.id = form.dataset.exercise;
      this.whole = form.closest(".course-practice");
      this.fields = [...form.querySelectorAll("input[type=text], textarea")];
      this.letters = [...form.querySelectorAll("input[type=radio]")];
      this.status = form.querySelector("[role=status]");
      this.reading = form.querySelector(".course-reading");
      this.rubric = form.querySelector(".course-rubric");
      this.note = form.querySelector(".course-version");
      this.again = form.querySelector("[data-versions]");
      this.parts = [...this.whole.querySelectorAll("[data-part]")];
      const parts = this.parts.map((part) => [part.dataset.part, [...part.childNodes]]);
      this.versions = [{ check: JSON.parse(form.dataset.check), parts: Object.fromEntries(parts) }];
      this.version = 0;

      form.addEventListener("input", ({ target }) =>
        this.keep(this.rubric?.hidden === false, target.type === "checkbox" && !target.checked),
      );
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        if (this.fields.length && !this.rubric) this.fill(Study.spread(this.answer));
        this.keep(true);
      });
      this.again?.addEventListener("click", () => this.startAgain());
      const csv = this.whole.querySelector("a[href*='practice/data_']");
      csv?.addEventListener("click", (event) => {
        if (!this.version) return;
        event.preventDefault();
        const name = csv.pathname.split("/").pop().replace(".csv", `_version_${this.version}.csv`);
        Study.save(name, this.versions[this.version].csv);
      });
    }

    get answer() {
      return [...this.fields, ...this.letters.filter((l) => l.checked)].map((each) => each.value);
    }

    get ticked() {
      return [...this.form.querySelectorAll("[type=checkbox]")].map((box) => box.checked);
    }

    fill(answer) {
      this.fields.forEach((field, i) => (field.value = answer[i] ?? ""));
      for (const letter of this.letters) letter.checked = letter.value === answer[0];
    }

    // A verdict is only for the answer shown, but a solved exercise stays solved. Only the writer
    // of a written answer can take that back, by taking a tick away.
    keep(isChecked, takesBack = false) {
      const verdict = this.show(isChecked ? this.judge() : {});
      const solved = verdict === "right" || (!takesBack && Boolean(Study.recall(this.id).solved));
      const record = { answer: this.answer, verdict, solved, version: this.version };
      Study.keep(this.id, this.rubric ? { ...record, ticked: this.ticked } : record);
    }

    judge() {
      const { check } = this.versions[this.version];
      if (this.rubric) return this.markByRubric(check);
      if (this.fields.length) return Study.judgeNumbers(check, this.answer);
      const [letter] = this.answer;
      return letter ? Study.judgeLetter(check, letter) : { ask: "Choose a letter first." };
    }

    markByRubric(check) {
      if (!this.answer[0].trim()) {
        this.hideRubric();
        return { ask: "Write your answer first." };
      }
      if (this.rubric.hidden) this.showRubric(check, []);
      const [made, all] = [this.ticked.filter(Boolean).length, check.rubric.length];
      const message = `You have ticked ${made} of ${all}.`;
      return made === all ? { verdict: "right", message: `✓ ${message}` } : { verdict: "partly", message };
    }

    showRubric({ rubric, figures }, ticked) {
      const items = rubric.map((innerHTML, i) => {
        const box = element("input", { type: "checkbox", checked: ticked[i] });
        return element("label", {}, box, element("span", { innerHTML }));
      });
      const legend = element("legend", {}, "Tick each thing that your answer does");
      this.rubric.replaceChildren(legend, ...items, element("p", { innerHTML: figures }));
      this.rubric.hidden = false;
      typeset(this.rubric);
    }

    hideRubric() {
      if (!this.rubric) return;
      this.rubric.hidden = true;
      this.rubric.replaceChildren();
    }

    show({ verdict, message = "", parts, reading = "", ask }) {
      this.reading.textContent = reading;
      this.status.innerHTML = message;
      if (parts || ask) this.status.append(parts || ask);
      if (verdict || ask) this.status.dataset.verdict = verdict ?? "blank";
      else delete this.status.dataset.verdict;
      if (message.includes("\\")) typeset(this.status);
      return verdict;
    }

    async loadVersions() {
      if (this.versions.length > 1) return true;
      try {
        this.versions = [this.versions[0], ...(await Study.load(this.again.dataset.versions))];
        return true;
      } catch {
        this.note.textContent = "The new numbers did not load. Check your connection, and try again.";
        return false;
      }
    }

    showVersion(version) {
      if (version === this.version) return;
      this.version = version;
      for (const part of this.parts) {
        const content = this.versions[version].parts[part.dataset.part];
        if (version) part.innerHTML = content;
        else part.replaceChildren(...content);
        for (const code of part.querySelectorAll("pre")) code.tabIndex = 0;
        if (version) typeset(part);
      }
      this.note.replaceChildren();
      if (!version) return;
      const back = element("button", { type: "button", onclick: () => this.startAgain(0) }, "Back to the book's numbers");
      const again = this.versions[version].csv ? " Download the data again." : "";
      this.note.append(`New numbers, version ${version} of ${this.versions.length - 1}.${again} `, back);
    }

    async startAgain(version) {
      if (this.rubric && this.answer[0].trim() && !confirm("Changing the numbers clears your answer. Go on?")) return;
      if (!(await this.loadVersions())) return;
      this.showVersion(version ?? (this.version % (this.versions.length - 1)) + 1);
      this.whole.querySelector(".course-solution").open = false;
      this.fill([]);
      this.hideRubric();
      this.keep(false);
      this.again.focus();
    }

    // The verdict is worked out again, since the course may have changed since it was given.
    async restore() {
      const { version, answer, verdict, ticked } = Study.recall(this.id);
      if (version && !(this.again && (await this.loadVersions()) && this.versions[version])) return;
      this.showVersion(version || 0);
      this.fill(answer);
      this.hideRubric();
      if (verdict && this.rubric) this.showRubric(this.versions[this.version].check, ticked ?? []);
      this.show(verdict ? this.judge() : {});
    }
  }

  const boxes = [...document.querySelectorAll("form.course-answer")].map((form) => new AnswerBox(form));
  const restoreAll = () => boxes.forEach((box) => box.restore());
  document.addEventListener("course-progress-changed", restoreAll);
  restoreAll();
}
