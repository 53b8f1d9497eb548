import { stemmer } from 'stemmer';

/** Words that mean the same to every tool. Each counts as the first of its line. */
const SYNONYMS = [
  'delete remove erase drop discard trash purge wipe unlink destroy scrap nuke',
  'undo revert reverse restore rollback recover unwind retract backtrack undid unapply',
  'edit change modify update alter tweak adjust patch revise rephrase reword increase decrease raise lower toggle enable disable',
  'fix correct repair',
  'replace substitute swap',
  'move relocate transfer',
  'find search hunt scan seek',
  'list enumerate',
  'create generate produce scaffold draft',
  'save store persist',
  'read examine skim',
  'show display',
  'check verify confirm ensure',
  'agent claude codex gemini cursor copilot',
  'problem issue',
  'stop kill terminate halt abort interrupt quit',
  'folder directory dir subfolder subdirectory',
  'function method routine',
  'variable constant',
  'image picture photo png jpg jpeg gif webp',
  'session conversation chat',
  'website site webpage homepage',
  'large big huge larger bigger',
  'largest biggest',
  'typo spelling misspelled misspelt',
  'organised organized',
].map((line) => line.split(' ').map((word) => stemmer(word)));
const FIRST_SYNONYMS = new Map(SYNONYMS.flatMap(([first = '', ...others]) => others.map((stem) => [stem, first])));

/** What is said in several words, or in words that say nothing of the job. */
const REWORDINGS: [said: RegExp, meant: string][] = [
  [/\b(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)\b\S*/g, 'localhost'],
  [/\b(?:https?:\/\/|www\.)\S+|\b[\w.-]+\.(?:com|org|net|io|dev)\b\S*/g, 'url'],
  [/[\w/-]+\.(?:png|jpe?g|gif|webp|bmp|tiff?)\b/g, 'image'],
  [/(?<![\w/-])\.(?:env|[a-z]{6,})[\w.]*/g, 'file'],
  [/\*[\w.]+|(?<![\w/-])\.[a-z]{1,5}\b/g, 'extension'],
  [/[\w/-]+\.[a-z]{1,4}\b|\b(?:readme|changelog|dockerfile|makefile)\b/g, 'file'],
  [/\b(?:take|put|roll|bring|go|change|get|set)\b((?: \S+){0,4}?) back\b|\bback out\b/g, 'undo back $1'],
  [/\bget rid of\b|\b(?:don.t|no longer) (?:need|want)(?:ed)?\b|\bthrow (?:\S+ )?(?:away|out)\b/g, 'delete'],
  [/\b(?:take|clean|clear|rip|strip|cut) out\b/g, 'delete'],
  [/\bturn ((?:\S+ ){0,3})(?:on|off)\b/g, 'edit $1'],
  [/\b(?:track|hunt) down\b|\b(?:look|dig) (?:through (?:\S+ ){1,2})?for\b/g, 'find'],
  [/\b(?:bring|pull|call) up\b|\b(?:go|look|walk) (?:through|over)\b/g, 'read'],
  [/\b(?:should|must) be (?:named|called)\b/g, 'rename'],
  [/\b(?:cancel|discard|scrap|drop)\b(?=(?: \S+){0,2} (?:edit|change|modification)\b)/g, 'undo'],
  [/\bmake sure\b/g, 'check'],
  [/\bshut (?:\S+ )?down\b/g, 'stop'],
  [/\b(?:spin|fire|boot) up\b|\bkick off\b/g, 'start'],
  [/\b(?:new|different|better|another|other|clearer) name\b/g, 'rename'],
];

export const reworded = (request: string): string =>
  REWORDINGS.reduce((text, [said, meant]) => text.replace(said, meant), request.toLowerCase());

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\d]{2,}|\bi\b/gu) ?? [];
}

export function stemOf(word: string): string {
  const stem = stemmer(word);
  return FIRST_SYNONYMS.get(stem) ?? stem;
}
