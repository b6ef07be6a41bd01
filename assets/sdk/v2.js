// Decodes the subprotocol world.v2, which docs/reference/binary.md gives byte by byte.
import { Reader } from './reader.js';
import { readEvents, readValues } from './values.js';
import { atOrigin, maxCarry, maxStride, step } from './walk.js';

/** @import { Delta, Update } from './mirror.js' */
/** @import { Baselines } from './values.js' */
/** @import { Pose } from './walk.js' */

/**
 * What the decoder holds of an entity.
 * @typedef {object} Track
 * @property {number} id
 * @property {Pose} pose
 * @property {Baselines} components
 * @property {boolean} updated The frame being read has spawned or changed it.
 */

const flag = { reset: 1, ack: 2, despawns: 4, resources: 8, spawns: 16, changes: 32, events: 64, json: 128 };
const bit = { stride: 1, carry: 2, shift: 4, z: 8, components: 16, teleport: 32, nowhere: 64 };
const reasons = /** @type {const} */ (['removed', 'out_of_view', 'logout', 'disconnected']);

/** Turns each frame of one link, in order, into the same update as its JSON form. */
export class DecoderV2 {
  #started = false;
  #ack = 0;
  /** @type {Map<number, Track>} By handle, in order of spawning. */
  #tracks = new Map();
  /** @type {Baselines} */
  #resources = new Map();

  /**
   * @param {Uint8Array} frame
   * @param {import('./reader.js').Parse} [parse]
   * @returns {Update}
   */
  decode(frame, parse) {
    const reader = new Reader(frame, parse);
    const tick = reader.number();
    const flags = reader.left > 0 ? reader.byte() : 0;
    const reset = Boolean(flags & flag.reset);
    if (reset) this.#startAfresh();
    if (!this.#started) throw new Error(`the first update, of tick ${tick}, is not a reset`);
    if (flags & flag.ack) this.#ack = Number(reader.varint());
    const despawn = flags & flag.despawns ? byHandle(reader, (handle) => this.#despawn(reader, handle)) : [];
    const resources = flags & flag.resources ? readValues(reader, this.#resources) : {};
    const spawn = flags & flag.spawns ? byHandle(reader, (handle) => this.#spawn(reader, handle)) : [];
    const updated = flags & flag.changes ? byHandle(reader, (handle) => this.#change(reader, handle)) : [];
    const change = [...updated.filter((delta) => delta.position || delta.components), ...this.#stepTheRest()];
    const events = flags & flag.events ? readEvents(reader) : [];
    const fields = flags & flag.json ? reader.json() : {};
    if (reader.left > 0) throw new Error('a binary update goes on past its end');
    return { ...fields, tick, ack: this.#ack, reset, resources, spawn, change, events, despawn };
  }

  #startAfresh() {
    this.#started = true;
    this.#ack = 0;
    this.#tracks.clear();
    this.#resources.clear();
  }

  /**
   * @param {Reader} reader
   * @param {number} handle
   */
  #despawn(reader, handle) {
    const { id } = this.#find(handle);
    this.#tracks.delete(handle);
    return { id, reason: reasons[reader.byte()] ?? 'removed' };
  }

  /**
   * @param {Reader} reader
   * @param {number} handle
   */
  #spawn(reader, handle) {
    if (this.#tracks.has(handle)) throw new Error(`a spawn with the handle ${handle}, which is in use`);
    const [id, name, bits] = [reader.number(), reader.text() || undefined, reader.byte()];
    const track = { id, pose: readPose(reader, bits), components: new Map(), updated: true };
    this.#tracks.set(handle, track);
    const components = bits & bit.components ? readValues(reader, track.components) : {};
    return { id, name, position: track.pose.at, nowhere: track.pose.nowhere, components };
  }

  /**
   * @param {Reader} reader
   * @param {number} handle
   */
  #change(reader, handle) {
    const [track, bits] = [this.#find(handle), reader.byte()];
    const before = track.pose;
    const { at, nowhere } = (track.pose = readPose(reader, bits, before));
    /** @type {Delta} */
    const delta = { id: track.id, teleport: Boolean(bits & bit.teleport) || nowhere !== before.nowhere };
    if (nowhere !== before.nowhere) delta.nowhere = nowhere;
    if (delta.teleport || differ(at, before.at)) delta.position = at;
    if (bits & bit.components) {
      delta.removed = [];
      delta.components = readValues(reader, track.components, delta.removed);
    }
    return delta;
  }

  /** @param {number} handle */
  #find(handle) {
    const track = this.#tracks.get(handle);
    if (!track || track.updated) throw new Error(`a change or despawn of the handle ${handle}, which is not in view or is in the frame already`);
    track.updated = true;
    return track;
  }

  /** Moves the walkers that the frame said nothing of. */
  #stepTheRest() {
    const deltas = [];
    for (const track of this.#tracks.values()) {
      const from = track.pose.at;
      if (!track.updated) step(track.pose);
      if (differ(track.pose.at, from)) deltas.push({ id: track.id, position: track.pose.at });
      track.updated = false;
    }
    return deltas;
  }
}

/**
 * Reads a list whose entries each start with a handle.
 * @template T
 * @param {Reader} reader
 * @param {(handle: number) => T} readEntry
 */
function byHandle(reader, readEntry) {
  const entries = [];
  for (let handle = reader.number(); handle !== 0; handle = reader.number()) entries.push(readEntry(handle));
  return entries;
}

/**
 * @param {Reader} reader
 * @param {number} bits
 * @param {Pose} [before] A spawn has none, and takes no step.
 * @returns {Pose}
 */
function readPose(reader, bits, before) {
  if (bits >= bit.nowhere) {
    if ((bits & ~bit.components) !== bit.nowhere) throw new Error(`a spawn or a change with the bits ${bits}, which mean nothing`);
    return atOrigin(true);
  }
  const pose = { ...(before ?? atOrigin(false)), nowhere: false };
  const from = pose.at;
  const sent = [true, true, Boolean(bits & bit.z)];
  const fine = (/** @type {number} */ most) => sent.map((isSent) => (isSent ? within(most, reader.signedNumber()) : 0));
  if (bits & bit.stride) pose.stride = fine(maxStride);
  if (before) step(pose);
  if (bits & bit.carry) pose.carry = fine(maxCarry);
  if (bits & bit.shift) pose.at = from.map((n, axis) => (sent[axis] ? BigInt.asIntN(128, n + reader.varint(true)) : n));
  return pose;
}

/**
 * @param {number} most
 * @param {number} n
 */
function within(most, n) {
  if (Math.abs(n) > most) throw new Error(`a stride or a carry of ${n}, which is out of range`);
  return n;
}

/**
 * @param {bigint[]} a
 * @param {bigint[]} b
 */
function differ(a, b) {
  return a[0] !== b[0] || a[1] !== b[1] || a[2] !== b[2];
}
