// Keeps the visitor's work in this tab's storage, and hands it, or a shared link, to the server.
const WORK = "id3-work";
const LANGUAGE = "id3-language";

// A browser may refuse storage altogether, or refuse a write and leave the old value.
function stored(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    sessionStorage.removeItem(key);
    if (value) sessionStorage.setItem(key, value);
    return Boolean(value);
  } catch {
    return false;
  }
}

export default function ({ data, setTriggerValue }) {
  const keeper = (globalThis.id3Keeper ??= {});
  document.documentElement.lang = data.language;

  const hand = (kept) => {
    const link = location.hash.match(/^#tree=(.*)/)?.[1];
    if (link !== undefined) history.replaceState(null, "", location.pathname + location.search);
    if (link !== undefined || kept.work || kept.language) setTriggerValue("restore", { ...kept, link });
    return link !== undefined || Boolean(kept.work || kept.language);
  };
  globalThis.onhashchange = () => hand({});

  // On reconnecting, the server may have a new session. It only starts one at a full run.
  const app = document.querySelector("[data-test-connection-state]");
  keeper.watcher?.disconnect();
  keeper.watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("restore", { awake: true });
  });
  if (app) keeper.watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });

  if (keeper.session !== data.session) {
    keeper.session = data.session;
    keeper.waiting = hand({ work: stored(WORK), language: stored(LANGUAGE) });
  }
  // Until the server has taken what was kept, the page shows a sample that must not replace it.
  if ((keeper.waiting && !data.restored) || !data.touched) return;
  store(LANGUAGE, data.language);
  if (keeper.work !== data.work || !data.work) {
    keeper.work = data.work;
    const safe = store(WORK, data.work);
    globalThis.onbeforeunload = safe || !data.edited ? null : (event) => event.preventDefault();
  }
}
