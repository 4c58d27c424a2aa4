// What this browser remembers. Storage may be forbidden, and then it lasts until a reload.

const values = { theme: null, suggestions: true, keys: true };
try {
  Object.assign(values, JSON.parse(localStorage.getItem("alcs-cdtm")));
} catch {}

export const settings = Object.assign(new EventTarget(), {
  get: (name) => values[name],
  set(name, value) {
    values[name] = value;
    try {
      localStorage.setItem("alcs-cdtm", JSON.stringify(values));
    } catch {}
    settings.dispatchEvent(new Event("change"));
  },
});
