import { Select, Stack, TextInput } from "@mantine/core";
import L from "leaflet";
import { useEffect } from "react";
import { Hint } from "../ui/Section";
import { projectStore } from "../workspace/project";
import { MAX_ZOOM, useMap } from "./view";

const OPEN_STREET_MAP = {
  url: "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
  attribution: '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors',
};

// No source at first: a provider must not see the view until the user has chosen it.
const useBaseMap = projectStore({ source: "", address: "" }, "base-map");

function isXyzAddress(address: string): boolean {
  const rest = address.replaceAll(/\{(-y|[xyzsr])\}/g, "");
  return /^https?:\/\/[^{}]+$/.test(rest) && address.includes("{z}");
}

export function BaseMapLayer({ pane }: { pane: string }) {
  const map = useMap();
  const { source, address } = useBaseMap();
  useEffect(() => {
    if (!source || (source === "xyz" && !isXyzAddress(address))) return;
    const { url, attribution } =
      source === "osm" ? OPEN_STREET_MAP : { url: address, attribution: undefined };
    // OpenStreetMap refuses requests that name no origin.
    const options = {
      pane,
      attribution,
      maxZoom: MAX_ZOOM,
      maxNativeZoom: 19,
      referrerPolicy: "origin",
    } as const;
    const layer = L.tileLayer(url, options).addTo(map);
    return () => void layer.remove();
  }, [map, pane, source, address]);
  return null;
}

export function BaseMapControls() {
  const { source, address } = useBaseMap();
  return (
    <Stack gap={6}>
      <Select
        size="xs"
        aria-label="Base map source"
        placeholder="Choose a source"
        value={source || null}
        onChange={(value) => value && useBaseMap.setState({ source: value })}
        data={[
          { value: "osm", label: "OpenStreetMap" },
          { value: "xyz", label: "XYZ address" },
        ]}
      />
      {source === "xyz" && (
        <TextInput
          size="xs"
          aria-label="XYZ address"
          placeholder="https://…/{z}/{x}/{y}.png"
          defaultValue={address}
          error={address && !isXyzAddress(address) && "Give a web address with {z}, {x} and {y}."}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          onBlur={(event) => useBaseMap.setState({ address: event.currentTarget.value.trim() })}
        />
      )}
      <Hint>Its provider sees which places you view.</Hint>
    </Stack>
  );
}
