const filters = document.getElementById("filters");
if (filters) {
  const findings = [...document.getElementById("findings").children];
  const more = document.getElementById("more");
  let room = 100;

  const update = () => {
    const chosen = new FormData(filters);
    const severities = chosen.getAll("severity");
    const file = chosen.get("file");
    let matching = 0;
    for (const finding of findings) {
      const matches = severities.includes(finding.dataset.severity) && (!file || finding.dataset.file === file);
      const hidden = !matches || ++matching > room;
      if (finding.hidden !== hidden) finding.hidden = hidden;
    }
    const [shown, total] = [Math.min(matching, room), matching].map((number) => number.toLocaleString("en"));
    document.getElementById("shown").textContent = `Showing ${shown} of ${total}.`;
    more.hidden = matching <= room;
  };

  filters.addEventListener("change", () => { room = 100; update(); });
  more.addEventListener("click", () => { room += 500; update(); });
  filters.hidden = false;
  update();
}
