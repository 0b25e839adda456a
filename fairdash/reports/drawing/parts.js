// Numbers as text, and the few ways in which anything is put on the page.
// Users' text only ever goes into textContent and attributes.

const SVG = "http://www.w3.org/2000/svg";
const ROUNDING_ERROR = 1e-10;
const formats = {};

function number(value, digits = 0) {
  if (Number.isNaN(value)) return "…";
  // Python rounds the exact binary value, with ties to the even digit. Intl does so only if given all its digits.
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
  formats[digits] ??= new Intl.NumberFormat("en-US", options);
  return formats[digits].format(value.toFixed(40));
}

// With as many more digits as it takes not to read as nobody or everybody when it is neither.
function perHundred(rate, digits = 0) {
  const text = number(100 * rate, digits);
  const misleads = +text % 100 === 0 && Math.min(rate, 1 - rate) > ROUNDING_ERROR;
  return misleads ? perHundred(rate, digits + 1) : text;
}
const percent = (rate) => (rate === null ? "undefined" : `${perHundred(rate, 1)}%`);
const points = (gap) => (gap === null ? "undefined" : `${number(100 * gap, 1)} points`);
// A verdict comes without its gap where a file may not disclose that.
const gapText = (gap, judged) => (judged && gap === null ? "withheld" : points(gap));
const valueText = (measure, value) => number(value, measure.digits) + measure.unit;
const cutText = (cut) => ({ Infinity: "nobody", "-Infinity": "everybody" })[cut] ?? `${+cut.toPrecision(12)}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function add(parent, tag, attributes = {}, text = "") {
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  const node = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Setting a value that is already there would still make the browser work, sixty times a second.
function keep(target, values) {
  for (const [name, value] of Object.entries(values)) if (`${target[name]}` !== `${value}`) target[name] = value;
}

function write(node, text, value) {
  if (node.firstChild) keep(node.firstChild, { data: text });
  else if (text) node.textContent = text;
  if (value !== undefined) keep(node.dataset, { value });
}

// The pictures of pictures.css are set by custom properties.
function paint(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(`--${name}`, value);
}
