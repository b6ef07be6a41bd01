// Walks Alice east for a second and greets whoever is near. In the repository, after npm ci:
//   node --experimental-websocket examples/script/greeter.js [ws://127.0.0.1:7780/ws]
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'tickworld';

const client = new Client({ url: process.argv[2] ?? 'ws://127.0.0.1:7780/ws' });
client.onEvent('said', ({ from, text }) => console.log(`${client.entities.get(from)?.name}: ${text}`));

// If Alice is being played, this steers her; if not, it logs in as her.
await client.auto({ name: 'Alice', password: 'correct horse' });
client.move(1, 0);
await sleep(1000);
client.move(0, 0);

const reply = await client.command('say', { text: `Hello! I see ${client.entities.size - 1} of you.` });
if (!reply.ok) console.error(reply.code, reply.message);
await client.logout();
