import { Group, MultiSelect, Select, TextInput } from "@mantine/core";
import type { FilePreview, ReadOptions } from "./preview";

const ENCODINGS = [
  { value: "utf-8", label: "UTF-8" },
  { value: "utf-16", label: "UTF-16" },
  { value: "cp1252", label: "Windows, Western" },
  { value: "cp1250", label: "Windows, Central European" },
  { value: "cp1251", label: "Windows, Cyrillic" },
  { value: "cp1253", label: "Windows, Greek" },
  { value: "cp1254", label: "Windows, Turkish" },
  { value: "cp1256", label: "Windows, Arabic" },
  { value: "cp850", label: "DOS, Western" },
  { value: "gbk", label: "Chinese (GBK)" },
  { value: "cp932", label: "Japanese (Shift JIS)" },
];

interface Props {
  /** The previews so far, newest first. A choice stays on offer once any of them has had it. */
  seen: FilePreview[];
  options: ReadOptions;
  onChange: (options: ReadOptions) => void;
}

export function ReadControls({ seen, options, onChange }: Props) {
  const found = seen[0]?.options ?? {};
  const layers = seen.find((each) => each.layers.length)?.layers ?? [];
  const columns = seen.find((each) => each.columns.length)?.columns;
  const encoded = seen.some((p) => p.options.encoding || p.question?.option === "encoding");
  const change = (some: ReadOptions) => onChange({ ...options, ...some });
  return (
    <>
      {layers.length > 1 && (
        <MultiSelect
          label="Layers"
          data={layers}
          value={options.layers ?? found.layers ?? []}
          onChange={(chosen) => change({ layers: chosen, x: null, y: null })}
        />
      )}
      {columns && (
        <Group grow>
          {(["x", "y"] as const).map((axis) => (
            <Select
              key={axis}
              label={axis === "x" ? "Longitude or easting" : "Latitude or northing"}
              data={columns}
              value={options[axis] ?? found[axis] ?? null}
              onChange={(column) => change({ [axis]: column })}
            />
          ))}
        </Group>
      )}
      <Group grow>
        <TextInput
          label="Coordinate system"
          placeholder={seen[0]?.crs ?? "Such as EPSG:32722"}
          onBlur={({ target }) => change({ crs: target.value.trim() || undefined })}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            event.currentTarget.blur();
          }}
        />
        {encoded && (
          <Select
            label="Encoding"
            placeholder="As the file states"
            data={ENCODINGS}
            value={options.encoding ?? found.encoding?.replace("_", "-") ?? null}
            onChange={(encoding) => change({ encoding })}
          />
        )}
      </Group>
    </>
  );
}
