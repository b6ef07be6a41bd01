// The note that a death leaves: when it was, and how to get the bag back.
import { byId } from '/sdk/page.js';
import { act, announce, tell } from './panels.js';
import { listed, pointOf } from './world.js';

/** @import { Epitaph } from './bindings.js' */
/** @import { Client } from './world.js' */

const compass = ['east', 'south-east', 'south', 'south-west', 'west', 'north-west', 'north', 'north-east'];

/** @param {Client} client */
export function startDeath(client) {
  client.onEvent('slain', ({ victim, killer }) => {
    announce(`${victim.replace(/^the /, 'The ')} was slain by ${killer}.`);
    // The event reaches only a page that is there, which is how it tells a death that it saw from one that it missed.
    if (victim === client.me?.name) sessionStorage.sawDeath = client.me.components.epitaph?.when;
  });
  byId('epitaph-read').onclick = () => act(client, 'readEpitaph');

  client.on('update', () => {
    const { dead, epitaph } = client.me?.components ?? {};
    tell('banner', dead ? 'You have fallen' : '');
    byId('epitaph').hidden = !epitaph;
    if (!epitaph) return;
    const missed = epitaph.when && epitaph.when !== sessionStorage.sawDeath;
    tell('epitaph-text', `${missed ? 'While you were away, you' : 'You'} were slain by ${epitaph.killer}, and dropped ${listed(epitaph.dropped) || 'nothing'}.`);
    tell('epitaph-bag', fateOfBag(client, epitaph));
  });
}

/**
 * @param {Client} client
 * @param {Epitaph} epitaph
 */
function fateOfBag(client, { bag }) {
  if (!bag) return '';
  const pile = client.entities.get(bag);
  if (!pile?.components.loot) return 'Your bag is gone: someone took it, or it rotted.';
  const { x, y } = pointOf(pile.position); // the camp is at the origin
  const way = `${Math.round(Math.hypot(x, y))} m ${compass.at(Math.round((4 * Math.atan2(y, x)) / Math.PI))} of the camp`;
  const seconds = Math.max(0, Math.ceil((Number(pile.components.loot.rots) - client.tick) / (client.session?.tickRate ?? 1)));
  return `Your bag lies ${pile.components.finder ? 'at the crypt’s door' : `${way}, for anyone to take`}. It rots in ${seconds} s.`;
}
