// Start the deck once the equations are set, and shrink the type on any slide that would overflow.
function fitSlides() {
  for (const slide of document.querySelectorAll(".slide")) {
    const overflows = () =>
      slide.scrollHeight > slide.clientHeight + 1 || slide.scrollWidth > slide.clientWidth + 1;
    // The points are set small only beside a picture, or where the output needs the room.
    if (!slide.querySelector("img")) slide.classList.add("roomy");
    if (overflows()) slide.classList.remove("roomy");
    for (let size = 100; overflows() && size > 40; size -= 3) slide.style.fontSize = `${size}%`;
  }
}

// reveal.js ignores keys while a slider has the focus. So a slider gives the focus up when it is let
// go of, and keeps only the arrow keys when it was reached by Tab. A clicker sends the page keys.
addEventListener("pointerup", () => setTimeout(() => document.activeElement?.matches("input") && document.activeElement.blur()));
addEventListener("keydown", (event) => {
  if (event.target.matches?.("input") && !/^(Arrow|Tab|Shift|Home|End)/.test(event.key)) {
    event.preventDefault();
    event.target.blur();
    event.stopImmediatePropagation();
    Reveal.triggerKey(event.keyCode);
  }
}, true);

// A finger that drags in a figure does not change the slide.
for (const figure of document.querySelectorAll(".course-explorer")) figure.dataset.preventSwipe = "";

// The browser's own print command gets one whole slide on each page.
addEventListener("beforeprint", () => document.documentElement.classList.add("print-pdf", "on-paper"));
addEventListener("afterprint", () => document.documentElement.classList.remove("print-pdf", "on-paper"));

window.MathJax = {
  startup: {
    async pageReady() {
      // Every slide stays laid out, however far from the current one, so that it can be measured.
      const size = { width: 1280, height: 720, margin: 0.1, viewDistance: 1000, mobileViewDistance: 1000 };
      await Reveal.initialize({ ...size, hash: true, center: false, slideNumber: true, transition: "none", scrollActivationWidth: null, plugins: [RevealNotes], pdfSeparateFragments: false, pdfMaxPagesPerSlide: 1 });
      await MathJax.startup.defaultPageReady();
      await document.fonts.ready;
      fitSlides();
      document.body.dataset.ready = "true";
    },
  },
};
