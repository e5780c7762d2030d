// Looking up a secret's path.

const SUGGESTIONS = 8;

function roundOf(typed) {
  const wanted = folded(typed);
  const exact = rounds.find(({ secret }) => secret === typed);
  return exact ?? rounds.find(({ secret }) => folded(secret) === wanted);
}

function lookUp() {
  const typed = byId("word").value;
  const round = roundOf(typed);
  const missing = `” is not among the ${counted(rounds.length, "secret")}.`;
  const advice = typed.trim() ? ["“", word(typed.trim()), missing] : ["Type a secret first."];
  if (round) visit(round.end, { round });
  byId("found").replaceChildren(...(round ? verdict([round]) : advice));
  // As much of the path as fits, but the box and its answer before all.
  if (round) byId("path").scrollIntoView({ block: "nearest" });
  byId("search").scrollIntoView({ block: "nearest" });
}

function suggest() {
  const typed = folded(byId("word").value);
  const fitting = typed ? rounds.filter(({ secret }) => secret.startsWith(typed)) : [];
  const options = fitting.slice(0, SUGGESTIONS).map(({ secret }) => new Option(secret));
  byId("suggestions").replaceChildren(...options);
}
