// Generated code holds numbers and the identifiers that these files make up, and nothing else. Whatever else it needs
// reaches it as an object, through `constant`.
//
//   f1 i2 o3   names: a 32-bit float, a 32-bit integer or a boolean as 0 or 1, and any other value
//   k4         a constant object
//   p5         a piece, which is a function of the lane `l`
//   F I O      memory by kind, in which the lane's frame starts at `b`
//   t u        doubles that last for one statement
import { getOrAdd } from '../../../../base/maps';

export type Kind = 'f' | 'i' | 'o';

/** A name, a constant or a literal: cheap to repeat. */
export type Atom = string;

/** What a piece returns, unless that is the id of the next piece, or its negative to wait there. */
export const [RETURNED, KILLED] = [0, -1];

/** V8 optimizes no function of more than 60 KB of bytecode, and a character makes up to four bytes. */
export const PIECE_CHARACTERS = 12_000;
const MAX_CHARACTERS = 40_000_000;

export const MEMORY: Readonly<Record<Kind, string>> = { f: 'F', i: 'I', o: 'O' };
export const ZERO: Readonly<Record<Kind, Atom>> = { f: '0', i: '0', o: '0n' };

/** Its message says why the interpreter has to run the shader. */
export class NotCompiled extends Error {}

export interface Edge {
  readonly to: Node;
  /** Runs on the way. */
  readonly moves: string;
}

export interface Exit {
  readonly edges: readonly Edge[];
  /** No path may fall off its end, and none falls off what `follow` gives. */
  readonly render: (follow: (edge: Edge) => string) => string;
}

/** Statements that run one after the other. */
export interface Node {
  readonly id: number;
  text: string;
  exit?: Exit;
  /** Whether a piece must start here. */
  isHead: boolean;
}

/** An address in the frame of the running lane. */
export function inFrame(address: number): string {
  return `b+${address}`;
}

export function jumpTo(to: Node, moves = ''): Exit {
  const edge = { to, moves };
  return { edges: [edge], render: (follow) => follow(edge) };
}

/** `resume` is where control comes back later, if it does. */
export function leaveBy(statement: string, resume?: Node): Exit {
  if (resume) resume.isHead = true;
  return { edges: resume ? [{ to: resume, moves: '' }] : [], render: () => statement };
}

/** A program that is being written. */
export class Code {
  readonly constants: unknown[] = [];
  /** Of the function that is being written, each after all that lead forward to it. */
  nodes: Node[] = [];
  /** Memory that the lanes share comes first, and then their frames. */
  sharedWords = 0;
  frameWords = 0;
  private readonly atoms = new Map<unknown, Atom>();
  private readonly values = new Map<Atom, unknown>();
  private names = 0;
  /** The ids 0 and 1 would be taken for RETURNED and KILLED. */
  private nodeCount = 2;
  private characters = 0;

  get node(): Node {
    return this.nodes.at(-1)!;
  }

  newNode(): Node {
    return { id: this.nodeCount++, text: '', isHead: false };
  }

  /** Ends the current node, and goes on in another. */
  moveOn(exit: Exit, next: Node): void {
    this.node.exit = exit;
    this.nodes.push(next);
  }

  emit(statement: string): void {
    this.charge(statement.length);
    if (this.node.text.length > PIECE_CHARACTERS / 8) {
      const next = this.newNode();
      this.moveOn(jumpTo(next), next);
    }
    this.node.text += `${statement}\n`;
  }

  charge(characters: number): void {
    if ((this.characters += characters) > MAX_CHARACTERS) throw new NotCompiled('it is too large');
  }

  name(kind: Kind): Atom {
    return `${kind}${++this.names}`;
  }

  let(kind: Kind, expression: string): Atom {
    const name = this.name(kind);
    this.emit(`${name}=${expression};`);
    return name;
  }

  constant(value: unknown): Atom {
    let atom: Atom;
    if (typeof value === 'bigint') atom = `${value}n`;
    else if (typeof value !== 'number') atom = getOrAdd(this.atoms, value, () => `k${this.constants.push(value) - 1}`);
    else atom = Object.is(value, -0) ? '(-0)' : value < 0 ? `(${value})` : `${value}`;
    this.values.set(atom, value);
    return atom;
  }

  /** Undefined unless the atom came from `constant`. */
  valueOf(atom: Atom): unknown {
    return this.values.get(atom);
  }

  /** Gives the address of some words. Shared ones must be asked for before any others. */
  allocate(words: number, isShared = false): number {
    const address = this.sharedWords + this.frameWords;
    if (isShared) this.sharedWords += words;
    else this.frameWords += words;
    return address;
  }
}
