// A program outside Deckhand that saves until its stdin closes, and prints each save once it is made.
const fs = require('node:fs');

let seed = Number(process.argv[2]);
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const SAVES = {
  appended: async (line) => fs.appendFileSync('appended', line),
  // As an editor that goes through several asynchronous calls.
  async slow(line) {
    const file = fs.openSync('slow', 'a');
    await pause(random(8));
    fs.writeSync(file, line);
    fs.closeSync(file);
  },
  async renamed(line) {
    history += line;
    fs.writeFileSync('../renamed.tmp', history);
    fs.renameSync('../renamed.tmp', 'renamed');
  },
};

let history = fs.readFileSync('renamed', 'utf8');
let isRunning = true;
process.stdin.on('end', () => (isRunning = false)).resume();

/** The next rename would hide the loss of this one. A save that a killed server displaced comes back at the next call. */
async function isLatestRenameKept() {
  for (let tries = 0; tries < 1000; tries += 1) {
    if (fs.readFileSync('renamed', 'utf8').endsWith(history)) return true;
    await pause(10);
  }
  return false;
}

async function run() {
  for (let number = 0; ; number += 1) {
    if (!isRunning) return;
    const [name, save] = Object.entries(SAVES)[random(3)];
    if (name === 'renamed' && !(await isLatestRenameKept())) console.log(`${name} lost-before-${number}`);
    await save(`save-${number}\n`);
    console.log(`${name} save-${number}`);
    await pause(random(4));
  }
}
run();
