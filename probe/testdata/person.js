// What a person can do in one document of a generated page. Each document has a
// subject: the field, or the frame that leads to it.
(() => {
  const roots = new Map();
  const slotOf = (element) => [...(roots.get(element.parentNode)?.querySelectorAll('slot') ?? [])].find((slot) => slot.assignedElements().includes(element));
  const parentOf = (element) => slotOf(element) ?? element.parentElement ?? element.parentNode.host;

  // Generated hosts hold their shadow content in a template, so that this script
  // keeps a way into closed roots.
  const expand = (root) => {
    for (const template of root.querySelectorAll('template[data-mode]')) {
      const host = template.parentNode;
      roots.set(host, host.attachShadow({ mode: template.dataset.mode }));
      template.remove();
      roots.get(host).append(document.importNode(template.content, true));
      expand(roots.get(host));
    }
  };
  expand(document);
  const all = (selector) => [document, ...roots.values()].flatMap((root) => [...root.querySelectorAll(selector)]);
  all('[data-popover]').forEach((popover) => popover.showPopover());
  for (const dialog of [...all('[data-modal=around]'), ...all('[data-modal=beside]')]) {
    // An inert dialog takes no focus as it opens, so nothing scrolls after the load.
    dialog.inert = true;
    dialog.showModal();
    dialog.inert = false;
  }
  const [subject] = all('[data-subject]');
  const isFrame = subject.localName === 'iframe';

  const clicks = [];
  subject.addEventListener('pointerdown', (event) => clicks.push(event));

  const askChild = (name, argument) => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => done(data);
    subject.contentWindow.postMessage([name, argument], '*', [port2]);
  });

  window.person = {
    // Scrolls what a wheel can scroll, to put the field at a fraction of each
    // scroller, and returns where its middle is then, or null.
    async aim([fraction, mayScroll]) {
      const inner = isFrame && (await askChild('aim', [fraction, mayScroll && subject.scrolling !== 'no']));
      const middle = () => {
        const { x, y, width, height } = subject.getBoundingClientRect();
        const scale = width / subject.offsetWidth || 0;
        return inner ? [x + inner[0] * scale, y + inner[1] * scale] : [x + width / 2, y + height / 2];
      };
      for (let above = parentOf(subject); above && above !== document.documentElement; above = parentOf(above)) {
        const style = getComputedStyle(above);
        const { x, y, width } = above.getBoundingClientRect();
        const scale = width / above.offsetWidth || 1;
        if (/auto|scroll/.test(style.overflowX)) above.scrollLeft += (middle()[0] - x) / scale - above.clientLeft - above.clientWidth / 2;
        if (/auto|scroll/.test(style.overflowY)) above.scrollTop += (middle()[1] - y) / scale - above.clientTop - above.clientHeight * fraction;
      }
      if (mayScroll && getComputedStyle(document.documentElement).overflow !== 'hidden') {
        scrollBy(middle()[0] - innerWidth / 2, middle()[1] - innerHeight * fraction);
      }
      // A person can aim only at something with a size, inside the window.
      const [x, y] = middle();
      const inSight = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight && subject.getBoundingClientRect().width > 0;
      return inSight && inner !== null ? [x, y] : null;
    },
    async typed() {
      return isFrame ? askChild('typed') : (subject.value ?? subject.textContent).includes('§');
    },
    // Whether a click has reached the field since this was last asked.
    async clicked() {
      if (isFrame) return askChild('clicked');
      return clicks.splice(0).length > 0;
    },
    // Whether any other field holds what was typed.
    async strayed() {
      return all('input:not([data-subject])').some((other) => other.value.includes('§')) || (isFrame && askChild('strayed'));
    },
    async blur() {
      if (isFrame) await askChild('blur');
      subject.blur();
    },
  };
  addEventListener('message', async ({ data: [name, argument], ports }) => ports[0].postMessage(await window.person[name](argument)));
})();
