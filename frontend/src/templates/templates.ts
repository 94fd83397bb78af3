/** The published studies and the project's saved recipes. */
import { all, api, call } from "../api/client";
import type { Job, Result, Schemas } from "../api/types";
import { showNewMap } from "../classify/run";
import { lastStep } from "../derived/lineage";
import { followJob } from "../jobs/jobs";
import { sampleQueue } from "../samples/store";
import { showError, showNotice } from "../ui/notify";
import { currentProject, inProject, refresh, useProjectQuery } from "../workspace/project";
import { openResult } from "./SameRun";

export type Template = Schemas["Template"];
export type Slot = Template["slots"][string];

const LIST = "/api/v1/projects/{project_id}/templates";
const ONE = "/api/v1/projects/{project_id}/templates/{template}";
const MAX_FILE_BYTES = 10 << 20;

/** `purpose` keeps a dialog's fresh guesses apart from the list that is already on screen. */
export function useTemplates(purpose = "list") {
  const queryFn = () => all(() => api.GET(LIST, inProject()));
  return useProjectQuery(["templates", purpose], { queryFn, gcTime: 0 });
}

/** Resolves once the job has been accepted; its results open when it ends. */
export async function runTemplate(template: string, body: Schemas["TemplateRun"]): Promise<void> {
  const request = { ...inProject({ template }), body };
  await sampleQueue().flush();
  const job = await call(api.POST(`${ONE}/runs`, request));
  followJob(job).then(showOutcome).catch(showError);
}

/** Opens the closing table, and the kept map that it rates highest. */
function showOutcome(job: Job): void {
  const last = job.results.findLast(({ kind, parent_id }) => kind !== "map" && !parent_id);
  const entries = last?.table?.type === "comparison" ? last.table.entries : [];
  const compared = [lastStep(last)?.inputs?.maps].flat();
  const rating = ({ step }: Result) =>
    entries[compared.indexOf(step)]?.accuracy?.overall_accuracy ?? 0;
  const results = job.results.toReversed().sort((a, b) => rating(b) - rating(a));
  showNewMap({ ...job, results });
  if (last) openResult(last);
}

export async function saveTemplate(result: Result, title: string): Promise<void> {
  await add({ title, result_id: result.id });
  showNotice(`“${title}” is saved under Workflows, in the Classify step.`);
}

export async function importTemplate(file: File): Promise<void> {
  await add({ title: file.name.replace(/\.json$/i, "").slice(0, 200), recipe: await read(file) });
}

async function add(body: Schemas["NewTemplate"]): Promise<void> {
  await call(api.POST(LIST, { ...inProject(), body }));
  await refresh("templates");
}

async function read(file: File) {
  const refusal = new Error(`${file.name} is not a recipe. Choose an exported template's file.`);
  if (file.size > MAX_FILE_BYTES) throw refusal;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const wide = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  for (const encoding of wide ? [wide] : ["utf-8", "windows-1252"]) {
    try {
      const recipe = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
      if (recipe.steps) return recipe;
    } catch {
      // The next encoding may fit.
    }
  }
  throw refusal;
}

export async function renameTemplate(template: string, title: string): Promise<void> {
  await call(api.PATCH(ONE, { ...inProject({ template }), body: { title } }));
  await refresh("templates");
}

export async function deleteTemplate(template: string): Promise<void> {
  await call(api.DELETE(ONE, inProject({ template })));
  await refresh("templates");
}

export function exportAddress({ name }: Template): string {
  return `api/v1/projects/${currentProject().project.id}/templates/${name}/download`;
}
