// A notebook runs this once for every result that it shows, so it listens on the whole page, and only once.
if (!window.hansieveIsListening) {
  window.hansieveIsListening = true;
  const note = Object.assign(document.createElement("div"), { className: "hansieve-note" });

  const sectionOf = (element) => element?.closest?.(".hansieve");
  const targetOf = (event) => event.target.closest?.(".hansieve [title], .hansieve :not(q)[data-entity], .hansieve [data-note]");

  // Moves a class to all the elements of one entity, or takes it away.
  const mark = (scope, name, element) => {
    for (const each of scope.querySelectorAll(`.hansieve .${name}`)) each.classList.remove(name);
    const same = sectionOf(element)?.querySelectorAll(`[data-entity="${element.dataset.entity}"]`);
    for (const each of same ?? []) each.classList.add(name);
  };

  const describe = (element) => {
    // The title serves where scripts do not run; here it would show twice.
    if (element?.title) [element.dataset.note, element.title] = [element.title, ""];
    if (!element?.dataset.note) return note.remove();
    note.textContent = element.dataset.note;
    const box = element.getBoundingClientRect();
    if (box.bottom < 0 || box.top > innerHeight) return note.remove();
    document.body.append(note);
    const below = box.bottom + 6;
    note.style.left = "0";
    note.style.left = `${Math.max(0, Math.min(box.left, innerWidth - note.offsetWidth - 20))}px`;
    note.style.top = `${below + note.offsetHeight < innerHeight ? below : box.top - note.offsetHeight - 6}px`;
  };

  const point = (element) => {
    if (!element?.classList.contains("lit")) mark(document, "lit", element);
    describe(element);
  };

  // The pinned entity's mentions, quotations and dropped subjects, in text order.
  const stops = (section) => [...section.querySelectorAll(".text .pinned:not(q, .muted)")];

  const settle = (section, stop) => {
    section.querySelector(".current")?.classList.remove("current");
    stop?.classList.add("current");
    const all = stops(section);
    const name = section.querySelector(".entities .pinned b")?.textContent;
    const output = section.querySelector("output");
    output.value = name ? `${all.indexOf(stop) + 1} of ${all.length} · ${name}` : output.defaultValue;
    for (const button of section.querySelectorAll("[data-step]")) button.disabled = !name;
  };

  const step = (section, by) => {
    const all = stops(section);
    if (!all.length) return;
    const stop = all.at((all.indexOf(section.querySelector(".current")) + by) % all.length);
    settle(section, stop);
    stop.scrollIntoView({ block: "center" });
    stop.focus({ preventScroll: true });
    point(stop); // no `focusin` comes if the window is in the background, or the stop had the focus already
  };

  const pin = (section, element) => {
    section.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
    mark(section, "pinned", element);
    section.querySelector(".entities .pinned")?.setAttribute("aria-pressed", true);
    settle(section, element?.closest(".text") && element);
    if (element?.closest(".entities")) step(section, 1);
  };

  const toggle = (element) => {
    if (!element?.dataset.entity) return;
    pin(sectionOf(element), element.matches(".current, [aria-pressed=true]") ? null : element);
  };

  const search = (box) => {
    const wanted = box.value.trim().toLowerCase();
    for (const entry of sectionOf(box).querySelectorAll(".entities button")) {
      const [name, , facts] = [...entry.children].map((part) => part.textContent.toLowerCase());
      entry.hidden = !name.includes(wanted) && !facts.includes(wanted);
    }
  };

  // An entity's first mention has no sieve. It stays for as long as any of the others does.
  const filter = (section) => {
    const off = new Set([...section.querySelectorAll(".legend input:not(:checked)")].map((box) => box.value));
    const mentions = [...section.querySelectorAll(".text [data-sieve]")];
    const isKept = ({ dataset }) => dataset.sieve && !off.has(dataset.sieve);
    const shown = new Set(mentions.filter(isKept).map(({ dataset }) => dataset.entity));
    for (const mention of mentions) {
      const { sieve, entity } = mention.dataset;
      mention.classList.toggle("muted", sieve ? off.has(sieve) : off.size > 0 && !shown.has(entity));
    }
  };

  for (const type of ["mouseover", "focusin"]) document.addEventListener(type, (event) => point(targetOf(event)));
  // Unlike `:focus`, the active element does not depend on which window is in front.
  document.addEventListener("scroll", () => describe(document.activeElement?.closest(".hansieve .current")), true);
  document.addEventListener("input", ({ target }) => target.matches(".hansieve aside input") && search(target));
  document.addEventListener("click", (event) => {
    const button = event.target.closest(".hansieve [data-step]");
    if (button) step(sectionOf(button), Number(button.dataset.step));
    else toggle(targetOf(event));
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const section = sectionOf(target);
    if (!section?.querySelector("aside") || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input")) return;
    if (key === "Enter" && target.closest(".text")) toggle(target);
    if (key === "Escape") pin(section, null);
    if (key === "n" || key === "p") step(section, key === "n" ? 1 : -1);
  });
  document.addEventListener("change", ({ target }) => {
    const page = target.closest(".hansieve .legend") && sectionOf(target).parentElement;
    for (const box of page?.querySelectorAll(".hansieve .legend input") ?? []) {
      if (box.value !== target.value) continue;
      box.checked = target.checked;
      filter(box.closest(".hansieve"));
    }
  });
}
