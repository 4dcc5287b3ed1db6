// The tabs. A view is built when it is first shown, and the address names what is on show.
const opened = {};
const tabs = Object.fromEntries(Object.entries(VIEWS).filter(([, view]) => !view.absent)
  .map(([name, view]) => [name, html("a", { href: `#${name}` }, view.label)]));

function route() {
  const [asked, argument] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(tabs, asked) ? asked : "overview";
  for (const [other, view] of Object.entries(opened)) view.section.hidden = other !== name;
  if (!opened[name]) {
    const section = html("section", { "data-view": name });
    document.querySelector("main").append(section);
    opened[name] = { section, show: VIEWS[name].build(section) };
  }
  setCurrent(Object.values(tabs), tabs[name]);
  if (argument) opened[name].show?.(new URLSearchParams(`=${argument}`).get(""));
  scrollTo(0, 0);
}

fill(document.querySelector("nav"), Object.values(tabs));
addEventListener("hashchange", route);
route();
