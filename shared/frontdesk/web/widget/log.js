// Draws the conversation. Each message's element is made once, so a screen reader announces only what is new.

import { fill, h } from "../common/dom.js";
import { ApprovalCard, confirmationCard } from "./cards.js";
import { feedbackFor } from "./feedback.js";
import { explain } from "./strings.js";

const NEAR_THE_END_PX = 80;

export class Log {
  #rows = new Map();
  #outgoing = null;
  #following = true;

  /** `context` has `say`, `conversation`, `complain(text)`, `press(button)`, `focus()` and `redraw()`. */
  constructor(context) {
    const { say } = (this.context = context);
    this.list = h(".messages");
    this.tail = h(".messages");
    const content = h(".messages", h(".message.bot", h("p.bubble.text", say.greeting)), this.list, this.tail);
    const onscroll = ({ target }) => {
      this.#following = target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_THE_END_PX;
    };
    this.element = h(".log", { role: "log", "aria-label": say.conversation, tabindex: 0, onscroll }, content);
    // Cards grow after they are drawn, and a phone's keyboard shrinks the log.
    const follow = new ResizeObserver(() => this.#following && (this.element.scrollTop = this.element.scrollHeight));
    [content, this.element].forEach((element) => follow.observe(element));
  }

  get hasOpenRequest() {
    return [...this.#rows.values()].some((row) => row.approval?.isOpen);
  }

  draw() {
    const { messages, outgoing } = this.context.conversation;
    const ids = new Set(messages.map(({ id }) => id));
    for (const [id, row] of this.#rows) if (!ids.has(id)) row.element.remove(), this.#rows.delete(id);

    const before = this.#rows.size;
    // A late outcome leaves the open question's buttons alone. Only the customer's next message retires them.
    const answeredUpTo = messages.findLastIndex(({ sender }) => sender === "customer");
    const asking = messages.findLast(({ buttons }, index) => index > answeredUpTo && buttons?.length);
    messages.forEach((message, index) => {
      if (!this.#rows.has(message.id)) {
        this.#rows.set(message.id, this.#row(message));
        this.list.insertBefore(this.#rows.get(message.id).element, this.list.children[index] ?? null);
      }
      const { text, choices, feedback } = this.#rows.get(message.id);
      // The stored copy of the customer's message has card numbers taken out.
      if (text && text.textContent !== message.text) text.textContent = message.text;
      if (choices) choices.hidden = message !== asking || Boolean(outgoing);
      if (feedback) feedback.hidden = index < messages.length - 1 && !message.citations?.length;
    });
    if (this.#rows.size > before) this.#rows.forEach((row) => row.approval?.refresh());
    if (outgoing !== this.#outgoing) this.#drawOutgoing((this.#outgoing = outgoing));
  }

  #row(message) {
    const { say, press } = this.context;
    const { sender, card, buttons = [], citations = [] } = message;
    const approval = card?.type === "approval" ? new ApprovalCard(message, this.context) : null;
    const text = card ? null : h("p.bubble.text", { dir: "auto" }, message.text);
    const choice = (button, index) =>
      h(card && !index ? "button.choice.primary" : "button.choice", { onclick: () => press(button) }, button.title);
    const choices = buttons.length ? h(".choices", buttons.map(choice)) : null;
    const feedback = sender === "bot" && !card && !choices ? feedbackFor(message, this.context) : null;
    const sources = citations.map(({ title, source }) => h("cite", { title: source }, title));
    const element = h(
      `.message.${sender}`,
      h(sender === "staff" ? "span.sender" : "span.unseen", say[sender]),
      text ?? approval?.element ?? confirmationCard(message, say),
      sources.length > 0 && h("p.sources", say.sources, sources),
      choices,
      feedback,
    );
    return { element, text, choices, feedback, approval };
  }

  #drawOutgoing(outgoing) {
    const { say, conversation, focus } = this.context;
    if (!outgoing) return fill(this.tail);
    this.#following = true;
    const action = (name, act) => h("button.link", { onclick: () => (focus(), act()) }, name);
    const trouble =
      outgoing.problem &&
      h(
        "p.trouble",
        h("span", explain(outgoing.problem, say)),
        action(say.retry, () => conversation.retry()),
        action(say.discard, () => conversation.discard()),
      );
    fill(
      this.tail,
      h(".message.customer.outgoing", h("p.bubble.text", outgoing.text), trouble ?? (outgoing.tries > 1 && h("p.sender", say.retrying))),
      !trouble && h(".message.bot", h(".bubble.working", { role: "img", "aria-label": say.working }, h("i"), h("i"), h("i"))),
    );
  }
}
