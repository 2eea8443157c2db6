// Plotly ends a film that is paused or scrubbed by rejecting its promise without a reason. That is no error.
window.addEventListener("unhandledrejection", (event) => {
  if (event.reason === undefined && document.querySelector(".updatemenu-button")) event.preventDefault();
});
