/** @type {Record<string, string>} */
const explanations = {
  empty_name: 'Type a name to play under.',
  invalid_token: 'Your session has ended, or you logged in somewhere else.',
  already_online: 'This player is already online somewhere else.',
  save_unavailable: 'This player’s save cannot be loaded at the moment. It has not been changed.',
  unreachable: 'The server cannot be reached.',
  replaced: 'This player was opened in another tab or on another device.',
  cooldown: 'Not so fast.',
  outdated: 'That was not done: the game has been updated. If it happens again, reload the page.',
  offline: 'You were not connected, so that was not done.', // it may still be shown once the link is back
  not_confirmed: 'The connection dropped before that was saved, so it may be undone. Check before you try again.',
};

/**
 * Puts a refusal, a goodbye or a failed command into a player's words. Where the server's message
 * says more than its code, as with the reason for a kick, the message is used.
 * @param {{code?: string, message?: string, outcome?: string, banned?: boolean, until?: number, retryAfter?: number, voidedBy?: string}} problem
 */
export function explain({ code = '', message = code, outcome, banned, until, retryAfter, voidedBy }) {
  if (code === 'reply_lost') {
    return `The connection dropped, and that ${outcome === 'not_handled' ? 'was not done.' : 'may or may not have worked. Check before you try again.'}`;
  }
  const text = (!voidedBy && explanations[code]) || message.replace(/^./u, (first) => first.toUpperCase()).replace(/[^.!?]$/u, '$&.');
  if (code === 'held' && retryAfter) return `${text} Try again in ${Math.ceil(retryAfter / 1000)} s.`;
  if (!banned) return text;
  if (!until) return `${text} The ban has no end.`;
  const end = new Date(until).toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short' });
  return `${text.replace(/ until [\d :-]+ UTC/, '')} The ban ends on ${end}.`; // by the player's clock, in place of the server's
}
