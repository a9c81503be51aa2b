// Waits at the server for news on the page's topics, with one request for all of them, and then asks for a run.

import { address, get } from "./api.js";
import { make } from "./dom.js";

const GAP = 700; // ms between two runs for one topic, so that a class's votes are drawn in groups
const PAUSE = 4000; // ms from a failed request to a plain run
const PATIENCE = 30_000; // ms for a request, which the server answers within 20 s
const UNANSWERED = 10_000; // ms after which a run that never came is asked for again

const topics = new Map();
let poll = null;
const headline = make("p", { class: "news", role: "status" });

function askForRun(topic) {
  Object.assign(topic, { askedAt: performance.now(), isAsked: true });
  topic.trigger("news", true);
  wakeIn(topic, UNANSWERED);
}

function wakeIn(topic, ms) {
  clearTimeout(topic.timer);
  topic.timer = setTimeout(() => ((topic.isAsked = false), headline.remove(), listen()), ms);
}

async function listen() {
  for (const [name, { element }] of topics) if (!element.isConnected) topics.delete(name);
  // A hidden tab waits for nothing, so that it leaves the browser's few connections to the others.
  const open = document.hidden ? [] : [...topics.values()].filter(({ isAsked }) => !isAsked);
  const query = open.map(({ name, seen }) => ["seen", `${name}:${seen}`]);
  const url = open.length ? address("news", [["token", open[0].token], ...query]) : null;
  if (url === (poll?.url ?? null)) return;
  poll?.ended.abort();
  const mine = (poll = url && { url, ended: new AbortController() });
  if (!mine) return;
  const timer = setTimeout(() => mine.ended.abort(), PATIENCE);
  const news = await get(url, "application/json", mine.ended.signal)
    .then((response) => response.json())
    .catch(() => new Promise((resolve) => setTimeout(resolve, PAUSE, null)));
  clearTimeout(timer);
  if (poll !== mine) return;
  poll = null;
  // An answer has room for one headline, so the topics take turns.
  const changed = open.filter(({ name, element }) => element.isConnected && (!news || name in news));
  const [topic] = changed.toSorted((a, b) => a.askedAt - b.askedAt);
  if (news?.[topic?.name]) document.body.append(Object.assign(headline, { textContent: news[topic.name] }));
  if (topic) askForRun(topic);
  listen();
}

document.addEventListener("visibilitychange", listen);

export default function watch({ parentElement, data, setTriggerValue }) {
  const topic = topics.get(data.name) ?? { askedAt: -GAP };
  topics.set(data.name, Object.assign(topic, data, { element: parentElement, trigger: setTriggerValue }));
  wakeIn(topic, topic.askedAt + GAP - performance.now());
  return () => setTimeout(listen);
}
