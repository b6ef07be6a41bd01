import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { decodeBinary } from '../sdk/binary.js';
import { parsePosition } from '../sdk/position.js';

const samples = JSON.parse(readFileSync(process.env.SAMPLES, 'utf8')).map(({ Before, Frame, Packed, Update }) => ({
  entities: new Map(Object.entries(Before).map(([id, axes]) => [Number(id), { position: parsePosition(axes) }])),
  frame: Buffer.from(Frame, 'base64'),
  packed: Packed,
  update: Update,
}));

const asJSON = (update) => JSON.parse(JSON.stringify(update, (_, value) => (typeof value === 'bigint' ? String(value) : value)));

test('a frame decodes to what the JSON form says', () => {
  assert.ok(samples.length > 0);
  for (const { entities, frame, update } of samples) assert.deepEqual(asJSON(decodeBinary(frame, entities)), update);
});

test('a frame that is cut short is refused', () => {
  for (const { entities, frame, packed } of samples.slice(0, 60)) {
    for (let length = 0; length < frame.length; length++) {
      const decode = () => decodeBinary(frame.subarray(0, length), entities);
      if (length < packed) assert.throws(decode, /cut short/);
      if (length > packed) assert.throws(decode, /JSON|encoded data/);
    }
  }
});

test('a step for a stranger and an endless number are refused', () => {
  assert.throws(() => decodeBinary(samples[0].frame, new Map()), /not in view/);
  assert.throws(() => decodeBinary(new Uint8Array(100_000).fill(0xff), new Map()), /more than ten bytes/);
});
