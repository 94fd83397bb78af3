import { Group, Loader, Table, Text } from "@mantine/core";
import type { components } from "../api/schema.gen";
import { usePreview } from "../derived/run";
import { quantity, sentence } from "../ui/format";
import { ErrorNote, Note } from "../ui/Notes";
import { Hint } from "../ui/Section";
import { useShownFusion } from "./shown";

type Quality = components["schemas"]["FusionQuality"];

const TESTS = [
  ["synthesis", "Is the detail right?", "Both images coarsened, fused, and checked on the image."],
  ["consistency", "Are the colours kept?", "The fusion coarsened again, and checked on the image."],
] as const;
const SCORES = [
  { key: "ergas", label: "ERGAS", digits: 2, best: Math.min },
  { key: "sam_degrees", label: "SAM °", digits: 2, best: Math.min },
  { key: "q", label: "Q", digits: 3, best: Math.max },
] as const;

/** Scores every method on the inputs of the fusion that is on the map. */
export function ShownFusionQuality() {
  const fusion = useShownFusion();
  const { result, error, busy } = usePreview(fusion?.quality);
  if (result?.table?.type === "fusion_quality")
    return <QualityTable quality={result.table} shown={fusion?.method} />;
  if (error) return <ErrorNote error={error} />;
  return (
    <Group gap={6} wrap="nowrap" role="status" w={300}>
      {busy && <Loader size={12} />}
      <Hint>
        {busy ? "Scoring the fusion methods…" : "To score this fusion, add Compare fusion methods."}
      </Hint>
    </Group>
  );
}

export function QualityTable({ quality, shown }: { quality: Quality; shown?: string }) {
  const { methods, ratio } = quality;
  const [plain, ...fusions] = methods.map(({ synthesis }) => synthesis?.ergas);
  const futile = plain != null && fusions.every((ergas) => ergas != null && ergas >= plain);
  return (
    <div style={{ display: "grid", gap: 12, width: 300 }}>
      <Text size="sm" fw={500}>
        Fusion quality at {quantity(Number(ratio.toFixed(2)))} to 1
      </Text>
      {futile && (
        <Note tone="warning">
          No method is truer than plain resampling. Check that the images are registered and have
          not been enlarged, and sharpen only the bands that the sharp one resembles.
        </Note>
      )}
      {TESTS.filter(([test]) => methods[0]?.[test]).map(([test, question, how]) => (
        <div key={test}>
          <Text size="sm">{question}</Text>
          <Hint>{how}</Hint>
          <Table className="figures" fz="xs" aria-label={sentence(test)}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{sentence(test)}</Table.Th>
                {SCORES.map(({ label }) => (
                  <Table.Th key={label}>{label}</Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {methods.map((row) => (
                <Table.Tr
                  key={row.method}
                  aria-current={row.method === shown}
                  bg={row.method === shown ? "var(--mantine-primary-color-light)" : undefined}
                >
                  <Table.Td py={3}>{sentence(row.method)}</Table.Td>
                  {SCORES.map(({ key, digits, best }) => {
                    const score = row[test]?.[key];
                    const top = best(...methods.flatMap((other) => other[test]?.[key] ?? []));
                    return (
                      <Table.Td key={key} py={3} fw={score === top ? 700 : undefined}>
                        {score?.toFixed(digits) ?? "–"}
                      </Table.Td>
                    );
                  })}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </div>
      ))}
      <Hint>
        The best is in bold. ERGAS and SAM are ideally 0, and Q 1. An ERGAS below 3 is good.
      </Hint>
      {!methods[0]?.synthesis && <Note>{quality.notes.at(-1)}</Note>}
    </div>
  );
}
