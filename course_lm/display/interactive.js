// Show the frame that the sliders pick. Python has drawn them all, the last slider changing fastest.
window.showCourseFrame = (figure) => {
  let position = 0;
  for (const slider of figure.querySelectorAll("input")) {
    const texts = slider.dataset.texts.split("|");
    position = position * texts.length + Number(slider.value);
    slider.previousElementSibling.textContent = texts[slider.value];
    slider.setAttribute("aria-valuetext", texts[slider.value]);
  }
  figure.frames ??= JSON.parse(figure.querySelector("script").textContent);
  const [svg, caption] = figure.frames[position];
  const image = figure.querySelector("img");
  image.src = "data:image/svg+xml," + encodeURIComponent(svg);
  image.alt = figure.querySelector("p").textContent = caption;
};
