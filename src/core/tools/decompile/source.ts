import { NO_ID, type Func, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { FunctionWriter } from './body/function';
import type { Item } from './body/item';
import { openingLines, OTHER_ENTRY_POINT, writeDeclarations } from './declarations/declarations';
import type { DecompileOptions, ModuleSource } from './text/model';
import type { Context } from './module/context';
import { CurrentContext } from './module/current-context';
import type { EditLog } from './module/edit-log';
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
  private readonly current: CurrentContext;
  private readonly globalEdits: GlobalEdits;
  private readonly listings = new Map<Func, { readonly key: string; readonly listing: Listing }>();
  private readonly writers = new Map<Func, { readonly setting: string; readonly writer: FunctionWriter }>();
  private readonly items: (Item | undefined)[];

  constructor(
    private readonly ir: Module,
    options: DecompileOptions,
    private readonly log?: EditLog,
  ) {
    this.items = new Array<Item | undefined>(ir.instLimit);
    this.current = new CurrentContext(ir, options);
    this.globalEdits = new GlobalEdits(ir);
  }

  parts(): readonly Func[] {
    return [NO_ID, ...this.current.context.calls.order];
  }

  part(func: Func): Listing {
    const cx = this.current.context;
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
    if (!func) return [ir.revision(NO_ID), this.log?.globalUses ?? ir.editCount].join();
    return [this.settingOf(cx, func), this.globalEdits.countFor(func), ir.revision(func)].join();
  }

  /** What a function's text depends on, other than its own instructions and their annotations. */
  private settingOf(cx: Context, func: Func): string {
    const signatures = [func, ...cx.calls.graph.callees(func)].map((each) => {
      const signature = cx.calls.signatureOf(each);
      return [cx.name(each), signature?.isPure, signature?.passing];
    });
    return [this.globalEdits.countFor(), cx.functionsOfMain?.has(func), signatures].join();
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
      ir.instLimit,
    );
  }

  private function(cx: Context, func: Func): Listing {
    const insts = this.ir.functionInstructions(func);
    const [setting, known, reach] = [this.settingOf(cx, func), this.writers.get(func), this.log?.take(cx, func)];
    // Most modules are never edited.
    const keeps = this.log !== undefined && this.ir.editCount > 0;
    const writer = known?.writer ?? new FunctionWriter(func, this.items, keeps);
    const { lines, standIns } = writer.write(cx, insts, known?.setting === setting ? reach : undefined);
    if (keeps) this.writers.set(func, { setting, writer });
    if (cx.functionsOfMain?.has(func) === false)
      return new Listing(func, disabled(lines, OTHER_ENTRY_POINT), [0, 0], insts, standIns, this.ir.instLimit);
    const needs = needLines(cx);
    return new Listing(func, needs.concat(lines), [0, needs.length], insts, standIns, this.ir.instLimit);
  }
}
