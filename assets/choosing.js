// Ordering a talk's slides by dragging. See analyses/talk/pages/choosing.py.
(() => {
  let dragged = null;
  let scrolledPx = 0;

  const rowOf = (event) => event.target.closest?.("#slide-order > li");
  const unmark = () => document.querySelector("#slide-order > [data-drop]")?.removeAttribute("data-drop");
  const placeOf = (row) => [...row.parentNode.children].indexOf(row);

  document.addEventListener("dragstart", (event) => (dragged = rowOf(event)));
  document.addEventListener("dragend", unmark);
  document.addEventListener("dragover", (event) => {
    const row = rowOf(event);
    if (!dragged || !row) return;
    event.preventDefault();
    unmark();
    if (row !== dragged) row.dataset.drop = placeOf(row) < placeOf(dragged) ? "above" : "below";
  });
  document.addEventListener("drop", (event) => {
    const row = rowOf(event);
    if (!dragged || !row) return;
    event.preventDefault();
    window.dash_clientside.set_props("slide-dropped", { data: { slide: dragged.dataset.slide, place: placeOf(row) } });
    dragged = null;
  });

  // Every change draws the page anew, which would lose the focus and the place in the list.
  document.addEventListener("scroll", () => document.getElementById("slide-order") && (scrolledPx = scrollY));
  new MutationObserver(() => {
    const button = document.querySelector(".slide-list [data-focus='1']");
    if (!button) return;
    button.dataset.focus = "0";
    scrollTo({ top: scrolledPx, behavior: "instant" });
    button.focus();
  }).observe(document.documentElement, { childList: true, subtree: true });
})();
