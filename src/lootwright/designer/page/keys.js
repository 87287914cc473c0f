// Shortcuts, and the choice of light or dark.
function toggleDark() {
  Quasar.Dark.toggle();
  localStorage.setItem("lootwright-dark", Quasar.Dark.isActive);
}

addEventListener("load", () => {
  const chosen = localStorage.getItem("lootwright-dark");
  if (chosen) Quasar.Dark.set(chosen === "true");
});

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea");
  const action = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  if (!action || (isTyping && action !== "save")) return;
  event.preventDefault();
  event.stopPropagation(); // the source view's own history would mix up files, and others' edits
  if (isTyping) event.target.blur();
  setTimeout(() => emitEvent(action), isTyping ? 50 : 0); // a field hands over its text just after it loses the focus
}, true);
