import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/sandbox';
import { sqliteFile } from '../support/sqlite';
import { preloading, sourceFiles, usedWorkspace } from './support';

test.for([1, 150])(
  'indexing that is killed inside the write of file %i is completed by the next search',
  async (nth) => {
    const { box, root, connect } = await usedWorkspace();
    writeFiles(root, sourceFiles(200));
    const env = preloading(
      box,
      `const Sqlite = require(${JSON.stringify(sqliteFile)});
     const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1')), real = statement.run;
     let calls = 0;
     statement.run = function (...values) {
       if (this.source.includes('INTO postings') && ++calls === ${nth}) process.kill(process.pid, 'SIGKILL');
       return real.apply(this, values);
     };`,
    );
    expect((await box.run(['handover', 'reindex'], { cwd: root, env })).code).toBe(null);

    expect((await (await connect()).search('task199')).results[0].source).toBe('lib/f199.js');
    const [name] = readdirSync(join(box.data, 'indexes')).toSorted();
    const index = new Sqlite(join(box.data, 'indexes', name));
    const counts = ['files', 'postings'].map((table) => index.prepare(`SELECT count(*) FROM ${table}`).pluck().get());
    expect([index.pragma('integrity_check', { simple: true }), counts]).toEqual(['ok', [203, 203]]);
    index.close();
  },
);
