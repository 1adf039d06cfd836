// As in a spreadsheet: after cells have been typed with Tab, Enter goes to the start of the next row.
export default function () {
  let tabbed = false;
  const press = async (keys) => {
    const frame = () => new Promise(requestAnimationFrame);
    for (let n = 0; n < 30 && document.querySelector(".gdg-input"); n++) await frame();
    for (const key of keys) {
      await frame();
      const canvas = document.querySelector('[class*="st-key-grid-"] canvas[tabindex]');
      canvas?.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...key }));
    }
  };
  const onKey = (event) => {
    const editing = event.target.matches?.(".gdg-input");
    if (!event.isTrusted || event.isComposing) return;
    if (!editing && !event.target.closest?.('[class*="st-key-grid-"] canvas')) return;
    if (event.key === "Enter" && tabbed && !event.shiftKey) {
      if (!editing) event.stopPropagation();
      // Home is the column of row numbers.
      const start = [{ key: "Home" }, { key: "ArrowRight" }];
      press(editing ? start : [{ key: "ArrowDown" }, ...start]);
    }
    if (event.key === "Tab") tabbed = editing || tabbed;
    else if (event.key === "Enter" || (!editing && event.key.startsWith("Arrow"))) tabbed = false;
  };
  globalThis.id3Typing?.abort();
  const listening = (globalThis.id3Typing = new AbortController());
  const options = { capture: true, signal: listening.signal };
  document.addEventListener("keydown", onKey, options);
  document.addEventListener("pointerdown", () => (tabbed = false), options);
  return () => listening.abort();
}
