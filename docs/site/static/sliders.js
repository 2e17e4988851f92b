// Shows the frame that belongs to a figure's sliders. The browser fetches it only then.
document.addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll(".explorer")) {
    const { name, alt, stops, summaries } = JSON.parse(figure.dataset.frames);
    const inputs = [...figure.querySelectorAll("input")];
    const show = () => {
      const key = inputs.map((input) => input.value).join("-");
      inputs.forEach((input, i) => {
        input.nextElementSibling.textContent = stops[i][input.value];
        input.setAttribute("aria-valuetext", stops[i][input.value]);
      });
      const picture = figure.querySelector("img");
      picture.src = `../_frames/${name}/${key}.png`;
      picture.alt = alt + summaries[key];
      figure.querySelector("p").textContent = summaries[key];
    };
    figure.addEventListener("input", show);
    show();
  }
});
