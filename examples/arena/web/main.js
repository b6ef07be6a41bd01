import { byId, Page } from '/sdk/page.js';
import { Client, slide } from '/sdk/tickworld.js';
import { bindings } from './bindings.js';
import { startChat } from './chat.js';
import { startControls } from './controls.js';
import { startCrypt } from './crypt.js';
import { startDeath } from './death.js';
import { startFerry } from './ferry.js';
import { startHud } from './hud.js';
import { startLeaderboard } from './leaderboard.js';
import { startMail } from './mail.js';
import { startMarket } from './market.js';
import { addPanel, closePanel } from './panels.js';
import { startParty } from './party.js';
import { startScene } from './scene.js';

// The session's storage lasts through a reload but belongs to one tab, so two tabs can be two players.
const client = new Client({
  bindings,
  storage: 'session',
  // A game whose only step rule is its walls can say `predict: true`. This one also stops the dead.
  predict: (client, from, step) => (client.me?.components.dead ? { x: 0, y: 0, z: 0 } : slide(client, from, step)),
});
const intro = `Slay monsters for glory and gems, and step out of the red circles. Gather a party for the crypt, east of the camp.
If you die you drop your bag, so leave your riches at home, to the west. Walk with WASD or the arrows, or by dragging.`;
const page = new Page(client, { intro, chooseWorld: false, hud: byId('hud'), surface: byId('scene') });
byId('session').append(page.status, page.menu);
page.onKey('Escape', closePanel);

startScene(client, byId('scene'));
startControls(client, page);
startHud(client);
startDeath(client);
startCrypt(client);
startFerry(client);
startChat(client, page);
startParty(client);
startMail(client);
startMarket(client);
startLeaderboard(client);
addPanel('help', 'Help').append(/** @type {HTMLTemplateElement} */ (byId('manual')).content);
