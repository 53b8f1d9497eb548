// The ways in which code, config files and prose give a value to a name.

/** `assigned` must be weighed with its punctuation, `stated` can only mean the name's value, `near` may mean anything. */
export type Bond = 'assigned' | 'stated' | 'near';

interface Joint {
  /** From the end of the name to the value, or to its opening quote. */
  pattern: RegExp;
  bond: Bond;
  /** What the text before the name must end in. */
  lead?: RegExp;
}

const CLOSE = String.raw`(?:\\?["'\x60])?`;
const SPACE = String.raw`\s{0,40}`;
const STRING = String.raw`(?=[br@]?\\?["'\x60])`;
const EQUALS = String.raw`${CLOSE}\]?[ \t]{0,40}(?:=>|:=|=|:)[ \t]{0,40}`;
/** From a look-up to what is used when it finds nothing. */
const OTHERWISE = String.raw`[\])]{0,2}${SPACE}(?:\|\|=?|\?\?=?|\?:|or |\{|\| ?default[ (]|\.(?:unwrap_or(?:_else)?|orElse|getOrElse)\((?:\|_?\| )?)${SPACE}${STRING}`;
const NEXT_ARGUMENT = String.raw`,${SPACE}(?:default(?:Value)?(?: ?=|:) ?)?${STRING}`;
const VARIABLE = String.raw`[\w.:$]{0,30}(?:env|ENV|Env)[\w.:]{0,60}`;
const FILLER = String.raw`(?:[ \t]+\w{1,20}="[^"\n]{0,60}"){0,3}`;

const joint = (bond: Bond, source: string, lead?: RegExp): Joint => ({ bond, pattern: new RegExp(source, 'y'), lead });

/** The first that fits counts. */
const JOINTS = [
  // ${NAME:-value}, and Spring's ${name:value}
  joint('stated', String.raw`(?::[-=]?|[-=])(?![?+ ])`, /\$\{[\w.-]*$/),
  // name = process.env.OTHER || 'value', and name: ${OTHER:-value}
  joint(
    'stated',
    String.raw`${EQUALS}(?:${VARIABLE}(?:[([]["'][\w.]{1,60}["'])?${OTHERWISE}|${VARIABLE}\(${SPACE}["'][\w.]{1,60}["']${NEXT_ARGUMENT}|["']?\$\{[\w.]{1,60}:[-=]?(?![?+ ]))`,
  ),
  // name: z.string().default('value'), and name: str = Field(default='value')
  joint('stated', String.raw`${EQUALS}[\w .=()]{1,60}?[.(]default(?:\(|=)${STRING}`),
  // name: string = 'value'
  joint('stated', String.raw`(?:: ?[\w&'[\]|?. ]{2,30}?| string|\[\]) ?= ?(?:SecretStr\()?${STRING}`),
  // #define NAME "value", SQL's WITH PASSWORD 'value', and Gradle's storePassword "value"
  joint('stated', `[ \\t]+${STRING}`, /#define +$/),
  joint('stated', `(?<=assword|ASSWORD)[ \\t]+${STRING}`, /^\s*$|\b(?:with|encrypted|login|set) +$/i),
  joint('assigned', String.raw`${CLOSE}\]?[ \t]{0,40}=>?[ \t]*\r?\n${SPACE}${STRING}`),
  joint('stated', String.raw`: [|>]-?\r?\n[ \t]{1,40}(?=\S+[ \t]*(?:\r?\n|$))`),
  joint(
    'assigned',
    String.raw`(?:\\?["'\x60]\]?|\*\*)?[ \t]{0,40}(?:=>|:=|\?=|=(?![=~])|:(?!:)(?:\*\*)?)[ \t]{0,40}| is `,
  ),
  // getenv('NAME') or 'value'
  joint(
    'stated',
    CLOSE + OTHERWISE,
    /(?:env|config|settings)[\w.:]*(?:[([]\s*["'][\w.:-]*)?$|\.Values\.[\w.]*$|\{\{ ?$/i,
  ),
  // getenv('NAME', 'value'), and define('NAME', 'value')
  joint(
    'stated',
    `["']${NEXT_ARGUMENT}`,
    /(?:env\w*(?:\.\w+)?|define|config|\b(?:fetch|get|put|set)|[gs]et_?(?:property|default|string|or_?(?:else|default)|value(?:<\w+>)?))\(\s*["'][\w.:-]*$/i,
  ),
  // name: NAME, then value: value, in YAML, JSON, HCL or XML
  joint(
    'stated',
    String.raw`${CLOSE},?(?:[ \t]+#.{0,100})?${SPACE}(?:# *)?${CLOSE}(?:Parameter)?[Vv]alue${EQUALS}`,
    /(?:name|key)\\?["']? *[:=] *\\?["']?[\w.:-]*$/i,
  ),
  joint('stated', String.raw`(?:</(?:[\w-]*name|key)>|"${FILLER}>)${SPACE}<(?:[\w-]*value|string)>`),
  // Terraform's variable "name" { default = "value" }
  joint('stated', String.raw`" \{[^{}]{0,300}?\bdefault +=[ \t]*${STRING}`, /variable "$/),
  joint('stated', `${FILLER}>(?=[^\\s<]{1,500}</)`, /<[\w.:]*$/),
  joint('near', `"${FILLER}>(?=[^\\s<]{1,500}</)`, /(?:name|key)="[\w.]*$/),
  // setPassword("value")
  joint('stated', `(?<=\\b(?:[sS]et|[wW]ith)\\w{1,30})\\(${STRING}`),
  joint('stated', String.raw`[ \t]+(?=\S+[ \t]*(?:\r?\n|$))`, /^\s*ENV $/),
  joint('stated', ' (?!-)', /(?:config(?:ure)?|secrets) set \S*$/),
  joint('near', `${CLOSE}(?:\\(|,| ?[=!]==?|${OTHERWISE}| )${SPACE}${STRING}`),
];

/** Options, and the words of Redis and SQL that only a password follows. */
const TAKES_NEXT_WORD = /^--?[a-z][a-z-]*$|^(?:requirepass|masterauth|identified by)$/i;
const NEXT_WORD = /(?: |["'], ?(?=["']))(?!["']?-)/y;

export function jointAt(
  text: string,
  nameEnd: number,
  name: string,
  lead: () => string,
): { bond: Bond; end: number } | undefined {
  NEXT_WORD.lastIndex = nameEnd;
  if (TAKES_NEXT_WORD.test(name) && NEXT_WORD.test(text)) return { bond: 'assigned', end: NEXT_WORD.lastIndex };
  const found = JOINTS.find((candidate) => {
    candidate.pattern.lastIndex = nameEnd;
    return candidate.pattern.test(text) && (candidate.lead?.test(lead()) ?? true);
  });
  return found && { bond: found.bond, end: found.pattern.lastIndex };
}
