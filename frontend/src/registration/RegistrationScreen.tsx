import "./registration.css";
import { Button, Checkbox, Group, Select, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type L from "leaflet";
import { useEffect, useMemo, useState } from "react";
import { inlineError } from "../api/cache";
import { recipeRun, type Source } from "../derived/recipe";
import { selectResult } from "../derived/results";
import { keep, preview, usePreview } from "../derived/run";
import { sourceOptions } from "../derived/sources";
import { confirm } from "../ui/confirm";
import { plural } from "../ui/format";
import { ErrorNote, Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { PointMap } from "./PointMap";
import { isWhole, type Pair, pointsNeeded, type Side, usePairs, withClick } from "./points";
import { type Fit, pixels, ResidualTable } from "./ResidualTable";

const LABELS: Record<Side, string> = { image: "Image to move", reference: "Reference" };
const ORDERS = ["Shift only", "Order 1 (affine)", "Order 2", "Order 3"];
const RESAMPLINGS = [
  { value: "nearest", label: "Nearest" },
  { value: "bilinear", label: "Bilinear" },
  { value: "cubic", label: "Cubic" },
];
const NO_PAIRS: Pair[] = [];

export function RegistrationScreen({
  sources,
  onDone,
}: {
  sources: [Source, Source, ...Source[]];
  onDone: () => void;
}) {
  const [chosen, setChosen] = useState({ image: sources[0], reference: sources[1] });
  const [order, setOrder] = useState(1);
  const [resampling, setResampling] = useState("nearest");
  const [linked, setLinked] = useState(true);
  const [left, setLeft] = useState<L.Map>();
  const [right, setRight] = useState<L.Map>();
  useLinkedViews(left, right, linked);

  const key = `${chosen.image.id}/${chosen.reference.id}`;
  const pairs = usePairs((all) => all[key]) ?? NO_PAIRS;
  function setPairs(changed: Pair[]) {
    usePairs.setState({ [key]: changed });
    if (find.error) find.reset();
  }
  const places = useMemo(
    () => ({ image: pairs.map((p) => p.image), reference: pairs.map((p) => p.reference) }),
    [pairs],
  );
  const points = pairs.filter(isWhole);
  const lacking = pointsNeeded(order) - points.length;
  const inputs = { image: [chosen.image], reference: [chosen.reference] };
  const run = (op: string, params: object) =>
    recipeRun(op, inputs, { coordinates: "lonlat", ...params });
  const check = usePreview(
    lacking > 0 ? undefined : run("registration_residuals", { points, order }),
  );
  const fit = check.result?.table as Fit | undefined;

  const find = useMutation({
    mutationFn: async () => {
      const found = (await preview(run("registration_residuals", {}))).table as Fit;
      setPairs(found.points.map(({ image, reference }) => ({ image, reference }) as Pair));
      setOrder(found.order);
    },
    meta: inlineError,
  });
  const apply = useMutation({
    mutationFn: () =>
      keep(run("register", { points, order, resampling }), `Registered · ${chosen.image.name}`),
    onSuccess(result) {
      selectResult(result);
      onDone();
    },
    meta: inlineError,
  });
  function replacing(verb: string, onConfirm: () => void) {
    const title = `${verb} ${plural(pairs.length, "control point")}?`;
    if (pairs.length) confirm({ title, verb, consequence: "This cannot be undone.", onConfirm });
    else onConfirm();
  }
  function show({ image, reference }: Pair) {
    if (image) left?.panTo([image[1], image[0]], { animate: false });
    if (reference) right?.panTo([reference[1], reference[0]], { animate: false });
  }

  const unfinished = pairs.find((pair) => !isWhole(pair));
  const picture = (side: Side, onMap: (map: L.Map) => void) => (
    <Stack gap={8}>
      <Select
        label={LABELS[side]}
        data={sourceOptions(sources)}
        value={chosen[side].id}
        onChange={(id) =>
          setChosen({ ...chosen, [side]: sources.find((s) => s.id === id) ?? chosen[side] })
        }
      />
      <PointMap
        label={`${LABELS[side]}, map`}
        layer={chosen[side].layer}
        places={places[side]}
        onMap={onMap}
        onPick={(place) => setPairs(withClick(pairs, side, place))}
        onMove={(index, place) => setPairs(pairs.with(index, { ...pairs[index], [side]: place }))}
      />
    </Stack>
  );
  return (
    <div className="registration">
      {picture("image", setLeft)}
      {picture("reference", setRight)}
      <Stack gap="sm" mih={0}>
        <Text size="sm" role="status" mih={40}>
          {unfinished
            ? `Now click the same place on the ${unfinished.image ? "reference" : "image to move"}.`
            : "Click a place that both images show, on one map and then the other. Drag a point to correct it. Without a pointer, use the arrows and C."}
        </Text>
        <Checkbox
          size="xs"
          label="Move the maps together"
          checked={linked}
          onChange={() => setLinked(!linked)}
        />
        <Group gap={6} wrap="nowrap">
          <Button
            size="xs"
            flex={1}
            variant="light"
            loading={find.isPending}
            onClick={() => replacing("Replace", find.mutate)}
          >
            Find points automatically
          </Button>
          <Button
            size="xs"
            variant="default"
            disabled={!pairs.length}
            onClick={() => replacing("Remove", () => setPairs([]))}
          >
            Clear
          </Button>
        </Group>
        <div className="residuals">
          {pairs.length > 0 && (
            <ResidualTable
              pairs={pairs}
              fit={fit}
              onShow={show}
              onRemove={(index) => setPairs(pairs.toSpliced(index, 1))}
            />
          )}
        </div>
        <ErrorNote error={check.error ?? apply.error ?? find.error} />
        {lacking > 0 ? (
          <Hint>Add at least {plural(lacking, "more point")}.</Hint>
        ) : (
          <Verdict fit={fit} />
        )}
        <Group gap={6} grow>
          <Select
            size="xs"
            label="Fit"
            data={ORDERS}
            value={ORDERS[order]}
            onChange={(label) => label && setOrder(ORDERS.indexOf(label))}
          />
          <Select
            size="xs"
            label="Resampling"
            data={RESAMPLINGS}
            value={resampling}
            onChange={(value) => value && setResampling(value)}
          />
        </Group>
        <Button disabled={!fit} loading={apply.isPending} onClick={() => apply.mutate()}>
          Apply
        </Button>
      </Stack>
    </div>
  );
}

function Verdict({ fit }: { fit: Fit | undefined }) {
  const leftOut = fit?.left_out_rmse_px;
  const doubtful = fit && (leftOut == null || leftOut > 0.5);
  return (
    <>
      {doubtful && <Note tone="warning">{fit.notes.at(-1)}</Note>}
      <Group justify="space-between" className="numeric" fz="sm" aria-live="polite">
        <span>
          RMSE <b>{pixels(fit?.rmse_px)}</b> px
        </span>
        <span>
          Leave-one-out <b>{pixels(leftOut)}</b> px
        </span>
      </Group>
    </>
  );
}

function useLinkedViews(left: L.Map | undefined, right: L.Map | undefined, linked: boolean): void {
  useEffect(() => {
    if (!left || !right || !linked) return;
    let following = false;
    const follow = ({ target }: L.LeafletEvent) => {
      if (following) return;
      following = true;
      (target === left ? right : left).setView(target.getCenter(), target.getZoom(), {
        animate: false,
      });
      following = false;
    };
    for (const map of [left, right]) map.on("move", follow);
    return () => {
      for (const map of [left, right]) map.off("move", follow);
    };
  }, [left, right, linked]);
}
