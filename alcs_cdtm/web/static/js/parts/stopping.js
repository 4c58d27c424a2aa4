// The sign that it is time to stop, in words.

import { counted, finePercent, number } from "../base/format.js";

export const stoppingVerdict = (signs, state) => (signs.finds ? ofSearch : ofModel)(signs, state);

function ofSearch({ finds, labels }, { sought }) {
  if (!finds.length) return [`No “${sought}” yet`, "If you know of one, search the pool for it under Review."];
  const since = labels - finds.at(-1);
  const passed = since ? `The latest came ${counted(since, "label")} ago.` : "The latest label was one.";
  return [`Found ${number(finds.length)} of “${sought}”`, `${passed} Once they stop coming, an audit tells how many are left.`];
}

function ofModel({ checks, is_settled: isSettled, low, next }, { classes, expected }) {
  const last = checks.at(-1);
  if (!last) return ["Too early to tell", `The first check comes at ${counted(next, "label")}, and needs two classes.`];
  const changed = `At ${counted(last.n_labels, "label")}, the last ${last.n_latest} had changed ${finePercent(last.share)} of the predictions.`;
  if (last.share > low) return ["More labels still help", changed];
  if (!isSettled) return ["The model may be settling", `${changed} See if that lasts for three checks.`];
  const missing = expected - classes.length;
  if (missing > 0) return ["Steady, but not all classes are found", `${changed} You expected ${counted(missing, "more class")}.`];
  return ["You could stop here", `${changed} It has stayed that low for three checks.`];
}
