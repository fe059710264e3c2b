// Show the frame that the sliders pick. Python has drawn them all, the last slider changing fastest.
window.showCourseFrame = (figure) => {
  let position = 0;
  for (const slider of figure.querySelectorAll("input")) {
    const texts = slider.dataset.texts.split("|");
    position = position * texts.length + Number(slider.value);
    slider.previousElementSibling.textContent = texts[slider.value];
    slider.setAttribute("aria-valuetext", texts[slider.value]);
  }
  const stored = figure.querySelector("script[type='application/json']");
  figure.frames ??= stored && JSON.parse(stored.textContent);
  if (!figure.frames) return; // a site loads them when the figure is reached, and then calls again
  const [svg, caption] = figure.frames[position];
  const image = figure.querySelector("img");
  image.src = "data:image/svg+xml," + encodeURIComponent(svg);
  image.alt = figure.querySelector("p").textContent = caption;
};

// A drag only moves the sliders: those of the nearest handle, or else the one that turns the view.
window.dragCourseFigure = (image, press) => {
  const figure = image.parentElement;
  const sliders = figure.querySelectorAll("input");
  const box = image.getBoundingClientRect();
  const place = (event) => [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  const nearest = (items, far) => items.map(far).reduce((best, d, i, all) => (d < all[best] ? i : best), 0);
  const grips = JSON.parse(image.dataset.grips);
  const gaps = (grip) => grip.map(({ slider, places }, axis) => places[sliders[slider]?.value ?? 0] - place(press)[axis]);
  const grip = grips[nearest(grips, (each) => Math.hypot(...gaps(each)))];
  const turning = figure.querySelector("[data-turns]");
  const before = Number(turning?.value);
  image.onpointermove = (event) => {
    grip?.forEach(({ slider, places }, axis) => {
      if (slider !== null) sliders[slider].value = nearest(places, (p) => Math.abs(p - place(event)[axis]));
    });
    if (!grip) turning.value = before + Math.round((place(event)[0] - place(press)[0]) * turning.max * 1.5);
    showCourseFrame(figure);
  };
  image.onlostpointercapture = () => (image.onpointermove = null);
  image.setPointerCapture(press.pointerId);
  image.onpointermove(press);
  press.stopPropagation();
};
