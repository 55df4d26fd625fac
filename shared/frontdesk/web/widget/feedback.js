// Thumbs under an answer, and a comment after a thumb down.

import { fill, h, icon } from "../common/dom.js";

const THUMB = "M7 11v9H4v-9zm0 0 4-7c1.5 0 2.5 1 2.5 2.5L13 10h5.5a1.5 1.5 0 0 1 1.5 1.8l-1.4 7A1.5 1.5 0 0 1 17.1 20H7";

export function feedbackFor(message, { say, conversation, complain }) {
  const after = h(".feedback-after");
  const send = (feedback, then) =>
    conversation.rate({ message_id: message.id, ...feedback }).then(then, () => complain(say.failed));
  const thank = () => fill(after, h("span", say.thanks));

  const askWhy = () => {
    const comment = h("input", { "aria-label": say.comment, placeholder: say.comment, maxlength: 2000, required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      send({ comment: comment.value }, () => (thank(), thumbs[1].focus()));
    };
    fill(after, h("form", { onsubmit }, comment, h("button.link", say.sendComment)));
    comment.focus();
  };

  const thumbs = [true, false].map((helpful) => {
    const rated = () => {
      for (const other of thumbs) other.setAttribute("aria-pressed", other === thumb);
      helpful ? thank() : askWhy();
    };
    const name = helpful ? say.helpful : say.unhelpful;
    const attributes = { "aria-label": name, title: name, "aria-pressed": "false", onclick: () => send({ helpful }, rated) };
    const thumb = h(helpful ? "button.thumb" : "button.thumb.down", attributes, icon(THUMB));
    return thumb;
  });
  return h(".feedback", thumbs, after);
}
