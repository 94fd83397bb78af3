import { Anchor, Stack, Text, UnstyledButton } from "@mantine/core";
import { Download } from "lucide-react";
import { serverUrl } from "../api/client";
import type { Result } from "../api/types";
import { useAccuracy } from "../assess/accuracy";
import { MapPicker, NeedsMap } from "../classify/MapList";
import { downloadAddress, useClassMap, useMapTable } from "../classify/results";
import { useTileJson } from "../map/tiles";
import { Copyable } from "../ui/Copyable";
import { Hint, Section } from "../ui/Section";
import { currentProject } from "../workspace/project";

export function ShareStep() {
  const classMap = useClassMap();
  const accuracy = useAccuracy()?.result;
  const areas = useMapTable("areas")?.result;
  const tiles = useTileJson(classMap?.layer).data?.tiles[0];
  if (!classMap) return <NeedsMap />;
  return (
    <>
      <MapPicker shown={classMap} />
      <Section title="Download">
        <Stack gap={1} mx={-6}>
          <DownloadLink
            result={classMap}
            format="zip"
            title="Map for QGIS"
            hint="Zip with class names and colours"
          />
          <DownloadLink
            result={classMap}
            format="tif"
            title="Map alone"
            hint="Cloud Optimized GeoTIFF"
          />
          {accuracy && (
            <DownloadLink result={accuracy} format="csv" title="Error matrix" hint="CSV" />
          )}
          {areas && <DownloadLink result={areas} format="csv" title="Class areas" hint="CSV" />}
        </Stack>
      </Section>
      {tiles && (
        <Section title="Tile address">
          <Copyable label="tile address" text={tiles} />
          <Hint>
            Add it to a GIS as XYZ tiles. Anyone who has it can see this one map, for a week.
          </Hint>
        </Section>
      )}
      <Section title="Python">
        <Copyable label="Python code" text={snippet(classMap)} />
        <Hint>
          It needs an{" "}
          <Anchor inherit href="#/tokens">
            API token
          </Anchor>
          .
        </Hint>
      </Section>
    </>
  );
}

function snippet(result: Result): string {
  return `from vereda.client import Client

client = Client(${JSON.stringify(serverUrl)}, token)
project = client.project(${currentProject().project.id})
result = project.result(${result.id})
result.download("map.tif")`;
}

function DownloadLink({
  result,
  format,
  title,
  hint,
}: {
  result: Result;
  format: string;
  title: string;
  hint: string;
}) {
  return (
    <UnstyledButton
      component="a"
      href={downloadAddress(result, format)}
      download
      className="row"
      py={5}
      px={8}
    >
      <Download size={16} color="var(--accent)" />
      <div>
        <Text size="sm" fw={500}>
          {title}
        </Text>
        <Hint>{hint}</Hint>
      </div>
    </UnstyledButton>
  );
}
