import { Progress, Stack, Table, Text } from "@mantine/core";
import { List } from "lucide-react";
import type { AreasTable } from "../api/types";
import { Empty } from "../ui/Empty";
import { hectaresLike, percent } from "../ui/format";
import { Hint } from "../ui/Section";
import { ClassLabel } from "../ui/Swatch";
import { useClassMap, useMapTable } from "./results";

export function LegendPanel() {
  const classMap = useClassMap();
  const areas = useMapTable("areas")?.table;
  if (!classMap) return <Empty icon={List}>A class map's legend and areas appear here.</Empty>;
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed" truncate>
        {classMap.name}
      </Text>
      {areas ? (
        <Areas areas={areas} />
      ) : (
        classMap.legend?.map((entry) => <ClassLabel key={entry.code} {...entry} />)
      )}
    </Stack>
  );
}

function Areas({ areas }: { areas: AreasTable }) {
  const hectares = hectaresLike(areas.total_ha);
  return (
    <>
      <Progress.Root size={10} aria-hidden>
        {areas.classes.map(({ code, colour, share }) => (
          <Progress.Section key={code} color={colour} value={share * 100} />
        ))}
      </Progress.Root>
      <Table className="figures" aria-label="Class areas">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Class</Table.Th>
            <Table.Th>Hectares</Table.Th>
            <Table.Th>Share</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {areas.classes.map((entry) => (
            <Table.Tr key={entry.code}>
              <Table.Td>
                <ClassLabel {...entry} />
              </Table.Td>
              <Table.Td>{hectares(entry.area_ha)}</Table.Td>
              <Table.Td>{percent(entry.share)}</Table.Td>
            </Table.Tr>
          ))}
          <Table.Tr fw={600}>
            <Table.Td>Total</Table.Td>
            <Table.Td>{hectares(areas.total_ha)}</Table.Td>
            <Table.Td />
          </Table.Tr>
        </Table.Tbody>
      </Table>
      <Hint>These areas count the map's pixels, so they carry its errors.</Hint>
    </>
  );
}
