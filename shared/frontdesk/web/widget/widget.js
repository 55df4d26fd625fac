// Puts the widget on a page, inside a shadow root so that the shop's styles and ours keep apart.

import { h, icon, sendOnEnter } from "../common/dom.js";
import { Client } from "./client.js";
import { Conversation } from "./conversation.js";
import { Log } from "./log.js";
import { explain, stringsFor } from "./strings.js";

const MESSAGE_CHARACTERS = 4000;
const ICONS = {
  chat: "M5 5h14a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1H10l-4 3.5V17H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z",
  close: "m6 6 12 12M18 6 6 18",
  restart: "M12 5v14M5 12h14",
  send: "M12 19V5m-6 6 6-6 6 6",
};

/** With `container` it fills that element. Otherwise it floats in a corner, behind a launcher. */
export function mount(options) {
  return new Widget(options);
}

class Widget {
  constructor(options) {
    const say = (this.say = stringsFor(options.language || document.documentElement.lang || navigator.language));
    this.conversation = new Conversation(new Client(options), options.socket, {
      onChange: (arrived) => this.#draw(arrived),
      onRefused: (problem, text) => {
        this.input.value ||= text ?? "";
        this.#complain(explain(problem, say));
      },
    });
    this.log = new Log({
      say,
      conversation: this.conversation,
      complain: (text) => this.#complain(text),
      redraw: () => this.#draw(false),
      focus: () => this.#focus(),
      press: ({ id, title }) => (this.#focus(), this.#send({ button: id }, title)),
    });
    this.#build(options);
    this.ready = this.conversation.resume().catch((problem) => problem.status && this.#complain(explain(problem, say)));
  }

  /** Send words as if the customer had typed them. */
  ask(text) {
    return this.#send({ text }, text);
  }

  #build({ title, container, open }) {
    const { say } = this;
    const tool = (name, onclick) => h("button.tool", { "aria-label": say[name], title: say[name], onclick }, icon(ICONS[name]));
    this.restart = tool("restart", () => (this.conversation.restart(), this.#focus()));
    this.input = h("textarea", { rows: 1, "aria-label": say.message, placeholder: say.placeholder, enterkeyhint: "send", onkeydown: sendOnEnter });
    this.sendButton = h("button.send", { "aria-label": say.send }, icon(ICONS.send));
    this.notice = h("p.notice", { role: "alert" });
    const onkeydown = (event) => event.key === "Escape" && !event.isComposing && !container && this.#toggle(false);
    this.panel = h(
      "section.panel",
      { role: container ? null : "dialog", "aria-label": title, hidden: !container && !open, onkeydown },
      h(".header", h("h2", title), this.restart, !container && tool("close", () => this.#toggle(false))),
      this.log.element,
      this.notice,
      h("form.composer", { onsubmit: (event) => this.#submit(event) }, this.input, this.sendButton),
    );
    const launcher = { "aria-label": say.open, hidden: !this.panel.hidden, onclick: () => this.#toggle(true) };
    this.launcher = h("button.launcher", launcher, icon(ICONS.chat));

    const frame = h(container ? ".frame" : ".frame.floating", { lang: say.language, hidden: true }, this.panel, this.launcher);
    const sheets = ["../common/theme.css", "panel.css", "messages.css"].map((name) =>
      h("link", { rel: "stylesheet", href: new URL(name, import.meta.url) }),
    );
    const loading = sheets.map((sheet) => new Promise((done) => (sheet.onload = done)));
    Promise.all(loading).then(() => (frame.hidden = false));
    const host = h("frontdesk-chat");
    host.attachShadow({ mode: "open" }).append(...sheets, frame);
    (container ?? document.body).append(host);
    this.#draw(false);
  }

  #submit(event) {
    event.preventDefault();
    const text = this.input.value.trim();
    if (!text || this.conversation.outgoing) return;
    if ([...text].length > MESSAGE_CHARACTERS) return this.#complain(this.say.tooLong);
    this.input.value = "";
    this.ask(text);
  }

  async #send(input, text) {
    try {
      // The second call does something only if the first could not get a token.
      await this.ready;
      await this.conversation.resume();
    } catch (problem) {
      this.input.value ||= input.text ?? "";
      return this.#complain(problem.status ? explain(problem, this.say) : this.say.failed);
    }
    this.#complain("");
    await this.conversation.send(input, text);
  }

  #draw(arrived) {
    const { outgoing, messages } = this.conversation;
    this.log.draw();
    this.sendButton.setAttribute("aria-disabled", Boolean(outgoing));
    // An open request's outcome will come to this conversation, so the customer must stay in it.
    this.restart.hidden = !messages.length || Boolean(outgoing) || this.log.hasOpenRequest;
    if (arrived && this.panel.hidden) this.#markUnread(true);
  }

  #toggle(open) {
    [this.panel.hidden, this.launcher.hidden] = [!open, open];
    this.#markUnread(false);
    open ? this.#focus() : this.launcher.focus();
  }

  #markUnread(unread) {
    this.launcher.classList.toggle("unread", unread);
    this.launcher.setAttribute("aria-label", unread ? this.say.openUnread : this.say.open);
  }

  #focus() {
    // On a phone, focusing the input would raise the keyboard over the buttons.
    (matchMedia("(pointer: coarse)").matches ? this.log.element : this.input).focus({ preventScroll: true });
  }

  #complain(text) {
    this.notice.textContent = text;
  }
}
