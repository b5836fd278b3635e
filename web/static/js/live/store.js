// What must survive a reload. It lasts only as long as the tab, and each owner has their own.

const { owner, stage, student, table } = document.getElementById("screen").dataset;
const KEY = `aside-${owner}`;

const read = (key) => JSON.parse(sessionStorage.getItem(key));
const found = read(KEY);
export const isNewTab = !found;
export const kept = found ?? { student, vetted: stage === "waiting", drafts: {}, answers: {}, outbox: [], refused: {} };

// A facilitator goes from table to table, and finds each one's boxes as they were left.
export const drafts = () => (kept.drafts[table] ??= {});

export function keep() {
  sessionStorage.setItem(KEY, JSON.stringify(kept));
  dispatchEvent(new Event("kept"));
}

export const isMark = ({ command }) => command?.do === "observe";
const hasWords = ({ command, note }) => note.answer || note.typed?.length || command.do === "talk";

// Marks stay, since only their own facilitator's screen can show or send them.
export function forget() {
  const refused = Object.fromEntries(Object.entries(kept.refused).filter(([, each]) => isMark(each)));
  Object.assign(kept, { drafts: {}, answers: {}, outbox: kept.outbox.filter(isMark), refused });
  keep();
}

// A student whom the facilitator lets in gets back what they left unsent in this tab.
// Anyone can tap a free name, so then it goes, as anyone else's does.
export function inherit() {
  for (const key of student ? Object.keys(sessionStorage) : []) {
    if (key === KEY || !key.startsWith("aside-device-")) continue;
    const earlier = read(key);
    if (kept.vetted && earlier.student === student) {
      kept.drafts[table] = { ...earlier.drafts[table], ...drafts() };
      Object.assign(kept.answers, earlier.answers);
      Object.assign(kept.refused, earlier.refused);
      kept.outbox.push(...earlier.outbox.filter(hasWords)); // an old Pause would only be a surprise
      keep();
    }
    sessionStorage.removeItem(key);
  }
}

keep();
