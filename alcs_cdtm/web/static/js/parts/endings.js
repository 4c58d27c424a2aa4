// What the labelling screen says when there is no row to ask for.

import { button } from "../base/dom.js";
import { counted } from "../base/format.js";
import { change, explain, refresh } from "../base/session.js";
import { empty, link } from "../base/states.js";

const MORE = 25;

export const leaveAudit = () => change("audit", { size: null }).catch(explain);

export function ending(state) {
  const finish = link(state.is_review ? "Export the records" : "Get the predictions", "#finish", ".primary");
  const labelMore = () => change("budget", { budget: state.done + MORE }).catch(explain);
  switch (state.end) {
    case "audit":
      return empty("The audit is complete", `You answered ${counted(state.done, "row")}. They now say ${state.sought === null ? "how good the model is" : "how many are still to be found"}.`,
        link("See the intervals", "#progress", ".primary"), button("Back to labelling", leaveAudit));
    case "rule":
      return empty("You can stop here", "The stopping rule is met: with 95% confidence, you have reached the recall that you asked for.",
        finish, button(`Read ${MORE} more`, labelMore));
    case "budget":
      return empty("The budget is spent", `You gave ${counted(state.done, "answer")}, and all are saved.`,
        finish, button(`Label ${MORE} more`, labelMore));
    case "pool":
      return empty("Every row has an answer", "Check the labels under Review, or download the results.",
        link("Go to the downloads", "#finish", ".primary"), link("Review", "#review"));
    default:
      return empty("No row is free just now",
        "The rest wait in a batch or with another person, or the method has no more to ask. This page goes on when one is free.",
        finish, state.audit.size ? button("Back to labelling", leaveAudit) : button("Look again", () => refresh({ moveOn: true }).catch(explain)));
  }
}
