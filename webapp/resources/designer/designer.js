"use strict";

{
  // Typing that has not been sent yet is as unsaved as what has.
  let typing = false;
  addEventListener("input", (event) => (typing = !!event.target.closest("#designer")));
  addEventListener("change", () => (typing = false));
  addEventListener("beforeunload", (event) => {
    if (typing || document.querySelector(".unsaved")) {
      event.preventDefault();
    }
  });

  // Pressing a link ends an edit, whose answer may replace the link before it is let go. Its heir then gets the click.
  let pressed;
  addEventListener("pointerdown", (event) => (pressed = event.target.closest("a[id], button[id]")));
  addEventListener("pointerup", (event) => {
    const heir = pressed && !pressed.isConnected && document.getElementById(pressed.id);
    if (heir && heir.contains(event.target)) {
      heir.click();
    }
  });

  addEventListener("click", (event) => {
    const text = event.target.closest(".ruler .sheet")?.querySelector("pre");
    if (text) {
      const box = text.getBoundingClientRect();
      const characters = text.textContent.indexOf("\n");
      const position = Math.round(((event.clientX - box.left) / box.width) * characters);
      toggleBoundary([{ name: "position", value: position }]);
    }
  });

  // A new item of a list comes last, which may be far below its button.
  let adder;
  addEventListener("click", (event) => (adder = event.target.closest("button.adds")?.id), true);
  const focusNewItem = () => {
    let group = adder && document.getElementById(adder)?.closest(".group");
    adder = null;
    while (group?.nextElementSibling?.matches(".item")) {
      group = group.nextElementSibling;
    }
    group?.querySelector("input, select")?.focus();
  };

  // What has been scrolled stays so when it is rendered anew.
  const scrolled = () => [".diagram", ".tree", ".ruler"].map((selector) => document.querySelector(selector));
  addEventListener("DOMContentLoaded", () => {
    let places = [];
    $(document).on("pfAjaxComplete", () => PrimeFaces.queueTask(() => PrimeFaces.ajax.Queue.isEmpty() && focusNewItem()));
    $(document).on("pfAjaxSend", () => (places = scrolled().map((box) => box && [box.scrollLeft, box.scrollTop])));
    $(document).on("pfAjaxComplete", () => scrolled().forEach((box, at) => places[at] && box?.scrollTo(...places[at])));
  });
}
