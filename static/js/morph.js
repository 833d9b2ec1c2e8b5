// Changes a tree in place to match another. Elements that stay are never detached, so they keep
// their focus, selection and scroll. Only attributes are written, never a control's current value,
// and browsers ignore the attribute once a person has changed the control: typing survives.

/**
 * @param {Element} current
 * @param {Element} wanted is taken apart
 */
export function morph(current, wanted) {
  copyAttributes(current, wanted);
  const pairs = pair([...current.childNodes], [...wanted.childNodes]);
  const kept = new Set(pairs.map(([old]) => old));
  for (const child of [...current.childNodes]) {
    if (!kept.has(child)) child.remove();
  }
  let cursor = current.firstChild;
  for (const [old, next] of pairs) {
    if (old && (old === cursor || old.contains(document.activeElement))) {
      cursor = old.nextSibling;
    } else {
      current.insertBefore(old ?? next, cursor);
    }
    if (old instanceof Element && next instanceof Element) morph(old, next);
    else if (old && old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
  }
}

/**
 * Gives each wanted node the first unclaimed current node with the same key, if there is one.
 * @param {ChildNode[]} current
 * @param {ChildNode[]} wanted
 * @returns {[ChildNode | undefined, ChildNode][]}
 */
function pair(current, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const unclaimed = new Map();
  for (const node of current) {
    const alike = unclaimed.get(key(node));
    if (alike) alike.push(node);
    else unclaimed.set(key(node), [node]);
  }
  return wanted.map((node) => [unclaimed.get(key(node))?.shift(), node]);
}

/**
 * @param {Node} node
 * @returns {string}
 */
function key(node) {
  if (node instanceof HTMLOptionElement) return `option=${node.value}`;
  if (!(node instanceof Element)) return node.nodeName;
  // Where it leads tells a link or a form from the next, so the one in focus never turns into another.
  const id = node.getAttribute("id") ?? node.getAttribute("href") ?? node.getAttribute("action");
  return id ? `${node.nodeName}#${id}` : `${node.nodeName}.${node.classList[0] ?? ""}`;
}

/**
 * @param {Element} current
 * @param {Element} wanted
 */
function copyAttributes(current, wanted) {
  for (const name of current.getAttributeNames()) {
    // What a person has opened stays open.
    if (name !== "open" && !wanted.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
}
