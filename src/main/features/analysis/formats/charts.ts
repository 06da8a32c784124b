// The report's charts. They need no script, and each gives its figures as text too.
import { html } from 'hono/html';
import { COST_CLASSES, type Counts, type Detail } from '../../../../core/tools/report/model/types';
import { cellText, metricCell, type EntryRow } from './tables';

export type Markup = ReturnType<typeof html>;

export interface Bar {
  readonly label: string;
  readonly href?: string;
  /** Whether its total may be any amount too low. */
  readonly isOpenEnded?: boolean;
  readonly parts: readonly { readonly name: string; readonly count: number }[];
}

export function costBar(label: string, counts: Counts, href?: string): Bar {
  return { label, href, parts: COST_CLASSES.map((name) => ({ name, count: counts[name] })) };
}

/** A part's name is also its CSS class. */
export function barChart(title: string, bars: readonly Bar[]): Markup {
  const totalOf = ({ parts }: Bar): number => parts.reduce((sum, { count }) => sum + count, 0);
  const most = Math.max(1, ...bars.map(totalOf));
  const names = new Set(bars.flatMap(({ parts }) => parts.filter(({ count }) => count > 0).map(({ name }) => name)));
  const row = (bar: Bar): Markup => {
    const parts = bar.parts.filter(({ count }) => count > 0);
    const segment = ({ name, count }: Bar['parts'][number]): Markup =>
      html`<i
        class="${name}"
        style="width:${((100 * count) / most).toFixed(2)}%"
        title="${name}: ${cellText(count)}"
      ></i>`;
    const description = parts.map(({ name, count }) => `${cellText(count)} ${name}`).join(', ') || 'none';
    return html`<span class="label" title="${bar.label}"
        >${bar.href ? html`<a href="${bar.href}">${bar.label}</a>` : bar.label}</span
      >
      <span class="bar" role="img" aria-label="${description}">${parts.map(segment)}</span>
      <span class="number">${cellText(bar.isOpenEnded ? { atLeast: totalOf(bar) } : totalOf(bar))}</span>`;
  };
  return html`<figure>
    <figcaption>${title}</figcaption>
    <div class="bars">${bars.map(row)}</div>
    <p class="legend">${[...names].map((name) => html`<span><i class="${name}"></i>${name}</span>`)}</p>
  </figure>`;
}

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP, RIGHT] = [560, 220, 44, 34, 10, 20];
const [PLOT_WIDTH, PLOT_HEIGHT] = [WIDTH - LEFT - RIGHT, HEIGHT - TOP - BOTTOM];

/** `x` and `y` are from 0 to 1. */
function at(x: number, y: number): [string, string] {
  return [(LEFT + x * PLOT_WIDTH).toFixed(1), (TOP + (1 - y) * PLOT_HEIGHT).toFixed(1)];
}

/** A round number that is not below a value, and that four ticks divide evenly. */
function axisEnd(value: number): number {
  return Math.max(4, 2 ** Math.ceil(Math.log2(value || 1)));
}

function plot(
  title: string,
  xTitle: string,
  xTicks: readonly string[],
  yEnd: number,
  marks: Markup | Markup[],
): Markup {
  const yTick = (share: number): Markup => {
    const [x, y] = at(0, share);
    return html`<path class="grid" d="M${x} ${y}h${PLOT_WIDTH}" /><text
        x="${LEFT - 6}"
        y="${y}"
        dy="4"
        text-anchor="end"
        >${cellText(share * yEnd)}</text
      >`;
  };
  const xTick = (label: string, i: number): Markup =>
    html`<text x="${at(i / (xTicks.length - 1), 0)[0]}" y="${HEIGHT - BOTTOM + 15}" text-anchor="middle"
      >${label}</text
    >`;
  return html`<figure>
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
      ${[0, 0.25, 0.5, 0.75, 1].map(yTick)} ${xTicks.map(xTick)} ${marks}
      <text x="${LEFT + PLOT_WIDTH / 2}" y="${HEIGHT - 3}" text-anchor="middle">${xTitle}</text>
    </svg>
  </figure>`;
}

export function pressureChart({ instructions }: Detail, peak: number): Markup {
  const columns = Math.min(instructions.length, PLOT_WIDTH);
  const highest = new Array<number>(columns).fill(0);
  instructions.forEach(({ pressure }, i) => {
    const column = Math.floor((i * columns) / instructions.length);
    highest[column] = Math.max(highest[column], pressure);
  });
  const end = axisEnd(peak);
  const steps = highest.map((pressure, i) => `V${at(0, pressure / end)[1]}H${at((i + 1) / columns, 0)[0]}`);
  const outline = html`<path class="area" d="M${at(0, 0).join(' ')}${steps.join('')}V${at(0, 0)[1]}Z" />`;
  return plot(
    `Live components, ${peak} at the peak`,
    'Instructions, function by function',
    ['1', cellText(instructions.length)],
    end,
    outline,
  );
}

export function scatterChart(entries: readonly EntryRow[]): Markup {
  const most = (of: (row: EntryRow) => number): number =>
    entries.reduce((highest, row) => Math.max(highest, of(row)), 1);
  const decades = Math.max(1, Math.ceil(Math.log10(most(({ entry }) => entry.metrics.longestPath))));
  const end = axisEnd(most(({ entry }) => entry.metrics.pressure));
  const dots = entries.map(({ file, entry }) => {
    const { name, metrics } = entry;
    const [x, y] = at(Math.log10(metrics.longestPath || 1) / decades, metrics.pressure / end);
    return html`<circle cx="${x}" cy="${y}" r="3.5"
      ><title>
        ${file} ${name}: ${cellText(metricCell(entry, 'longestPath'))} operations, ${metrics.pressure} components
      </title></circle
    >`;
  });
  const ticks = Array.from({ length: decades + 1 }, (_, power) =>
    (10 ** power).toLocaleString('en-US', { notation: 'compact' }),
  );
  const subject = entries.some(({ entry }) => entry.gpu) ? 'Estimated register pressure' : 'Register pressure';
  return plot(`${subject} against cost`, 'Estimated operations on the longest path', ticks, end, dots);
}
