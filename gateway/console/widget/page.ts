const LEFT_OUT =
  "script, style, link, meta, template, noscript, iframe, object, svg *, [data-turnwise-private]";
const TYPED_INTO =
  "textarea, select, output, [contenteditable]:not([contenteditable=false]), [role=textbox], [role=combobox], [role=searchbox]";
/** What selectors go by. Every other attribute stays behind: values, labels and addresses may hold what was typed. */
const KEPT =
  /^(id|class|role|type|name|lang|hidden|disabled|open|data-.+|aria-(busy|current|disabled|expanded|hidden|invalid))$/;
/** Changes are reported at most this often. */
const PACE = 2000;

/** The page's structure and text, without anything that was typed into it. */
export function snapshot(widget: Element) {
  // A copy in a document of its own loads no image and runs no custom element.
  const page = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  page.querySelectorAll(`${LEFT_OUT}, ${widget.localName}`).forEach((element) => element.remove());
  page.querySelectorAll(TYPED_INTO).forEach((element) => element.replaceChildren());
  for (const element of [page, ...page.querySelectorAll("*")]) {
    const isField = element.matches(`input, ${TYPED_INTO}`);
    for (const name of element.getAttributeNames()) {
      // Frameworks copy a field's value into its data attributes.
      if (!KEPT.test(name) || (isField && name.startsWith("data-"))) element.removeAttribute(name);
    }
  }
  return page.outerHTML;
}

/** Calls `report` when the page has changed or come into view, as soon as `isWanted`. */
export function watchPage(isWanted: () => boolean, report: () => void) {
  let hasChanged = true;
  const note = () => (hasChanged = true);
  const all = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(note).observe(document.documentElement, all);
  document.addEventListener("visibilitychange", note);
  setInterval(() => {
    if (!hasChanged || document.hidden || !isWanted()) return;
    hasChanged = false;
    report();
  }, PACE);
}
