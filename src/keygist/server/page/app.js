// Users' text reaches the page only as text nodes.
const byId = (id) => document.getElementById(id);
let shown = null; // the file and options of the results on the page
let latest = 0;

function element(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className, dir: "auto" });
  for (const child of children) node.append(child);
  return node;
}

function say(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "" });
}

async function call(route, body) {
  const token = byId("token").value;
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const reply = await fetch(route, { method: body ? "POST" : "GET", headers, body });
  if (reply.status === 401) byId("locked").hidden = false;
  if (!reply.ok) throw new Error((await reply.json().catch(() => ({}))).detail ?? reply.statusText);
  return reply;
}

function upload(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return call("v1/predict/file", form);
}

function marked(result, field) {
  const characters = [...result[field]]; // spans count code points, and strings do not
  const isMarked = new Uint8Array(characters.length);
  for (const span of result.keyphrases.flatMap((phrase) => phrase.spans)) {
    if (span.field === field) isMarked.fill(1, span.start, span.end);
  }
  const parts = [];
  for (let start = 0, end = 1; end <= characters.length; end++) {
    if (isMarked[end] === isMarked[start]) continue;
    const text = characters.slice(start, end).join("");
    parts.push(isMarked[start] ? element("mark", [text]) : text);
    start = end;
  }
  return parts;
}

function listed(result, label, present) {
  const items = result.keyphrases
    .filter((phrase) => phrase.present === present)
    .map((phrase) => element("li", [element("span", [phrase.text]), element("small", [phrase.score.toFixed(2)])]));
  return [element("h3", [label]), items.length ? element("ul", items, label.toLowerCase()) : element("small", ["none"])];
}

function card(result, label) {
  const text = [element("small", [label]), element("h2", marked(result, "title")), element("p", marked(result, "abstract"))];
  if (result.body) text.push(element("details", [element("summary", ["Body"]), element("p", marked(result, "body"))]));
  const lists = [...listed(result, "Present", true), ...listed(result, "Absent", false)];
  return element("article", [element("div", text), element("div", lists)]);
}

function typed() {
  const record = { id: "text", title: byId("title").value, abstract: byId("text").value };
  if (!(record.title + record.abstract).trim()) throw new Error("Paste a text or choose a file first.");
  return new File([JSON.stringify(record)], "text.jsonl");
}

async function listModels() {
  if (byId("model").options.length) return;
  const { models } = await (await call("v1/models")).json();
  for (const { name, description } of models) {
    for (const id of ["model", "other"]) byId(id).add(Object.assign(new Option(name), { title: description }));
  }
}

async function predict() {
  const turn = ++latest;
  await listModels();
  const file = byId("file").files[0];
  const asked = { file: file ?? typed(), top: byId("top").value, absent: byId("absent").value };
  const models = [byId("model").value, byId("other").value].filter(Boolean);
  say("Working…");
  const replies = await Promise.all(models.map(async (model) => (await upload({ ...asked, model })).json()));
  if (turn !== latest) return;
  const [{ results, errors }] = replies;
  const rows = results.map(({ id }, index) => {
    const cards = models.map((model, side) => card(replies[side].results[index], file ? `${model} · ${id}` : model));
    return element("div", cards, "row");
  });
  byId("results").replaceChildren(...rows);
  shown = { ...asked, model: models[0] };
  byId("saving").hidden = false;
  const notes = new Set([...errors, ...replies.flatMap((reply) => reply.warnings ?? [])]);
  say([`${results.length} document${results.length === 1 ? "" : "s"}`, ...notes].join("\n"), errors.length > 0);
}

async function download() {
  const reply = await upload({ ...shown, format: byId("format").value });
  const link = document.createElement("a");
  link.download = reply.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  link.href = URL.createObjectURL(await reply.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const reporting = (action) => (event) => {
  event?.preventDefault();
  action(event).catch((error) => say(error.message, true));
};

byId("form").addEventListener("submit", reporting(predict));
byId("file").addEventListener("change", reporting(predict));
byId("token").addEventListener("change", reporting(() => listModels().then(() => say(""))));
byId("download").addEventListener("click", reporting(download));
for (const id of ["title", "text"]) byId(id).addEventListener("input", () => (byId("file").value = ""));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) return say("Drop one file at a time.", true);
  byId("file").files = files;
  reporting(predict)();
});
reporting(listModels)();
