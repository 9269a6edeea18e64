// Fetches the parts of a review, for as long as the page shows it.
import { place, recordUrl } from "./place.js";
import { insist, Task } from "./server.js";

const VERDICTS_AT_ONCE = 4;
const judging = new Task();
const weighing = new Task();
let judged, weighed;

const reviewKey = () => ["record", "game", "conventions"].map((name) => place().get(name)).join(" ");

// The verdicts come a few moves at a time. Then the solver goes on with what it has left open.
async function judge(turns, change, signal) {
  const fill = async (part, asked) => {
    const found = await insist(recordUrl(`/${part}`, asked), undefined, signal);
    change({ [part]: found });
    return found;
  };
  let best = await fill("best");
  for (let moves = 0; moves <= turns; moves += VERDICTS_AT_ONCE) {
    await fill("verdicts", { moves: moves + VERDICTS_AT_ONCE });
  }
  while (best.solving) {
    best = await fill("best", { go_on: 1 });
    await fill("verdicts");
  }
}

// `change` takes the parts as they come. A part that cannot be had comes as its failure.
export function followReview(scene, change) {
  if (judged !== reviewKey()) {
    judged = reviewKey();
    change({ best: null, verdicts: null, unjudged: null });
    judging.start((signal) => judge(scene.turns, change, signal), (unjudged) => change({ unjudged }));
  }
  if (weighed === `${judged} ${scene.turn}`) return;
  weighed = `${judged} ${scene.turn}`;
  weighing.stop();
  change({ thoughts: null, unweighed: null });
  if (scene.turn === 0) return;
  const url = recordUrl("/thoughts", { turn: scene.turn - 1 });
  weighing.start(async (signal) => change({ thoughts: await insist(url, undefined, signal) }), (unweighed) => change({ unweighed }));
}

export function leaveReview() {
  judging.stop();
  weighing.stop();
  judged = weighed = null;
}
