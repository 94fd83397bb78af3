import { Loader, Stack, Text, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { Result } from "../api/types";
import { useAccuracy } from "../assess/accuracy";
import { downloadAddress, useMapTable } from "../classify/results";
import { Hint, Section } from "../ui/Section";
import { type ReportFormat, saveReport } from "./reports";

interface Words {
  title: string;
  hint: string;
}

export function Downloads({ classMap }: { classMap: Result }) {
  const accuracy = useAccuracy()?.result;
  const areas = useMapTable("areas")?.result;
  return (
    <Section title="Download">
      <Stack gap={1} mx={-6}>
        <Stored
          result={classMap}
          format="zip"
          title="Map for QGIS"
          hint="Zip with class names and colours"
        />
        <Stored result={classMap} format="tif" title="Map alone" hint="Cloud Optimized GeoTIFF" />
        <Written of={classMap} format="gpkg" title="Map as polygons" hint="GeoPackage" />
        <Written of={classMap} format="png" title="Figure" hint="PNG with legend and scale bar" />
        <Written of={classMap} format="xlsx" title="Workbook" hint="Every table, for Excel" />
        <Written of={classMap} format="zip" title="All tables" hint="Zip of CSV files" />
        {accuracy && <Stored result={accuracy} format="csv" title="Error matrix" hint="CSV" />}
        {areas && <Stored result={areas} format="csv" title="Class areas" hint="CSV" />}
      </Stack>
    </Section>
  );
}

function Stored({ result, format, ...words }: Words & { result: Result; format: string }) {
  const href = downloadAddress(result, format);
  return (
    <UnstyledButton component="a" href={href} download className="row" py={5} px={8}>
      <Label {...words} />
    </UnstyledButton>
  );
}

function Written({ of, format, ...words }: Words & { of: Result; format: ReportFormat }) {
  const write = useMutation({ mutationFn: () => saveReport(of, format) });
  return (
    <UnstyledButton
      className="row"
      py={5}
      px={8}
      disabled={write.isPending}
      onClick={() => write.mutate()}
    >
      <Label {...words} busy={write.isPending} />
    </UnstyledButton>
  );
}

function Label({ title, hint, busy }: Words & { busy?: boolean }) {
  return (
    <>
      {busy ? <Loader size={16} /> : <Download size={16} color="var(--accent)" />}
      <div>
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <Hint>{hint}</Hint>
      </div>
    </>
  );
}
