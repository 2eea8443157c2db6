// The number beside a slider. Dash takes it only when the field is left.
(() => {
  const NUMBER = ".dash-slider-container input[type=number]";

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(NUMBER)) return;
    event.target.blur();
    event.target.focus();
  });

  // A download follows the address, and may be clicked before the server has put a slider's new value there.
  // This listener captures, so it runs before that of saving.js.
  function writeSettings(event) {
    if (!event.target.closest("a[href^='/download/']")) return;
    const query = {};
    for (const slider of document.querySelectorAll("[data-setting]")) {
      const { value } = [...slider.querySelectorAll(NUMBER)].at(-1) ?? {};
      if (value) query[slider.dataset.setting] = value;
    }
    window.dash_clientside.address.show({ path: location.pathname, query });
  }
  document.addEventListener("click", writeSettings, { capture: true });
})();
