import { SERVERS } from '@/servers/catalog';
import { publishedTools, routedTools } from '@/servers/host/server-definition';
import type { Effect, Tool } from '@/servers/host/tool';
import { inputSchemaOf, type JsonSchema } from '@/servers/host/tool-schema';

const ACCESS: Record<Effect, string> = {
  read: 'Changes nothing.',
  record: "Writes only Deckhand's own data.",
  edit: 'Can change files.',
  guarded: 'Can need approval.',
  delegate: 'Has the access of the tool that it calls.',
};

const INTRODUCTION = `# Tool reference

Made from the tool catalog by \`npm run docs\`; do not edit it by hand. Required arguments are in bold.
[Security](security.md) explains access levels and approvals, and [Troubleshooting](troubleshooting.md) lists the errors.`;

const code = (value: unknown) => `\`${typeof value === 'string' && value ? value : JSON.stringify(value)}\``;
/** Descriptions are plain text, in which `*.ts` and `<name>` must not turn into markup. */
const plain = (text: string) => text.replace(/`[^`]*`|[*<\\]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));

function typeOf(schema: JsonSchema): string {
  if (Array.isArray(schema.enum)) return schema.enum.map(code).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const { type = 'any', minimum, maximum } = schema;
  if (maximum !== undefined) return `${type}, ${minimum === undefined ? 'up' : minimum} to ${maximum}`;
  return minimum === undefined ? type : `${type}, from ${minimum}`;
}

function argumentRows({ properties = {}, required = [] }: JsonSchema, prefix = ''): string[] {
  return Object.entries(properties).flatMap(([name, field]) => {
    const label = code(prefix + name);
    const cells = [
      required.includes(name) ? `**${label}**` : label,
      typeOf(field),
      'default' in field ? code(field.default) : '',
      plain(String(field.description ?? '')),
    ];
    const row = `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;
    return [row, ...argumentRows(field.items ?? field, `${prefix}${name}${field.items ? '[]' : ''}.`)];
  });
}

function describe(tool: Tool) {
  const rows = argumentRows(inputSchemaOf(tool));
  return [
    `### ${tool.name}`,
    `${plain(tool.description)} _${ACCESS[tool.effect]}_`,
    rows.length > 0 && ['| Argument | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows].join('\n'),
    tool.example && `Example: ${code(tool.example)}`,
  ].filter(Boolean);
}

export async function toolReference() {
  const sections: [string, string, Tool[]][] = [
    ['Memory', 'Served by `handoff serve` and `deckhand serve`.', await publishedTools(SERVERS.memory)],
    [
      'Docs',
      'Served by `handover serve` and `deckhand serve`, which puts the `qa_stream` tools behind the router.',
      await publishedTools(SERVERS.docs),
    ],
    ['Router', 'Served by `handy-coder-mcp` and `deckhand serve`.', await publishedTools(SERVERS.coder)],
    ['Workspace tools', 'Called through `invoke_tool`.', await routedTools(SERVERS.coder)],
  ];
  const links = (tools: Tool[]) => tools.map(({ name }) => `[${code(name)}](#${name})`).join(', ');
  const contents = sections.map(([title, , tools]) => `- ${title}: ${links(tools)}`).join('\n');
  const body = sections.flatMap(([title, note, tools]) => [`## ${title}`, note, ...tools.flatMap(describe)]);
  return `${[INTRODUCTION, contents, ...body].join('\n\n')}\n`;
}
