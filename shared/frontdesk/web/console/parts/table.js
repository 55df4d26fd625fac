// Tables. A column is `[heading, cell(row), class?]`.

import { fill, h } from "../../common/dom.js";
import { get } from "../api.js";
import { Outcome } from "./page.js";

// A filtered page may be empty before the end, so one click reads on a little.
const PAGES_PER_CLICK = 10;
const ENOUGH_ROWS = 20;
// Rows must not move under someone who is about to click. A pointer that only rests there must not stop the news.
const AIMING_MS = 3000;

export function table(columns, rows) {
  return h(
    "table",
    h("thead", h("tr", columns.map(([title, , style = ""]) => h(`th.${style}`, { scope: "col" }, title)))),
    h("tbody", rows.map((row) => tableRow(columns, row))),
  );
}

const tableRow = (columns, row) =>
  h("tr", columns.map(([title, cell, style = ""]) => h(`td.${style}`, { "data-title": title }, cell(row))));

/** A list that the API sends in pages, as `{[key]: rows, next}`. */
export class PagedTable {
  #outcome = new Outcome();
  #pointedAt = -Infinity;
  #body = h(".listing", { onpointermove: () => (this.#pointedAt = performance.now()) });
  #more = h("button", { hidden: true, onclick: () => this.#outcome.attempt(() => this.#showMore()) }, "Show more");
  #state = null;
  element = h(".stack", this.#outcome.element, this.#body, h("div", this.#more));

  constructor({ url, key, columns, empty }) {
    Object.assign(this, { url, key, columns, empty });
  }

  async load(query = {}) {
    const state = (this.#state = { query });
    try {
      const found = await this.#fetch(query, null);
      if (state !== this.#state) return;
      this.#outcome.say("");
      this.#draw(Object.assign(state, found));
    } catch (problem) {
      if (state !== this.#state) return;
      this.#outcome.say(problem.message.replaceAll("`", ""), "bad");
      fill(this.#body);
      this.#more.hidden = true;
    }
  }

  /** Bring the first page up to date, unless that would move what the person is working with. */
  async refresh() {
    const state = this.#state;
    const isAiming = () => performance.now() - this.#pointedAt < AIMING_MS;
    const isInUse = () => state !== this.#state || state.isLong || isAiming() || this.#body.matches(":focus-within");
    if (isInUse()) return;
    const found = await this.#fetch(state.query, null, 1);
    if (isInUse() || (found.next && found.rows.length < state.rows?.length)) return;
    this.#outcome.say("");
    this.#draw(Object.assign(state, found));
  }

  async #showMore() {
    const state = this.#state;
    const { rows, next } = await this.#fetch(state.query, state.next);
    if (state === this.#state) this.#draw(Object.assign(state, { rows: [...state.rows, ...rows], next, isLong: true }));
  }

  async #fetch(query, after, pages = PAGES_PER_CLICK) {
    const rows = [];
    do {
      const page = await get(this.url, { ...query, after });
      rows.push(...page[this.key]);
      after = page.next;
    } while (after && rows.length < ENOUGH_ROWS && --pages);
    return { rows, next: after };
  }

  #draw({ rows, next }) {
    const nothing = next ? "Nothing matches so far. Show more to look further." : this.empty;
    fill(this.#body, rows.length ? table(this.columns, rows) : h("p.empty", nothing));
    this.#more.hidden = !next;
  }
}
