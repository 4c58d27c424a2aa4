// What this browser remembers. Storage may be forbidden, and then it lasts until a reload.

const NAME = "alcs-cdtm";
const values = { theme: null, suggestions: true, keys: true, objectives: {} };

function recall() {
  try {
    Object.assign(values, JSON.parse(localStorage.getItem(NAME)));
  } catch {}
}
recall();

export const settings = Object.assign(new EventTarget(), {
  get: (name) => values[name],
  set(name, value) {
    recall(); // what other tabs have set
    values[name] = value;
    try {
      localStorage.setItem(NAME, JSON.stringify(values));
    } catch {}
    settings.dispatchEvent(new Event("change"));
  },
});

export const randomId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

function keptId(storage) {
  const id = randomId();
  try {
    return (window[storage][`${NAME}-id`] ??= id);
  } catch {
    return id;
  }
}

/** This browser and this tab. The server knows by it whose acts an undo may take back. */
export const author = `${keptId("localStorage")}/${keptId("sessionStorage")}`;
