// Buttons that copy a text, and links to the mail program. Labels are only ever set as text.
const PATIENCE_MS = 4000; // a browser honours a click for about five seconds

// Escape would close a dialog with an edit unsent. So inside a text area it only ends the edit.
window.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Escape" || event.isComposing || !event.target.matches?.("[role=dialog] textarea")) return;
    event.stopPropagation();
    event.target.closest("[role=dialog]").focus();
    event.target.blur();
  },
  true,
);

export default function ({ data, parentElement }) {
  const row = parentElement.querySelector(".row");
  row.data = data;
  const shape = `${data.texts.length} ${data.mail.length}`;
  if (row.shape !== shape) {
    // Otherwise the elements stay, so that a click that is under way still lands.
    const tags = [...data.texts.map(() => "button"), ...data.mail.map(() => "a"), "span"];
    row.replaceChildren(...tags.map((tag) => document.createElement(tag)));
    row.lastChild.role = "status";
    row.shape = shape;
  }
  const say = (words) => (row.lastChild.textContent = words);
  if (row.copied !== undefined && !data.texts.some(([, text]) => text === row.copied)) say("");

  row.querySelectorAll("button").forEach((button, place) => {
    button.textContent = data.texts[place][0];
    button.onclick = () => {
      say("");
      copy(upToDate(row).then(({ texts }) => (row.copied = texts[place][1]))).then(
        () => say("Copied."),
        () => say("Nothing was copied. Try again, or select the text and copy it."),
      );
    };
  });
  row.querySelectorAll("a").forEach((link, place) => {
    [link.textContent, link.href] = data.mail[place];
    link.target = "_blank"; // or a web mail handler would replace this page
    link.onclick = (event) => {
      if (isCurrent(row.data)) return;
      event.preventDefault();
      upToDate(row).then(() => link.click(), () => say("Try again."));
    };
  });
}

// Streamlit sends an edit only when its field loses focus, which may be this very click.
function isCurrent({ editor, typed }) {
  const fields = document.querySelectorAll(`.st-key-${CSS.escape(editor)} :is(input, textarea)`);
  return typed.every((text, place) => !fields[place] || fields[place].value === text);
}

async function upToDate(row) {
  const limit = performance.now() + PATIENCE_MS;
  while (!isCurrent(row.data)) {
    if (performance.now() > limit) throw new Error("The edit has had no answer.");
    await new Promise((wake) => setTimeout(wake, 30));
  }
  return row.data;
}

// Safari lets a page write to the clipboard only during the click, so it is handed a promise.
async function copy(text) {
  if (!window.ClipboardItem) return navigator.clipboard.writeText(await text);
  const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}
