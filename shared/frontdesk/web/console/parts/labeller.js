// Lets staff say which flow a typed message should have started.

import { fill, h } from "../../common/dom.js";
import { get, post } from "../api.js";
import { flowName } from "./format.js";
import { select } from "./page.js";

let flows = null;

export function labeller(turn) {
  const { rung, route } = turn.trace;
  if (!rung || rung === "button") return null;
  const note = h("span.quiet", { role: "status" }, turn.label && `Labelled ${flowName(turn.label.flow)}`);
  const form = h("form.labeller");
  flows ??= get("/labels/flows");
  flows.then(
    (known) => {
      const options = [["", "No flow"], ...known.flows.map((flow) => [flow, flow])];
      const choice = select({ "aria-label": "The right flow" }, options, turn.label ? turn.label.flow : route[0]);
      form.onsubmit = async (event) => {
        event.preventDefault();
        try {
          turn.label = await post("/labels", { conversation: turn.conversation, turn: turn.number, flow: choice.value || null });
          note.textContent = `Labelled ${flowName(turn.label.flow)}`;
        } catch (problem) {
          note.textContent = problem.message;
        }
      };
      fill(form, choice, h("button", "Label"), note);
    },
    (problem) => {
      flows = null;
      fill(form, h("span.quiet", problem.message));
    },
  );
  return form;
}
