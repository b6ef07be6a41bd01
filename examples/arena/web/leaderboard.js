// The leaderboards of this week and of all time. They come from a query, so the page asks while the panel is open.
import { element } from '/sdk/page.js';
import { addPanel, showList } from './panels.js';

/** @import { Client } from './world.js' */

/** @param {Client} client */
export function startLeaderboard(client) {
  const [weekly, allTime, terms] = [element('ol', { id: 'weekly', className: 'rows' }), element('ol', { id: 'all-time', className: 'rows' }), element('small')];
  const panel = addPanel('board', 'Glory', refresh);
  panel.append(element('h2', {}, 'Most glory this week'), terms, weekly, element('h2', {}, 'Of all time'), allTime);
  setInterval(() => panel.hidden || refresh(), 3000);

  function refresh() {
    const { contest } = client.resources;
    if (!contest) return;
    const ends = new Date(contest.ends).toLocaleString(undefined, { weekday: 'long', hour: 'numeric', minute: '2-digit' });
    terms.textContent = `The week ends on ${ends}. The best then get ${new Intl.ListFormat('en').format(contest.prizes.map(String))} gems by mail.`;
    client.command('weekStandings', { week: contest.week }).then((reply) => fill(weekly, reply));
    client.command('standings').then((reply) => fill(allTime, reply));
  }

  /**
   * @param {HTMLElement} ranks
   * @param {import('/sdk/tickworld.js').Reply<import('./bindings.js').Standings>} reply
   */
  function fill(ranks, { ok, result }) {
    ranks.dataset.empty = ok ? 'Nobody yet' : 'The board cannot be read just now.';
    if (!result) return showList(ranks, [], () => ranks);
    const { best, mine } = result;
    const listed = !mine || best.some(({ player }) => player === mine.player);
    const rows = (listed ? best : [...best, mine]).map((rank) => ({ ...rank, own: rank.player === mine?.player }));
    showList(ranks, rows, ({ place, name, score, own }) =>
      element('li', { className: own ? 'own' : '' }, element('span', {}, `${place}. ${name}`), element('b', {}, String(score))),
    );
  }
}
