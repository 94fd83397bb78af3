import { Table } from "@mantine/core";

interface Props {
  label: string;
  bars: { key: number; name: string; value: number }[];
  /** The value of a bar of full length. */
  most: number;
  format: (value: number) => string;
}

export function Bar({ share }: { share: number }) {
  return (
    <div className="rank-bar">
      <div style={{ width: `${100 * share}%` }} />
    </div>
  );
}

/** A bar chart that is also a table, so that it reads without being seen. */
export function Bars({ label, bars, most, format }: Props) {
  return (
    <Table className="figures rank-bars" fz="xs" aria-label={label} withRowBorders={false}>
      <Table.Tbody>
        {bars.map(({ key, name, value }) => (
          <Table.Tr key={key}>
            <Table.Td>{name}</Table.Td>
            <Table.Td aria-hidden>
              <Bar share={value / most} />
            </Table.Td>
            <Table.Td>{format(value)}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export const MOST_DIVERGENCE = 2000;

/** Close to 2000, where scores crowd together, a decimal tells them apart. */
export function divergence(value: number): string {
  return value.toFixed(value > 1995 && value < 1999.95 ? 1 : 0);
}
