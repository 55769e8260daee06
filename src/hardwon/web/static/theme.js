// Runs before the first paint, so that a chosen theme never flashes.
(() => {
  const themes = ["auto", "light", "dark"];
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "auto";

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const label = () => (button.textContent = `Theme: ${root.dataset.theme}`);
    button.addEventListener("click", () => {
      root.dataset.theme = themes[(themes.indexOf(root.dataset.theme) + 1) % themes.length];
      localStorage.setItem("theme", root.dataset.theme);
      label();
    });
    label();
    button.hidden = false;
  });
})();
