// Loaded before the page is drawn, so that a chosen theme does not flash.
try {
  const theme = localStorage.getItem("wikic-theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is off, so the system's theme stands.
}
