import { NO_ID, type Func, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { writeFunction } from './body/function';
import { openingLines, OTHER_ENTRY_POINT, writeDeclarations } from './declarations/declarations';
import type { DecompileOptions, ModuleSource } from './text/model';
import { Context } from './module/context';
import { GlobalEdits } from './module/global-edits';
import { blankLine, disabled, indented, Line, Listing } from './text/part';

/** Extensions go first, since the prototypes need them. */
function needLines({ needs }: Context): Line[] {
  const lines = [...needs.values()].map((code) => new Line(code));
  return [...lines.filter(isDirective), ...lines.filter((line) => !isDirective(line))];
}

function isDirective({ code }: Line): boolean {
  return code.kind === 'directive';
}

export class Source implements ModuleSource {
  private known: { readonly editCount: number; readonly revision: number; readonly cx: Context } | undefined;
  private readonly globalEdits: GlobalEdits;
  private readonly listings = new Map<Func, { readonly key: string; readonly listing: Listing }>();

  constructor(
    private readonly ir: Module,
    private readonly options: DecompileOptions,
  ) {
    this.globalEdits = new GlobalEdits(ir);
  }

  /** For the module as it is now. */
  get context(): Context {
    const { ir, known } = this;
    if (known?.editCount === ir.editCount) return known.cx;
    const revision = ir.revision(NO_ID);
    const cx = known?.revision === revision && known.cx.followBodies() ? known.cx : new Context(ir, this.options);
    this.known = { editCount: ir.editCount, revision, cx };
    return cx;
  }

  parts(): readonly Func[] {
    return [NO_ID, ...this.context.calls.order];
  }

  part(func: Func): Listing {
    const cx = this.context;
    const key = this.keyOf(cx, func);
    const known = this.listings.get(func);
    if (known?.key === key) return known.listing;
    cx.needs = new Map();
    const listing = func ? this.function(cx, func) : this.declarations(cx);
    this.listings.set(func, { key, listing });
    return listing;
  }

  text(): string {
    return `${this.lines().map(indented).join('\n')}\n`;
  }

  lines(): Line[] {
    const [declarations, ...functions] = this.parts().map((func) => this.part(func));
    const needs = [declarations, ...functions].flatMap(({ lines, needs: [start, end] }) => lines.slice(start, end));
    const distinct = [...new Map(needs.map((line) => [line.text, line])).values()];
    const prototypes = distinct.filter((line) => !isDirective(line));
    const [start, end] = declarations.needs;
    return [
      ...declarations.lines.slice(0, start),
      ...distinct.filter(isDirective),
      ...declarations.lines.slice(end),
      ...(prototypes.length > 0 ? [blankLine(), ...prototypes] : []),
      ...functions.flatMap(({ lines, needs: [, first] }) => [blankLine(), ...lines.slice(first)]),
    ];
  }

  /** All that a part depends on. What the declarations say depends on how every function uses them. */
  private keyOf(cx: Context, func: Func): string {
    const { ir } = this;
    if (!func) return String(ir.editCount);
    const signatures = [func, ...cx.calls.graph.callees(func)].map((each) => {
      const signature = cx.calls.signatureOf(each);
      return [cx.name(each), signature?.isPure, signature?.passing];
    });
    return [this.globalEdits.countFor(func), ir.revision(func), cx.functionsOfMain?.has(func), signatures].join();
  }

  private declarations(cx: Context): Listing {
    const { ir } = this;
    const insts: Inst[] = [];
    for (let section = 0; section < (Section.Functions as number); section++)
      for (const inst of ir.section(section)) insts.push(inst);
    for (const inst of ir.betweenFunctions()) insts.push(inst);
    const { lines, standIns } = writeDeclarations(cx, insts);
    const [opening, needs] = [openingLines(cx), needLines(cx)];
    return new Listing(
      NO_ID,
      [...opening, ...needs, ...lines],
      [opening.length, opening.length + needs.length],
      insts,
      standIns,
    );
  }

  private function(cx: Context, func: Func): Listing {
    const insts = this.ir.functionInstructions(func);
    const { lines, standIns } = writeFunction(cx, func, insts);
    if (cx.functionsOfMain?.has(func) === false)
      return new Listing(func, disabled(lines, OTHER_ENTRY_POINT), [0, 0], insts, standIns);
    const needs = needLines(cx);
    return new Listing(func, needs.concat(lines), [0, needs.length], insts, standIns);
  }
}
