"use strict";
// Users' texts reach the page only through textContent, so they stay text.
const byId = (id) => document.getElementById(id);
const { objects, steps } = JSON.parse(byId("plan").textContent);
const MOST_LISTED = 300;

// Each is a step and the lead that was taken there, or no lead for "I can't tell".
const replies = [];

// A stretch is null for "does not apply", or the two ends of a part of the number line.
function overlaps(a, b) {
  if (!a || !b) return a === b ? [null] : [];
  const both = [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
  return both[0] < both[1] ? [both] : [];
}

const common = (some, others) => some.flatMap((a) => others.flatMap((b) => overlaps(a, b)));

// Follows every lead that the replies leave open: the step to put next, and the objects still possible.
function position() {
  const known = new Map();
  for (const { step, lead } of replies.filter((reply) => reply.lead)) {
    known.set(step.question, common(known.get(step.question) ?? lead.stretches, lead.stretches));
  }
  const wasPut = (step) =>
    replies.some((r) => !r.lead && r.step.question === step.question && r.step.threshold === step.threshold);
  const reached = new Set([0]);
  const candidates = new Set();
  let next;
  // Every lead goes to a later step, so one pass reaches them all.
  steps.forEach((step, at) => {
    if (!reached.has(at)) return;
    const possible = known.get(step.question);
    const open = step.leads.filter((lead) => !possible || common(possible, lead.stretches).length);
    if (!next && open.length > 1 && !wasPut(step)) next = step;
    for (const lead of open) {
      reached.add(lead.next);
      lead.objects.forEach((object) => candidates.add(object));
    }
  });
  const names = [...candidates].sort((a, b) => a - b).map((object) => objects[object]);
  return { step: names.length > 1 ? next : undefined, names };
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function shortened(names) {
  const more = names.length - MOST_LISTED;
  return more > 0 ? [...names.slice(0, MOST_LISTED), `and ${more} more`] : names;
}

function spent() {
  const answered = replies.filter((reply) => reply.lead);
  const cost = answered.reduce((sum, reply) => sum + reply.step.cost, 0);
  const questions = `${answered.length} question${answered.length === 1 ? "" : "s"}`;
  return cost === answered.length ? questions : `${questions}, at a cost of ${Number(cost.toPrecision(6))}`;
}

function show() {
  const { step, names } = position();
  const reply = (lead) => () => update(() => replies.push({ step, lead }));
  const verdict = names.length > 1 ? `One of ${names.length}` : (names[0] ?? "Nothing fits these answers");
  byId("progress").textContent = step ? `Question ${replies.length + 1}` : `After ${spent()}`;
  byId("prompt").textContent = step ? step.text : verdict;
  const button = (lead) => Object.assign(element("button", lead.text), { onclick: reply(lead) });
  byId("leads").replaceChildren(...(step?.leads ?? []).map(button));
  byId("unsure").onclick = reply(undefined);
  byId("unsure").disabled = !step;
  byId("back").disabled = byId("restart").disabled = byId("replied").hidden = !replies.length;
  byId("remaining").textContent = `${names.length} candidate${names.length === 1 ? "" : "s"}`;
  byId("candidates").replaceChildren(...shortened(names).map((name) => element("li", name)));
  const line = ({ step, lead }) => element("li", `${step.text} ${lead?.text ?? "can’t tell"}`);
  byId("replies").replaceChildren(...replies.map(line));
}

// Moving the focus makes a screen reader say the question, and Tab then reaches its first answer.
function update(change) {
  change();
  show();
  byId("prompt").focus();
}

if (steps.length) {
  byId("back").onclick = () => update(() => replies.pop());
  byId("restart").onclick = () => update(() => replies.splice(0));
  addEventListener("keydown", (event) => {
    const control = { "?": byId("unsure"), Backspace: byId("back") }[event.key];
    const button = control ?? byId("leads").children[event.key - 1];
    if (!button || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    button.click();
  });
  addEventListener("beforeprint", () => (byId("whole").open = true));
  byId("whole").open = byId("guide").hidden = false;
  show();
}
