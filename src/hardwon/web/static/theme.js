// Runs before the first paint, so that a chosen theme never flashes.
(() => {
  const themes = ["auto", "light", "dark"];
  const root = document.documentElement;
  // A cookie holds for every port, which local storage does not. An earlier release used that.
  const chosen = document.cookie.match(/(?:^|; )hardwon_theme=(\w+)/)?.[1] ?? localStorage.getItem("theme");
  root.dataset.theme = themes.includes(chosen) ? chosen : "auto";

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const label = () => (button.textContent = `Theme: ${root.dataset.theme}`);
    button.addEventListener("click", () => {
      root.dataset.theme = themes[(themes.indexOf(root.dataset.theme) + 1) % themes.length];
      document.cookie = `hardwon_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
      label();
    });
    label();
    button.hidden = false;
  });
})();
