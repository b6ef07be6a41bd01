// Numbers, times and errors as text.

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString('en');

/** @param {number} micros */
export const formatMicros = (micros) => `${Number((micros / 1000).toPrecision(3))} ms`;

/** @param {number} millimetres */
export function formatMetres(millimetres) {
  const metres = millimetres / 1000;
  return Math.abs(metres) < 1e7 ? String(Number(metres.toFixed(1))) : metres.toExponential(2);
}

/** @param {number} millis */
export function formatSpan(millis) {
  const seconds = Math.floor(millis / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** The digits of a number that may be too large for JavaScript. @param {unknown} number */
export const digitsOf = (number) => JSON.stringify(number);

/** In the browser's time zone. @param {number} unixMillis */
export const formatMoment = (unixMillis) => new Date(unixMillis).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {unknown} error */
export const describe = (error) => (error instanceof Error ? error.message : String(error));
