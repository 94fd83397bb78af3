import { Button, Menu } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, call } from "../api/client";
import { useScene } from "../imagery/scenes";
import { useActiveSet } from "../samples/sets";
import { sampleQueue } from "../samples/store";
import { download } from "../ui/download";
import { inProject } from "../workspace/project";

const SAMPLE_FORMATS = [
  ["gpkg", "GeoPackage"],
  ["zip", "Shapefile"],
  ["geojson", "GeoJSON"],
  ["kml", "KML"],
  ["kmz", "KMZ"],
  ["gpx", "GPX (points only)"],
  ["csv", "CSV"],
  ["xlsx", "Excel workbook"],
  ["tif", "Class raster on this scene"],
] as const;
const LEGEND_FORMATS = [
  ["csv", "Legend as CSV"],
  ["qml", "Legend as QGIS style"],
] as const;

/** A plain link would save a refusal as if it were the file. */
async function save([name, fetchFile]: [string, () => Promise<unknown>]): Promise<void> {
  await sampleQueue().flush();
  const href = URL.createObjectURL((await fetchFile()) as Blob);
  download(href, name);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function ExportMenu() {
  const [set, scene] = [useActiveSet(), useScene()];
  const saving = useMutation({ mutationFn: save });
  const samples = (set_id: number, format: (typeof SAMPLE_FORMATS)[number][0]) => () =>
    call(
      api.GET("/api/v1/projects/{project_id}/sample-sets/{set_id}/export", {
        ...inProject({ set_id }, { format, scene_id: scene?.id }),
        parseAs: "blob",
      }),
    );
  const legend = (format: (typeof LEGEND_FORMATS)[number][0]) => () =>
    call(
      api.GET("/api/v1/projects/{project_id}/legend/export", {
        ...inProject({}, { format }),
        parseAs: "blob",
      }),
    );
  return (
    <Menu position="right-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={15} />} loading={saving.isPending}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{set?.name}</Menu.Label>
        {set &&
          SAMPLE_FORMATS.map(([format, label]) => (
            <Menu.Item
              key={format}
              onClick={() => saving.mutate([`${set.name}.${format}`, samples(set.id, format)])}
            >
              {label}
            </Menu.Item>
          ))}
        <Menu.Divider />
        {LEGEND_FORMATS.map(([format, label]) => (
          <Menu.Item
            key={format}
            onClick={() => saving.mutate([`legend.${format}`, legend(format)])}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
