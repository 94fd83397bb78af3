import { Anchor, Button, Checkbox, Group, Loader, Text, UnstyledButton } from "@mantine/core";
import { useEffect, useMemo, useRef } from "react";
import { bandTicks } from "../imagery/bands";
import { percent } from "../ui/format";
import { LineChart } from "../ui/LineChart";
import { ErrorNote, Note, Notes } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { ClassButtons, useColourOf } from "./labels";
import { closeStep, type InHand, putStep, revise, useScreen } from "./screen";
import { type ClusterStep, HIGHLIGHT, MIXED, type Signatures } from "./steps";
import { useClusters } from "./views";

const OTHERS = [
  { label: MIXED, title: "Mixed" },
  { label: null, title: "No label" },
];

export function ClusterLabeller(inHand: InHand<ClusterStep>) {
  const { signatures, shares, notes, error } = useClusters(inHand);
  const [chosen, colourAll] = [useScreen((s) => s.cluster), useScreen((s) => s.colourAll)];
  const save = (changes: Partial<Signatures>) =>
    signatures &&
    putStep({ ...inHand.step, purity: null, signatures: { ...signatures, ...changes } });

  function give(label: string | null) {
    if (!signatures || chosen === undefined) return;
    const clusters = signatures.clusters.map((one, n) => (n === chosen ? { ...one, label } : one));
    save({ clusters });
    const next = clusters.findIndex((one, n) => n > chosen && !one.label);
    if (label) useScreen.setState({ cluster: next < 0 ? undefined : next });
  }

  return (
    <>
      <ErrorNote error={error} />
      {!signatures && !error && (
        <Group gap="xs" role="status">
          <Loader size={14} />
          <Hint>Finding the clusters…</Hint>
        </Group>
      )}
      {signatures?.unchecked ? (
        <Note tone="warning">
          {notes.join(" ") || "These labels were carried over. Check them against the image."}{" "}
          <Anchor component="button" inherit fw={600} onClick={() => save({ unchecked: false })}>
            I have checked them
          </Anchor>
        </Note>
      ) : (
        <Notes notes={notes} />
      )}
      {!!signatures?.clusters.length && (
        <>
          <Hint>
            {chosen === undefined
              ? "Click a cluster on the map or in the list, then give it a class."
              : `Cluster ${chosen + 1} is pink on the map. Space flicks it off and on.`}
          </Hint>
          <ClassButtons
            others={OTHERS}
            chosen={chosen === undefined ? undefined : signatures.clusters[chosen]?.label}
            disabled={chosen === undefined}
            onPick={give}
          />
          <SignatureChart signatures={signatures} chosen={chosen} />
          <ClusterList signatures={signatures} shares={shares} chosen={chosen} />
        </>
      )}
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Checkbox
          size="xs"
          label="Colour unlabelled"
          checked={colourAll}
          onChange={(event) => useScreen.setState({ colourAll: event.currentTarget.checked })}
        />
        <Button size="xs" ml="auto" variant="default" onClick={() => revise(inHand, {})}>
          Settings
        </Button>
        <Button size="xs" onClick={closeStep}>
          Done
        </Button>
      </Group>
    </>
  );
}

interface Shown {
  signatures: Signatures;
  chosen: number | undefined;
}

/** The chosen cluster, over the others in their classes' colours. */
function SignatureChart({ signatures, chosen }: Shown) {
  const colourOf = useColourOf();
  const colours = signatures.clusters.map(({ label }) =>
    label ? `${colourOf(label)}90` : "#88888830",
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: the colours count by their content
  const lines = useMemo(() => {
    const all = signatures.clusters.map(({ mean }, n) => ({ values: mean, colour: colours[n] }));
    const one = chosen === undefined ? undefined : all[chosen];
    return one ? [...all, { ...one, colour: HIGHLIGHT }] : all;
  }, [signatures, chosen, colours.join()]);
  const categories = useMemo(() => bandTicks(signatures.bands), [signatures]);
  return (
    <LineChart label="Cluster signatures" categories={categories} lines={lines} height={150} />
  );
}

function ClusterList({ signatures, shares, chosen }: Shown & { shares: number[] }) {
  const colourOf = useColourOf();
  const list = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (chosen !== undefined) list.current?.children[chosen]?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  return (
    <fieldset ref={list} className="cluster-list" aria-label="Clusters">
      {signatures.clusters.map(({ label, mean }, position) => (
        <UnstyledButton
          key={mean.join()}
          className="row"
          fz="xs"
          data-active={position === chosen}
          aria-pressed={position === chosen}
          onClick={() =>
            useScreen.setState({ cluster: position === chosen ? undefined : position })
          }
        >
          <Text span inherit w={68} flex="none">
            Cluster {position + 1}
          </Text>
          {label && <ClassLabel name={label} colour={colourOf(label)} />}
          <Text span inherit c="dimmed" ml="auto" pr={4}>
            {percent(shares[position])}
          </Text>
        </UnstyledButton>
      ))}
    </fieldset>
  );
}
