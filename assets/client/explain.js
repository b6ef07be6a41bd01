/** @type {Record<string, string>} */
const explanations = {
  empty_name: 'Type a name first.',
  invalid_password: 'A password needs at least 8 characters, and at most 256 bytes.',
  name_taken: 'Another account already has that name.',
  invalid_token: 'Your session has ended, or you logged in somewhere else.',
  already_online: 'This player is already online somewhere else.',
  rate_limited: 'There are too many logins at the moment.',
  save_unavailable: 'This player’s save cannot be loaded at the moment. It has not been changed.',
  unreachable: 'The server cannot be reached.',
  replaced: 'This player was opened in another tab or on another device.',
  held: 'You cannot leave just now.',
  cooldown: 'Not so fast.',
  offline: 'You are not connected.',
};

/**
 * Puts a refusal, a goodbye or a failed command into a player's words. Where the server's message
 * says more than its code, as with the reason for a kick, the message is used.
 * @param {{code?: string, message?: string}} problem
 */
export function explain({ code = '', message = code }) {
  return explanations[code] ?? message.replace(/^./u, (first) => first.toUpperCase()).replace(/[^.!?]$/u, '$&.');
}
