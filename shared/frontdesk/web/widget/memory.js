// What survives a reload. A browser may refuse storage, and then the conversation lasts as long as the page.

/** `area` is "localStorage" or "sessionStorage". */
export function remembered(area, name) {
  const key = `frontdesk ${name}`;
  const safely = (use) => {
    try {
      return use(window[area]);
    } catch {
      return null;
    }
  };
  return {
    get: () => safely((storage) => JSON.parse(storage.getItem(key))),
    set: (value) => safely((storage) => (value ? storage.setItem(key, JSON.stringify(value)) : storage.removeItem(key))),
  };
}
