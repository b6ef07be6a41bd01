// Decodes the binary form of an update, which docs/protocol.md gives byte by byte.

/** @import { Position } from './types.js' */
/** @import { Update } from './mirror.js' */

const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * @param {Uint8Array} frame
 * @param {ReadonlyMap<number, {position: Position}>} entities The view before this update, since steps are relative.
 * @returns {Update}
 */
export function decodeBinary(frame, entities) {
  const reader = new Reader(frame);
  const tick = Number(reader.uvarint());
  const ack = Number(reader.varint());
  const steps = [];
  for (let head = reader.uvarint(); head !== 0n; head = reader.uvarint()) {
    const id = Number(head >> 1n);
    const [dx, dy, dz] = head & 1n ? [reader.varint(), reader.varint(), reader.varint()] : reader.packedStep();
    const from = entities.get(id)?.position;
    if (!from) throw new Error(`a step for ${id}, which is not in view`);
    steps.push({ id, position: [from.x + dx, from.y + dy, from.z + dz] });
  }
  const rest = reader.rest();
  const fields = rest.length > 0 ? JSON.parse(utf8.decode(rest)) : {};
  return { ...fields, tick, ack, change: [...steps, ...(fields.change ?? [])] };
}

class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  uvarint() {
    let value = 0n;
    for (let shift = 0n; shift < 64n; shift += 7n) {
      const byte = this.#byte();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new Error('a binary update holds a number of more than ten bytes');
  }

  varint() {
    const zigzag = this.uvarint();
    return zigzag & 1n ? ~(zigzag >> 1n) : zigzag >> 1n;
  }

  packedStep() {
    const packed = BigInt(this.#byte() | (this.#byte() << 8) | (this.#byte() << 16));
    return [BigInt.asIntN(12, packed), BigInt.asIntN(12, packed >> 12n), 0n];
  }

  rest() {
    return this.#bytes.subarray(this.#at);
  }

  #byte() {
    if (this.#at === this.#bytes.length) throw new Error('a binary update is cut short');
    return this.#bytes[this.#at++];
  }
}
