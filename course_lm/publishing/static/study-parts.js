// How each part of an answer stands. The same steps as standings in check_table.py.
"use strict";
{
  const OPERATIONS = {
    "+": (x, y) => x + y,
    "-": (x, y) => x - y,
    "*": (x, y) => x * y,
    "/": (x, y) => x / y,
    "^": Math.pow,
    ceiling: Math.ceil,
  };
  const [SMALLEST, LARGEST] = [1e-15, 1e15];

  function result(steps, parts) {
    if (!Array.isArray(steps)) return typeof steps === "string" ? parts.get(steps) : steps;
    const [name, ...operands] = steps;
    return (OPERATIONS[name] ?? Math[name])(...operands.map((each) => result(each, parts)));
  }

  const namesIn = (steps) => (Array.isArray(steps) ? steps.slice(1).flatMap(namesIn) : [steps]);
  const lastDigit = (number, digits) =>
    1.000001 * 10 ** (Math.floor(Math.log10(Math.abs(number) || 1) + 1e-9) + 1 - digits);

  function beforeRounding(typed, tolerance) {
    const [digits, power] = typed.toExponential().split("e");
    const reach = Math.min(10 ** (power - (digits.split(".")[1] ?? "").length) / 2, tolerance);
    return [typed - reach, typed, typed + reach];
  }

  Study.combinations = (lists) =>
    lists.reduce((made, list) => made.flatMap((start) => list.map((x) => [...start, x])), [[]]);

  Study.standings = ({ rows: [right], labels, follows }, answer, isRight) => {
    const tolerance = (i, number) => (right.digits ? lastDigit(number, right.digits) : right.tolerance[i]);

    function mayHaveBeen(i) {
      if (isRight[i]) return [answer[i], right.value[i]];
      const size = Math.abs(answer[i] ?? 0);
      return SMALLEST < size && size < LARGEST ? beforeRounding(answer[i], tolerance(i, answer[i])) : [NaN];
    }

    function doesFollow(i, steps) {
      const used = [...labels.keys()].filter((j) => namesIn(steps).includes(labels[j]));
      const found = Study.combinations(used.map((j) => mayHaveBeen(j).map((x) => [labels[j], x])))
        .map((parts) => result(steps, new Map(parts)));
      if (!found.every((number) => Math.abs(number) < LARGEST)) return false;
      const [low, high] = [Math.min(...found), Math.max(...found)];
      const fits = (number) => low - tolerance(i, low) <= number && number <= high + tolerance(i, high);
      return fits(answer[i]) && ![0, ...used.map((j) => answer[j])].some(fits);
    }

    return labels.map((label, i) => {
      if (answer[i] === null) return "unanswered";
      if (isRight[i]) return "right";
      return follows[i] && doesFollow(i, follows[i]) ? "follows" : "wrong";
    });
  };
}
