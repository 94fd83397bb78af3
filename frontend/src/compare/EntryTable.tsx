import { Button, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Fragment } from "react";
import { setParams } from "../app/address";
import { useClassMap } from "../classify/results";
import { showNewMap } from "../classify/run";
import { percent, percentRange } from "../ui/format";
import { type Comparison, makeEntryMap, useEntryMap } from "./comparisons";
import { accuracyAxis, bestEntry, entryName, SIGNIFICANT, testBetween } from "./ranking";

/** Every entry's figures, beside a chart of its accuracy and interval. */
export function EntryTable({ comparison }: { comparison: Comparison }) {
  const { table } = comparison;
  const [best, { ticks, at }] = [bestEntry(table), accuracyAxis(table)];
  const timed = table.entries.some(({ seconds }) => seconds != null);
  return (
    <Table className="figures entries" aria-label="Entries" verticalSpacing={3}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Method</Table.Th>
          <Table.Th>Overall</Table.Th>
          <Table.Th aria-label="Chart of overall accuracy">
            <div className="whisker-track">
              {ticks.map((tick) => (
                <span key={tick} className="tick" style={{ left: at(tick / 100) }}>
                  {tick}
                </span>
              ))}
            </div>
          </Table.Th>
          <Table.Th>Kappa</Table.Th>
          {timed && <Table.Th>Time</Table.Th>}
          <Table.Th>Map</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {table.entries.map((entry, number) => {
          const { accuracy, seconds } = entry;
          const [low, high] = accuracy?.overall_interval ?? [];
          const behind = (testBetween(table, number, best)?.adjusted_p_value ?? 1) < SIGNIFICANT;
          return (
            <Fragment key={`${entry.feature_set}/${entry.methods}`}>
              {entry.features !== table.entries[number - 1]?.features && (
                <Table.Tr>
                  <Table.Th colSpan={6} scope="rowgroup" className="feature-set">
                    {entry.features}
                  </Table.Th>
                </Table.Tr>
              )}
              <Table.Tr fw={number === best ? 600 : undefined}>
                <Table.Td className="method">{entry.method}</Table.Td>
                {accuracy ? (
                  <>
                    <Table.Td>
                      {percent(accuracy.overall_accuracy)}
                      <Small>
                        {accuracy.overall_interval && percentRange(accuracy.overall_interval)}
                      </Small>
                    </Table.Td>
                    <Table.Td
                      aria-label={behind ? "Clearly behind the best" : "Level with the best"}
                    >
                      <div className="whisker-track" data-behind={behind}>
                        {low !== undefined && high !== undefined && (
                          <span
                            className="whisker"
                            style={{ left: at(low), right: `calc(100% - ${at(high)})` }}
                          />
                        )}
                        <span className="dot" style={{ left: at(accuracy.overall_accuracy) }} />
                      </div>
                    </Table.Td>
                    <Table.Td>
                      {accuracy.kappa?.toFixed(3) ?? "–"}
                      <Small>{accuracy.kappa_interval?.map((k) => k.toFixed(2)).join("–")}</Small>
                    </Table.Td>
                    {timed && (
                      <Table.Td>
                        {seconds == null ? "–" : `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`}
                      </Table.Td>
                    )}
                    <Table.Td>
                      <MapButton comparison={comparison} entry={number} name={entryName(entry)} />
                    </Table.Td>
                  </>
                ) : (
                  <Table.Td colSpan={5} className="refusal">
                    {entry.refusal}
                  </Table.Td>
                )}
              </Table.Tr>
            </Fragment>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}

function Small({ children }: { children?: string | null }) {
  return (
    <Text fz={10.5} fw={400} c="dimmed">
      {children}
    </Text>
  );
}

function MapButton(props: { comparison: Comparison; entry: number; name: string }) {
  const made = useEntryMap(props.comparison, props.entry);
  const shown = useClassMap();
  const make = useMutation({
    mutationFn: () => makeEntryMap(props.comparison, props.entry),
    onSuccess: showNewMap,
  });
  const verb = made ? "Show" : "Make";
  return (
    <Button
      size="compact-xs"
      variant={made && made.id === shown?.id ? "filled" : made ? "light" : "default"}
      fw={500}
      aria-label={`${verb} the map of ${props.name}`}
      loading={make.isPending}
      onClick={() => (made ? setParams({ map: made.id }) : make.mutate())}
    >
      {verb}
    </Button>
  );
}
