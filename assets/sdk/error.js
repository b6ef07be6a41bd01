/** A refusal or a goodbye from the server, or a failure of the link to it. */
export class WorldError extends Error {
  name = 'WorldError';

  /**
   * @param {string} code
   * @param {string} [message]
   */
  constructor(code, message) {
    super(message || code);
    /** The code of the server's error or bye, or else unreachable, bad_update or closed. */
    this.code = code;
  }
}
