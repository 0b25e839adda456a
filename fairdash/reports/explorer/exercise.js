// An exercise's questions, with feedback on each, and the file of answers that the student hands in.

// Each kind draws its inputs, and returns how to `read` the answer from them and to `restore` it.
// `read` gives the answer in words, whether it is right and a hint, or else only what is `missing`.
const QUESTION_KINDS = {
  choice(form, { options, answer }) {
    const radios = options.map((option) => {
      const label = add(form, "label", { class: "pick" });
      const radio = add(label, "input", { type: "radio", name: "choice" });
      add(label, "span", {}, option);
      return radio;
    });
    const read = () => {
      const picked = radios.findIndex((radio) => radio.checked);
      return picked < 0 ? { missing: "Pick one first." } : { answer: options[picked], right: picked === answer };
    };
    return { read, restore: (text) => (radios[options.indexOf(text)].checked = true) };
  },

  number(form, { answer, margin }) {
    const input = add(form, "input", { type: "text", inputmode: "decimal", "aria-label": "Your number" });
    const read = () => {
      const text = input.value.replace("−", "-").replace(/%|points?/, "").trim();
      const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text);
      const value = Number((grouped ? text.replaceAll(",", "") : text.replace(",", ".")) || NaN);
      if (!Number.isFinite(value)) return { missing: "Type a number, such as 12.5." };
      return { answer: `${value}`, right: Math.abs(value - answer) <= margin + 1e-9, hint: value > answer ? "Too high." : "Too low." };
    };
    return { read, restore: (text) => (input.value = text) };
  },

  goal(form, { criterion, max_gap, min_value }, scene) {
    const { measure, groups } = scene;
    const { title } = scene.criteria.find(({ key }) => key === criterion);
    const list = add(form, "ul");
    const lines = [add(list, "li"), add(list, "li")];
    let now;
    const follow = ({ gaps, largeGaps, cells }, { rules }) => {
      const [gap, value] = [largeGaps[criterion], valueOf(measure, cells)];
      const among = points(gap) === points(gaps[criterion]) ? "" : " among large groups";
      const [width, worth] = [points(gap) + among, valueText(measure, value)];
      // A figure counts as it is shown.
      const met = [gap !== null && +(100 * gap).toFixed(1) <= 100 * max_gap + 1e-9, +value.toFixed(measure.digits) >= min_value];
      write(lines[0], `${met[0] ? "✓" : "○"} ${title} gap of at most ${points(max_gap)}. Now: ${width}.`);
      write(lines[1], `${met[1] ? "✓" : "○"} ${measure.name} of at least ${valueText(measure, min_value)}. Now: ${worth}.`);
      now = () => {
        const cuts = rules?.map((rule, index) => `${groups[index].name}: ${rule.map(([cut]) => cutText(Number(cut))).join(" or ")}`);
        const answer = `Gap ${width}, ${measure.name.toLowerCase()} ${worth} (${cuts?.join("; ") ?? "another model"})`;
        return { answer, right: met.every(Boolean), hint: met[0] ? `${measure.name} is too low.` : "The gap is too wide." };
      };
    };
    return { read: () => now(), follow, action: "Check these thresholds" };
  },

  text(form) {
    const input = add(form, "textarea", { rows: 4, maxlength: 5000, "aria-label": "Your answer" });
    const read = () => (input.value.trim() ? { answer: input.value.trim(), right: null } : { missing: "Write something first." });
    return { read, restore: (text) => (input.value = text), action: "Keep this answer" };
  },
};

class Exercise {
  constructor(root, exercise, scene) {
    this.exercise = exercise;
    const kept = this.recall();
    this.answers = exercise.questions.map(({ text }, index) => kept.answers?.[index] ?? { question: text, answer: "", right: null, tries: 0 });
    add(root, "h2", {}, "Questions");
    add(root, "p", { class: "eyebrow" }, "This is for practice: the right answers are in this file.");
    this.fields = exercise.questions.map((question, index) => this.ask(add(root, "form"), question, index, scene));

    const form = add(root, "form", { class: "hand-in" });
    this.progress = add(form, "p", { role: "status" });
    this.student = add(add(form, "label", {}, "Your name"), "input", { type: "text", required: "", pattern: ".*\\S.*", maxlength: 100, value: kept.student ?? "" });
    add(form, "button", { type: "button", class: "primary" }, "Download my answers").onclick = () => this.student.reportValidity() && this.download();
    form.onsubmit = (event) => event.preventDefault();
    root.oninput = () => this.keep();
    this.keep();
  }

  ask(form, question, index, scene) {
    const box = add(form, "fieldset");
    add(box, "legend", {}, `${index + 1}. ${question.text}`);
    const field = QUESTION_KINDS[question.kind](box, question, scene);
    const button = add(box, "button", { type: "button" }, field.action ?? "Check");
    const feedback = add(box, "p", { role: "status" });
    const tell = ({ right, hint = "" }) => {
      feedback.dataset.right = right;
      write(feedback, right === false ? `✕ Not yet. ${hint}` : `${right ? "✓ Right." : "Kept."} ${question.explanation}`);
    };
    field.check = () => {
      const [given, before] = [field.read(), this.answers[index]];
      if (given.missing) return given.missing;
      // A goal stays reached, since the thresholds move on to other questions.
      const reached = field.follow && before.right;
      if (reached && !given.right) return `You reached this goal earlier, and that counts. With these thresholds: ${given.hint}`;
      const tries = before.tries + (!reached && given.answer !== before.answer);
      this.answers[index] = { question: question.text, answer: given.answer, right: given.right, tries };
      tell(given);
      this.keep();
    };
    button.onclick = form.onsubmit = (event) => {
      event.preventDefault();
      const missing = field.check();
      if (missing) write(feedback, missing), delete feedback.dataset.right;
    };
    if (this.answers[index].tries) field.restore?.(this.answers[index].answer), tell(this.answers[index]);
    return field;
  }

  follow(figures, view) {
    this.fields.forEach((field, index) => {
      field.follow?.(figures, view);
      if (field.follow && !this.answers[index].right && field.read().right) field.check();
    });
  }

  // A reload keeps the answers. Where storage is blocked they last as long as the page.
  recall() {
    try {
      return JSON.parse(sessionStorage.getItem(this.exercise.id)) ?? {};
    } catch {
      return {};
    }
  }

  keep() {
    const isOpen = (field, index) => !this.answers[index].tries && (field.follow || field.read().missing);
    const open = this.fields.flatMap((field, index) => (isOpen(field, index) ? [index + 1] : []));
    const [all, right] = [this.answers.length, this.answers.filter(({ right }) => right).length];
    const lacking = open.length ? ` Not answered yet: question${open.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(open.map(String))}.` : "";
    write(this.progress, `${all - open.length} of ${all} answered, ${right} marked right.${lacking}`);
    try {
      sessionStorage.setItem(this.exercise.id, JSON.stringify({ student: this.student.value, answers: this.answers }));
    } catch {
      // See `recall`.
    }
  }

  download() {
    // What is typed but unchecked counts too. A goal keeps the thresholds that it was reached or checked at.
    for (const field of this.fields) if (!field.follow) field.check();
    const { id, title, answersFormat } = this.exercise;
    const student = this.student.value.trim();
    const content = JSON.stringify({ ...answersFormat, exercise: id, title, student, answers: this.answers }, null, 2);
    const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
    const link = add(document.body, "a", { href, download: `answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.json` });
    link.click();
    link.remove();
  }
}
