import { Anchor, Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { serverUrl } from "../api/client";
import type { Result } from "../api/types";
import { MapPicker, NeedsMap } from "../classify/MapPicker";
import { useClassMap } from "../classify/results";
import { useTileJson } from "../map/tiles";
import { Copyable } from "../ui/Copyable";
import { Hint, Section } from "../ui/Section";
import { currentProject } from "../workspace/project";
import { Downloads } from "./Downloads";
import { Publication } from "./Publication";
import { saveReport } from "./reports";

export function ShareStep() {
  const classMap = useClassMap();
  const tiles = useTileJson(classMap?.layer).data?.tiles[0];
  const report = useMutation({ mutationFn: (of: Result) => saveReport(of, "html") });
  if (!classMap) return <NeedsMap />;
  return (
    <>
      <MapPicker shown={classMap} />
      <Section title="Report">
        <Button
          leftSection={<FileText size={16} />}
          loading={report.isPending}
          onClick={() => report.mutate(classMap)}
        >
          Download the report
        </Button>
        <Hint>
          One HTML file with the map, accuracy, areas and methods. It opens offline, and prints to
          PDF.
        </Hint>
      </Section>
      {currentProject().project.role === "owner" && (
        <Publication key={classMap.id} classMap={classMap} />
      )}
      <Downloads classMap={classMap} />
      {tiles && (
        <Section title="Tile address">
          <Copyable label="tile address" text={tiles} />
          <Hint>
            Add it to a GIS as XYZ tiles. Anyone who has it can see this one map, for a week or
            until you sign out.
          </Hint>
        </Section>
      )}
      <Section title="Samples in QGIS">
        <Copyable
          label="address of the samples"
          text={`${serverUrl}/api/v1/projects/${currentProject().project.id}/ogc`}
        />
        <Hint>
          Add it as an OGC API Features connection, with your API token as a bearer header.
        </Hint>
      </Section>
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
