import { visit } from 'jsonc-parser';
import { declarationsIn, type Landmark } from './landmarks';

/** The text of a Jupyter notebook's cells, without their outputs and attachments. */
export interface Cells {
  text: string;
  /** For each line of `text`, the index of the file's line that holds it. */
  places: number[];
  /** By a cell's number, that of the line on which its text starts. */
  starts: Map<number, number>;
}

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** Reads on past errors, such as the markers of a merge conflict. */
export function cellsOf(notebook: string): Cells {
  const lines: string[] = [];
  const cells: Cells = { text: '', places: [], starts: new Map() };
  visit(notebook, {
    onLiteralValue(value, _offset, _length, place, _column, pathOf) {
      // Version 3 has its cells in worksheets, and calls their code `input`.
      const cell = /^(?:worksheets\/\d+\/)?cells\/(\d+)\/(?:source|input)(?:\/\d+)?$/.exec(pathOf().join('/'))?.[1];
      if (cell === undefined || typeof value !== 'string') return;
      if (!cells.starts.has(Number(cell) + 1)) cells.starts.set(Number(cell) + 1, place + 1);
      for (const line of value.replace(/\r?\n$/, '').split(/\r\n?|\n/)) {
        lines.push(line);
        cells.places.push(place);
      }
    },
  });
  return { ...cells, text: lines.join('\n') };
}

/** Puts each line of `text` where the file has it, so that line numbers open the right place. The rest stay empty. */
export function inPlace({ places }: Cells, text: string): string[] {
  const lines = Array.from({ length: (places.at(-1) ?? -1) + 1 }, () => '');
  for (const [index, line] of text.split('\n').entries()) {
    const place = places[index];
    if (place !== undefined) lines[place] += lines[place] ? ` ${line}` : line;
  }
  return lines;
}

/** Each cell is a passage of its own, and so is each function or class in it. */
export function cellLandmarks({ starts }: Cells, lines: string[]): Landmark[] {
  const declared = declarationsIn(lines);
  const cells = [...starts].map(([cell, line]) => ({
    name: '',
    title: `Cell ${cell}`,
    line,
    doc: '',
    opens: true,
    weight: 0,
  }));
  return [...declared, ...cells].sort((a, b) => a.line - b.line);
}
