// Polls the server once a second, and hands what it says to the chart, the map and the table.
import { openAccount } from './account.js';
import { Silence, Unauthorized, getOverview, redeemLink, setToken } from './api.js';
import { drawChart, meanOf, slowestOf } from './chart.js';
import { noteRecovery } from './confirm.js';
import { describe, formatCount, formatMicros, formatSpan } from './format.js';
import './goods.js';
import { showMaintenance } from './maintenance.js';
import { drawMap, playerAt } from './map.js';
import { byId, recall, remember, write } from './page.js';
import { showRestart } from './restart.js';
import { Search } from './search.js';
import { chooseSpace, noteSpaces } from './spaces.js';
import { showPlayers, statusOf, turnTo } from './table.js';

/** @import { Overview } from './types.js' */

const live = byId('live');
const signIn = byId('sign-in', HTMLFormElement);
const token = byId('token', HTMLInputElement);
const search = byId('search', HTMLInputElement);
const lookUpButton = byId('look-up', HTMLButtonElement);
const accounts = new Search('matches', openAccount);

/** @type {Overview | undefined} */
let overview;
let signInProblem = ''; // what to say if the server asks for the token
let troubled = false;

async function poll() {
  try {
    overview = await getOverview();
    noteSpaces(overview);
    if (live.hidden) reopen();
    if (troubled && !overview.problem) noteRecovery();
    showHealth(overview.problem);
  } catch (error) {
    if (error instanceof Unauthorized) return askForToken();
    showHealth(`No answer from the server${error instanceof Silence ? '' : ` (${describe(error)})`}, so this is out of date. Retrying…`, true);
  }
  setTimeout(() => requestAnimationFrame(poll), 1000); // a hidden tab gets no frames, and so asks for nothing
  show();
}

/** Shows the page, with what was open before a reload. */
function reopen() {
  live.hidden = false;
  for (const section of live.querySelectorAll('details')) if (section.id) section.open = recall(section.id) !== null;
  const id = Number(recall('account'));
  if (id) openAccount({ id, name: `player ${id}` });
}

function askForToken() {
  showHealth('Not signed in');
  write('sign-in-error', signInProblem);
  [live.hidden, signIn.hidden] = [true, false];
  token.focus();
}

/** @param {string} problem */
function showHealth(problem, outdated = false) {
  troubled = problem !== '';
  write('health', problem || 'Ready');
  byId('health').className = problem ? 'bad' : 'good';
  live.classList.toggle('outdated', outdated);
}

/** @param {string} text */
const fold = (text) => text.normalize('NFKC').toLowerCase();

function show() {
  if (!overview) return;
  const wanted = fold(search.value.trim());
  const found = overview.players.filter((player) =>
    [player.name, player.address, player.status, statusOf(player)].some((text) => fold(text).includes(wanted)));
  lookUpButton.hidden = !wanted;
  showFigures(overview);
  showRestart(overview);
  showMaintenance(overview);
  showPlayers(found);
  drawChart(overview.chart);
  const space = chooseSpace(overview.players, found);
  drawMap(overview.players.filter((player) => player.space === space), new Set(found));
}

/** @param {Overview} overview */
function showFigures({ world, tick, checkpointAge, chart, failures, players, seats }) {
  /** @param {string} status */
  const count = (status) => players.filter((player) => statusOf(player) === status).length;
  const mean = meanOf(chart.seconds.slice(-10), (second) => second.mean);
  document.title = `${world} · Tickworld dashboard`;
  write('world', world);
  write('playing', formatCount(players.filter((player) => player.state === 'playing').length));
  write('others', `${formatCount(count('stale'))} stale · ${formatCount(count('suspended'))} suspended`);
  write('seats', seats?.max ? `${formatCount(seats.taken)} of ${formatCount(seats.max)} seats taken · ${formatCount(seats.waiting)} in the queue` : '');
  write('tick-time', mean ? formatMicros(Math.round(mean)) : '–');
  byId('tick-time').classList.toggle('bad', mean > chart.budget);
  write('tick-share', `${((100 * mean) / chart.budget).toFixed(1)}% of its ${formatMicros(chart.budget)} budget`);
  write('slowest', formatMicros(slowestOf(chart)));
  byId('slowest').classList.toggle('bad', slowestOf(chart) > chart.budget);
  write('checkpoint', `${checkpointAge < 10_000 ? `${(checkpointAge / 1000).toFixed(1)} s` : formatSpan(checkpointAge)} ago`);
  write('tick', `now at tick ${formatCount(tick)}`);
  byId('failures').hidden = failures.length === 0;
  write('failing', failures.map(({ rule, times }) => `${rule}: ${times === 1 ? 'once' : `${formatCount(times)} times`}`).join(' · '));
}

signIn.addEventListener('submit', (event) => {
  event.preventDefault();
  setToken(token.value.trim());
  signInProblem = 'That token is not the right one.';
  signIn.reset();
  signIn.hidden = true;
  poll();
});
search.addEventListener('input', () => {
  accounts.clear();
  turnTo(0);
  show();
});
byId('find-player', HTMLFormElement).addEventListener('submit', (event) => {
  event.preventDefault();
  if (search.value.trim()) accounts.find(search.value.trim());
});
byId('map', HTMLCanvasElement).addEventListener('click', (event) => {
  search.value = playerAt(event);
  show();
});
byId('space', HTMLSelectElement).addEventListener('change', show);
byId('zoom', HTMLInputElement).addEventListener('change', show);
for (const section of live.querySelectorAll('details')) section.addEventListener('toggle', () => remember(section.id, section.open ? 'open' : null));
write('zone', `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`);
addEventListener('resize', show);
addEventListener('hashchange', () => location.reload()); // a new link, opened in this tab

const code = location.hash.slice(1);
if (code) {
  history.replaceState(null, '', location.pathname + location.search);
  await redeemLink(code).catch(() => (signInProblem = 'That link has been used, or has expired.'));
}
poll();
