// What Dash's sliders, progress bars and dropdowns lack for screen readers, and have no property for.

new MutationObserver(() => {
  for (const part of document.querySelectorAll(".field .dash-slider-container :is([role=slider], input):not([aria-label])")) {
    part.setAttribute("aria-label", part.closest(".field").querySelector("label").textContent);
  }
  for (const bar of document.querySelectorAll(".progress-bar:not([aria-label])")) bar.setAttribute("aria-label", "Progress");
  // Dash sends Tab through a hidden, nameless input. style.css removes that, so the button takes its turn.
  for (const button of document.querySelectorAll("button.dash-dropdown[tabindex='-1']")) button.tabIndex = 0;
}).observe(document.body, { childList: true, subtree: true });
