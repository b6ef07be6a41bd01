// "world dev" adds this to each page. It reloads the page after a change, and shows why one is not running.
// It is no module, since it must run before the page's own scripts to hear of their errors.
(() => {
  const source = new URL('/.dev/reload.js', location.href);
  const retryDelay = 100;
  const triesOfARestart = 30;
  const problems = { game: '', page: '' };

  // Styles are set by script, which no content security policy forbids.
  const notice = document.createElement('pre');
  notice.role = 'alert';
  notice.title = 'Double-click to dismiss';
  notice.ondblclick = () => show({ game: '', page: '' });
  notice.style.cssText = `all: initial; position: fixed; inset: 0 0 auto; z-index: 2147483647; max-height: 50vh; overflow: auto;
    padding: 12px 16px; font: 14px/1.5 monospace; white-space: pre-wrap; overflow-wrap: anywhere; color: #fff; background: #7f1d1d`;

  /** @param {Partial<problems>} news */
  function show(news) {
    notice.textContent = Object.values(Object.assign(problems, news)).filter(Boolean).join('\n\n');
    if (notice.textContent) document.documentElement.append(notice);
    else notice.remove();
  }

  /** @param {string} error Only the first is shown, since the later ones often follow from it. */
  function showPageError(error) {
    if (!problems.page) show({ page: `The page's script failed. Save a fix, and the page reloads.\n${error.replaceAll(`${location.origin}/`, '')}` });
  }

  async function listen() {
    const { loadedBuild, newBuild, reloadOnce } = await import('/sdk/reload.js');
    loadedBuild();
    let [problem, reloading] = ['', false];
    const socket = new WebSocket(new URL('status', source).href.replace('http', 'ws'));
    socket.onmessage = async ({ data }) => {
      /** @type {{stamp: string, problem: string}} */
      const status = JSON.parse(data);
      problem = status.problem;
      const build = status.stamp !== (await loadedBuild()) && (await newBuild());
      if (build) reloading ||= reloadOnce(build);
      if (!reloading) show({ game: problem }); // or else the new page shows it
    };
    socket.onclose = () => setTimeout(awaitServer, retryDelay, 1);
  }

  /**
   * Browsers put off a WebSocket after others have failed, so this asks by plain HTTP.
   * @param {number} tries
   */
  function awaitServer(tries) {
    if (tries === triesOfARestart) show({ game: 'The game is not running. The terminal of world dev says why.' });
    fetch(source, { method: 'HEAD', cache: 'no-store' }).then(listen, () => {
      setTimeout(awaitServer, tries < triesOfARestart ? retryDelay : 5 * retryDelay, tries + 1);
    });
  }

  addEventListener('error', ({ target, message, filename, lineno, colno }) => {
    if (target instanceof HTMLScriptElement) showPageError(`${target.src || 'A script'}, or a file that it imports, could not be loaded. The browser's console says which.`);
    else if (filename && lineno) showPageError(`${filename}:${lineno}:${colno}: ${message}`);
  }, { capture: true }); // the failure of a load does not bubble
  addEventListener('unhandledrejection', ({ reason }) => showPageError(`${reason}\n${reason?.stack?.replace(`${reason}\n`, '') ?? ''}`));
  addEventListener('DOMContentLoaded', listen); // an import any sooner would come before the page's import map
})();
