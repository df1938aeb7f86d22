// The worksheet and the teacher's page keep the level, lesson and seed that they were opened with.

const all = (selector) => [...document.querySelectorAll(selector)];
const carried = new Map([...new URLSearchParams(location.search)].filter(([name]) => ["level", "lesson", "seed"].includes(name)));

function show() {
  for (const link of all("a:not([href^='#'], [href*='//'], [download])")) {
    const address = new URL(link.href);
    address.searchParams.set("v", "1");
    for (const [name, value] of carried) if (name !== link.dataset.keeps) address.searchParams.set(name, value);
    link.href = address;
  }
  for (const link of all(".address a")) link.textContent = link.href;
}

const parts = carried.get("lesson")?.split(".") ?? [];
const articles = all("article[data-section]");
if (articles.some(({ dataset }) => parts.includes(dataset.section))) {
  for (const article of articles) article.hidden = !parts.includes(article.dataset.section);
}
for (const radio of all("[name=level]")) {
  radio.checked ||= radio.value === carried.get("level");
  radio.addEventListener("change", () => {
    carried.set("level", radio.value);
    history.replaceState(null, "", `?${new URLSearchParams([["v", "1"], ...carried])}`);
    show();
  });
}
show();
