// Start the deck once the equations are set, and shrink the type on any slide that would overflow.
function fitSlides() {
  for (const slide of document.querySelectorAll(".slide")) {
    const overflows = () =>
      slide.scrollHeight > slide.clientHeight + 1 || slide.scrollWidth > slide.clientWidth + 1;
    for (let size = 100; overflows() && size > 40; size -= 3) slide.style.fontSize = `${size}%`;
  }
}

window.MathJax = {
  startup: {
    async pageReady() {
      // Every slide stays laid out, however far from the current one, so that it can be measured.
      const size = { width: 1280, height: 720, margin: 0.1, viewDistance: 1000, mobileViewDistance: 1000 };
      await Reveal.initialize({ ...size, hash: true, center: false, slideNumber: true, transition: "none", scrollActivationWidth: null });
      await MathJax.startup.defaultPageReady();
      await document.fonts.ready;
      fitSlides();
      document.body.dataset.ready = "true";
    },
  },
};
