// Presentation mode. Every slide is already drawn, so a step only changes which one shows.
(() => {
  const STAGE = { width: 1080, height: 608 };

  function fit() {
    const scale = Math.min(innerWidth / STAGE.width, (innerHeight - 44) / STAGE.height);
    document.documentElement.style.setProperty("--stage-scale", scale);
  }

  function step(by) {
    const slides = [...document.querySelectorAll(".slide")];
    const now = slides.findIndex((slide) => slide.classList.contains("current"));
    const next = Math.min(Math.max(now + by, 0), slides.length - 1);
    slides.forEach((slide, index) => slide.classList.toggle("current", index === next));
    const address = new URL(location.href);
    address.searchParams.set("slide", next + 1);
    history.replaceState(null, "", address);
  }

  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen().catch(() => null);
  const actions = {
    ArrowRight: () => step(1), ArrowDown: () => step(1), PageDown: () => step(1), "slide-next": () => step(1),
    ArrowLeft: () => step(-1), ArrowUp: () => step(-1), PageUp: () => step(-1), "slide-back": () => step(-1),
    Home: () => step(-Infinity), End: () => step(Infinity),
    f: fullScreen, "full-screen": fullScreen, "start-slides": fullScreen,
    Escape: () => document.getElementById("leave-slides").click(),
    "leave-slides": () => document.fullscreenElement && document.exitFullscreen(),
  };

  document.addEventListener("keydown", (event) => {
    if (!document.getElementById("slides") || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
  document.addEventListener("click", ({ target }) => actions[target.closest("a, button")?.id]?.());
  addEventListener("resize", fit);
  fit();
})();
