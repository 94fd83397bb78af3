import { ActionIcon, Menu } from "@mantine/core";
import { Ellipsis } from "lucide-react";
import { type ComponentType, useState } from "react";
import { useClassMaps } from "../classify/results";
import { confirm } from "../ui/confirm";
import { showError } from "../ui/notify";
import { currentProject } from "../workspace/project";
import {
  CompareDialog,
  type DialogProps,
  EditDialog,
  ImportDialog,
  ShareDialog,
} from "./SampleDialogs";
import { deleteSample, type ReferenceSample } from "./samples";

const BLANK = [
  ["gpkg", "GeoPackage"],
  ["zip", "Shapefile"],
  ["kml", "KML"],
  ["gpx", "GPX"],
  ["csv", "CSV"],
  ["xlsx", "Excel workbook"],
];
const REVEALED = [
  ["gpkg", "GeoPackage"],
  ["csv", "CSV"],
  ["json", "Design file"],
];

interface Props {
  sample: ReferenceSample;
  editing: boolean;
  onDesign: () => void;
}

export function SampleMenu({ sample, editing, onDesign }: Props) {
  const [{ Dialog }, setOpen] = useState<{ Dialog?: ComponentType<DialogProps> }>({});
  const opener = (Dialog: ComponentType<DialogProps>) => () => setOpen({ Dialog });
  const maps = useClassMaps();
  const remove = () =>
    confirm({
      title: `Delete ${sample.name}?`,
      consequence: "It goes to the bin with its labels. Estimates that were made from it stay.",
      onConfirm: () => deleteSample(sample).catch(showError),
    });
  return (
    <>
      <Menu position="right-start">
        <Menu.Target>
          <ActionIcon aria-label="More for this sample">
            <Ellipsis size={17} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Exports title="Export for field work" sample={sample} formats={BLANK} />
          <Exports
            title="Export with labels and design"
            sample={sample}
            formats={REVEALED}
            revealed
          />
          {editing && (
            <>
              <Menu.Item onClick={opener(ImportDialog)}>Import labels</Menu.Item>
              <Menu.Divider />
              <Menu.Item onClick={opener(ShareDialog)}>Share the points out</Menu.Item>
              <Menu.Item onClick={opener(CompareDialog)} disabled={maps.length < 2}>
                Test against other maps
              </Menu.Item>
              <Menu.Item onClick={opener(EditDialog)}>Name, instructions and classes</Menu.Item>
              <Menu.Divider />
              <Menu.Item onClick={onDesign}>Design another sample</Menu.Item>
              <Menu.Item color="red" onClick={remove}>
                Delete
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {Dialog && <Dialog sample={sample} onClose={() => setOpen({})} />}
    </>
  );
}

interface ExportsProps {
  title: string;
  sample: ReferenceSample;
  formats: string[][];
  revealed?: boolean;
}

function Exports({ title, sample, formats, revealed = false }: ExportsProps) {
  const address = `api/v1/projects/${currentProject().project.id}/reference-samples/${sample.id}/export`;
  return (
    <Menu.Sub>
      <Menu.Sub.Target>
        <Menu.Sub.Item>{title}</Menu.Sub.Item>
      </Menu.Sub.Target>
      <Menu.Sub.Dropdown>
        {formats.map(([format, label]) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={`${address}?format=${format}&revealed=${revealed}`}
          >
            {label}
          </Menu.Item>
        ))}
      </Menu.Sub.Dropdown>
    </Menu.Sub>
  );
}
