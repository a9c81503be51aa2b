// Reads what packing.py wrote, and slices its arrays for a frame.

const KINDS = { f4: Float32Array, f8: Float64Array, u1: Uint8Array, i2: Int16Array, i4: Int32Array };

function nest(flat, [count, ...rest]) {
  if (!rest.length) return flat;
  const size = flat.length / count;
  return Array.from({ length: count }, (_, row) => nest(flat.subarray(row * size, (row + 1) * size), rest));
}

function typed({ kind, shape, data }) {
  const letters = atob(data);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return nest(new KINDS[kind](bytes.buffer), shape);
}

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)).join(",");

export function unpack(json, isDark) {
  for (const [light, twin] of isDark ? Object.entries(JSON.parse(json).dark) : []) {
    json = json.replaceAll(light, twin).replaceAll(`rgba(${channels(light)},`, `rgba(${channels(twin)},`);
  }
  const scene = JSON.parse(json);
  const decoded = scene.arrays.map(typed);
  const withArrays = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$array" in value) return decoded[value.$array];
    for (const key of Object.keys(value)) value[key] = withArrays(value[key]);
    return value;
  };
  return withArrays(scene);
}

const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

export const entry = (frames, frame) => frames[Math.min(frame, frames.length - 1)];

function between(from, to, share) {
  if (isList(from)) return from.map((value, index) => between(value, to[index], share));
  return share === 0 ? from : share === 1 ? to : from + (to - from) * share;
}

function slice({ $how: how, frames }, frame, count) {
  if (how === "at") return entry(frames, frame);
  if (how === "point") return [entry(frames, frame)];
  if (how === "upto") return frames.slice(0, frame + 1);
  const position = (frame / Math.max(count - 1, 1)) * (frames.length - 1);
  const key = Math.floor(position);
  return between(frames[key], entry(frames, key + 1), position - key);
}

const isBranch = (value) => value !== null && typeof value === "object" && !ArrayBuffer.isView(value);

export function equal(a, b) {
  if (Object.is(a, b) || typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => equal(item, b[index]));
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}

export const moves = (value) => isBranch(value) && ("$how" in value || Object.values(value).some(moves));

/** A copy of `value` in which everything that moves stands at `frame`. */
export function onFrame(value, frame, count) {
  if (!isBranch(value)) return value;
  if ("$how" in value) return slice(value, frame, count);
  if (Array.isArray(value)) return value.map((item) => onFrame(item, frame, count));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, onFrame(item, frame, count)]));
}
