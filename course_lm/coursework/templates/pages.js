// Deal each version's questions onto pages. The browser's own page breaks could neither give the
// rest of a page to the space for writing, nor number the pages of each version.
const loaded = new Promise((resolve) => addEventListener("load", resolve));

async function layOut() {
  await loaded;
  await document.fonts.ready;
  for (const version of document.querySelectorAll("article")) {
    const parts = [...version.children];
    const addPage = () => {
      const page = version.appendChild(document.createElement("div"));
      page.className = "page";
      page.appendChild(document.createElement("footer")).textContent = "Page";
      return page;
    };
    version.replaceChildren();
    let page = addPage();
    const height = page.offsetHeight;
    for (const part of parts) {
      page.lastChild.before(part);
      if (page.offsetHeight > height && page.children.length > 2) {
        page = addPage();
        page.prepend(part);
      }
    }
    // Printed on both sides, the next version must not begin on the back of this one.
    if (version.children.length % 2) addPage().classList.add("spare");
    for (const [place, each] of [...version.children].entries()) {
      each.lastChild.textContent = `Page ${place + 1} of ${version.children.length}`;
    }
  }
}
