export const REPORT_STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1b2029; --muted: #566070; --rule: #dde1e8;
  --link: #1f5fc4; --error: #b3261e; --warning: #875200; --note: #44617f }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1c2027; --text: #e4e8ee; --muted: #a0aab8;
  --rule: #323945; --link: #84b4ff; --error: #ff8f87; --warning: #f0b45a; --note: #9db9d6 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif }
main { max-width: 1240px; margin: auto; padding: 24px }
h1 { margin: 0; font-size: 22px; overflow-wrap: anywhere }
h2 { margin: 28px 0 10px; font-size: 16px }
h3 { margin: 20px 0 8px; font-size: 15px }
a { color: var(--link) }
code { font: 12.5px ui-monospace, monospace; overflow-wrap: anywhere }
.muted, .legend, th, dt { color: var(--muted) }
.figures { display: flex; flex-wrap: wrap; gap: 10px; margin: 14px 0 }
.figures div { flex: 1 1 130px; padding: 10px 14px }
.figures dd { margin: 0; font-size: 21px; font-weight: 600 }
.figures div, figure, details, .card { background: var(--card); border: 1px solid var(--rule); border-radius: 8px }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 10px; margin: 10px 0 }
figure, .card { margin: 0; padding: 12px 14px; min-width: 0 }
figcaption, caption { font-weight: 600; text-align: left; padding-bottom: 6px; overflow-wrap: anywhere }
.bars { display: grid; grid-template-columns: fit-content(45%) 1fr auto; gap: 5px 10px; align-items: center }
.label { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.bar { display: flex; height: 14px; gap: 1px }
.bar i { min-width: 2px; border-radius: 2px }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 10px 0 0; font-size: 12px }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px }
i.arithmetic { background: #4c78c8 } i.transcendental { background: #9a6fd0 } i.texture { background: #e39b2d }
i.memory { background: #2fa58d } i.atomic { background: #d8567c } i.barrier { background: #8a6b4a } i.branch { background: #8b95a5 }
i.error { background: var(--error) } i.warning { background: #e39b2d } i.note { background: #8ba3bd }
svg { width: 100%; max-height: 280px; font-size: 11px; fill: var(--muted) }
.grid { stroke: var(--rule) }
.area, circle { fill: #4c78c866; stroke: #4c78c8 }
table { width: 100%; border-collapse: collapse; margin: 14px 0 }
th, td { padding: 3px 14px 3px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; overflow-wrap: break-word }
th { font-weight: 500; font-size: 12px; white-space: nowrap }
td:last-child { overflow-wrap: anywhere }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
td.number { width: 1% }
details { margin: 6px 0; padding: 0 14px }
summary { padding: 9px 0; cursor: pointer; overflow-wrap: anywhere }
.finding { margin: 8px 0; padding: 2px 12px; border-left: 3px solid; overflow-wrap: anywhere }
.finding p, .finding ol { margin: 2px 0; color: var(--text) }
.finding .muted { color: var(--muted) }
.error { color: var(--error) } .warning { color: var(--warning) } .note { color: var(--note) }
`;
