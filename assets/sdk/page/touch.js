// Walking by dragging a finger or the mouse, and tapping with another finger meanwhile.
import { element } from './dom.js';

const tapSlack = 10; // pixels that a finger may slip and still be tapping
const stickReach = 48; // pixels of drag for full speed

/**
 * @param {HTMLElement} surface
 * @param {(x: number, y: number) => void} steer
 * @param {() => void} letGo
 */
export function steerByDragging(surface, steer, letGo) {
  const knob = element('div');
  const stick = element('div', { className: 'tickworld-stick' }, knob);
  /** @type {PointerEvent | undefined} */
  let press;
  let dragged = false;

  surface.style.touchAction = 'none';
  surface.addEventListener('pointerdown', (event) => {
    if (press || event.button !== 0) return;
    [press, dragged] = [event, false];
    surface.setPointerCapture(event.pointerId);
  });

  surface.addEventListener('pointermove', (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    dragged ||= Math.hypot(dx, dy) > tapSlack;
    if (!dragged) return;
    const reach = Math.max(stickReach, Math.hypot(dx, dy));
    steer(dx / reach, dy / reach);
    if (!stick.isConnected) surface.after(stick);
    Object.assign(stick.style, { left: `${press.x}px`, top: `${press.y}px` });
    knob.style.transform = `translate(${(dx / reach) * stickReach}px, ${(dy / reach) * stickReach}px)`;
  });

  function release() {
    if (press && dragged) letGo();
    press = undefined;
    stick.remove();
  }
  for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
    surface.addEventListener(type, ({ pointerId }) => pointerId === press?.pointerId && release());
  }
  addEventListener('blur', release);
  // A finger that rests is still steering. A menu opened by the mouse takes the release of its button.
  addEventListener('contextmenu', (event) => (press?.pointerType === 'touch' ? event.preventDefault() : release()));
  surface.addEventListener('click', (event) => dragged && event.stopImmediatePropagation(), { capture: true });
}

/** A browser makes no click of a tap while another finger is down, so this does. */
export function allowSecondThumb() {
  /** @type {Map<number, Touch>} The fingers that were on a control while another was down, and where they were then. */
  const resting = new Map();

  addEventListener('touchstart', ({ touches }) => {
    if (touches.length === 1) resting.clear();
    else for (const touch of touches) if (touch.target instanceof Element && touch.target.closest('button, input')) resting.set(touch.identifier, touch);
  });

  addEventListener('touchend', (event) => {
    for (const { identifier, target, clientX, clientY } of event.changedTouches) {
      const start = resting.get(identifier);
      resting.delete(identifier);
      if (!start || Math.hypot(clientX - start.clientX, clientY - start.clientY) > 2 * tapSlack) continue;
      if (event.cancelable) event.preventDefault(); // so that no browser adds a click of its own
      if (target instanceof HTMLInputElement) target.focus();
      target.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, detail: 1, clientX, clientY }));
    }
  });
}
