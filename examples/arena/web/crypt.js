// The party's progress in the crypt, which is a component of the space itself, and what a player missed of it.
import { byId, counted } from '/sdk/page.js';
import { remind } from './panels.js';
import { listed } from './world.js';

/** @import { Client, Items } from './world.js' */

/** @type {Record<string, (guards: number) => string>} */
const goals = {
  guarded: (guards) => `The lich sleeps behind ${counted(guards, 'guard')}`,
  risen: () => 'The lich has risen',
  enraged: () => 'The lich calls up the dead',
  cleared: () => 'The crypt is cleared',
};

/** @param {Client} client */
export function startCrypt(client) {
  // A crypt is not saved, so a restart puts its players at the door.
  client.on('state', ({ state }) => {
    if (state === 'online' && !byId('crypt').hidden && !client.space?.components.crypt) {
      remind('shown-out', 'The crypt closed while you were away. Its door leads to a new one.');
    }
  });
  client.onEvent('shownOut', () => remind('shown-out', 'You were away so long that you lost your place in the party and its crypt. Ask for a new invitation.'));

  /** @type {Items} Each monster's share comes by itself, and the note adds them up. */
  let won = {};
  client.onEvent('shared', ({ glory, spoils }) => {
    if (!document.getElementById('shares')) won = {};
    for (const [kind, count] of Object.entries({ glory, ...spoils })) won[kind] = (won[kind] ?? 0) + count;
    const parts = [listed(won), won.glory && `${won.glory} glory`];
    remind('shares', `You now have your share of a fight that you left: ${parts.filter(Boolean).join(', ')}.`);
  });

  client.on('update', () => {
    const crypt = client.space?.components.crypt;
    byId('crypt').hidden = !crypt;
    if (!crypt) return;
    byId('goal').textContent = goals[crypt.stage](crypt.guards);
    Object.assign(byId('boss'), { hidden: !crypt.boss.points, max: crypt.boss.most || 1, value: crypt.boss.points });
  });
}
