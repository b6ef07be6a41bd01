// The ferry. The SDK follows the player to the other world by itself, so this only asks, and says what stays behind.
import { byId } from '/sdk/page.js';
import { act, announce, tell } from './panels.js';
import { distance } from './world.js';

/** @import { Client } from './world.js' */

/** @type {Record<string, {trip: string, arrival: string}>} By the map of the shore that the player is on. */
const shores = {
  field: { trip: 'To the isle, for 1 gem. Your bag and mail go with you. Your party, home and offers stay here.', arrival: 'You land on the mainland.' },
  isle: { trip: 'To the mainland, for 1 gem. Your bag and mail go with you. Your party and offers stay here.', arrival: 'You land on the isle.' },
};

/** @param {Client} client */
export function startFerry(client) {
  byId('sail').onclick = () => act(client, 'sail');
  let shore = '';
  client.on('update', () => {
    const { me } = client;
    const here = client.resources.tiles?.main;
    if (!me || !here) return;
    if (shore && shore !== here) announce(shores[here].arrival);
    shore = here;
    const ferry = [...client.entities.values()].find((e) => e.components.ferry && distance(me, e) <= 3)?.components.ferry;
    byId('ferry').hidden = !ferry;
    byId('sail').hidden = !ferry?.runs;
    tell('trip', ferry?.runs ? shores[here].trip : 'No ferry runs just now: the world across the water is not open.');
  });
}
