import { NO_ID } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import type { DecompileOptions } from '../text/model';
import { Context } from './context';

/** Follows a module through edits. Those inside functions do not have its declarations read again. */
export class CurrentContext {
  private known: { readonly editCount: number; readonly revision: number; readonly cx: Context } | undefined;

  constructor(
    private readonly ir: Module,
    readonly options: DecompileOptions,
  ) {}

  get context(): Context {
    const { ir, known } = this;
    if (known?.editCount === ir.editCount) return known.cx;
    const revision = ir.revision(NO_ID);
    const cx = known?.revision === revision && known.cx.followBodies() ? known.cx : new Context(ir, this.options);
    this.known = { editCount: ir.editCount, revision, cx };
    return cx;
  }
}
