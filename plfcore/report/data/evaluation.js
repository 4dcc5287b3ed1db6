// The results of `plf evaluate`: for each test set and metric, the models' figures with their intervals.
VIEWS.evaluation = {
  label: "Evaluation",
  absent: !DATA.evaluations.length,
  build(section) {
    const plots = chosen => html("div.columns.plots", chosen.map(({ task, subset, metric, file, items, results }) =>
      card(`${task}${subset === "all" ? "" : `, ${subset}`}: ${metric}`, `${file} · ${whole(items)} items`, intervals(results))));
    const parts = DATA.evaluations.filter(plot => plot.subset !== "all");
    fill(section,
      html("p.soft", "A dot is a model's figure and its line the 95% bootstrap interval, on the items that all the models cover. A dashed line is a trivial baseline."),
      plots(DATA.evaluations.filter(plot => plot.subset === "all")),
      parts.length > 0 && [html("h3", "Parts of the test sets"), plots(parts)]);
  },
};

function intervals(results) {
  const [left, right, width, step] = [150, 490, 620, 26];
  const ends = results.flatMap(result => [result.low ?? result.value, result.high ?? result.value, result.value]);
  const range = Math.max(...ends) - Math.min(...ends) || 1;
  const unit = [1, 2, 5, 10].map(size => size * 10 ** Math.floor(Math.log10(range / 5))).find(size => range / size <= 6);
  const least = Math.floor(Math.min(...ends) / unit);
  const most = Math.max(least + 1, Math.ceil(Math.max(...ends) / unit));
  const x = value => left + ((right - left) * (value / unit - least)) / (most - least);
  const [top, bottom] = [18, 18 + step * results.length];
  const label = (text, attributes) => svg("text", { "text-anchor": "end", ...attributes }, text);
  return svg("svg", { viewBox: `0 0 ${width} ${bottom + 20}`, role: "img", "aria-label": "Each model's figure and interval" },
    Array.from({ length: most - least + 1 }, (_, place) => (least + place) * unit).map(tick => [
      svg("line", { class: "rule", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
      label(Number(tick.toPrecision(6)), { class: "faint", "text-anchor": "middle", x: x(tick), y: bottom + 15 }),
    ]),
    label("covers", { class: "faint", x: width, y: 11 }),
    results.map(({ model, baseline, value, low, high, coverage }, row) => {
      const y = top + step * (row + 0.5);
      return [
        svg("text", { class: baseline ? "faint" : null, y: y + 4 }, svg("title", {}, model), model.length > 23 ? `${model.slice(0, 22)}…` : model),
        baseline
          ? [svg("line", { class: "baseline", x1: x(value), x2: x(value), y1: top, y2: bottom }), svg("circle", { class: "against", cx: x(value), cy: y, r: 3 })]
          : [svg("line", { class: "interval", x1: x(low ?? value), x2: x(high ?? value), y1: y, y2: y }), svg("circle", { class: "fill", cx: x(value), cy: y, r: 4.5 })],
        label(fixed(value, 3), { x: width - 62, y: y + 4 }),
        label(percent(coverage), { class: "faint", x: width, y: y + 4 }),
      ];
    }));
}
