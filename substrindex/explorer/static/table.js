// The one table. It says how many rows it has, shows more on request, and downloads whole.

import { ask, download, served } from "./api.js";
import { counted, h, number } from "./dom.js";
import { copyButton } from "./parts.js";
import { current, remember } from "./state.js";
import { action } from "./warning.js";

/**
 * Download and copy, of all the rows of a call. `values` may be a function, which is read at the click.
 * With a `review`, the file has its decisions, and they steer the rows as they do in the table.
 */
export function tableTools({ name, call, values, review, label = "Download CSV", copy }) {
  const asked = (format) => ({ ...(values.call?.() ?? values), format, ...review?.values() });
  const onclick = action(() => download(name, call, asked("csv"), review?.upload()));
  return [
    copy && copyButton(copy, async () => (await ask(call, asked("strings"), review?.upload())).strings),
    h("button.download", { onclick, title: `Download all of ${name}.csv` }, label),
  ];
}

/**
 * A call's rows, as an element.
 *
 * name      its class, and its file's name
 * call      with `values`, and `upload` if it takes one; its answer has the rows under `field`
 * columns   each {name, heading, cell(row, place)}; the name is the cells' class
 * noun      what a row is
 * size      how many rows at first; the address remembers more under `sizeName`
 * given     {rows, total}: the first rows, if they are at hand already
 * from      the place of the first row, if some are passed over
 * sample    the `given` rows are an even sample, which does not grow
 * review    adds Accept and Reject
 * tools     false if the page shows `tableTools` itself
 * empty     is said if there are no rows
 */
export async function table(options) {
  const { name, call, field = call, noun, size = 100, sizeName = "limit", given, from = 0, sample, review } = options;
  // Later rows follow the decisions as they are now, or they would repeat or miss some of the first.
  const [values, upload] = [{ ...options.values, ...review?.values() }, options.upload ?? review?.steering()];
  const columns = review ? [review.column, ...options.columns] : options.columns;
  const [body, count] = [h("tbody"), h("span.count", { "aria-live": "polite" })];
  const more = h("button.more", { onclick: action(showMore) }, "Show more");
  let [read, total, isGrowing] = [from, null, false];
  const hasMore = () => !sample && (total === null || read < total);

  function add(rows) {
    for (const row of rows) {
      const place = read++;
      const cells = columns.map((column) => h(`td.${column.name}`, {}, column.cell(row, place)));
      const line = body.appendChild(h("tr", {}, cells));
      review?.attach(line, row);
    }
  }

  async function growTo(wanted) {
    while (body.childElementCount < wanted && hasMore()) {
      const limit = Math.min(wanted - body.childElementCount, served.limits.rows);
      const answer = await ask(call, { ...values, start: read, limit }, upload);
      add(answer[field]);
      total = answer.total ?? total;
    }
  }

  function describe() {
    const shown = body.childElementCount;
    const all = total === null ? `more ${noun}s` : counted(total, noun);
    const some = from && shown ? `${number(from + 1)} to ${number(read)}` : number(shown);
    count.textContent = shown === total ? all : `${some} of ${all}${sample ? " · an even sample" : ""}`;
    more.hidden = !hasMore();
  }

  async function showMore() {
    if (isGrowing) return;
    const [shown, hadFocus] = [body.childElementCount, document.activeElement === more];
    isGrowing = true;
    await growTo(shown + Math.min(2 * shown || size, served.limits.rows)).finally(() => (isGrowing = false));
    describe();
    if (!body.isConnected) return;
    remember({ [sizeName]: body.childElementCount });
    const firstNew = body.children[shown];
    if (hadFocus && firstNew) Object.assign(firstNew, { tabIndex: -1 }).focus({ preventScroll: true });
  }

  if (given) {
    add(given.rows);
    total = given.total;
  }
  await growTo(Math.max(size, Number(current().values.get(sizeName)) || 0));
  if (total === 0) return h("p.quiet", {}, options.empty ?? `There are no ${noun}s.`);
  describe();
  // Counting may mean making every row, which the first ones need not wait for.
  if (total === null) {
    action(async () => {
      ({ total } = await ask(call, { ...values, format: "count" }, upload));
      describe();
    })();
  }
  const headings = columns.map((column) => h(`th.${column.name}`, { scope: "col" }, column.heading));
  return h(
    "div.listing",
    {},
    h("div.summary", {}, count, options.tools !== false && tableTools(options)),
    h(`table.rows.${name}`, {}, h("thead", {}, h("tr", {}, headings)), body),
    more,
  );
}
