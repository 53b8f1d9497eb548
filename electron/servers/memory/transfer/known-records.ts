import { identityOf, secondOf } from '../erasures';
import { type HandoffRow, POSITIONS_PER_SECOND, statement, toHandoff } from '../store';
import type { ImportRecord } from './records';

/** Finds the records that a project already has. It reads one second at a time, so ask in order of time. */
export class KnownRecords {
  private second: number | undefined;
  private ids = new Map<string, number>();

  constructor(private readonly projectId: number | undefined) {}

  idOf(record: ImportRecord): number | undefined {
    const second = secondOf(record);
    if (second !== this.second) {
      const rows = statement<HandoffRow>(
        'SELECT * FROM handoffs INDEXED BY handoffs_by_project WHERE project_id = ? AND position >= ? AND position < ?',
      ).all(this.projectId, second * POSITIONS_PER_SECOND, (second + 1) * POSITIONS_PER_SECOND);
      this.second = second;
      // Both sides are masked by today's rules, whichever rules they were stored under.
      this.ids = new Map(rows.map((row) => [identityOf(toHandoff(row)), row.id]));
    }
    return this.ids.get(identityOf(record));
  }

  add(record: ImportRecord, id: number): void {
    this.ids.set(identityOf(record), id);
  }
}
