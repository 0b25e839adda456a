// The browser's side of a tab: which tab it is, and the copies of analyses that it keeps. See tab.py.

const TOKEN = "fairdash-tab";
const IN_USE = "fairdash-tab-in-use";
const COPY = "fairdash-copy:";

// Where storage is blocked or full, the work lasts until the next reload.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// The token lives in sessionStorage, which a reload keeps. In the address it would travel with every shared link.
// A duplicated tab inherits the storage, and knows itself by a mark that a page takes away when it unloads.
function identify() {
  const fresh = crypto.getRandomValues(new Uint32Array(6)).join("-");
  const inherited = attempt(() => sessionStorage.getItem(TOKEN));
  const duplicated = attempt(() => sessionStorage.getItem(IN_USE)) && !document.wasDiscarded;
  const tab = duplicated ? { token: fresh, original: inherited } : { token: inherited ?? fresh, original: null };
  const mark = () => attempt(() => sessionStorage.setItem(IN_USE, "yes"));
  attempt(() => sessionStorage.setItem(TOKEN, tab.token));
  mark();
  addEventListener("pageshow", mark);
  addEventListener("pagehide", () => attempt(() => sessionStorage.removeItem(IN_USE)));
  addEventListener("beforeunload", (event) => tab.warns && event.preventDefault());
  return tab;
}

function stored() {
  const entries = (store) => Object.keys(store).filter((key) => key.startsWith(COPY)).map((key) => [store, key]);
  return attempt(() => [sessionStorage, localStorage].flatMap(entries)) ?? [];
}

// This tab's own come first, and then the latest.
function read(tab) {
  const copies = stored().map(([store, key]) => attempt(() => ({ ...JSON.parse(store[key]), key: key.slice(COPY.length) })));
  const isOwn = (copy) => copy.token === tab.token;
  return copies.filter(Boolean).sort((a, b) => isOwn(b) - isOwn(a) || b.time - a.time || a.key.localeCompare(b.key));
}

// Only unsaved work outlives its tab.
function write(tab, { workspace, copies, forgotten }) {
  for (const [store, key] of stored()) {
    if (key.startsWith(`${COPY}${workspace}:`) || forgotten.includes(key.slice(COPY.length))) store.removeItem(key);
  }
  const time = Date.now();
  copies.forEach(({ text, unsaved }, place) => {
    const copy = JSON.stringify({ text, token: tab.token, time });
    attempt(() => (unsaved ? localStorage : sessionStorage).setItem(`${COPY}${workspace}:${place}`, copy));
  });
}

export default function ({ data, setStateValue }) {
  const tab = (window.fairdashTab ??= identify());
  if (data?.workspace) {
    tab.warns = data.warns;
    tab.original = null;
    write(tab, data);
  } else {
    tab.warns = false;
    const copies = read(tab).map(({ key, text }) => ({ key, text }));
    setStateValue("tab", { token: tab.token, original: tab.original, copies });
  }
}
