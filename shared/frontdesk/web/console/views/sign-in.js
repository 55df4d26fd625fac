// Signing in: at the issuer when deployed, as a demo person under `serve`, or else with a pasted token.

import { h } from "../../common/dom.js";
import { claimsOf } from "../../common/http.js";
import { titleOf } from "../../common/words.js";
import { leaveToSignIn } from "../oidc.js";
import { money } from "../parts/format.js";
import { field } from "../parts/page.js";
import { config, session } from "../session.js";

export function signInView(notice, show) {
  const enter = (token) => {
    session.start(token);
    show(claimsOf(token) ? "That token has expired. Reload the page, or get a new one." : "That is not a token.");
  };
  const problem = config.problem ?? notice;
  document.title = `Sign in · ${config.title}`;
  return h(
    "main.sign-in",
    h(".panel.stack", h("div", h("h1", config.title), h("p.quiet", "Staff console")), problem && h("p.notice.bad", { role: "alert" }, problem), ways(enter)),
  );
}

function ways(enter) {
  if (config.problem) return h("button", { onclick: () => location.reload() }, "Try again");
  if (config.provider) return h("button.primary", { onclick: () => leaveToSignIn(config.provider) }, "Sign in");
  if (config.people.length) {
    const reach = (limit) => (limit === "unlimited" ? "Approves any amount" : limit && `Approves up to ${money(limit, config.currency)}`);
    const person = ({ role, limit, token }) => h("button.person", { onclick: () => enter(token) }, h("b", titleOf(role)), " ", h("small", reach(limit)));
    return [config.people.map(person), h("p.quiet", "These demo people exist only on this machine. Open another tab to be someone else.")];
  }
  const input = h("textarea", { rows: 4, required: true, spellcheck: "false" });
  const onsubmit = (event) => (event.preventDefault(), enter(input.value.replace(/^\s*Bearer\s|\s/gi, "")));
  const help = h("p.quiet", "Make one with ", h("code", "frontdesk token --subject NAME --role ROLE"));
  return h("form.stack", { onsubmit }, field("Staff token", input), help, h("button.primary", "Sign in"));
}
