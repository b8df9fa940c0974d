import { escapeMarkdown, escapeTerminal } from './escape.ts';

/** What a command prints, before it is given a form. All of its text is plain, and may come from a log. */
export type Block =
  | { type: 'title' | 'heading' | 'paragraph'; text: string }
  /** Columns from `firstNumeric` on are set right. With no `header`, the rows are names and values. */
  | { type: 'table'; header?: string[]; rows: string[][]; firstNumeric?: number }
  | { type: 'item'; title: string; details: string[]; isAlarming: boolean };

export interface OutputOptions {
  json?: boolean;
  markdown?: boolean;
}

export function renderDocument(blocks: Block[], { markdown }: OutputOptions): string {
  if (markdown) return blocks.map(markdownOf).join('\n\n');
  const isColoured = process.stdout.isTTY && process.stdout.hasColors();
  const style = (code: string, text: string): string => (isColoured ? `\x1b[${code}m${text}\x1b[0m` : text);
  return blocks
    .map((block, index) => {
      const startsPart = block.type === 'heading' || (index > 0 && blocks[index - 1].type !== 'heading');
      return `${startsPart ? '\n' : ''}${terminalOf(block, style)}`;
    })
    .join('\n');
}

function terminalOf(block: Block, style: (code: string, text: string) => string): string {
  switch (block.type) {
    case 'title':
    case 'heading':
      return style('1', escapeTerminal(block.text));
    case 'paragraph':
      return wrapped(block.text, '  ');
    case 'item':
      return [
        style(block.isAlarming ? '1;31' : '1', wrapped(block.title, '  ')),
        ...block.details.map((line) => wrapped(line, '     ')),
      ].join('\n');
    case 'table': {
      const rows = [...(block.header ? [block.header] : []), ...block.rows].map((row) =>
        row.map(escapeTerminal),
      );
      const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
      const padded = (cell: string, column: number): string =>
        column >= (block.firstNumeric ?? Infinity)
          ? cell.padStart(widths[column])
          : cell.padEnd(widths[column]);
      return rows
        .map((row) => `  ${row.map(padded).join('  ')}`.trimEnd())
        .map((line, index) => (index === 0 && block.header ? style('2', line) : line))
        .join('\n');
    }
  }
}

/** A word is never split, so that paths stay clickable. */
function wrapped(text: string, indent: string): string {
  const width = Math.max(40, Math.min(process.stdout.columns ?? 110, 110) - indent.length);
  const lines = escapeTerminal(text).match(new RegExp(`\\S(?:.{0,${width - 2}}\\S)?(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => indent + line).join('\n');
}

function markdownOf(block: Block): string {
  switch (block.type) {
    case 'title':
      return `## ${escapeMarkdown(block.text)}`;
    case 'heading':
      return `### ${escapeMarkdown(block.text)}`;
    case 'paragraph':
      return escapeMarkdown(block.text);
    case 'item':
      return [
        `**${escapeMarkdown(block.title)}**\n`,
        ...block.details.map((line) => `- ${escapeMarkdown(line)}`),
      ].join('\n');
    case 'table': {
      const header = block.header ?? block.rows[0].map(() => '');
      const rule = header.map((_, column) => (column >= (block.firstNumeric ?? Infinity) ? '--:' : '---'));
      const [head, ...body] = [header, ...block.rows].map((row) => row.map(escapeMarkdown));
      return [head, rule, ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
    }
  }
}
