// What this phone has typed and the server has not yet taken. Each place has a key of its own in localStorage, so
// two tabs never overwrite each other's figures.

const UNSENT = "restock.unsent.";
const SEEN = "restock.sheet.";

// Where the browser refuses to store, figures last as long as the page.
const memory = new Map();
export const isDurable = () => !memory.size;

function write(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
    memory.delete(name);
  } catch {
    memory.set(name, value);
  }
}

function under(prefix) {
  let stored = [];
  try {
    stored = Object.keys(localStorage).filter((name) => name.startsWith(prefix)).map((name) => [name, JSON.parse(localStorage[name])]);
  } catch {
    // Then everything is in `memory`.
  }
  const all = [...stored, ...memory].filter(([name]) => name.startsWith(prefix));
  return new Map(all.map(([name, value]) => [name.slice(prefix.length), value]));
}

export function unsentByBranch() {
  const branches = new Map();
  for (const [name, { branchName }] of under(UNSENT)) {
    const [branch] = name.split(".");
    branches.set(branch, { name: branchName, count: (branches.get(branch)?.count ?? 0) + 1 });
  }
  return branches;
}

export const storeOf = (branch, branchName) => ({
  unsent: () => under(`${UNSENT}${branch}.`),
  keep: (place, figure) => write(`${UNSENT}${branch}.${place}`, { ...figure, branchName }),

  drop(place) {
    const name = `${UNSENT}${branch}.${place}`;
    memory.delete(name);
    if (this.unsent().has(place)) localStorage.removeItem(name);
  },

  // The sheet as the server last gave it, for a reload with no signal.
  lastSeen: () => under(SEEN).get(branch),
  see: (sheet) => write(SEEN + branch, sheet),
});
