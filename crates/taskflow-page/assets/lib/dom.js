// Describes elements, and changes only what differs, so that focus, scroll and typed text stay.
// Text always becomes a text node. Only the property `html` takes markup.

/**
 * @typedef {Description | string | number | boolean | null | undefined | Children} Child
 * @typedef {Array<Child>} Children
 * @typedef {{
 *   key?: string | number,
 *   html?: string,
 *   styles?: Record<string, string | undefined>,
 *   value?: string,
 *   checked?: boolean,
 *   means?: (typed: string) => boolean,
 *   mount?: (element: any) => void,
 *   onclick?: (event: MouseEvent) => unknown,
 *   onkeydown?: (event: KeyboardEvent) => unknown,
 *   onpointerdown?: (event: PointerEvent) => unknown,
 *   onsubmit?: (event: SubmitEvent) => unknown,
 *   oninput?: (event: {target: HTMLInputElement}) => unknown,
 *   onchange?: (event: {target: HTMLInputElement}) => unknown,
 *   [attribute: string]: unknown,
 * }} Props
 */

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "text"]);
const NO_ATTRIBUTES = new Set(["key", "value", "checked", "means", "mount"]);

class Description {
  /** @param {string} spec @param {Props} props @param {Children} children */
  constructor(spec, props, children) {
    this.spec = spec;
    this.props = props;
    this.children = children;
  }
}

/** @type {WeakMap<Node, {key: string, props: Props}>} */
const drawn = new WeakMap();
/** @type {(() => void)[]} */
const mounts = [];
let draw = () => {};
let isDue = false;

/**
 * An element, as in `h("a.button", { href }, "Open")`.
 * @param {string} spec Its tag and classes.
 * @param {(Props | Child)[]} rest Its properties, if any, and then its children.
 */
export function h(spec, ...rest) {
  const hasProps = rest[0]?.constructor === Object;
  const props = /** @type {Props} */ (hasProps ? rest.shift() : {});
  return new Description(spec, props, /** @type {Children} */ (rest));
}

/** Keeps `root` as `view` describes it. @param {Element} root @param {() => Child} view */
export function start(root, view) {
  draw = () => {
    const focused = document.activeElement;
    patchChildren(root, [view()]);
    // An element that has changed places has lost the focus.
    if (focused instanceof HTMLElement && document.activeElement === document.body) {
      focused.focus({ preventScroll: true });
    }
    for (const mount of mounts.splice(0)) mount();
  };
  draw();
}

/** Draws again soon. Every event handler of a description is followed by this. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  // Not an animation frame, which never comes in a hidden tab whose title must still change.
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/** @param {() => void} action To run once the next drawing is done. */
export function afterDrawing(action) {
  mounts.push(action);
  redraw();
}

/**
 * A child is known by its `key`, or else by its place, which an absent sibling does not shift.
 * @param {Children} children @param {string} path @param {Map<string, Description | string>} found
 */
function flatten(children, path, found) {
  children.forEach((child, index) => {
    if (Array.isArray(child)) {
      flatten(child, `${path}${index}.`, found);
    } else if (child instanceof Description) {
      const key = `${path}${child.props.key ?? index} ${child.spec}`;
      found.set(found.has(key) ? `${key} ${index}` : key, child);
    } else if (typeof child === "number" || (typeof child === "string" && child)) {
      found.set(`${path}${index}`, String(child));
    }
  });
  return found;
}

/** @param {Element} parent @param {Children} children */
function patchChildren(parent, children) {
  const wanted = flatten(children, "", new Map());
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let place = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child);
    if (typeof child !== "string") patchElement(node, child);
    else if (node.data !== child) node.data = child;
    drawn.set(node, { key, props: typeof child === "string" ? {} : child.props });
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
}

/** @param {Description | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode(child);
  const [tag, ...classes] = child.spec.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  if (child.props.mount) mounts.push(() => child.props.mount?.(element));
  return element;
}

/** @param {HTMLInputElement} element @param {Description} description */
function patchElement(element, { props, children }) {
  const old = drawn.get(element)?.props ?? {};
  for (const name in { ...old, ...props }) {
    if (old[name] !== props[name] && !NO_ATTRIBUTES.has(name)) setProp(element, name, props[name]);
  }
  if (props.html === undefined) patchChildren(element, children);
  if (props.checked !== undefined) element.checked = props.checked;
  const { value, means } = props;
  const isTyped = drawn.has(element) && means?.(element.value);
  if (value !== undefined && element.value !== value && !isTyped) element.value = value;
  if (value === "" && element instanceof HTMLOptionElement) element.value = "";
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name.startsWith("on")) {
    const handle = (/** @type {Event} */ event) => {
      value(event);
      redraw();
    };
    Reflect.set(element, name, value ? handle : null);
  } else if (name === "html") {
    element.innerHTML = value ?? "";
  } else if (name === "styles") {
    // The content security policy forbids the attribute, and allows this.
    for (const key in value) element.style.setProperty(key, value[key] ?? null);
  } else if (value === null || value === undefined || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
