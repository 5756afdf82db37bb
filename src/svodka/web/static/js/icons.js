// Line icons on a 24 × 24 grid.

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const EYE =
  "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z";
const TRAY = "M4 16v4h16v-4";

const PATHS = {
  add: "M12 5v14M5 12h14",
  annotate: "M4 6h16M4 11h16M4 16h6M14 20l.7-2.7 4.3-4.3 2 2-4.3 4.3z",
  close: "M6 6l12 12M18 6L6 18",
  done: "M5 12.5l4.5 4.5L19 7.5",
  doubts: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.8v.1`,
  down: "M12 5v14M6 13l6 6 6-6",
  download: `M12 4v11M7.5 10.5L12 15l4.5-4.5${TRAY}`,
  draft: "M6 3h9l4 4v14H6zM9.5 11h6M9.5 15h6",
  editions: "M3.5 5h17v4h-17zM5 9v11h14V9M10 13h4",
  example: "M2.5 9.5L12 5l9.5 4.5L12 14zM6.5 12v4.5c3 2.5 8 2.5 11 0V12",
  headlines: "M4 6h16M4 10h11M4 14h16M4 18h11",
  hide: `${EYE}M4 4l16 16`,
  keys: "M3 6h18v12H3zM7 10h.1M11 10h.1M15 10h.1M17.5 10h.1M8 14.5h8",
  map: "M8 4a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM17.5 7a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM13.5 14.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  menu: "M4 7h16M4 12h16M4 17h16",
  merge: "M6 4c0 7 6 5 6 11M18 4c0 7-6 5-6 11v5M9 17.5l3 3 3-3",
  move: "M3 5h6l2 2.5h10V19H3zM8.5 13.2h7M13 10.7l2.5 2.5-2.5 2.5",
  objects: `${RING}M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM12 12h.1`,
  pin: "M8 4h8M9.5 4v6L6.5 14.5h11L14.5 10V4M12 14.5V21",
  publish: "M21 3L3 10.5l7 3.5 3.5 7zM10 14L21 3",
  remove: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  report: "M4 20h16M7 16.5v-5M12 16.5V5M17 16.5v-8",
  retitle: "M5 7.5V5h14v2.5M12 5v14M9 19h6",
  rubrics: "M9 6h11M12 12h8M12 18h8M4.5 6h.1M7.5 12h.1M7.5 18h.1",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20.5 20.5",
  settings:
    "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  show: EYE,
  sources: "M5 11.5a7.5 7.5 0 0 1 7.5 7.5M5 5a14 14 0 0 1 14 14M5.5 18.5h.1",
  split: "M12 21v-6c0-5-6-4-6-11M12 15c0-5 6-4 6-11M3.5 6.5L6 4l2.5 2.5M15.5 6.5L18 4l2.5 2.5",
  storyline: "M4 5h16M7 5v14h3M7 12h3M13.5 12H20M13.5 19H20",
  theme: `${RING}M12 3v18M12 8h8M12 12h9M12 16h8`,
  top: "M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.9l6-.8z",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
  up: "M12 19V5M6 11l6-6 6 6",
  update: "M19.5 14a7.75 7.75 0 1 1-1.5-7l2 2M20 4v5h-5",
  upload: `M12 15V4M7.5 8.5L12 4l4.5 4.5${TRAY}`,
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
};

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(make("path")).setAttribute("d", PATHS[name]);
  return svg;
}
