// A scene to look at, on which nothing changes a setting.

import { painter, read, stageIn } from "./mount.js";

export default async function picture({ parentElement, data }) {
  const [about, json] = read(data);
  await painter(parentElement, about)(json);
  return () => !parentElement.isConnected && stageIn(parentElement).remove();
}
