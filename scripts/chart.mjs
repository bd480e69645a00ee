// node scripts/chart.mjs: draws docs/performance.svg from the first table of docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";

const docs = new URL("../docs/", import.meta.url);
const page = readFileSync(new URL("performance.md", docs), "utf8");
const [head, , ...lines] = (page.match(/(?:^\|.*\n)+/m) ?? [""])[0].trim().split("\n");

/** @param {string} line */
const cells = (line) => line.split("|").map((cell) => cell.replaceAll("*", "").trim());
const column = cells(head).indexOf("times as fast");
const rows = lines.map(cells).map((row) => ({ name: row[1], ratio: Number(row[column]) }));
if (!rows.length || rows.some(({ ratio }) => !(ratio > 0))) {
    console.error('docs/performance.md: each row of the first table needs its "times as fast"');
    process.exit(1);
}

const [LEFT, TOP, ROW, DOUBLING] = [190, 56, 20, 66];
const bottom = TOP + rows.length * ROW;
const doublings = Math.ceil(Math.log2(Math.max(...rows.map(({ ratio }) => ratio))));
/** @param {number} ratio */
const x = (ratio) => Math.round(LEFT + DOUBLING * Math.log2(ratio));

const grid = Array.from({ length: doublings + 1 }, (_, i) => 2 ** i).map(
    (ratio) =>
        `<path d="M${x(ratio)} ${TOP}V${bottom}" stroke="#ddd"/>` +
        `<text x="${x(ratio)}" y="${TOP - 6}" text-anchor="middle">${ratio}×</text>`,
);
const bars = rows.map(({ name, ratio }, i) => {
    const y = TOP + i * ROW + ROW / 2;
    return (
        `<text x="${LEFT - 16}" y="${y + 4}" text-anchor="end">${name}</text>` +
        `<path d="M${LEFT} ${y}H${x(ratio)}" stroke="#1f6fb2" stroke-width="13"/>` +
        `<text x="${Math.max(x(ratio), LEFT) + 5}" y="${y + 4}">${ratio}</text>`
    );
});
const size = `0 0 ${x(2 ** doublings) + 50} ${bottom + 12}`;
const drawing = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${size}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<text x="${LEFT}" y="24" font-size="15">Times as fast as ozz, on one core with AVX2</text>`,
    ...grid,
    ...bars,
    "</svg>\n",
];
writeFileSync(new URL("performance.svg", docs), drawing.join("\n"));
