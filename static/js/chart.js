// <restock-chart> draws the JSON inside it once it comes into view. Chart.js is fetched only then.
//
//   {"labels": ["Mon 4", "Tue 5"], "unit": "kg",
//    "series": [{"label": "With this plan", "data": [4, null], "look": "proposed", "type": "line"}]}
//
// look: counted, estimated, committed or proposed, as quantities are written; "limit" for a threshold; "band" for a
// range, whose data are [low, high] pairs. type: "line" (the default) or "bar". Any other key of a series is a
// Chart.js dataset option, such as "stepped" or "fill". A null leaves a gap. "sideways": true lays bars on their side,
// so that every label has room. Money has a "sign", which goes before the figure, in place of a "unit".

const LOOKS = {
  counted: { colour: "--counted", pointStyle: "circle", pointRadius: 3 },
  estimated: { colour: "--estimated", borderDash: [2, 4], pointStyle: "crossRot", pointRadius: 3 },
  committed: { colour: "--committed", pointStyle: "rect", pointRadius: 4, solid: true },
  proposed: { colour: "--proposed", borderDash: [7, 4], pointStyle: "triangle", pointRadius: 4 },
  limit: { colour: "--danger", borderDash: [10, 3, 2, 3], borderWidth: 1, pointStyle: "line", pointRadius: 0 },
  band: { colour: "--estimated", type: "bar", borderWidth: 0, pointStyle: "rect", grouped: false, order: 2 },
};

const darkness = matchMedia("(prefers-color-scheme: dark)");
const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const numeric = (value) => (Array.isArray(value) ? value.map(Number) : value === null ? null : Number(value));

function dataset({ look = "counted", data, ...options }) {
  const { colour, solid, ...style } = LOOKS[look];
  const ink = token(colour);
  return {
    type: "line",
    data: data.map(numeric),
    order: options.type === "bar" ? 1 : 0,
    borderColor: ink,
    borderWidth: 2,
    backgroundColor: solid && !options.fill ? ink : `${ink}2e`,
    pointBackgroundColor: ink,
    maxBarThickness: 28,
    ...style,
    ...options,
  };
}

function configuration({ labels, series, unit = "", sign = "", sideways = false }) {
  const figure = (n) => `${n < 0 ? "−" : ""}${sign}${Math.abs(n).toLocaleString("en", { maximumFractionDigits: 3 })}`;
  const written = (value) => `${[value].flat().map(figure).join(" to ")}${unit === "%" ? unit : ` ${unit}`}`;
  Chart.defaults.font.family = token("--text-face");
  Chart.defaults.color = token("--muted");
  return {
    data: { labels, datasets: series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: sideways ? "y" : "x",
      interaction: { mode: "index", axis: sideways ? "y" : "x", intersect: false },
      scales: {
        [sideways ? "y" : "x"]: { grid: { display: false }, ticks: { maxRotation: 0, autoSkip: !sideways, autoSkipPadding: 12 } },
        [sideways ? "x" : "y"]: {
          beginAtZero: true,
          border: { display: false },
          grid: { color: token("--line") },
          ticks: { maxTicksLimit: 5, maxRotation: 0, autoSkipPadding: 12, callback: written },
        },
      },
      plugins: {
        legend: { display: series.length > 1, position: "bottom", labels: { usePointStyle: true, boxHeight: 8 } },
        tooltip: {
          filter: ({ raw }) => raw !== null,
          callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${written(raw)}` },
        },
      },
    },
  };
}

customElements.define("restock-chart", class extends HTMLElement {
  watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.draw());

  draw = async () => {
    this.watcher.disconnect();
    await import("../vendor/chart.js/chart.umd.min.js");
    if (!this.isConnected) return;
    this.chart?.destroy();
    this.chart = new Chart(this.querySelector("canvas"), configuration(JSON.parse(this.querySelector("script").text)));
    darkness.addEventListener("change", this.draw);
  };

  connectedCallback() {
    this.watcher.observe(this);
  }

  disconnectedCallback() {
    this.watcher.disconnect();
    darkness.removeEventListener("change", this.draw);
    this.chart?.destroy();
    this.chart = null;
  }
});
