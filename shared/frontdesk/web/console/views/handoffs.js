// The inbox of conversations that need a person, and the page for answering one.

import { fill, h, sendOnEnter } from "../../common/dom.js";
import { randomId } from "../../common/http.js";
import { titleOf } from "../../common/words.js";
import { path } from "../api.js";
import { filters, titled } from "../parts/filters.js";
import { badge, moment, personName, relative } from "../parts/format.js";
import { facts, field, heading, keepFresh, panel, select } from "../parts/page.js";
import { LiveRecord } from "../parts/record.js";
import { PagedTable } from "../parts/table.js";
import { Transcript } from "../parts/transcript.js";
import { session } from "../session.js";

const REFRESH_SECONDS = 3;
const MESSAGE_CHARACTERS = 4000;

export async function inboxView({ query, signal }) {
  const columns = [
    ["Customer", (row) => [h("a.row", { href: `#/handoffs/${row.handoff_id}` }, row.customer_id), h("small", row.summary.split("\n").at(-1))], "lead"],
    ["Reason", ({ reason }) => titleOf(reason)],
    ["Opened", ({ opened_at }) => relative(opened_at)],
    ["With", ({ claimed_by }) => personName(claimed_by)],
    ["Status", ({ status }) => badge(status)],
  ];
  const list = new PagedTable({ url: "/handoffs", key: "handoffs", columns, empty: "Nobody is waiting here." });
  const statuses = [["", "Open or claimed"], ...titled(["open", "claimed", "released", "timed_out"])];
  const form = filters(field("Status", select({ name: "status" }, statuses, query.status)), (chosen) => list.load(chosen));
  await list.load(form.read());
  keepFresh(signal, REFRESH_SECONDS, () => list.refresh());
  return [heading("Handoffs", { about: "Customers who need a person. The longest wait comes first." }), form, list.element];
}

export async function handoffView({ id, signal, back }) {
  const url = path`/handoffs/${id}`;
  const [top, about] = [h("div"), h("div")];
  const input = h("textarea", { rows: 2, required: true, maxlength: MESSAGE_CHARACTERS, onkeydown: sendOnEnter });
  const composer = h("form.reply", { onsubmit: reply }, field("Reply", input), h("button.primary", "Send"));
  let unsent = null;

  function draw({ status, claimed_by, customer_id, opened_at, summary }) {
    const isMine = status === "claimed" && claimed_by === session.me?.id;
    const claim = h("button.primary", { onclick: () => record.act("claim", {}, () => input.focus()) }, "Claim");
    const release = h("button", { onclick: () => record.act("release", {}, catchUp) }, "Hand back to the assistant");
    fill(top, heading([customer_id, " ", badge(status)], { back, beside: status === "open" ? claim : isMine && release }));
    const known = facts([["Opened", moment(opened_at)], ["With", personName(claimed_by)]]);
    fill(about, panel("Summary", h(".stack", h("p.lines", summary), known)));
    composer.hidden = !isMine;
  }

  function reply(event) {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    // The same words keep their id until they are known to be stored, so sending them again says them once.
    if (unsent?.text !== text.trim()) unsent = { text: text.trim(), message_id: randomId() };
    record.act("messages", unsent, () => {
      unsent = null;
      // The box is cleared only once the reply is stored, and keeps whatever has been typed since.
      input.value = input.value.replace(text, "");
      catchUp();
    });
  }

  const catchUp = () => transcript.refresh().catch(() => {});
  const record = new LiveRecord(url, { draw });
  const [transcript] = await Promise.all([Transcript.open(`${url}/turns`, signal), record.open(signal)]);
  return [top, record.outcome.element, h(".split", about, panel("Conversation", transcript.element, composer))];
}
