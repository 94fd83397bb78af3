import { Group, NumberInput, SegmentedControl, Select, Table, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, call } from "../api/client";
import type { Result, Schemas } from "../api/types";
import { setParams } from "../app/address";
import { followJob } from "../jobs/jobs";
import { FormDialog } from "../ui/FormDialog";
import { count, hectaresLike, plural } from "../ui/format";
import { ErrorNote } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { inProject, useProjectQuery } from "../workspace/project";
import { refreshSamples, SAMPLES } from "./samples";

type Design = Schemas["Design"];
type Typed = number | string;

export const METHODS = {
  stratified: {
    label: "Stratified",
    hint: "Random points in each class of the map. The usual choice: rare classes get enough.",
  },
  simple: {
    label: "Simple random",
    hint: "Every pixel has the same chance. A rare class may get no points.",
  },
  systematic: {
    label: "Systematic",
    hint: "A regular grid from a random start. The number of points comes out near the total.",
  },
};
const ALLOCATIONS = [
  { value: "floor", label: "A floor, then by area" },
  { value: "proportional", label: "By area" },
  { value: "equal", label: "Equal" },
];
const USUAL_FLOOR = 50;
const INITIAL = {
  method: "stratified" as Design["method"],
  allocation: "floor" as NonNullable<Design["allocation"]>,
  /** Until the user types one, it follows the number of points. */
  floor: undefined as Typed | undefined,
  error: 1 as Typed,
  size: "" as Typed,
  expected: {} as Record<string, Typed>,
};

interface Props {
  map: Result;
  /** How many reference samples there are already. */
  earlier: number;
  onClose: () => void;
}

export function DesignDialog({ map, earlier, onClose }: Props) {
  const [form, setForm] = useState(INITIAL);
  const [name, setName] = useState(`Reference sample ${earlier + 1}`);
  const [classes, setClasses] = useState<"map" | "project">("map");
  const set = (change: Partial<typeof form>) => setForm({ ...form, ...change });
  const design = useMemo(() => request(form, map), [form, map]);
  const [settled] = useDebouncedValue(design, 200);
  const plan = useProjectQuery(["allocation", settled], {
    queryFn: () => call(api.POST(`${SAMPLES}/allocation`, { ...inProject(), body: settled })),
    placeholderData: keepPreviousData,
  });
  const total = plan.data?.reduce((sum, { points }) => sum + points, 0);
  const hectares = hectaresLike(plan.data?.reduce((sum, { area_ha }) => sum + area_ha, 0) ?? 0);
  const stratified = form.method === "stratified";

  async function draw() {
    const body = { ...design, name, classes };
    const job = await call(api.POST(SAMPLES, { ...inProject(), body })).then(followJob);
    await refreshSamples();
    setParams({ reference: Number(job.outcome?.reference_sample_id) });
  }

  return (
    <FormDialog
      title={`Design a reference sample of ${map.name}`}
      verb={total && settled === design ? `Draw ${plural(total, "point")}` : "Draw"}
      size="lg"
      onSubmit={draw}
      onClose={onClose}
      aside={<Hint>Once drawn, the design and its points are fixed.</Hint>}
    >
      <div>
        <SegmentedControl
          fullWidth
          mb={6}
          aria-label="Design"
          data={Object.entries(METHODS).map(([value, { label }]) => ({ value, label }))}
          value={form.method}
          onChange={(method) => set({ method: method as Design["method"] })}
        />
        <Hint>{METHODS[form.method].hint}</Hint>
      </div>
      <Group wrap="nowrap" align="end" gap="xs">
        <NumberInput
          label="Standard error"
          title="The target, for overall accuracy. Its 95% interval is twice this each way."
          suffix="%"
          min={0.1}
          step={0.25}
          disabled={form.size !== ""}
          value={form.error}
          onChange={(error) => set({ error })}
        />
        <NumberInput
          label="Or points"
          placeholder="Calculated"
          allowDecimal={false}
          allowNegative={false}
          value={form.size}
          onChange={(size) => set({ size })}
        />
        <Select
          label="Allocation"
          miw={190}
          disabled={!stratified}
          data={ALLOCATIONS}
          value={form.allocation}
          onChange={(value) => value && set({ allocation: value as typeof form.allocation })}
        />
        <NumberInput
          label="Floor"
          min={2}
          allowDecimal={false}
          disabled={!stratified || form.allocation !== "floor"}
          value={form.floor ?? design.floor}
          onValueChange={({ value }, { source }) => source !== "prop" && set({ floor: value })}
        />
      </Group>
      <Hint>
        The floor is the fewest points in a class. Each point is labelled by eye or in the field.
        Twice the standard error takes a quarter of the points, and doubles the width of the
        intervals.
      </Hint>
      <ErrorNote error={plan.error} />
      {plan.data && (
        <Table.ScrollContainer minWidth={0} maxHeight="max(200px, 100dvh - 500px)" type="native">
          <Table className="figures" aria-label="Points by class" verticalSpacing={2}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Class</Table.Th>
                <Table.Th>Area (ha)</Table.Th>
                <Table.Th>Expected user's accuracy</Table.Th>
                <Table.Th>{stratified ? "Points" : "Likely points"}</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {plan.data.map(({ code, name, area_ha, points }) => (
                <Table.Tr key={code}>
                  <Table.Td>
                    <ClassLabel
                      name={name}
                      colour={map.legend?.find((entry) => entry.code === code)?.colour ?? ""}
                    />
                  </Table.Td>
                  <Table.Td>{hectares(area_ha)}</Table.Td>
                  <Table.Td>
                    <NumberInput
                      size="xs"
                      w={76}
                      ml="auto"
                      aria-label={`Expected accuracy of ${name}`}
                      suffix="%"
                      min={1}
                      max={99}
                      step={5}
                      disabled={form.size !== ""}
                      value={form.expected[name] ?? 80}
                      onChange={(value) => set({ expected: { ...form.expected, [name]: value } })}
                    />
                  </Table.Td>
                  <Table.Td>{count(points)}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
      <Group grow gap="xs">
        <TextInput label="Name" value={name} onChange={(event) => setName(event.target.value)} />
        <Select
          label="Label the points with"
          data={[
            { value: "map", label: "This map's classes" },
            { value: "project", label: "The project's classes" },
          ]}
          value={classes}
          onChange={(value) => value && setClasses(value as typeof classes)}
        />
      </Group>
    </FormDialog>
  );
}

/** The usual floor, or where too few points are asked for, one that leaves half to go by area. */
function suitedFloor(size: number, classes: number): number {
  return size && size < USUAL_FLOOR * classes ? Math.floor(size / classes / 2) : USUAL_FLOOR;
}

/** A box that is empty, or half typed, leaves the default. */
function request(form: typeof INITIAL, map: Result) {
  const expected = Object.entries(form.expected).filter(([, share]) => Number(share));
  return {
    map_id: map.id,
    method: form.method,
    allocation: form.allocation,
    floor: Math.max(
      2,
      Number(form.floor ?? suitedFloor(Number(form.size), map.legend?.length ?? 1)),
    ),
    size: Number(form.size) || undefined,
    target_standard_error: Number(form.error) / 100 || undefined,
    expected_by_class: Object.fromEntries(
      expected.map(([name, share]) => [name, Math.min(99, Number(share)) / 100]),
    ),
  };
}
