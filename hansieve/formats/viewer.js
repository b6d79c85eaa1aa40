// A notebook runs this once for every result that it shows, so it listens on the whole page, and only once.
if (!window.hansieveIsListening) {
  window.hansieveIsListening = true;
  const note = Object.assign(document.createElement("div"), { className: "hansieve-note" });

  const light = (element) => {
    for (const lit of document.querySelectorAll(".hansieve .lit")) lit.classList.remove("lit");
    if (!element?.dataset.entity) return;
    const same = element.closest(".hansieve").querySelectorAll(`[data-entity="${element.dataset.entity}"]`);
    for (const mention of same) mention.classList.add("lit");
  };

  const describe = (element) => {
    // The title serves where scripts do not run; here it would show twice.
    if (element?.title) [element.dataset.note, element.title] = [element.title, ""];
    if (!element?.dataset.note) return note.remove();
    note.textContent = element.dataset.note;
    document.body.append(note);
    const box = element.getBoundingClientRect();
    const below = box.bottom + 6;
    note.style.left = "0";
    note.style.left = `${Math.max(0, Math.min(box.left, innerWidth - note.offsetWidth - 20))}px`;
    note.style.top = `${below + note.offsetHeight < innerHeight ? below : box.top - note.offsetHeight - 6}px`;
  };

  const point = (event) => {
    const element = event.target.closest?.(".hansieve .mention, .hansieve [data-entity]");
    light(element);
    describe(element);
  };

  // An entity's first mention has no sieve. It stays for as long as any of the others does.
  const filter = (section) => {
    const off = new Set([...section.querySelectorAll("input:not(:checked)")].map((box) => box.value));
    const mentions = [...section.querySelectorAll(".mention[data-entity]")];
    const isKept = ({ dataset }) => dataset.sieve && !off.has(dataset.sieve);
    const shown = new Set(mentions.filter(isKept).map(({ dataset }) => dataset.entity));
    for (const mention of mentions) {
      const { sieve, entity } = mention.dataset;
      mention.classList.toggle("muted", sieve ? off.has(sieve) : off.size > 0 && !shown.has(entity));
    }
  };

  document.addEventListener("mouseover", point);
  document.addEventListener("focusin", point);
  document.addEventListener("scroll", () => note.remove(), true);
  document.addEventListener("change", ({ target }) => {
    const page = target.closest(".hansieve")?.parentElement;
    for (const box of page?.querySelectorAll(".hansieve input") ?? []) {
      if (box.value !== target.value) continue;
      box.checked = target.checked;
      filter(box.closest(".hansieve"));
    }
  });
}
