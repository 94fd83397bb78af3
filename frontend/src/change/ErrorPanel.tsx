import { canEdit } from "../team/rights";
import { FindErrorsButton } from "./ErrorTools";
import "./change.css";
import { Table, Text } from "@mantine/core";
import { ScanSearch } from "lucide-react";
import type { Schemas } from "../api/types";
import { useClassMap, useMapTable } from "../classify/results";
import { Empty } from "../ui/Empty";
import { count, percent, percentRange } from "../ui/format";
import { Note, Notes } from "../ui/Notes";
import { Hint, Section } from "../ui/Section";
import { CsvLink } from "./ChangePanel";
import { LocalAccuracyKey, useLocalAccuracy } from "./LocalAccuracy";

type Part = Schemas["ErrorPatterns"]["by_zone"][number];

export function ErrorPanel() {
  const found = useMapTable("error_patterns");
  const classMap = useClassMap();
  const layer = useLocalAccuracy();
  if (!found)
    return (
      <Empty
        icon={ScanSearch}
        action={classMap && canEdit() && <FindErrorsButton classMap={classMap} />}
      >
        See whether a map's errors cluster, lie along class boundaries, or fall where the classifier
        was unsure.
      </Empty>
    );
  const { result, table } = found;
  return (
    <>
      {result.stale && <Note tone="warning">The scene or the samples have changed since.</Note>}
      <Section title="Clustering" action={<CsvLink result={result} />}>
        <Text size="sm">{table.verdict}</Text>
      </Section>
      {layer && (
        <Section title="Local accuracy layer">
          <LocalAccuracyKey />
          <Hint>{layer.notes.at(-1)}</Hint>
        </Section>
      )}
      <Parts title="By distance to a class boundary" parts={table.by_distance} />
      <Parts title="By confidence" parts={table.by_confidence} />
      <Parts title="By zone" parts={table.by_zone} />
      <Hint>{table.explanation}</Hint>
      <Notes notes={layer ? table.notes : result.notes} />
    </>
  );
}

function Parts({ title, parts }: { title: string; parts: Part[] }) {
  if (!parts.length) return null;
  return (
    <Section title={title}>
      <Table className="figures parts">
        <Table.Thead>
          <Table.Tr>
            <Table.Td />
            <Table.Th>Samples</Table.Th>
            <Table.Th>Right</Table.Th>
            <Table.Th>Interval</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {parts.map((part) => (
            <Table.Tr key={part.name}>
              <Table.Td>{part.name}</Table.Td>
              <Table.Td>{count(part.samples)}</Table.Td>
              <Table.Td>{percent(part.accuracy)}</Table.Td>
              <Table.Td>
                <Spread {...part} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}

/** The estimate and its interval, on a line from 0 to 100%. */
function Spread({ accuracy, interval }: Part) {
  const [low, high] = interval.map(percent);
  return (
    <svg className="spread" role="img">
      <title>{percentRange(interval)}</title>
      <line x1="0" x2="100%" y1="50%" y2="50%" />
      <line className="interval" x1={low} x2={high} y1="50%" y2="50%" />
      <circle cx={percent(accuracy)} cy="50%" r="3.5" />
    </svg>
  );
}
