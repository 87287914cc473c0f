// Shortcuts, and the choice of light or dark.
const TYPED_IN = "input:not([type=checkbox]), textarea";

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
  const isTyping = event.target.closest(TYPED_IN);
  const action = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  if (!action || (isTyping && action !== "save")) return;
  event.preventDefault();
  event.stopPropagation(); // the source view's own history would mix up files, and others' edits
  act(action);
}, true);

// What is being typed counts: a field hands over its text just after it loses the focus.
function act(action) {
  document.activeElement?.closest(TYPED_IN)?.blur();
  setTimeout(() => setTimeout(() => emitEvent(action)));
}
