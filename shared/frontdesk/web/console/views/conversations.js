// Customers' latest messages, for finding a wrong turn and labelling it; and one whole conversation.

import { h } from "../../common/dom.js";
import { titleOf } from "../../common/words.js";
import { path } from "../api.js";
import { filters } from "../parts/filters.js";
import { badge, relative, share } from "../parts/format.js";
import { labeller } from "../parts/labeller.js";
import { field, heading, panel, select } from "../parts/page.js";
import { PagedTable } from "../parts/table.js";
import { Transcript } from "../parts/transcript.js";

const KINDS = [
  ["routed", "Started a flow"],
  ["missed", "Missed or unclear"],
  ["unhelpful", "Rated not helpful"],
];

export const turnLink = (conversation, turn, text) => h("a", { href: `#/conversations/${conversation}?turn=${turn}`, dir: "auto" }, text);

export async function conversationsView({ query }) {
  const columns = [
    ["Message", exchange, "lead"],
    ["Understood as", understood, "name"],
    ["When", ({ at }) => relative(at)],
    ["The right flow", labeller],
  ];
  const list = new PagedTable({ url: "/turns", key: "turns", columns, empty: "There are no such messages." });
  const form = filters(field("Show", select({ name: "show" }, [["all", "All messages"], ...KINDS], query.show)), (chosen) => list.load(chosen));
  await list.load(form.read());
  const about = "The newest messages come first. Open one to see why it was answered that way, or label it to teach the assistant.";
  return [heading("Conversations", { about }), form, list.element];
}

export async function conversationView({ id, query, signal, back }) {
  const transcript = await Transcript.open(path`/turns/${id}`, signal, Number(query.turn));
  return [heading("Conversation", { back }), panel("Transcript", transcript.element)];
}

function exchange({ conversation, number, messages: [first, ...replies], feedback }) {
  return [turnLink(conversation, number, first?.text ?? "No message"), h("small", feedback?.comment ? `Feedback: ${feedback.comment}` : replies[0]?.text)];
}

function understood({ trace, feedback }) {
  const how = [trace.rung ? titleOf(trace.rung) : "Sent to staff", trace.confidence !== null && share(trace.confidence)];
  const what = trace.missed ? badge("missed") : (trace.route.length ? trace.route : trace.commands).join(", ");
  return [what, feedback?.helpful === false && [" ", badge("not helpful")], h("small", how.filter(Boolean).join(", "))];
}
