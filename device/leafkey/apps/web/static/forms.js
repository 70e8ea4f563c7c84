// Small helps for forms, each asked for by a data attribute.

// Listening on the document also serves the cards that arrive later.
function on(selector, type, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

on("[data-back]", "click", () => history.back());

on("[data-ask]", "click", (button, event) => {
  if (!confirm(button.dataset.ask)) event.preventDefault();
});

on("[data-tick]", "click", (button) => {
  for (const box of button.form.querySelectorAll("[type=checkbox]")) {
    box.checked = button.dataset.tick === "all";
  }
  button.form.dispatchEvent(new Event("input", { bubbles: true }));
});

// The device hangs up on too large an upload, which a browser reports without the reason.
on("[data-most-bytes]", "change", (input) => {
  const most = Number(input.dataset.mostBytes);
  const total = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const refusal = (input.dataset.tooLarge ?? "> {size} MB").replace("{size}", Math.floor(most / 1e6));
  input.setCustomValidity(total > 0.999 * most ? refusal : "");
});

on("form", "submit", (form) => {
  for (const input of form.querySelectorAll("[data-now]")) input.value = new Date().toISOString();
  for (const button of form.querySelectorAll("[data-busy]")) {
    const label = button.textContent;
    Object.assign(button, { textContent: button.dataset.busy, disabled: true });
    addEventListener("pagehide", () => Object.assign(button, { textContent: label, disabled: false }));
  }
});

// Drafts: what is typed in a form with data-draft="key" outlives a reload, a refusal or a sign-in.
// They are kept for this tab alone, until the device says that it has taken the form.

const SENT = "sent";
const draftKey = (form) => `draft:${form.dataset.draft}`;
const ticks = (field) => field.type === "checkbox" || field.type === "radio";
const fieldKey = (field) => (ticks(field) ? `${field.name}=${field.value}` : field.name);
const state = (field) => (ticks(field) ? field.checked : field.value);
const typedFields = (form) =>
  form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file], [type=password])");
// The hidden twin that tells the device what a field first showed.
const twin = (field) => field.form.elements[`was_${field.name}`];
const loaded = new WeakMap();

function keepDraft(form) {
  const draft = {};
  for (const field of typedFields(form)) {
    const first = twin(field)?.value ?? loaded.get(field);
    if (state(field) !== first) draft[fieldKey(field)] = [state(field), first];
  }
  const changed = Object.keys(draft).length > 0;
  if (changed) sessionStorage.setItem(draftKey(form), JSON.stringify(draft));
  else sessionStorage.removeItem(draftKey(form));
  for (const note of form.querySelectorAll("[data-unsaved]")) note.hidden = !changed;
}

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(draftKey(form))) ?? {};
  for (const field of typedFields(form)) {
    loaded.set(field, state(field));
    const [typed, first] = draft[fieldKey(field)] ?? [state(field)];
    if (typed === state(field)) continue;
    field[ticks(field) ? "checked" : "value"] = typed;
    if (twin(field)) twin(field).value = first;
    field.closest("details")?.setAttribute("open", "");
  }
  keepDraft(form);
}

on("[data-draft]", "input", keepDraft);
on("[data-draft]:not([data-in-place])", "submit", (form) => sessionStorage.setItem(SENT, draftKey(form)));
on("[action$='/sign-out']", "submit", () => sessionStorage.clear());

if (document.querySelector(".message")) sessionStorage.removeItem(sessionStorage.getItem(SENT));
sessionStorage.removeItem(SENT);
document.querySelectorAll("[data-draft]").forEach(restoreDraft);

// On a phone the list of pages scrolls sideways.
for (const link of document.querySelectorAll(".masthead [aria-current]")) {
  link.parentNode.scrollLeft = link.offsetLeft - innerWidth / 2;
}

// A form with data-in-place="words for no answer" is sent without leaving the page, and the
// device's answer replaces its card. So the page keeps its place, and other cards their text.

on("[data-in-place]", "submit", async (form, event) => {
  event.preventDefault();
  const card = form.closest(".card");
  if (card.ariaBusy || isSecondPress(card)) return;
  const body = new URLSearchParams(new FormData(form));
  body.set(event.submitter.name, event.submitter.value);
  setBusy(form, true);
  let failure = form.dataset.inPlace;
  try {
    // `form.action` would be the buttons of that name.
    const request = { method: "POST", body, headers: { "X-In-Place": "card" }, redirect: "manual" };
    const response = await fetch(form.getAttribute("action"), request);
    // The sign-in has ended. Reloading asks for it, and the drafts wait.
    if (response.type === "opaqueredirect") return location.reload();
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = answer.querySelector("body > .card");
    const count = answer.querySelector("#count");
    if (count) document.querySelector("#count")?.replaceWith(count);
    if (fresh) return replaceCard(form, fresh, event.submitter);
    failure = answer.querySelector("[role=alert]")?.textContent ?? failure;
  } catch {
    // The device is out of reach, which `failure` says.
  }
  setBusy(form, false);
  Object.assign(form.querySelector("[data-failure]"), { textContent: failure, hidden: false });
});

function setBusy(form, busy) {
  form.closest(".card").ariaBusy = busy ? "true" : null;
  for (const field of typedFields(form)) field.readOnly = busy;
}

// "Press again" must mean after reading, and not the second half of a double click.
const DOUBLE_PRESS_MS = 500;
const arrived = new WeakMap();
const isSecondPress = (card) => performance.now() - arrived.get(card) < DOUBLE_PRESS_MS;

function replaceCard(form, fresh, pressed) {
  const card = form.closest(".card");
  const hadFocus = card.contains(document.activeElement);
  const freshForm = fresh.querySelector("form");
  if (!freshForm) fresh.style.minHeight = `${card.offsetHeight}px`;
  if (card.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  card.replaceWith(fresh);
  sessionStorage.removeItem(draftKey(form));
  if (!freshForm) return;
  restoreDraft(freshForm);
  const warning = fresh.querySelector(".warning:not([hidden])");
  if (warning) arrived.set(fresh, performance.now());
  const buttons = [...fresh.querySelectorAll("button:not([hidden])")];
  const same = buttons.find((button) => button.value === pressed.value) ?? buttons[0];
  if (hadFocus) same.focus({ preventScroll: true });
  warning?.scrollIntoView({ block: "nearest" });
}
