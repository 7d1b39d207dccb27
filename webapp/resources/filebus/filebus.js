"use strict";

window.filebus = {
  /** Whether a page may refresh itself now: not unseen, and not under a dialog, a selection or typing. */
  watching: () =>
    !document.hidden && getSelection().isCollapsed && !document.querySelector(".ui-dialog[aria-hidden=false], input:focus"),

  /** Whether an action went through, from the arguments of its oncomplete. */
  fine: (args) => args && !args.validationFailed,
};

{
  const root = document.documentElement;
  const systemTheme = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

  // A choice is kept only while it differs from the system's, so switching back follows the system again.
  const switchTheme = () => {
    const next = (root.dataset.theme ?? systemTheme()) === "dark" ? "light" : "dark";
    if (next === systemTheme()) {
      delete root.dataset.theme;
      localStorage.removeItem("theme");
    } else {
      root.dataset.theme = localStorage.theme = next;
    }
  };
  if (localStorage.theme) {
    root.dataset.theme = localStorage.theme;
  }

  // The server writes times in this zone.
  document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme")?.addEventListener("click", switchTheme);
    document.addEventListener("keydown", (event) => {
      const { jump } = event.target.dataset;
      if (jump && event.key === "Enter") {
        event.preventDefault();
        location.assign(`${jump}&from=${event.target.value}`);
      }
    });
    // A value that is too long for its cell shows whole under the pointer.
    document.addEventListener("mouseover", ({ target }) => {
      if (target.matches(".rows td") && target.scrollWidth > target.clientWidth) {
        target.title = target.textContent;
      }
    });
    const offline = document.getElementById("offline");
    if (offline) {
      // A button is usable again as soon as its answer has come.
      PrimeFaces.ajax.minLoadAnimation = 0;
      if (matchMedia("(prefers-reduced-motion)").matches) {
        PrimeFaces.utils.disableAnimations();
      }
      $(document).on("pfAjaxError", () => (offline.hidden = false));
      $(document).on("pfAjaxSuccess", () => (offline.hidden = true));
      $(document).on("pfAjaxComplete", (event, request) => {
        if (request?.pfArgs?.validationFailed) {
          document.querySelector(".field:has(.ui-message-error) :is(input, select, textarea)")?.focus();
        }
      });
    }
  });
}
