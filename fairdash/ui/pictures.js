// Shows one of several frames of markup, with a slider over them if they have names.

// Frames of one shape keep their elements, so that the style sheet can glide each mark to its new place.
function morph(shown, next) {
  const alike = (old, at) => old.nodeName === next.childNodes[at].nodeName;
  if (shown.childNodes.length !== next.childNodes.length || ![...shown.childNodes].every(alike)) {
    return shown.replaceChildren(...next.childNodes);
  }
  [...next.childNodes].forEach((node, at) => {
    const old = shown.childNodes[at];
    if (node.nodeType !== Node.ELEMENT_NODE) return void (old.data = node.data);
    for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) old.setAttribute(name, value);
    morph(old, node);
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.querySelector(".host")) {
    const host = parentElement.appendChild(document.createElement("div"));
    host.className = "host";
    host.innerHTML = '<label><b></b><input type="range" min="0" step="1"><output></output></label><div></div>';
  }
  const [control, view] = parentElement.querySelector(".host").children;
  const [title, input, output] = control.children;
  const draw = (at) => {
    morph(view, Object.assign(document.createElement("div"), { innerHTML: data.frames[at] }));
    output.textContent = input.ariaValueText = data.stops?.[at] ?? "";
  };
  control.hidden = !data.stops;
  title.textContent = input.ariaLabel = data.label ?? "";
  input.max = data.frames.length - 1;
  // An answer to an earlier move must not take the slider from under the pointer.
  if (!input.matches(":active")) input.value = data.at;
  input.oninput = () => draw(input.valueAsNumber);
  input.onchange = () => setTriggerValue("stop", input.value);
  draw(input.valueAsNumber);
}
