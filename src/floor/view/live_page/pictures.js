// Pictures that a visitor knows at a glance. Each fills a tile.

const shape = (d, fill, more = {}) => svg("path", { d, fill, ...EDGE, ...more });
const oval = (cx, cy, rx, ry, fill, more = {}) => svg("ellipse", { cx, cy, rx, ry, fill, ...more });
const goldBar = (x, y) => placed(x, y, 1, shape("M-21 11-14-11H14L21 11Z", "#f5c518"), line("M-10-4H4", "#fff6c2", 3));

const PICTURES = {
  pit: () => [
    shape("M-45 2-36-20-14-31 12-32 35-21 45 1 36 23 12 33-15 32-37 22Z", "#8a6a48"),
    oval(0, 1, 35, 24, "#3d2c1c"),
    oval(0, 7, 30, 18, "#000"),
  ],
  wumpus: (isAlive = true) => [
    shape("M-24-22-37-44-10-31ZM24-22 37-44 10-31Z", "#fff3d6"),
    shape("M-37 41V0a37 35 0 0 1 74 0V41L25 33 12 41 0 33-12 41-25 33Z", isAlive ? "#8e44ad" : "#b9aec2"),
    [-14, 14].map((x) => (isAlive ? [oval(x, -9, 10, 10, "#fff"), oval(x * 0.85, -7, 4.5, 4.5, INK)] : line(`M${x - 8}-17l16 16m0-16l-16 16`, INK, 5))),
    shape("M-23 9H23Q18 29 0 29T-23 9Z", "#3b0d0d"),
    shape("M-16 9-11 20-6 9ZM16 9 11 20 6 9Z", "#fff", { stroke: "none" }),
  ],
  gold: () => [goldBar(-21, 20), goldBar(21, 20), goldBar(0, -2), placed(27, -27, 0.3, SYMBOLS.glitter())],
  home: () => [shape("M-28 38V-4H28V38Z", "#fff"), shape("M-40-2 0-40 40-2Z", "#b5482a"), shape("M-9 38V12H9V38Z", "#8a6a48")],
  star: () => shape("M0-47 13-15 47-13 21 9 29 43 0 24-29 43-21 9-47-13-13-15Z", "#f5c518"),
  breeze: SYMBOLS.breeze,
  stench: () => [-28, 0, 28].map((x) => line(`M${x} 40q-20-20 0-40t0-40`, "#2c6b1f", 13)),
  glitter: SYMBOLS.glitter,
  safe: () => placed(0, 0, 1.6, SYMBOLS.safe()),
};
