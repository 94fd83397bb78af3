import { Text } from "@mantine/core";
import { count, plural } from "../ui/format";
import { useStatistics } from "./questions";

/** How many pixels of a class a classifier can use, in the active set. */
export function PixelCount({ code }: { code: number }) {
  const { table, dated } = useStatistics(false);
  if (!table) return null;
  const pixels = table.classes.find((each) => each.code === code)?.pixels ?? 0;
  return (
    <Text
      span
      size="xs"
      c="dimmed"
      ta="right"
      miw={58}
      flex="none"
      className="numeric"
      opacity={dated ? 0.5 : 1}
      title={plural(pixels, "usable pixel")}
    >
      {count(pixels)} px
    </Text>
  );
}
