// Builds elements. A string is always text, never markup.

/** `h("a.button", {href, onclick}, "Open")`. Null, undefined and false are left out, as attributes or children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes).filter(([, value]) => present(value))) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy allows styles through this interface, and not through the attribute.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

/** An icon from the path of its strokes, on a grid of 24. */
export function icon(strokes) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", strokes);
  return fill(svg, path);
}

/** Enter sends, and Shift+Enter starts a line. While an input method is composing, Enter belongs to it. */
export function sendOnEnter(event) {
  // Safari ends the composition first, and then reports that Enter with the key code 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

const present = (value) => value !== null && value !== undefined && value !== false;
