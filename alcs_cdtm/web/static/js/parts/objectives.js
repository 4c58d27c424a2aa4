// The choice of an objective, with what each would give for one class.

import { fill, form, h } from "../base/dom.js";
import { percent } from "../base/format.js";

const GOALS = [
  { goal: "balanced", title: "Balanced", about: "Every class counts alike, however rare." },
  { goal: "f1", title: "Best F1", about: "Misses and false alarms count alike." },
  { goal: "accuracy", title: "Most rows right", about: "Favours the common classes." },
  { goal: "recall", title: "Find enough", about: ["A recall of", "%"], value: 90, unit: 100 },
  { goal: "precision", title: "Reach a precision", about: ["A precision of", "%"], value: 80, unit: 100 },
  { goal: "cost", title: "Least cost", about: ["A miss costs", "false alarms"], value: 20, unit: 1 },
];

const spelt = ({ goal, value, unit }) => (unit ? `${goal}=${Number((value / unit).toPrecision(10))}` : goal);

/** A share may be typed as on the command line, where 0.8 is 80%. */
const asMeant = (value, unit) => (unit === 100 && value <= 1 ? Number((100 * value).toPrecision(10)) : value);

/** `kept` is what `choice()` once returned. */
export function objectiveChoice(kept, onchange) {
  const goals = GOALS.map((each) => ({ ...each, value: kept.values?.[each.goal] ?? each.value }));
  let chosen = goals.find(({ goal }) => goal === kept.goal) ?? goals[0];
  const figures = new Map(goals.map((each) => [each, h("span.gives")]));

  function option(each) {
    const choose = () => {
      [chosen, radio.checked] = [each, true];
      onchange();
    };
    const radio = h("input", { type: "radio", name: "objective", checked: each === chosen, onchange: choose });
    const retarget = ({ target }) => {
      if (!target.reportValidity()) return;
      each.value = asMeant(target.valueAsNumber, each.unit);
      target.value = each.value;
      choose();
    };
    const limits = { min: 0.01, max: each.unit === 100 && 100, step: "any", required: true };
    const about = !each.unit ? each.about
      : h("label", each.about[0], h("input", { type: "number", value: each.value, ...limits, onchange: retarget }), each.about[1]);
    return h(".objective", h("label.pick", radio, h("b", each.title)), h("span.about.muted", about), figures.get(each));
  }

  const header = h(".objective.header", { "aria-hidden": "true" }, h("span.gives", h("span", "Recall"), h("span", "Precision")));
  const options = h("fieldset", h("legend.unseen", "Objective"), header, goals.map(option));
  return {
    element: form(".objectives", () => {}, options),
    query: () => ({ objective: spelt(chosen), compare: goals.map(spelt) }),
    choice: () => ({ goal: chosen.goal, values: Object.fromEntries(goals.map(({ goal, value }) => [goal, value])) }),
    titleOf: (text) => goals.find((each) => spelt(each) === text)?.title ?? text,
    show(points) {
      for (const [each, place] of figures) {
        const point = points[spelt(each)];
        const figure = (name) => h("span", h("span.unseen", `${name} `), percent(point[name]));
        fill(place, point && [figure("recall"), figure("precision"), !point.reached && h("span.short", "out of reach")]);
      }
    },
  };
}
