/** Building elements, and bringing live ones up to date. Strings only ever become text nodes. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @param {string} spec a tag and its classes, as in "span.chip.small"
 * @param {Attributes} [attributes] a name that starts with "--" is a CSS variable
 * @param {...Child} children
 */
export function h(spec, attributes = {}, ...children) {
    const [tag, ...classes] = spec.split(".");
    const element = document.createElement(tag);
    if (classes.length > 0) element.className = classes.join(" ");
    for (const [name, value] of Object.entries(attributes)) {
        if (value === undefined || value === false) continue;
        if (name.startsWith("--")) element.style.setProperty(name, String(value));
        else element.setAttribute(name, value === true ? "" : String(value));
    }
    element.append(...nodesOf(children));
    return element;
}

/** @param {Child[]} children */
function nodesOf(children) {
    return children.flatMap((child) => (child ? [typeof child === "string" ? new Text(child) : child] : []));
}

/**
 * @template {typeof HTMLElement} [T=typeof HTMLElement]
 * @param {string} id
 * @param {T} [type]
 * @returns {InstanceType<T>}
 */
export function byId(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof (type ?? HTMLElement))) throw new Error(`index.html has no fitting #${id}`);
    return /** @type {InstanceType<T>} */ (element);
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Node} live
 * @param {Node} wanted
 */
function morph(live, wanted) {
    if (!(live instanceof HTMLElement && wanted instanceof HTMLElement)) {
        if (live.nodeValue !== wanted.nodeValue) live.nodeValue = wanted.nodeValue;
        return;
    }
    for (const name of live.getAttributeNames()) if (!wanted.hasAttribute(name)) live.removeAttribute(name);
    for (const {name, value} of wanted.attributes) {
        if (live.getAttribute(name) === value) continue;
        if (name === "style")
            live.style.cssText = value; // The policy forbids setting that attribute.
        else live.setAttribute(name, value);
    }
    render(live, [...wanted.childNodes]);
}

/** @param {Node} node */
function keyOf(node) {
    return `${node.nodeName} ${node instanceof HTMLElement ? (node.dataset.key ?? "") : ""}`;
}

/**
 * Makes the parent's children look like these. It keeps each that has the same tag and `data-key`, so that
 * the focus, a text selection and a half-made click survive. Listen on the parent: see `onAction`.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function render(parent, children) {
    const focused = document.activeElement;
    /** @type {Map<string, ChildNode[]>} */
    const spare = new Map();
    for (const node of parent.childNodes) {
        const alike = spare.get(keyOf(node));
        if (alike) alike.push(node);
        else spare.set(keyOf(node), [node]);
    }

    const nodes = nodesOf(children).map((wanted) => {
        const live = spare.get(keyOf(wanted))?.shift();
        if (live && !live.isEqualNode(wanted)) morph(live, wanted);
        return live ?? wanted;
    });
    for (const unused of spare.values()) unused.forEach((node) => node.remove());

    // Moving a node would take the focus from it, so the others move around the one that has it.
    let next = parent.firstChild;
    for (const node of nodes) {
        if (node === next || (node.parentNode === parent && node.contains(focused))) next = node.nextSibling;
        else parent.insertBefore(node, next);
    }
}

/**
 * Listens for clicks on whatever has the attribute `data-NAME`, now or later.
 * @param {HTMLElement} parent
 * @param {string} name
 * @param {(value: string) => void} listener
 */
export function onAction(parent, name, listener) {
    parent.addEventListener("click", ({target}) => {
        const source = target instanceof Element ? target.closest(`[data-${name}]`) : null;
        if (source) listener(source.getAttribute(`data-${name}`) ?? "");
    });
}

/**
 * @param {HTMLSelectElement} picker
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 */
export function renderOptions(picker, options, chosen) {
    render(
        picker,
        options.map(([value, label]) => h("option", {value, "data-key": value}, label)),
    );
    if (picker.value !== chosen) picker.value = chosen;
}

/**
 * Makes a list one stop for Tab, within which the arrows move among the buttons that have `data-row`.
 * @param {HTMLElement} list
 */
export function roam(list) {
    list.tabIndex = 0;
    list.addEventListener("keydown", (event) => {
        const rows = /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[data-row]")]);
        const at = rows.findIndex((row) => row === document.activeElement);
        const to = {ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1}[event.key];
        if (to === undefined || event.shiftKey) return;
        event.preventDefault();
        rows[to]?.focus();
    });
}
