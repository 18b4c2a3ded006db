// The page's language, for scripts. `restock translations` collects the text given to gettext and ngettext.

const { texts = {}, plurals, decimalMark = "." } = JSON.parse(document.getElementById("language")?.textContent ?? "{}");

export { decimalMark };

const filled = (text, values) => text.replace(/%\((\w+)\)s/g, (_, name) => values[name]);

export function gettext(text, values = {}) {
  return filled(texts[text]?.[0] || text, values);
}

// `count` is also a placeholder.
export function ngettext(one, many, count, values = {}) {
  const form = plurals?.[count < plurals.length ? count : 100 + (count % 100)];
  return filled(texts[one]?.[form] || (count === 1 ? one : many), { count, ...values });
}

export function figure(number) {
  return String(number).replace(".", decimalMark);
}
