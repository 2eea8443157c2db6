// The stage. Every slide is already on the page, so a step only changes which one shows. saving.js saves the deck.
(() => {
  const LEAST_SWIPE_PX = 50;
  const BETWEEN_FIGURES_MS = 20;
  const POINTING_MS = 2500;
  const byId = (id) => document.getElementById(id);
  const toggle = (look, force) => byId("slides")?.classList.toggle(look, force);

  // The slide that shows is drawn first, and the others' figures one by one, so that keys work in between.
  function drawNextFigure() {
    const figures = [...document.querySelectorAll(".slide-figure")];
    const isWaiting = (figure) => figure.dataset.graph && !begun.has(figure.id);
    const isBeingDrawn = (figure) => !isWaiting(figure) && !figure.querySelector(".main-svg");
    const onward = [...document.querySelectorAll(".slide.current .slide-figure, .slide.current ~ .slide .slide-figure")];
    const figure = onward.find(isWaiting) ?? figures.find(isWaiting);
    if (!figure) return (drawing = null);
    if (!figures.some(isBeingDrawn)) {
      begun.add(figure.id);
      window.dash_clientside.set_props(figure.id, { children: JSON.parse(figure.dataset.graph) });
    }
    drawing = setTimeout(drawNextFigure, BETWEEN_FIGURES_MS);
  }

  const begun = new Set();
  let drawing = null;
  new MutationObserver(() => {
    document.body?.classList.toggle("presenting", Boolean(byId("slides")));
    // After a frame, so that the first slide is painted before anything else is drawn.
    if (!drawing && byId("slides")) drawing = requestAnimationFrame(() => setTimeout(drawNextFigure));
  }).observe(document.documentElement, { childList: true, subtree: true });

  function step(by) {
    if (byId("slides").classList.contains("blank")) return toggle("blank");
    const slides = [...document.querySelectorAll(".slide")];
    const now = slides.findIndex((slide) => slide.classList.contains("current"));
    const next = Math.min(Math.max(now + by, 0), slides.length - 1);
    slides.forEach((slide, index) => slide.classList.toggle("current", index === next));
    const address = new URL(location.href);
    address.searchParams.set("slide", next + 1);
    history.replaceState(null, "", address);
  }

  const next = () => step(1);
  const back = () => step(-1);
  const blank = () => toggle("blank");
  const notes = () => toggle("with-notes");
  const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => null);
  const leaveFullScreen = () => document.fullscreenElement && document.exitFullscreen();
  const fullScreen = () => leaveFullScreen() || fillScreen();

  // A remote sends PageUp and PageDown, B or a full stop to blank the screen, and F5 to start.
  const keys = {
    arrowright: next, arrowdown: next, pagedown: next, enter: next,
    arrowleft: back, arrowup: back, pageup: back, backspace: back,
    " ": ({ shiftKey }) => step(shiftKey ? -1 : 1),
    home: () => step(-Infinity), end: () => step(Infinity),
    b: blank, ".": blank, n: notes, f: fullScreen, f5: fillScreen,
    escape: () => byId("leave-slides").click(),
  };
  const controls = {
    "slide-next": next, "slide-back": back, "slide-notes": notes,
    "full-screen": fullScreen, "start-slides": fillScreen, "leave-slides": leaveFullScreen,
  };

  function actionOf(event) {
    if (!byId("slides") || event.altKey) return null;
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) return key === "p" ? () => byId("save-pdf").click() : null;
    if (key === "enter" && event.target.closest("a, button")) return null;
    // A keyboard that writes another alphabet sends other letters from the same keys.
    const isForeign = /^[^\x00-\x7f]$/.test(key);
    return keys[isForeign ? event.code.replace("Key", "").replace("Period", ".").toLowerCase() : key];
  }

  document.addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
  // Firefox presses a focused button when Space is let go.
  document.addEventListener("keyup", (event) => event.key === " " && byId("slides") && event.preventDefault());

  document.addEventListener("click", ({ target, detail: mouseClicks }) => {
    const control = target.closest("a, button");
    controls[control?.id]?.();
    if (mouseClicks && control?.closest("#slides")) control.blur(); // Or Enter would press it again.
  });

  let pressedAtX = null;
  document.addEventListener("pointerdown", ({ target, button, clientX, isPrimary }) => {
    const isOnSlide = target.closest(".stage") && !target.closest(".speaker-notes");
    pressedAtX = isOnSlide && isPrimary && button === 0 ? clientX : null;
  });
  document.addEventListener("pointerup", ({ clientX }) => {
    if (pressedAtX !== null) step(clientX - pressedAtX > LEAST_SWIPE_PX ? -1 : 1);
    pressedAtX = null;
  });

  let resting;
  document.addEventListener("pointermove", () => {
    if (!toggle("pointing", true)) return;
    clearTimeout(resting);
    resting = setTimeout(() => toggle("pointing", false), POINTING_MS);
  });
})();
