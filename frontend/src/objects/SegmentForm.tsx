import { Button, Group, Loader, Select, Slider, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { inlineError } from "../api/cache";
import { useOperations } from "../api/operations";
import type { Operation } from "../api/types";
import { scrollIntoView } from "../derived/ResultView";
import { recipeRun, type Source } from "../derived/recipe";
import { keep } from "../derived/run";
import type { Schema } from "../forms/fields";
import { ParameterForm, type Values } from "../forms/ParameterForm";
import { hideClassMaps, setLook } from "../map/Layers";
import { Disclosure } from "../ui/Disclosure";
import { ErrorNote, Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { projectStore } from "../workspace/project";
import { useTooFarForOutlines, useView } from "./OutlineLayer";
import { showOutlines, useLiveResult, useSegmentChoice, useTrial } from "./segments";
import { ThresholdSlider } from "./ThresholdSlider";

const METHODS = {
  multiresolution: { label: "Multiresolution", scale: "Scale", more: [] },
  edge: { label: "Edge-based", scale: "Value difference", more: ["smoothing"] },
  watershed: { label: "Variance watershed", scale: "Similarity", more: ["window"] },
};
type Method = keyof typeof METHODS;
const WEIGHTS = [
  { name: "shape", label: "Shape", max: 0.9 },
  { name: "compactness", label: "Compactness", max: 1 },
];
const PAUSE_MS = 120;

/** By image and method, as a threshold suits only one of each. */
const useForm = projectStore<{ method: Method; values: Record<string, Values> }>(
  { method: "multiresolution", values: {} },
  "segmenting",
);

/** Sets a segmentation up, and outlines it on the view meanwhile. */
export function SegmentForm({ image, operation }: { image: Source; operation: Operation }) {
  const form = useForm();
  const { method } = form;
  const formKey = `${image.id}/${method}`;
  const values = form.values[formKey] ?? {};
  const change = (changed: Values) =>
    useForm.setState({ values: { ...form.values, [formKey]: { ...values, ...changed } } });
  const run = (op: string, params: Values) =>
    recipeRun(op, { image: [image] }, { method, ...params });

  const { weights, smoothing } = values;
  const defaults = useLiveResult(run("segment_defaults", { weights, smoothing }));
  const table = defaults.data?.table;
  const suited = table?.type === "segment_thresholds" ? table : undefined;
  const bbox = useView()?.bbox;
  const tried = usePreviewOnView(bbox && JSON.stringify(run("segment_view", { ...values, bbox })));
  const tooFar = useTooFarForOutlines();

  const whole = useMutation({
    mutationFn: () =>
      keep(
        run("segment", values),
        `${METHODS[method].label}, ${METHODS[method].scale.toLowerCase()} ${values.scale ?? suited?.scale}`,
      ),
    onSuccess({ id }) {
      useSegmentChoice.setState({ id });
      showOutlines(true);
      useTrial.setState({ open: false });
    },
    meta: inlineError,
  });

  const { properties = {}, ...schema } = operation.parameters as Schema;
  const more = ["min_pixels", "weights", ...METHODS[method].more];
  const others = { ...schema, properties: Object.fromEntries(more.map((n) => [n, properties[n]])) };
  const threshold = (name: "scale" | "edge_threshold", label: string) =>
    suited?.[name] != null && (
      <ThresholdSlider
        label={label}
        suited={suited[name]}
        value={values[name] as number | undefined}
        onChange={(value) => change({ [name]: value })}
      />
    );
  return (
    <Stack gap={10} ref={suited && scrollIntoView} style={{ scrollMarginBottom: 16 }}>
      <Select
        aria-label="Segmentation method"
        data={Object.entries(METHODS).map(([value, { label }]) => ({ value, label }))}
        value={method}
        onChange={(chosen) => chosen && useForm.setState({ method: chosen as Method })}
      />
      {threshold("scale", METHODS[method].scale)}
      {threshold("edge_threshold", "Edge threshold")}
      {method === "multiresolution" &&
        WEIGHTS.map(({ name, label, max }) => {
          const value = (values[name] ?? properties[name]?.default) as number;
          return (
            <Group key={name} gap={8} wrap="nowrap">
              <Text size="xs" fw={500} w={80}>
                {label}
              </Text>
              <Slider
                flex={1}
                size="sm"
                max={max}
                step={0.05}
                label={null}
                thumbLabel={label}
                value={value}
                onChange={(weight) => change({ [name]: weight })}
              />
              <Text size="xs" w={28} ta="right" c="dimmed" className="numeric">
                {value.toFixed(2)}
              </Text>
            </Group>
          );
        })}
      <Disclosure title="More parameters">
        <ParameterForm
          operation={{ ...operation, parameters: others }}
          bands={image.bands}
          values={values}
          onChange={change}
        />
      </Disclosure>
      {tried.error || tooFar ? (
        <Note>{tried.error?.message ?? "Zoom in to see the outlines."}</Note>
      ) : (
        <Group gap={6} wrap="nowrap" align="start" role="status" aria-busy={tried.isFetching}>
          <Hint>
            Only the view is segmented. The whole scene will differ at the view's edge, and slightly
            inside it.
          </Hint>
          <Loader size={12} mt={3} flex="none" opacity={tried.isFetching ? 1 : 0} />
        </Group>
      )}
      <ErrorNote error={whole.error} />
      <Group gap={6} wrap="nowrap">
        <Button
          size="xs"
          variant="default"
          fw={500}
          onClick={() => useTrial.setState({ open: false })}
        >
          Close
        </Button>
        <Button
          size="xs"
          flex={1}
          disabled={!suited || defaults.isPlaceholderData}
          loading={whole.isPending}
          onClick={() => whole.mutate()}
        >
          Segment the whole scene
        </Button>
      </Group>
    </Stack>
  );
}

export function useSegmentOperation(): Operation | undefined {
  return useOperations().find(({ name }) => name === "segment");
}

/** Asks for a preview at each pause in the changes. Class maps are hidden, to show the image. */
function usePreviewOnView(request: string | undefined) {
  useEffect(() => {
    const ask = () => useTrial.setState({ run: request && JSON.parse(request) });
    const timer = setTimeout(ask, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [request]);
  useEffect(() => {
    const showMaps = hideClassMaps();
    setLook("segments", { visible: true });
    return () => {
      showMaps();
      useTrial.setState({ run: undefined });
    };
  }, []);
  return useLiveResult(useTrial().run);
}
