// The conversation. The viewer keeps it and renders it, so each request ends in loading the page again.
"use strict";

(function ask() {
  const form = document.querySelector("form.ask");
  const box = form.querySelector("textarea");
  const status = form.querySelector("[role=status]");

  function setBusy(busy) {
    form.ariaBusy = String(busy);
    box.readOnly = busy;
    for (const button of document.querySelectorAll("main button")) button.disabled = busy;
  }

  // `draft` is what the box is to hold afterwards.
  async function send(action, request, draft) {
    setBusy(true);
    status.className = "soft";
    status.textContent = form.dataset.waiting;
    try {
      const { turn } = await site.post(action, request);
      sessionStorage.setItem("wikic-ask", JSON.stringify({ turn, draft }));
      location.reload();
    } catch (error) {
      status.className = "notice warning";
      status.textContent = error.message;
      setBusy(false);
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!box.readOnly) send("ask", { question: box.value }, "");
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  for (const button of document.querySelectorAll("button.save")) {
    const { turn, question } = button.dataset;
    button.addEventListener("click", () => send("save", { turn: Number(turn), question }, box.value));
  }
  form.querySelector(".clear")?.addEventListener("click", () => send("clear", {}, box.value));

  const arrived = JSON.parse(sessionStorage.getItem("wikic-ask"));
  sessionStorage.removeItem("wikic-ask");
  if (arrived) {
    box.value = arrived.draft;
    addEventListener("pageshow", () => document.getElementById(`turn_${arrived.turn}`)?.scrollIntoView(), { once: true });
  }
  if (!history.state) box.focus({ preventScroll: true });
})();
