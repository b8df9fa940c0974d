// @ts-nocheck -- This runs in the page, and the benchmarks are type-checked without the DOM.
const nextFrame = () => new Promise(requestAnimationFrame);

/** Called inside a frame, resolves once that frame is drawn. */
function frameDrawn() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

globalThis.probes = {
  /** Looks in every frame, where Playwright's own wait slows to twice a second. */
  async appearance(selector) {
    const deadlineMs = performance.now() + 120_000;
    while (document.querySelector(selector) === null) {
      if ((await nextFrame()) > deadlineMs) throw new Error(`${selector} did not appear.`);
    }
  },

  async frames(count) {
    const frames = { intervalsMs: [], workMs: [] };
    for (let lastMs = await nextFrame(); frames.intervalsMs.length < count;) {
      const startMs = await nextFrame();
      frames.intervalsMs.push(startMs - lastMs);
      lastMs = startMs;
      await frameDrawn();
      frames.workMs.push(performance.now() - startMs);
    }
    return frames;
  },

  /** The next press has been answered once there is text under `selector` that differs from now. */
  expectAnswer(selector) {
    const read = () => document.querySelector(selector)?.textContent;
    const before = read();
    const pressed = new Promise((resolve) => {
      for (const type of ['pointerdown', 'keydown'])
        addEventListener(type, resolve, { capture: true, once: true });
    });
    this.answerMs = pressed.then(async ({ timeStamp }) => {
      do await nextFrame();
      while (!read() || read() === before);
      await frameDrawn();
      return performance.now() - timeStamp;
    });
  },

  /** Notes how many commands the timeline has drawn, and when. It sets its label as it draws. */
  watchCommands() {
    this.drawn = [];
    new MutationObserver(async () => {
      const count = /^Timeline of ([\d,]+) command/.exec(
        document.querySelector('[data-testid=timeline]')?.ariaLabel,
      )?.[1];
      if (count === undefined) return;
      await frameDrawn();
      this.drawn.push({ commands: Number(count.replaceAll(',', '')), atMs: Date.now() });
    }).observe(document.querySelector('main'), { subtree: true, attributeFilter: ['aria-label'] });
  },
};
