import { Kind, type Capability, type Op } from './generated/enums';
import { EXTENDED_SET_ROWS, INSTRUCTION_ROWS, KIND_ROWS } from './generated/tables';

export enum Quantifier {
  One,
  Optional,
  Many,
}

export interface OperandSpec {
  readonly kind: Kind;
  readonly quantifier: Quantifier;
}

/** An instruction, an extended instruction or an enumerant: a named number and the operands that follow it. */
export interface GrammarEntry {
  readonly name: string;
  readonly value: number;
  /** For an instruction, all but the result type and the result id. */
  readonly operands: readonly OperandSpec[];
  /** How many of `operands`, from the first on, are each exactly one id. */
  readonly requiredIds: number;
  readonly hasType: boolean;
  readonly hasResult: boolean;
  /** The grammar's class of a core instruction, such as `Arithmetic`. */
  readonly category: string;
  readonly aliases: readonly string[];
  /** The header word of the first version that has it in core; 0 if only an extension or a capability gives it. */
  readonly minVersion: number;
  readonly lastVersion: number;
  /** Any one of these enables it. For a capability, those that it implies. */
  readonly capabilities: readonly Capability[];
  readonly extensions: readonly string[];
}

export function isIdKind(kind: Kind): boolean {
  return kind >= Kind.IdResultType && kind <= Kind.IdRef;
}

type EntryRow = [name: string, value: number, operands: number[], details?: Partial<GrammarEntry>];

function decodeRow([name, value, packed, details = {}]: EntryRow): GrammarEntry {
  const all = packed.map((word): OperandSpec => ({ kind: word >> 2, quantifier: word & 3 }));
  const hasType = all[0]?.kind === Kind.IdResultType;
  const hasResult = all[Number(hasType)]?.kind === Kind.IdResult;
  const operands = all.slice(Number(hasType) + Number(hasResult));
  const other = operands.findIndex(({ kind, quantifier }) => !isIdKind(kind) || quantifier !== Quantifier.One);
  return {
    name,
    value,
    operands,
    requiredIds: other < 0 ? operands.length : other,
    hasType,
    hasResult,
    category: details.category ?? '',
    aliases: details.aliases ?? [],
    minVersion: details.minVersion ?? 0x10000,
    lastVersion: details.lastVersion ?? Infinity,
    capabilities: details.capabilities ?? [],
    extensions: details.extensions ?? [],
  };
}

/** The entries below this number are held in an array. It covers all of the core's own opcodes. */
const DENSE_VALUES = 512;

/** Entries by number and by name. Rows are decoded on first use, which keeps start-up short. */
export class GrammarTable {
  private rows: Map<number, EntryRow> | undefined;
  private readonly sparse = new Map<number, GrammarEntry>();
  private readonly dense: (GrammarEntry | undefined)[] = [];
  private names: Map<string, GrammarEntry> | undefined;

  constructor(
    private readonly json: string,
    /** The import name, if this is an extended set. A trailing * stands for any text. */
    readonly setName = '',
  ) {}

  get(value: number): GrammarEntry | undefined {
    return (value < this.dense.length ? this.dense[value] : this.sparse.get(value)) ?? this.decode(value);
  }

  /** Also finds an entry by any of its aliases. */
  named(name: string): GrammarEntry | undefined {
    this.names ??= new Map(this.all().flatMap((entry) => [entry.name, ...entry.aliases].map((key) => [key, entry])));
    return this.names.get(name);
  }

  all(): GrammarEntry[] {
    return [...this.rowsByValue().keys()].flatMap((value) => this.get(value) ?? []);
  }

  private decode(value: number): GrammarEntry | undefined {
    const row = this.findRow(value);
    if (!row) return undefined;
    const entry = decodeRow(row);
    if (value >= DENSE_VALUES) this.sparse.set(value, entry);
    else {
      while (this.dense.length < value) this.dense.push(undefined);
      this.dense[value] = entry;
    }
    return entry;
  }

  /** Each row is one line, so a small shader need not parse them all. After one miss, no search is repeated. */
  private findRow(value: number): EntryRow | undefined {
    const { json } = this;
    const at = this.rows ? -1 : json.indexOf(`",${value},[`);
    if (at < 0) return this.rowsByValue().get(value);
    const end = json.indexOf('\n', at);
    return JSON.parse(json.slice(json.lastIndexOf('\n', at), (end < 0 ? json.length : end) - 1)) as EntryRow;
  }

  private rowsByValue(): Map<number, EntryRow> {
    return (this.rows ??= new Map((JSON.parse(this.json) as EntryRow[]).map((row) => [row[1], row])));
  }
}

export interface OperandKind {
  readonly name: string;
  readonly category: 'Id' | 'Literal' | 'Composite' | 'ValueEnum' | 'BitEnum';
  /** The two halves of a composite. */
  readonly bases: readonly Kind[];
  readonly enumerants: GrammarTable;
}

/** Indexed by `Kind`; the kinds of extended sets follow the core's. */
export const OPERAND_KINDS: readonly OperandKind[] = KIND_ROWS.map(([name, category, bases, enumerants]) => ({
  name,
  category: category as OperandKind['category'],
  bases,
  enumerants: new GrammarTable(enumerants),
}));

export const INSTRUCTIONS = new GrammarTable(INSTRUCTION_ROWS);

export function opName(op: Op): string {
  return INSTRUCTIONS.get(op)?.name ?? `opcode ${op}`;
}

export function enumerantName(kind: Kind, value: number): string {
  return OPERAND_KINDS[kind].enumerants.get(value)?.name ?? String(value);
}

const EXTENDED_SETS = [...EXTENDED_SET_ROWS, ['NonSemantic.*', '[]']].map(
  ([name, rows]) => new GrammarTable(rows, name),
);

/** The instructions of the set that an OpExtInstImport names. Of the sets that the grammar lacks, only the non-semantic have a table. */
export function extendedSet(importName: string): GrammarTable | undefined {
  return EXTENDED_SETS.find(({ setName }) =>
    setName.endsWith('*') ? importName.startsWith(setName.slice(0, -1)) : setName === importName,
  );
}

/** By SPV_KHR_non_semantic_info, every operand in a non-semantic set is an id. Other sets may take literals. */
export function takesOnlyIds(set: GrammarTable | undefined): boolean {
  return set?.setName.startsWith('NonSemantic.') ?? false;
}

export function isKnownCapability(capability: Capability): boolean {
  return OPERAND_KINDS[Kind.Capability].enumerants.get(capability) !== undefined;
}

export function isKnownExtension(name: string): boolean {
  return [INSTRUCTION_ROWS, ...KIND_ROWS.map((row) => row[3])].some((rows) => rows.includes(JSON.stringify(name)));
}

/** The enumerant that a word is, or each flag that it has. Undefined stands for one that the grammar lacks. */
export function enumerantsIn(kind: Kind, word: number): (GrammarEntry | undefined)[] {
  const { category, enumerants } = OPERAND_KINDS[kind];
  if (category !== 'BitEnum') return category === 'ValueEnum' ? [enumerants.get(word)] : [];
  const flags: (GrammarEntry | undefined)[] = [];
  for (let rest = word; rest !== 0; rest &= rest - 1) flags.push(enumerants.get((rest & -rest) >>> 0));
  return flags;
}
